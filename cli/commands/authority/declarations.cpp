// The shared flags, and the flags and help of `suites` and `deployment`.
#include "commands/authority/declarations.hpp"

#include "arguments.hpp"

namespace twinseal::cli {
namespace {

void declare(Flags flags, SuitesOptions& options) {
  flags.flag("--json", options.json, "Print a JSON object for each suite");
}

void declare(Flags flags, DeploymentCreateOptions& options) {
  flags.value("--id", "ID", options.id, "The deployment's name").required();
  flags.value("--mode", "MODE", options.mode, "Whether it is post-quantum, for good")
      .one_of({"on", "off"})
      .required();
  declare_output(flags, options.output);
}

void declare_under_policy(Flags flags, DeploymentMessageOptions& options) {
  flags.value("--policy", "FILE", options.policy, "The deployment's policy").required();
  flags.value("--purpose", "NAME", options.purpose,
              "What the signature is for (default: SettlementInstruction)");
  flags.value("FILE", "", options.input, "The message (default: standard input)");
}

void declare(Flags flags, DeploymentSignOptions& options) {
  declare_under_policy(flags, options.message);
  declare_secret_key(flags, options.key);
  declare_deterministic(flags, options.deterministic);
  declare_output(flags, options.output);
}

void declare(Flags flags, DeploymentVerifyOptions& options) {
  declare_under_policy(flags, options.message);
  flags.value("-p,--public-key", "PUB", options.public_key, "The signer's public key").required();
  flags.value("--sig", "SIG", options.signature, "The signature").required();
  flags.flag("--json", options.json, "Print a JSON object");
}

void declare(Flags flags, DeploymentAdmitOptions& options) {
  flags.value("OURS", "", options.ours, "Our policy, or registry").required();
  flags.value("THEIRS", "", options.theirs, "A peer's policy, or a stored registry").required();
  flags.flag("--json", options.json, "Print a JSON object");
}

void add_deployment_commands(Commands commands) {
  const Commands group =
      commands.group("deployment", "Fix whether a deployment is post-quantum, as zkFMI does", R"(
  twinseal deployment create --id venue-a --mode on -o venue.json
  twinseal deployment admit venue.json peer.json)");
  group.add<DeploymentCreateOptions>("create", "Write a deployment's policy", declare, R"(
  twinseal deployment create --id venue-a --mode on -o venue.json)");
  group.add<DeploymentSignOptions>("sign", "Sign a message under a policy", declare, R"(
  twinseal keygen --suite Ed25519MlDsa65 -o alice    (for the mode off: --classical)
  twinseal deployment sign --policy venue.json -k alice.key -o trade.sig trade.bin)");
  group.add<DeploymentVerifyOptions>("verify", "Check such a signature", declare, R"(
  twinseal deployment verify --policy venue.json -p alice.pub --sig trade.sig trade.bin)");
  group.add<DeploymentAdmitOptions>("admit", "Check that two policies are the same", declare, R"(
  twinseal deployment admit venue.json peer.json
  twinseal deployment admit venue.json keys.db)");
}

}  // namespace

std::vector<Flag> declare_scope(Flags flags, ScopeOptions& options) {
  return {flags.value("--network", "ID", options.network, "The instruction's network"),
          flags.value("--deployment", "ID", options.deployment, "Its deployment"),
          flags.value("--contract", "ID", options.contract, "Its contract"),
          flags.value("--protocol", "NAME", options.protocol,
                      "Its protocol (default: twinseal in a new one, and any when checking)")};
}

DemandFlags declare_demand(Flags flags, DemandOptions& options) {
  DemandFlags declared{
      .of_instruction = declare_scope(flags, options.scope),
      .registry = flags.value("--registry", "FILE", options.registry,
                              "Take keys, the network and the deployment from this registry"),
      .at = flags.value("--at", "TIME", options.at, "Judge as of this time (default: now)")};
  declared.of_instruction.push_back(
      flags.value("--body", "FILE", options.body, "Demand that this is the instruction's body"));
  declared.of_instruction.push_back(
      flags.flag("--once", options.once, "Record it in the registry, and refuse it ever after")
          .needs(declared.registry)
          .excludes(declared.at));
  flags.flag("--json", options.json, "Print each verdict as a JSON object");
  return declared;
}

std::vector<Flag> declare_lifetime(Flags flags, ValidityOptions& options, const char* start_help) {
  return {
      flags.value("--not-before", "TIME", options.not_before, start_help),
      flags.value("--not-after", "TIME", options.not_after,
                  "Valid only before this time, or for a span such as +365d (default: no end)")};
}

void add_authority_commands(Commands commands) {
  commands.add<SuitesOptions>("suites", "List the algorithm suites", declare, R"(
  twinseal suites)");
  add_instruction_commands(commands);
  add_registry_commands(commands);
  add_quorum_commands(commands);
  add_deployment_commands(commands);
}

}  // namespace twinseal::cli
