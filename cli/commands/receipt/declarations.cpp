// The flags and help of the receipt commands.
#include <twinseal/receipt.hpp>

#include "arguments.hpp"
#include "commands/receipt/receipt_commands.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

constexpr Range kGroupSizes{1, kMaxGroupSize};
constexpr Range kGroupAges{1, 7 * 24 * 3600};

void declare_objects(Flags flags, ObjectOptions& options) {
  const Flag lines =
      flags.flag("--lines", options.lines, "Take each line of one log or pipe as an object");
  flags.value("--origin", "TEXT", options.origin,
              "Say where the objects are from, unsigned (default: a file's path)");
  const Flag file = flags.value("--energy", "FILE", options.energy_file,
                                "Take each object's microjoules from a line of this file");
  flags
      .value("--energy-member", "NAME", options.energy_member,
             "Take them from this member of each JSON line")
      .needs(lines)
      .excludes(file);
  declare_max_record_size(flags, options.max_record_size);
  flags.values("FILE", "", options.inputs, "Files and folders, or a log (default: standard input)");
}

void declare_group(Flags flags, GroupFlags& options) {
  flags.value("--class", "LABEL", options.energy_class,
              "How the energy was measured (default: unmetered)");
  flags.value("--coverage", "LABEL", options.coverage, "What the energy covers (default: none)");
  flags.value("--signer-id", "TEXT", options.signer_id,
              "Name the signer (default: the key's fingerprint)");
  flags.value("--issued-at", "TIME", options.issued_at,
              "State this RFC 3339 time or date (default: now)");
  flags.number("--track", options.track, Range{}, "The track's number (default: 0)");
  const Flag number = flags.number("--group-id", options.group_id, Range{},
                                   "The first group's number, where no state says (default: 0)");
  flags
      .value("--parent", "HASH", options.parent,
             "The link hash of the group before it, where no state says")
      .needs(number);
}

Flag declare_state(Flags flags, std::optional<std::string>& path) {
  return flags.value("--state", "FILE", path,
                     "Continue the chain that this file keeps, or begin it");
}

void declare_binary(Flags flags, bool& target) {
  flags.flag("--binary", target, "Write the binary form rather than JSON Lines");
}

// Returns --state.
Flag declare_delivery(Flags flags, DeliveryOptions& options) {
  const Flag state = declare_state(flags, options.state);
  declare_binary(flags, options.binary);
  const Flag output = flags.value("-o,--output", "FILE", options.output,
                                  "Write to this file: whole, or from a pipe a group at a time");
  flags.flag("--append", options.append, "Add to that file, a group at a time")
      .needs(state)
      .needs(output);
  return state;
}

void declare_receipts(Flags flags, std::string& input, std::size_t& max_record_size) {
  declare_max_record_size(flags, max_record_size);
  flags.value("FILE", "", input, "Receipts in either form (default: standard input)");
}

void declare(Flags flags, ReceiptIssueOptions& options) {
  declare_secret_key(flags, options.key);
  declare_objects(flags, options.objects);
  flags.number("--group-size", options.group_size, kGroupSizes,
               "Close a group at this many objects (default: 4096)");
  flags.number("--group-age", options.group_age, kGroupAges,
               "On a pipe, close it this many seconds after its first (default: 10)");
  const Flag state = declare_delivery(flags, options.delivery);
  flags.flag("--resume", options.objects.resume, "Skip the objects that the chain has covered")
      .needs(state);
  declare_group(flags, options.group);
  declare_deterministic(flags, options.deterministic);
}

void declare(Flags flags, ReceiptPrepareOptions& options) {
  flags.value("-p,--public-key", "PUB", options.public_key, "The key that will sign").required();
  declare_objects(flags, options.objects);
  declare_state(flags, options.state);
  declare_group(flags, options.group);
  declare_output(flags, options.output);
}

void declare(Flags flags, ReceiptAttachOptions& options) {
  flags.value("--prepared", "FILE", options.prepared, "What receipt prepare wrote").required();
  flags.value("--sig", "SIG", options.signature, "Its signature").required();
  declare_objects(flags, options.objects);
  declare_delivery(flags, options.delivery);
}

void declare(Flags flags, ReceiptExtractOptions& options) {
  const Flag content =
      flags.value("--content", "FILE", options.content, "The object that is this file");
  const Flag line = flags
                        .value("--content-line", "FILE", options.content_line,
                               "The object that is the one line in this file")
                        .excludes(content);
  flags.number("--object", options.object_id, Range{}, "The object of this number, from 0")
      .excludes(content)
      .excludes(line);
  flags.number("--group", options.group_id, Range{}, "Look in the group of this number alone");
  declare_binary(flags, options.binary);
  declare_receipts(flags, options.input, options.max_record_size);
  declare_output(flags, options.output);
}

void declare(Flags flags, ReceiptConvertOptions& options) {
  flags.value("--to", "FORM", options.to, "json or binary (default: the other form)")
      .one_of({"json", "binary"});
  declare_receipts(flags, options.input, options.max_record_size);
  declare_output(flags, options.output);
}

}  // namespace

void add_receipt_commands(Commands commands) {
  const Commands receipt =
      commands.group("receipt", "Vouch for many files or lines with one signature", R"(
  twinseal receipt issue -k alice.key --lines -o app.receipts app.log
  twinseal verify --type receipt -p alice.pub --content-lines app.log app.receipts)");
  receipt.add<ReceiptIssueOptions>("issue", "Sign groups of files or lines", declare, R"(
  twinseal receipt issue -k alice.key -o dist.receipts dist/
  twinseal receipt issue -k alice.key --lines --state chain --resume --append -o app.receipts app.log
  app | tee -a app.log | twinseal receipt issue -k alice.key --lines --state chain --append -o app.receipts)");
  receipt.add<ReceiptPrepareOptions>("prepare", "Write the message of one group, to sign elsewhere",
                                     declare, R"(
  twinseal receipt prepare -p alice.pub --lines -o group.msg app.log
  twinseal sign-prepared -k alice.key -o group.sig group.msg)");
  receipt.add<ReceiptAttachOptions>(
      "attach", "Check that signature, and write the group's receipts", declare, R"(
  twinseal receipt attach --prepared group.msg --sig group.sig --lines -o app.receipts app.log)");
  receipt.add<ReceiptExtractOptions>(
      "extract", "Write one object's proof, which verifies alone with --no-chain", declare, R"(
  twinseal receipt extract --content dist/app.tar -o app.proof dist.receipts
  twinseal verify --type receipt -p alice.pub --no-chain --content dist/app.tar app.proof
  sed -n 17p app.log | twinseal receipt extract --content-line - -o line.proof app.receipts)");
  receipt.add<ReceiptConvertOptions>("convert", "Go between JSON Lines and the binary form",
                                     declare,
                                     R"(
  twinseal receipt convert --to binary -o app.wjr app.receipts)");
}

}  // namespace twinseal::cli
