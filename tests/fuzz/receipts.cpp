// Targets for receipts in both forms, their state file, and the lines of a log.
#include <algorithm>
#include <span>
#include <variant>

#include <twinseal/receipt_log.hpp>
#include <twinseal/receipt_state.hpp>
#include <twinseal/text.hpp>

#include "fuzz/fuzz.hpp"
#include "hash/blake3.hpp"
#include "receipt/binary_form.hpp"
#include "receipt/group.hpp"
#include "receipt/json_form.hpp"

namespace twinseal::fuzz {
namespace {

using Items = std::vector<ReceiptItem>;

Items read_items(std::string_view input) {
  ReceiptReader reader(bytes_of(input));
  Items items;
  for (auto next = reader.next(); !next.value().empty(); next = reader.next()) {
    items.insert(items.end(), next->begin(), next->end());
  }
  return items;
}

// What a signature covers of an item.
std::string signed_part(const receipt::AnyReceipt& item) {
  if (const auto* group = std::get_if<GroupReceipt>(&item)) return receipt::payload_of(*group);
  ObjectReceipt object = std::get<ObjectReceipt>(item);
  object.joules_micro = 0;
  object.origin.clear();
  std::string text;
  receipt::append_json(text, object);
  return text;
}

void require_genuine(const receipt::AnyReceipt& item) {
  static const std::string genuine = [] {
    std::string parts;
    for (const auto& each :
         read_items(sample("receipts/hybrid.jsonl") + sample("receipts/classical.jsonl") +
                    sample("receipts/version1.jsonl"))) {
      parts += signed_part(each.receipt);
    }
    return parts;
  }();
  require(genuine.contains(signed_part(item)), "nothing altered is accepted");
}

const std::vector<PublicKey>& sample_keys() {
  static const std::vector keys = {sample_key("keys/hybrid.pub"), sample_key("keys/classical.pub")};
  return keys;
}

std::vector<Checked<VerifiedReceipt>> verdicts_of(const Items& items, const Trust& trust) {
  const auto show = [](const VerifiedReceipt& item) { return to_hex(item.signer->ed25519()); };
  ReceiptVerifier whole(trust);
  ReceiptVerifier stepwise(trust);
  auto verdicts = whole.verify(items);
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string verdict = shown(verdicts[i], show);
    require(shown(stepwise.verify({&items[i], 1}).front(), show) == verdict,
            "a batch equals single calls");
    require(printable(verdict) == verdict, "a message is safe to print");
  }
  require(whole.completeness().missing == stepwise.completeness().missing &&
              whole.completeness().misplaced == stepwise.completeness().misplaced,
          "completeness does not depend on the batches");
  return verdicts;
}

// Most parents become the group before, so that chains form.
void sign_anew(Items& items) {
  ReceiptHash last{};
  for (ReceiptItem& item : items) {
    auto* group = std::get_if<GroupReceipt>(&item.receipt);
    if (group == nullptr) continue;
    const SecretKey& key = test_key_of(group->version == 3 ? KeyKind::hybrid : KeyKind::classical);
    std::ranges::copy(key.public_key().ed25519(), group->signer_pubkey.begin());
    group->pq_key.assign(key.public_key().ml_dsa().begin(), key.public_key().ml_dsa().end());
    if (group->parent && group->parent->front() % 8 != 0) group->parent = last;
    group->pq_sig = signature_by(key, bytes_of(receipt::payload_of(*group)));
    std::ranges::copy(std::span(group->pq_sig).last(group->sig.size()), group->sig.begin());
    group->pq_sig.resize(group->pq_sig.size() - group->sig.size());
    last = link_hash(*group);
  }
}

// Each item is written with the group before it, unless the form cannot hold one of the two.
void check_writing(const Items& items, ReceiptForm form) {
  const GroupReceipt* group = nullptr;
  for (const ReceiptItem& item : items) {
    const auto* object = std::get_if<ObjectReceipt>(&item.receipt);
    if (object == nullptr) group = std::get_if<GroupReceipt>(&item.receipt);
    if (group == nullptr) continue;
    std::string text;
    if (!append_receipt(text, form, *group, object != nullptr ? 1 : 0)) continue;
    if (object != nullptr && !append_receipt(text, form, *object, *group)) continue;
    const Items again = read_items(text);
    require(std::get<GroupReceipt>(again.at(0).receipt) == *group, "a group reads back");
    require(object == nullptr || std::get<ObjectReceipt>(again.at(1).receipt) == *object,
            "an object reads back");
  }
}

void check_receipts(std::string_view input) {
  static const Trust sample_signers = Trust::keys(sample_keys());
  Items items = read_items(input);
  check_writing(items, ReceiptForm::json_lines);
  check_writing(items, ReceiptForm::binary);
  const auto verdicts = verdicts_of(items, sample_signers);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (verdicts[i]) require_genuine(items[i].receipt);
  }
  sign_anew(items);
  verdicts_of(items, Trust::any_signer());
}

