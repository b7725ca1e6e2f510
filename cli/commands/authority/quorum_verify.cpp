#include <twinseal/text.hpp>

#include "commands/authority/ballot.hpp"
#include "commands/authority/demand.hpp"
#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "console.hpp"

namespace twinseal::cli {
namespace {

Result<void> check_ballot(const QuorumVerifyOptions& options, const Ballot& ballot,
                          const settle::Approval& approval) {
  const settle::Committee& committee = ballot.committee;
  if (options.archived) return committee.verify_archived(approval, ballot.message);
  if (!ballot.instruction) {
    return committee.verify(approval, ballot.message, typed_seconds(options.demand.at, "--at"));
  }
  Demand demand(options.demand, committee.policy().purpose);
  if (const auto same = demand.check_body(ballot.instruction->input); !same) return same;
  auto& registry = demand.registry();
  const Result<settle::SigningInput> input =
      registry ? (*registry)->verify(committee, approval, ballot.message, demand.expectation(),
                                     demand.use())
               : committee.verify_instruction(approval, ballot.message, demand.expectation());
  return input ? Result<void>() : std::unexpected(input.error());
}

Result<Description> judge_approval(const QuorumVerifyOptions& options, const WholeFile& file) {
  std::optional<settle::Committee> given;
  if (options.ballot.policy || !options.archived || !options.demand.registry) {
    given = load_committee(options.ballot);
  }
  const Result<settle::Approval> approval = parse_approval(file);
  if (!approval) return std::unexpected(approval.error());
  Result<settle::Committee> committee =
      given ? std::move(*given)
            : RegistryFile(*options.demand.registry)->archived(approval->committee);
  if (!committee) return std::unexpected(committee.error());
  const Result<Ballot> ballot =
      read_ballot(options.ballot, std::move(*committee), options.archived);
  if (!ballot) {
    return std::unexpected(Error{
        ballot.error().reason,
        "the message in " + printable(options.ballot.message) + ": " + ballot.error().message});
  }
  const Result<void> holds = check_ballot(options, *ballot, *approval);
  if (!holds) return std::unexpected(holds.error());

  Description facts;
  facts.add_flag("archived", options.archived).add_all(describe_committee(ballot->committee));
  facts.add_all(describe_signers(ballot->committee, *approval));
  if (const auto& instruction = ballot->instruction) {
    facts.add_all(describe_message(*instruction)).add_all(describe_body(instruction->body));
  }
  return facts.add_all(describe_as_of(options.demand));
}

}  // namespace

ExitStatus run(const QuorumVerifyOptions& options) {
  const DemandOptions& demand = options.demand;
  if (demand.registry &&
      (options.archived ? options.ballot.policy.has_value() : options.ballot.any_message)) {
    throw Failure(options.archived ? "with --archived, give either --policy or --registry"
                                   : "a registry checks live approvals of instructions only");
  }
  const std::vector<std::string> sources = inputs(
      {options.input, options.ballot.policy, options.ballot.message, demand.registry, demand.body});
  const WholeFile file = read_form(options.input, settle::kMaxQuorumFormSize, ExitStatus::refused);
  const Result<Description> verdict = judge_approval(options, file);
  const ExitStatus status = finish_with_verdict(file.name, verdict, demand.json, sources);
  if (verdict && options.archived) print_note("this was once approved; it authorises nothing now");
  if (verdict) note_as_of(demand);
  return status;
}

}  // namespace twinseal::cli
