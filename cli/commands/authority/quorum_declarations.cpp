// The flags and help of the `quorum` commands.
#include "commands/authority/declarations.hpp"

namespace twinseal::cli {
namespace {

constexpr Range kNodes = {1, 65535};

void declare(Flags flags, QuorumPolicyOptions& options) {
  flags.number("--threshold", options.threshold, {1, 256}, "How many members must sign").required();
  flags.value("--context", "TEXT", options.context, "What tells this committee from any other")
      .required();
  flags.number("--epoch", options.epoch, {.least = 1}, "Count up with each change (default: 1)");
  flags.value("--purpose", "NAME", options.purpose,
              "The kind of instruction that it approves (default: SettlementInstruction)");
  const Flag zkfmi =
      flags.flag("--zkfmi", options.zkfmi, "Use zkFMI's approvals, signed with ML-DSA-65 alone");
  const Flag binding = flags.value("--classical-binding", "HASH", options.classical_binding,
                                   "For zkFMI, the SHA-256 of the classical committee's keys");
  zkfmi.needs(binding);
  binding.needs(zkfmi);
  const Flag registry = flags.value("--registry", "FILE", options.registry,
                                    "The members are key ids in this registry");
  for (const Flag flag : declare_lifetime(flags, options.validity,
                                          "Bare keys are valid from this time (default: always)")) {
    flag.excludes(registry);
  }
  flags.values("MEMBER", "", options.members, "Public key files, or key records (*.json), in order")
      .required();
  declare_output(flags, options.output);
}

// Returns --any-message.
Flag declare_ballot(Flags flags, BallotOptions& options) {
  flags.value("--policy", "FILE", options.policy, "The committee's policy");
  flags.value("--message", "FILE", options.message, "The instruction, signed or not").required();
  return flags.flag("--any-message", options.any_message,
                    "Take that file's bytes as they are, with no expiry or scope");
}

void declare_review(Flags flags, ReviewOptions& options, Flag any_message) {
  for (const Flag flag : declare_scope(flags, options.scope)) flag.excludes(any_message);
  const Flag body =
      flags.value("--body", "FILE", options.body, "The instruction's body, to be shown")
          .excludes(any_message);
  flags.flag("--unseen-body", options.unseen_body, "Approve a body by its hash alone")
      .excludes(body);
}

void declare_approval_output(Flags flags, ApprovalOutputOptions& options) {
  flags.value("--format", "FORMAT", options.format, "The form to write (default: binary)")
      .one_of({"binary", "json"});
  declare_output(flags, options.path);
}

void declare(Flags flags, QuorumSignOptions& options) {
  declare_secret_key(flags, options.key);
  declare_review(flags, options.review, declare_ballot(flags, options.ballot));
  flags.flag("-y,--yes", options.yes, "Show it, but do not ask");
  declare_deterministic(flags, options.deterministic);
  declare_approval_output(flags, options.output);
}

void declare(Flags flags, QuorumPrepareOptions& options) {
  declare_review(flags, options.review, declare_ballot(flags, options.ballot));
  flags.number("--node", options.node, kNodes, "The member that will sign").required();
  declare_output(flags, options.output);
}

void declare(Flags flags, QuorumAttachOptions& options) {
  declare_ballot(flags, options.ballot);
  flags.number("--node", options.node, kNodes, "The member that signed").required();
  flags.value("--sig", "SIG", options.signature, "Its raw signature").required();
  declare_approval_output(flags, options.output);
}

void declare(Flags flags, QuorumAssembleOptions& options) {
  declare_ballot(flags, options.ballot);
  flags.values("SHARE", "", options.shares, "Members' shares, in any order").required();
  declare_approval_output(flags, options.output);
}

void declare(Flags flags, QuorumVerifyOptions& options) {
  const Flag any_message = declare_ballot(flags, options.ballot);
  const DemandFlags demand = declare_demand(flags, options.demand);
  const Flag archived = flags.flag("--archived", options.archived,
                                   "Ask only whether it was ever approved, with no clock or scope");
  archived.excludes(demand.at);
  for (const Flag flag : demand.of_instruction) flag.excludes(any_message).excludes(archived);
  flags.value("FILE", "", options.input, "The approval (default: standard input)");
}

}  // namespace

void add_quorum_commands(Commands commands) {
  const Commands group = commands.group("quorum", "Have k of n members approve an instruction", R"(
  twinseal quorum policy --threshold 2 --context venue-a -o policy.json ann.pub bo.pub cy.pub
  ballot=(--policy policy.json --message message.bin)
  twinseal quorum sign "${ballot[@]}" --body trade.json -k ann.key -o ann.share
  twinseal quorum assemble "${ballot[@]}" -o approval.bin ann.share cy.share
  twinseal quorum verify "${ballot[@]}" --network main --deployment venue-a --contract dvp \
      approval.bin)");
  group.add<QuorumPolicyOptions>("policy", "Write a committee's policy", declare, R"(
  twinseal quorum policy --threshold 2 --context venue-a -o policy.json ann.pub bo.pub cy.pub
  twinseal quorum policy --threshold 2 --context venue-a --registry keys.db ann-1 bo-1 cy-1)");
  group.add<QuorumSignOptions>("sign", "See an instruction, and sign a share of its approval",
                               declare, R"(
  twinseal quorum sign --policy policy.json --message message.bin --body trade.json \
      -k ann.key -o ann.share)");
  group.add<QuorumPrepareOptions>("prepare", "Write the bytes of a share, to sign elsewhere",
                                  declare, R"(
  twinseal quorum prepare --policy policy.json --message signed.json --node 2 -o bo.msg)");
  group.add<QuorumAttachOptions>("attach", "Check such a signature, and make it a share", declare,
                                 R"(
  twinseal quorum attach --policy policy.json --message signed.json --node 2 --sig bo.sig \
      -o bo.share)");
  group.add<QuorumAssembleOptions>("assemble", "Check shares, and join them", declare, R"(
  twinseal quorum assemble --policy policy.json --message message.bin -o approval.bin *.share)");
  group.add<QuorumVerifyOptions>("verify", "Check an approval, live or archived", declare, R"(
  twinseal quorum verify --policy policy.json --message message.bin --registry keys.db \
      --contract dvp --once approval.bin
  twinseal quorum verify --archived --registry keys.db --message message.bin approval.bin)");
}

}  // namespace twinseal::cli
