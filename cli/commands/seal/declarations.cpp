// The flags and help of seal, open and the commitment commands.
#include <twinseal/settle/envelope.hpp>

#include "arguments.hpp"
#include "commands/seal/seal_commands.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

void declare_context(Flags flags, ContextOptions& options) {
  const Flag hex =
      flags.value("--context", "HEX", options.hex, "What this belongs to, as 64 hex digits");
  flags.value("--context-text", "TEXT", options.text, "Or as text, whose SHA-256 is taken")
      .excludes(hex);
}

void declare_terms(Flags flags, TermsOptions& options) {
  flags
      .value("--purpose", "NAME", options.purpose,
             "NoteOpening, ThresholdOpeningShare, CredentialCustody or PrivateMpcInput")
      .required();
  declare_context(flags, options.context);
  flags.flag("--pad", options.pad, "The message is padded, to 1024 bytes or to --size");
  flags.number("--size", options.size, {1, settle::kMaxSealedSize},
               "The message, with any padding, has exactly this many bytes");
}

void declare(Flags flags, SealOptions& options) {
  flags.value("--to", "PUB", options.recipient, "The recipient's public key").required();
  declare_terms(flags, options.terms);
  const Flag sender =
      flags.value("-k,--key", "KEY", options.sender.path, "Sign the envelope with this key");
  declare_passphrase(flags, options.sender.passphrase);
  flags.flag("--binary", options.binary, "Write the binary form rather than JSON").excludes(sender);
  declare_output(flags, options.output);
  flags.value("FILE", "", options.input, "At most 1024 bytes (default: standard input)");
}

void declare(Flags flags, OpenEnvelopeOptions& options) {
  declare_secret_key(flags, options.key);
  declare_terms(flags, options.terms);
  flags.value("--from", "PUB", options.sender, "Demand this sender's signature");
  declare_output(flags, options.output);
  flags.value("FILE", "", options.input, "An envelope (default: standard input)");
}

void declare_commitment_scope(Flags flags, CommitmentScopeOptions& options) {
  flags.value("--deployment", "FILE", options.deployment, "The deployment's policy").required();
  declare_context(flags, options.context);
}

void declare(Flags flags, CreateCommitmentOptions& options) {
  declare_commitment_scope(flags, options.scope);
  flags.value("-o,--output", "NAME", options.name, "Write NAME.opening and NAME.commitment")
      .required();
  flags.value("FILE", "", options.input, "The value, at most 1 MiB (default: standard input)");
}

void declare(Flags flags, VerifyCommitmentOptions& options) {
  declare_commitment_scope(flags, options.scope);
  const Flag file =
      flags.value("--commitment", "FILE", options.commitment, "What was published beforehand");
  flags.value("--digest", "HEX", options.digest, "Or its digest alone").excludes(file);
  flags.value("-o,--output", "FILE", options.output,
              "Write the value to this file, or with - to standard output");
  flags.value("FILE", "", options.input, "The opening (default: standard input)");
}

}  // namespace

void add_seal_commands(Commands commands) {
  commands.add<SealOptions>("seal", "Seal a short message to one recipient", declare, R"(
  twinseal seal --to bob.pub --purpose NoteOpening --context-text T-17 -o note.sealed note
  twinseal seal --to bob.pub --purpose NoteOpening --context-text T-17 --pad -k alice.key note)");
  commands.add<OpenEnvelopeOptions>("open", "Open a sealed message", declare, R"(
  twinseal open -k bob.key --purpose NoteOpening --context-text T-17 -o note note.sealed
  twinseal open -k bob.key --purpose NoteOpening --context-text T-17 --pad --from alice.pub)");

  const Commands group = commands.group("commitment", "Commit to a value, and reveal it later", R"(
  twinseal commitment create --deployment venue.json --context-text A-9 -o bid bid.txt
  twinseal commitment verify --deployment venue.json --context-text A-9 \
      --commitment bid.commitment bid.opening)");
  group.add<CreateCommitmentOptions>("create", "Make a commitment and its secret opening", declare,
                                     R"(
  twinseal commitment create --deployment venue.json --context-text A-9 -o bid bid.txt)");
  group.add<VerifyCommitmentOptions>("verify", "Check an opening against its commitment", declare,
                                     R"(
  twinseal commitment verify --deployment venue.json --context-text A-9 \
      --commitment bid.commitment -o bid.txt bid.opening)");
}

}  // namespace twinseal::cli
