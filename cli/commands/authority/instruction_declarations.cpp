// The flags and help of the `instruction` commands.
#include <limits>

#include "commands/authority/declarations.hpp"

namespace twinseal::cli {
namespace {

// Returns all but --body.
std::vector<Flag> declare_fields(Flags flags, InstructionFields& fields) {
  std::vector<Flag> declared = declare_scope(flags, fields.scope);
  declared.insert(
      declared.end(),
      {flags.value("--kind", "PURPOSE", fields.kind, "Its kind (default: SettlementInstruction)"),
       flags.values("--object", "ID", fields.object_ids, "Something that it concerns (repeatable)"),
       flags.number("--sequence", fields.sequence, {}, "Its sequence number, or a nonce"),
       flags.value("--expires", "TIME", fields.expires,
                   "When it expires: a time, or such as +15m")});
  const Flag body = flags.value("--body", "FILE", fields.body, "Its body, of up to 1 MiB");
  declared.push_back(
      flags.value("--body-hash", "HASH", fields.body_hash, "The SHA-256 of a body of any size")
          .excludes(body));
  return declared;
}

void declare_signer(Flags flags, SignerOptions& options) {
  const Flag id = flags.value("--key-id", "ID", options.key_id,
                              "The key's id in a registry (default: its fingerprint)");
  flags
      .number("--key-version", options.key_version, {1, std::numeric_limits<std::uint32_t>::max()},
              "Its generation there (default: 1)")
      .needs(id);
  flags.flag("--unnamed-signer", options.unnamed,
             "The signer's id need not be among the object ids, as with zkFMI");
  flags.flag("--detach-body", options.detach_body, "Leave the body out, and keep only its hash");
}

void declare(Flags flags, InstructionCreateOptions& options) {
  declare_fields(flags, options.fields);
  flags.value("--suite", "NAME", options.suite, "The suite that will sign it (default: Composite)");
  flags.flag("--zkfmi-json", options.zkfmi_json, "Write zkFMI's JSON, not the bytes to sign");
  declare_output(flags, options.output);
}

void declare(Flags flags, InstructionSignOptions& options) {
  declare_secret_key(flags, options.key);
  const Flag message = flags.value("--message", "FILE", options.message,
                                   "Sign what \"instruction create\" or zkFMI wrote");
  for (const Flag field : declare_fields(flags, options.fields)) field.excludes(message);
  declare_signer(flags, options.signer);
  declare_deterministic(flags, options.deterministic);
  declare_output(flags, options.output);
}

void declare(Flags flags, InstructionAttachOptions& options) {
  flags.value("-p,--public-key", "PUB", options.public_key, "The signer's public key").required();
  flags.value("--message", "FILE", options.message, "What was signed, or zkFMI's JSON for it")
      .required();
  flags.value("--sig", "SIG", options.signature, "The raw signature").required();
  flags.value("--body", "FILE", options.body, "The instruction's body");
  declare_signer(flags, options.signer);
  declare_output(flags, options.output);
}

void declare(Flags flags, InstructionExtractOptions& options) {
  flags
      .value("--part", "PART", options.part, "The bytes signed, zkFMI's JSON for them, or a member")
      .one_of({"message", "input", "signature", "body"})
      .required();
  flags.value("FILE", "", options.input, "A signed instruction (default: standard input)");
  declare_output(flags, options.output);
}

void declare(Flags flags, InstructionVerifyOptions& options) {
  const Flag keys = flags.values("-p,--public-key", "PUB", options.public_keys,
                                 "Accept this key's signatures (repeatable)");
  declare_demand(flags, options.demand).registry.excludes(keys);
  flags.value("--kind", "PURPOSE", options.kind, "Its kind (default: SettlementInstruction)");
  flags.flag("--unnamed-signer", options.unnamed_signer,
             "The signer's id need not be among the object ids, as with zkFMI");
  declare_stream(flags, options.stream);
}

}  // namespace

void add_instruction_commands(Commands commands) {
  const Commands group = commands.group("instruction", "Sign and verify what is to be settled", R"(
  scope=(--network main --deployment venue-a --contract dvp)
  twinseal instruction sign -k alice.key "${scope[@]}" --sequence 1 --expires +15m \
      --body trade.json -o signed.json
  twinseal instruction verify -p alice.pub "${scope[@]}" signed.json)");
  group.add<InstructionCreateOptions>("create", "Write the bytes to sign or approve", declare, R"(
  twinseal instruction create --network main --deployment venue-a --contract dvp \
      --sequence 1 --expires +15m --body trade.json -o message.bin)");
  group.add<InstructionSignOptions>("sign", "Sign an instruction", declare, R"(
  twinseal instruction sign -k alice.key --network main --deployment venue-a --contract dvp \
      --sequence 1 --expires +15m --body trade.json --key-id venue-a/alice-1
  twinseal instruction sign -k alice.key --message message.bin --body trade.json)");
  group.add<InstructionAttachOptions>("attach", "Check a signature made elsewhere, and join it",
                                      declare, R"(
  twinseal instruction attach -p alice.pub --message input.json --sig input.sig --unnamed-signer)");
  group.add<InstructionVerifyOptions>("verify", "Check instructions", declare, R"(
  twinseal instruction verify -p alice.pub --network main --deployment venue-a --contract dvp \
      signed.json
  twinseal instruction verify --registry keys.db --contract dvp --once --json today.jsonl)");
  group.add<InstructionExtractOptions>("extract", "Write one part of an instruction, unverified",
                                       declare, R"(
  twinseal instruction extract --part signature -o input.sig signed.json)");
}

}  // namespace twinseal::cli
