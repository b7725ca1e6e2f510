#include "commands/authority/ballot.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <twinseal/text.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"

namespace twinseal::cli {
namespace {

// All of it, behind a margin that no line of it can leave.
std::string quoted_lines(std::string_view title, ByteView bytes) {
  std::string shown = fmt::format("{:<12} {} bytes\n", title, bytes.size());
  for (std::string_view rest = text_of(bytes); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    shown += "  | " + printable(line) + '\n';
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return shown;
}

}  // namespace

settle::Committee load_committee(const BallotOptions& options) {
  const WholeFile file = read_form(needed(options.policy, "--policy"), settle::kMaxQuorumFormSize);
  return file.setting(settle::Committee::parse(file.contents));
}

Result<Ballot> read_ballot(const BallotOptions& options, settle::Committee committee,
                           bool archived) {
  const WholeFile file = read_whole(
      options.message, settle::kMaxInstructionSize + kPaddingAllowance, ExitStatus::refused);
  Ballot ballot{.committee = std::move(committee), .name = file.name};
  if (options.any_message) {
    // Otherwise a member would approve an instruction that it saw only as bytes.
    if (!archived && file.contents.starts_with("ZKFMI:CANONICAL:")) {
      throw Failure(file.name + " is an instruction, whose expiry and scope must be checked",
                    "leave out --any-message");
    }
    ballot.message.assign(file.contents.begin(), file.contents.end());
    return ballot;
  }
  Result<InstructionMessage> instruction = parse_instruction_message(file);
  if (!instruction) return std::unexpected(instruction.error());
  ballot.message = must(instruction->input.encode());
  if (const auto ours = ballot.committee.read_instruction(ballot.message); !ours) {
    return std::unexpected(ours.error());
  }
  if (instruction->body) {
    const Result<void> same = instruction->input.check_body(*instruction->body);
    if (!same) return std::unexpected(same.error());
  }
  ballot.instruction = std::move(*instruction);
  return ballot;
}

Ballot load_ballot(const BallotOptions& options) {
  Result<Ballot> ballot = read_ballot(options, load_committee(options));
  if (ballot) return std::move(*ballot);
  throw item_failure(printable(options.message), ballot.error(),
                     ballot.error().reason == Reason::invalid_encoding
                         ? "\"twinseal instruction create\" makes one; --any-message takes other "
                           "bytes, which have no expiry and no scope"
                         : "");
}

std::string review(const Ballot& ballot, const ReviewOptions& options) {
  const std::string committee =
      "twinseal: a share would approve this\n" + describe_committee(ballot.committee).text();
  if (!ballot.instruction) return committee + quoted_lines("message:", ballot.message);

  const settle::SigningInput& input = ballot.instruction->input;
  const ScopeOptions& scope = options.scope;
  const settle::Expectation expected{.scope = {scope.network.value_or(input.scope.network),
                                               scope.deployment.value_or(input.scope.deployment),
                                               scope.contract.value_or(input.scope.contract)},
                                     .kind = input.kind,
                                     .now = seconds_now(),
                                     .protocol = scope.protocol};
  ballot.item(expected.admit(input));

  const std::optional<Bytes> body =
      options.body ? read_body(options.body) : ballot.instruction->body;
  if (body) ballot.item(input.check_body(*body));
  if (!body && !options.unseen_body) {
    throw Failure("the instruction has only its body's hash, so what it settles cannot be shown",
                  "name the body with --body, or add --unseen-body if you have checked that hash");
  }
  return committee + describe_message(*ballot.instruction).text() +
         (body ? quoted_lines("body:", *body) : "body:        NOT SEEN\n");
}

}  // namespace twinseal::cli
