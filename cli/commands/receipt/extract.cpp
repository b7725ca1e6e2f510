#include <fmt/core.h>

#include <array>
#include <utility>

#include "commands/receipt/objects.hpp"
#include "commands/receipt/receipt_commands.hpp"
#include "commands/receipt/shared.hpp"
#include "console.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

// A group and one of its objects.
using Proof = std::array<ReceiptItem, 2>;

std::optional<ReceiptHash> wanted_content(const ReceiptExtractOptions& options) {
  if (options.content) {
    InputFile file = open_input(*options.content);
    return must(content_hash(file));
  }
  if (!options.content_line) return std::nullopt;
  LineCursor lines(*options.content_line, options.max_record_size);
  const LogLine* line = lines.next();
  if (line == nullptr) throw Failure(lines.file().name() + " is empty");
  const ReceiptHash hash = line->content_hash;
  if (lines.next() != nullptr) {
    throw Failure(lines.file().name() + " has more than one line",
                  "pick one, as in \"sed -n 17p LOG | twinseal receipt extract --content-line -\"");
  }
  return hash;
}

// Finds the first object that fits and whose proof holds.
class Search {
 public:
  Search(const ReceiptExtractOptions& options, InputFile& input)
      : options_(&options),
        content_(wanted_content(options)),
        input_(&input),
        reader_(input, options.max_record_size) {}

  Proof run() {
    // An object's number alone names it only if no other group follows.
    const bool needs_only_group = !content_ && !options_->group_id;
    bool empty = true;
    for (auto items = must(reader_.next()); !items.empty(); items = must(reader_.next())) {
      empty = false;
      for (const ReceiptItem& item : items) {
        take(item);
        if (found_ && !needs_only_group) return *found_;
        if (needs_only_group && groups_ > 1) {
          throw Failure(input_->name() + " has more than one group", "say which, with --group");
        }
      }
    }
    if (found_) return *found_;
    if (empty) throw Failure(input_->name() + " is empty");
    if (first_refusal_) throw Failure(*first_refusal_);
    throw Failure(input_->name() + " has no receipt for that object", unreadable_hint_,
                  ExitStatus::refused);
  }

 private:
  void take(const ReceiptItem& item) {
    if (const auto* object = std::get_if<ObjectReceipt>(&item.receipt)) {
      if (!found_ && fits(*object)) check(item);
      return;
    }
    const auto* unreadable = std::get_if<UnreadableReceipt>(&item.receipt);
    if (unreadable != nullptr && unreadable_hint_.empty()) {
      unreadable_hint_ =
          fmt::format("{} could not be read: {}", place(item), unreadable->error.message);
    }
    if (unreadable == nullptr || unreadable->is_group) {
      group_ = item;
      group_is_unchecked_ = true;
      ++groups_;
    }
  }

  [[nodiscard]] bool fits(const ObjectReceipt& object) const {
    if (options_->group_id && object.group_id != *options_->group_id) return false;
    return content_ ? object.content_hash == *content_ : object.object_id == *options_->object_id;
  }

  // A group is checked once, however many of its objects fit.
  void check(const ReceiptItem& object) {
    if (std::exchange(group_is_unchecked_, false) && !holds(group_)) return;
    if (holds(object)) found_ = {group_, object};
  }

  bool holds(const ReceiptItem& item) {
    const auto verdict = std::move(verifier_.verify({&item, 1}).front());
    if (!verdict && !first_refusal_) first_refusal_ = item_failure(place(item), verdict.error());
    return verdict.has_value();
  }

  [[nodiscard]] std::string place(const ReceiptItem& item) const {
    return place_of(*input_, reader_.form(), item.place);
  }

  const ReceiptExtractOptions* options_;
  std::optional<ReceiptHash> content_;
  InputFile* input_;
  ReceiptReader reader_;
  // Who signed is for whoever is given the proof to judge.
  ReceiptVerifier verifier_{Trust::any_signer(), {}, ChainCheck::skip};
  ReceiptItem group_;
  bool group_is_unchecked_ = false;
  std::uint64_t groups_ = 0;
  std::optional<Proof> found_;
  std::optional<Failure> first_refusal_;
  std::string unreadable_hint_;
};

}  // namespace

ExitStatus run(const ReceiptExtractOptions& options) {
  if (!options.object_id && !options.content && !options.content_line) {
    throw Failure("say which object, with --content, --content-line or --object");
  }
  std::vector<std::string> inputs = {options.input};
  if (options.content) inputs.push_back(*options.content);
  if (options.content_line) inputs.push_back(*options.content_line);
  expect_one_standard_input(inputs);
  InputFile input = open_input(options.input);
  Output output(options.output, inputs);
  const ReceiptForm form = receipt_form(options.binary);
  expect_form(output, form);

  const Proof proof = Search(options, input).run();
  const auto& group = std::get<GroupReceipt>(proof[0].receipt);
  const auto& object = std::get<ObjectReceipt>(proof[1].receipt);
  std::string receipts;
  auto written = append_receipt(receipts, form, group, 1, options.max_record_size);
  if (written) written = append_receipt(receipts, form, object, group, options.max_record_size);
  if (!written) throw item_failure(input.name(), written.error());
  write_receipts(output, receipts);
  output.commit();
  print_note(
      fmt::format("this is object {} of group {}, without the rest of its chain: verify it "
                  "with --type receipt --no-chain",
                  object.object_id, group.group_id));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
