// `threshold propose`: beginning an attempt to sign.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "commands/authority/ballot.hpp"
#include "commands/ledger/files.hpp"
#include "commands/threshold/describe.hpp"
#include "commands/threshold/exchange_folder.hpp"
#include "commands/threshold/proposed.hpp"
#include "commands/threshold/proposed_registry.hpp"
#include "console.hpp"
#include "output.hpp"
#include "prepared.hpp"

namespace twinseal::cli {
namespace {

std::vector<threshold::Seat> seats_named(const std::string& names, const threshold::Plan& plan) {
  std::vector<std::string> known(plan.members().size());
  std::ranges::transform(plan.members(), known.begin(), &threshold::Member::name);
  std::vector<threshold::Seat> seats;
  std::istringstream list(names);
  for (std::string name; std::getline(list, name, ',');) {
    const auto found = std::ranges::find(known, trimmed(name));
    if (found == known.end()) {
      throw Failure(fmt::format(R"(--signers: "{}" is no member)", printable(name)),
                    "the members are " + listed(known));
    }
    const auto seat = static_cast<threshold::Seat>(found - known.begin());
    if (std::ranges::count(seats, seat) > 0) {
      throw Failure(fmt::format("--signers: {} is named twice", *found));
    }
    seats.push_back(seat);
  }
  return seats;
}

settle::InstructionOptions instruction_options(const ThresholdProposeOptions& options,
                                               InstructionMessage message) {
  settle::InstructionOptions result{
      .body = options.body ? read_body(options.body) : std::move(message.body),
      .name_signer = !options.unnamed_signer};
  if (options.key_id) result.signer = {*options.key_id, options.key_version};
  if (!result.body || message.input.check_body(*result.body)) return result;
  // The body of what "ledger prepare" wrote is the request's transaction. It names its own signer.
  if (const auto request = parse_either<ledger::SignedTransaction>(text_of(*result.body))) {
    result.body = ledger::encode(request->transaction);
    result.name_signer = false;
  }
  return result;
}

void set_instruction_in(threshold::Proposal& proposal, const WholeFile& file, const PublicKey& key,
                        const ThresholdProposeOptions& options) {
  const Result<InstructionMessage> message = parse_instruction_message(file);
  if (!message) {
    const std::string hint = encoding_hint(file.contents);
    throw item_failure(
        file.name,
        {Reason::malformed,
         "this is no prepared message, and as an instruction: " + message.error().message},
        hint.empty() ? R"(for a record or a file, run "twinseal prepare" first)" : hint);
  }
  set_instruction(proposal,
                  file.item(settle::prepare_instruction(message->input, settle::SuiteKey::from(key),
                                                        instruction_options(options, *message))));
}

void set_subject(threshold::Proposal& proposal, const WholeFile& file, const PublicKey& key,
                 const ThresholdProposeOptions& options) {
  const ByteView bytes = bytes_of(file.contents);
  const bool is_prepared = looks_prepared(file.contents);
  const bool is_share = looks_like_share(bytes);
  const std::optional<settle::Purpose> for_registry = registry_purpose_of(bytes);
  if ((options.key_id || options.unnamed_signer) && (is_prepared || is_share || for_registry)) {
    throw Failure("--key-id and --unnamed-signer apply to an instruction alone");
  }
  if (options.body && (is_prepared || for_registry)) {
    throw Failure("--body applies to an instruction, or to a quorum's share of one");
  }
  if (options.policy && !is_share && !for_registry) {
    throw Failure(
        "--policy applies to what \"twinseal quorum prepare\" or \"twinseal registry "
        "archive --prepare\" wrote");
  }

  if (is_prepared) {
    const Prepared prepared = file.item(parse_prepared(file.contents, options.max_record_size));
    proposal.message.assign(prepared.message.begin(), prepared.message.end());
  } else if (is_share) {
    set_share(proposal, bytes, load_committee({.policy = options.policy}), read_body(options.body));
  } else if (for_registry) {
    set_message(proposal, bytes, *for_registry,
                options.policy ? must(load_committee({.policy = options.policy}).json()) : "");
  } else {
    set_instruction_in(proposal, file, key, options);
  }
}

}  // namespace

ExitStatus run(const ThresholdProposeOptions& options) {
  Output output(kStandardStream,
                inputs({options.group, options.input, options.body, options.policy}));
  const auto group = load_form<threshold::Group>(options.group);
  auto proposal =
      must(threshold::Proposal::create(group, seats_named(options.signers, group.plan()), {}),
           "--signers");
  proposal.slots = options.slots.value_or(proposal.slots);
  InputFile input = open_input(options.input);
  const WholeFile file{input.name(), read_only_item(input, options.max_record_size)};
  set_subject(proposal, file, group.public_key(), options);

  // What the signers would refuse is refused here.
  const threshold::Attempt attempt =
      file.item(threshold::Attempt::open(group, std::move(proposal)));
  const Proposed proposed = file.item(read_proposed(attempt, options.max_record_size));
  file.item(proposed.check_unexpired());

  const Bytes encoded = file.item(attempt.proposal().encode());
  const std::string group_path =
      put_in_folder(options.exchange, "group-" + short_id(group.id()), "group", group.encode());
  const std::string path = put_in_folder(
      options.exchange, exchange_stem(threshold::FileKind::signing_message, attempt.id()),
      "proposal", encoded);
  print_note(fmt::format(R"(send {} to {}, for "twinseal threshold sign")", printable(path),
                         listed(names_of(group.plan(), attempt.proposal().signers))));
  print_note(fmt::format("whoever combines also needs {}", printable(group_path)));
  output.finish(to_hex(attempt.id()) + '\n');
  return ExitStatus::success;
}

}  // namespace twinseal::cli
