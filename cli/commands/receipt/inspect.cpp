#include "commands/receipt/inspect.hpp"

#include <unistd.h>

#include <cerrno>

#include <twinseal/receipt_state.hpp>
#include <twinseal/text.hpp>

#include "commands/receipt/shared.hpp"
#include "failure.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

Description describe_state(InputFile& input) {
  // Its head is at its end, which may be far off.
  if (lseek(input.descriptor(), 0, SEEK_SET) != 0) {
    if (errno != ESPIPE) throw system_failure("read " + input.name());
    throw Failure(input.name() + " is a state file, which cannot be read from a pipe");
  }
  const ReceiptState state = must(ReceiptState::read(input));
  Description description;
  description.add_text("type", "receipt_state")
      .add_text("signer", state.signer)
      .add_number("track_alias", state.head->track_alias)
      .add_number("group_id", state.head->group_id)
      .add_text("link_hash", to_hex(state.head->link_hash))
      .add_number("covered", state.head->input_objects)
      .add_number("undelivered", state.undelivered_groups);
  if (!state.destination.path.empty()) description.add_text("output", state.destination.path);
  return description;
}

}  // namespace

std::optional<Description> describe_receipt_file(std::string_view start, InputFile& input,
                                                 std::size_t max_size) {
  if (ReceiptState::is_one(bytes_of(start))) return describe_state(input);
  // Anything else may be a secret key, of which the JSON parser would keep a copy.
  if (!start.starts_with("WJR1") && !trimmed(start).starts_with('{')) return std::nullopt;

  ReceiptReader reader(bytes_of(start), max_size);
  const std::span<const ReceiptItem> items = must(reader.next());
  if (items.empty()) return std::nullopt;
  const bool binary = reader.form() == ReceiptForm::binary;
  const auto& first = items.front().receipt;
  Description description;
  description.add_text("type", "receipts")
      .add_text("form", binary ? "binary" : "json_lines")
      .add_flag("verified", false);
  if (const auto* group = std::get_if<GroupReceipt>(&first)) {
    return description.add_all(describe_group(*group, must(claimed_signer(*group), input.name())))
        .add_text("link_hash", to_hex(link_hash(*group)));
  }
  if (const auto* object = std::get_if<ObjectReceipt>(&first)) {
    return description.add_number("group_id", object->group_id)
        .add_number("object_id", object->object_id)
        .add_text("note", "this object comes without its group, so it proves nothing");
  }
  // A record may well have a member "kind" of its own.
  if (!binary) return std::nullopt;
  throw Failure(input.name() + ": " + std::get<UnreadableReceipt>(first).error.message);
}

}  // namespace twinseal::cli