Result<ReceiptState> state_in(const std::filesystem::path& path) {
  InputFile file = InputFile::open(path).value();
  return ReceiptState::read(file);
}

}  // namespace

void json_receipts(std::string_view input) {
  for (const std::string_view line : lines_of(input)) {
    const auto quick = on_each_isa([&] {
      ObjectReceipt object;
      return receipt::read_as_written(line, object) ? std::optional(object) : std::nullopt;
    });
    if (!quick) continue;
    const receipt::AnyReceipt general = receipt::read_json(line, kDefaultMaxRecordSize);
    require(std::holds_alternative<ObjectReceipt>(general) &&
                std::get<ObjectReceipt>(general) == *quick,
            "the short cut agrees with the JSON reader");
  }
  check_receipts(input);
}

void binary_receipts(std::string_view input) {
  if (input.starts_with(receipt::kBinaryMagic)) check_receipts(input);
}

void receipt_state(std::string_view input) {
  constexpr std::size_t kChecksumSize = sizeof(hash::Blake3Digest);
  const std::string_view body =
      input.substr(0, input.size() - std::min(input.size(), kChecksumSize));
  const std::string mended = std::string(body).append(text_of(hash::blake3_of({bytes_of(body)})));
  const std::filesystem::path path = fresh_folder() / "state";
  require(!state_in(written(path, input)) || input == mended, "the checksum is checked");
  const auto state = state_in(written(path, mended));
  if (!state) return;
  require(ReceiptState::is_one(bytes_of(mended)), "a state file says that it is one");

  for (const PublicKey& key : sample_keys()) {
    auto file = ReceiptStateFile::open(path, key);
    require(file.has_value() == (key.fingerprint() == state->signer), "only its key opens a chain");
    if (!file) continue;
    std::uint64_t groups = 0;
    const auto given = file->for_each_undelivered([&](const SignedGroup& group) -> Result<void> {
      require_genuine(group.receipt());
      require_genuine(group.object(0).value());
      ++groups;
      return {};
    });
    require(!given || groups == state->undelivered_groups, "every undelivered group is given");
    if (!file->redirect(state->destination)) continue;
    const ReceiptState again = state_in(path).value();
    require(again.head == state->head && again.destination == state->destination &&
                again.undelivered_groups == state->undelivered_groups,
            "a state reads back");
  }
}

void log_lines(std::string_view input) {
  constexpr std::size_t kLimit = 1500;
  const std::vector<std::string_view> lines = lines_of(input);
  std::vector<std::size_t> expected;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!object_of_line(lines[i]).empty()) expected.push_back(i);
    if (const auto energy = energy_of_line(lines[i], "size")) {
      require(lines[i].contains(std::to_string(*energy)), "an energy figure is read as written");
    }
  }

  InputFile file = InputFile::open(written(fresh_folder() / "log", input)).value();
  LogReader reader(file, kLimit);
  std::size_t count = 0;
  while (!reader.ended()) {
    const auto given = reader.next();
    if (!given) return;
    for (const LogLine& line : *given) {
      require(count < expected.size() && line.number == expected[count++] + 1, "no line is lost");
      require(line.object == object_of_line(lines[line.number - 1]) && line.object.size() <= kLimit,
              "a line gives its object");
      require(line.content_hash == on_each_isa([&] { return content_hash(bytes_of(line.object)); }),
              "a batch of hashes equals single calls");
    }
  }
  require(count == expected.size() && reader.bytes_read() == input.size(), "every line is given");
}

}  // namespace twinseal::fuzz
