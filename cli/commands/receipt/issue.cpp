// The commands that make groups: issue, and its two halves, prepare and attach.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include <twinseal/text.hpp>

#include "commands/receipt/delivery.hpp"
#include "commands/receipt/objects.hpp"
#include "commands/receipt/receipt_commands.hpp"
#include "commands/receipt/shared.hpp"
#include "console.hpp"
#include "input.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

// Any fault in the flags is reported here, before an object has been read.
GroupOptions group_options(const GroupFlags& flags, const ObjectOptions& objects,
                           const PublicKey& signer) {
  if ((objects.energy_file || objects.energy_member) && !(flags.energy_class && flags.coverage)) {
    throw Failure("energy figures need --class and --coverage",
                  "they say how the figures were got and what they cover, and are signed");
  }
  GroupOptions options{.track_alias = flags.track.value_or(0),
                       .group_id = flags.group_id.value_or(0),
                       .signer_id = flags.signer_id.value_or(signer.fingerprint())};
  if (flags.parent) options.parent = must(parse_typed_hash(*flags.parent), "--parent");
  if (flags.energy_class) options.energy_class = *flags.energy_class;
  if (flags.coverage) options.coverage = *flags.coverage;
  if (flags.issued_at) options.end = must(parse_typed_time(*flags.issued_at), "--issued-at");

  GroupObjects trial;
  must(trial.add({}));
  must(PreparedGroup::prepare(signer, std::move(trial), options));
  return options;
}

void continue_chain(const ReceiptState& state, const GroupFlags& flags, GroupOptions& options) {
  if (!state.head) return;
  if (flags.group_id) {
    throw Failure("--group-id and --parent are for a chain that no state file keeps yet");
  }
  if (flags.track && *flags.track != state.head->track_alias) {
    throw Failure(fmt::format("--track: the chain is on track {}", state.head->track_alias),
                  "a key has one chain, so use a key and a state file for each track");
  }
  must(state.continue_in(options));
}

// A mistyped path would begin a second chain, so a new one is never begun in silence.
void note_new_state(const ReceiptState* state, const DeliveryOptions& options) {
  if (state == nullptr || state->head) return;
  print_note(fmt::format("{} does not exist, so this run begins it", printable(*options.state)));
}

// Whoever reads the group with the same limit must be able to.
void expect_readable(const SignedGroup& group, const DeliveryOptions& delivery,
                     std::size_t max_size) {
  // No receipt is near this, since its texts are limited.
  if (max_size >= 16 * kMaxReceiptTextSize) return;
  const ReceiptForm form = receipt_form(delivery.binary);
  const GroupReceipt& receipt = group.receipt();
  std::string item;
  auto fits = append_receipt(item, form, receipt, receipt.leaf_count, max_size);
  for (std::size_t i = 0; fits && i < receipt.leaf_count; ++i) {
    item.clear();
    fits = append_receipt(item, form, must(group.object(i)), receipt, max_size);
  }
  if (fits) return;
  throw item_failure(fmt::format("a receipt of group {}", receipt.group_id), fits.error(),
                     "--max-record-size raises the limit");
}

GroupOptions timed(GroupOptions options, Time start) {
  if (!options.end) {
    options.start = start;
    options.end = std::max(start, now());
  }
  return options;
}

}  // namespace

ExitStatus run(const ReceiptIssueOptions& options) {
  ObjectSource source(options.objects);
  const SecretKey key = load_secret_key(options.key);
  GroupOptions next = group_options(options.group, options.objects, key.public_key());
  Delivery delivery(options.delivery, key.public_key(), source.is_live(),
                    sources(options.key, source.paths()));
  const ReceiptState* state = delivery.state();
  if (state != nullptr && state->head) {
    continue_chain(*state, options.group, next);
    if (options.objects.resume) {
      source.skip_covered(*state->head);
    } else if (delivery.follows_receipts() && source.repeats(*state->head)) {
      // Nothing can be taken out of a chain, so the file would never again match its log.
      throw Failure(fmt::format("the chain has already covered {} of this log",
                                counted(state->head->input_objects, "line")),
                    "add --resume to cover only the rest; if it is another log, name a new file");
    }
  }

  ProgressLine progress("issuing", source.total_bytes());
  std::uint64_t groups = 0;
  for (;; ++groups) {
    Gathered gathered = source.gather(options.group_size, std::chrono::seconds(options.group_age));
    if (gathered.objects.size() == 0) break;
    if (groups == 0) note_new_state(state, options.delivery);
    if (groups > 0 && next.group_id++ == std::numeric_limits<std::uint64_t>::max()) {
      throw Failure("the chain has reached the last number of a group");
    }
    const SignedGroup group =
        must(sign_group(key, std::move(gathered.objects), timed(next, gathered.start),
                        signing_mode(options.deterministic)));
    expect_readable(group, options.delivery, options.objects.max_record_size);
    if (delivery.is_shown()) progress.erase();
    delivery.add(group, source.taken());
    next.parent = link_hash(group.receipt());
    progress.update(source.bytes_read(), source.taken());
  }

  if (groups > 0) {
    delivery.finish();
  } else if (options.objects.resume) {
    print_note("the input has nothing new");
  } else {
    throw source.emptiness();
  }
  return ExitStatus::success;
}

ExitStatus run(const ReceiptPrepareOptions& options) {
  const PublicKey signer = load_public_key(options.public_key);
  ObjectSource source(options.objects);
  GroupOptions group = group_options(options.group, options.objects, signer);
  std::vector<std::string> inputs = source.paths();
  inputs.push_back(options.public_key);
  if (options.state) {
    // The chain moves on only when the group is attached.
    continue_chain(open_state(*options.state, signer).state(), options.group, group);
    inputs.push_back(*options.state);
  }
  Output output(options.output, inputs);
  output.expect_binary("a prepared message");

  Gathered gathered = source.gather_all();
  const PreparedGroup prepared = must(
      PreparedGroup::prepare(signer, std::move(gathered.objects), timed(group, gathered.start)));
  output.finish(text_of(prepared.message()));
  return ExitStatus::success;
}

ExitStatus run(const ReceiptAttachOptions& options) {
  ObjectSource source(options.objects);
  std::vector<std::string> inputs = source.paths();
  inputs.insert(inputs.end(), {options.prepared, options.signature});
  expect_one_standard_input(inputs);
  InputFile message_file = open_input(options.prepared);
  InputFile signature_file = open_input(options.signature);
  const std::string message = read_only_item(message_file, options.objects.max_record_size);
  const std::string signature = read_signature(signature_file, kHybridSignatureSize);
  if (signature.size() > kHybridSignatureSize) {
    throw item_failure(signature_file.name(),
                       {Reason::signature_verify_failed, "this is longer than any signature"});
  }
  const auto claimed = read_group_message(bytes_of(message));
  if (!claimed) throw item_failure(message_file.name(), claimed.error());

  const auto prepared = PreparedGroup::parse(bytes_of(message), source.gather_all().objects);
  if (!prepared) {
    throw item_failure(message_file.name(), prepared.error(),
                       "give the same objects and energy figures as to \"receipt prepare\"");
  }
  const auto group = prepared->attach(bytes_of(signature));
  if (!group) throw item_failure(signature_file.name(), group.error());
  expect_readable(*group, options.delivery, options.objects.max_record_size);

  Delivery delivery(options.delivery, must(claimed_signer(*claimed)), /*live=*/false, inputs);
  note_new_state(delivery.state(), options.delivery);
  delivery.add(*group, source.taken());
  delivery.finish();
  return ExitStatus::success;
}

}  // namespace twinseal::cli
