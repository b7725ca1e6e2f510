// Making instructions, signing them, and taking them apart.
#include <twinseal/text.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/files.hpp"
#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

InstructionMessage message_from(const InstructionFields& fields) {
  const ScopeOptions& scope = fields.scope;
  InstructionMessage message{
      .input = {.scope = {needed(scope.network, "--network"),
                          needed(scope.deployment, "--deployment"),
                          needed(scope.contract, "--contract")},
                .kind = typed_purpose(fields.kind, "--kind"),
                .object_ids = fields.object_ids,
                .sequence = needed(fields.sequence, "--sequence"),
                .expires_at = typed_seconds(needed(fields.expires, "--expires"), "--expires")},
      .body = read_body(fields.body)};
  if (scope.protocol) message.input.protocol = *scope.protocol;
  message.input.body_hash =
      message.body ? sha256(*message.body)
                   : must(parse_typed_hash(needed(fields.body_hash, "--body or --body-hash")),
                          "--body-hash");
  if (message.input.expires_at <= seconds_now()) print_warning("the instruction has expired");
  return message;
}

InstructionMessage message_in(const std::string& path, const std::optional<std::string>& body) {
  const WholeFile file = read_form(path, settle::kMaxInstructionSize, ExitStatus::refused);
  InstructionMessage message = file.item(parse_instruction_message(file));
  if (body) message.body = read_body(body);
  if (message.body) file.item(message.input.check_body(*message.body));
  return message;
}

settle::InstructionOptions signing_options(const SignerOptions& signer,
                                           const InstructionMessage& message) {
  settle::InstructionOptions options{.name_signer = !signer.unnamed};
  if (signer.key_id) {
    options.signer = {*signer.key_id, signer.key_version};
    if (!signer.key_id->contains('/')) {
      print_warning("--key-id is signed as it stands, and a registry's ids are DEPLOYMENT/NAME");
    }
  }
  if (!signer.detach_body) options.body = message.body;
  return options;
}

}  // namespace

ExitStatus run(const InstructionCreateOptions& options) {
  Output output(options.output, inputs({options.fields.body}));
  if (!options.zkfmi_json) output.expect_binary("a signing input");
  settle::SigningInput input = message_from(options.fields).input;
  input.suite = typed_suite(options.suite, "--suite");
  if (options.zkfmi_json) {
    output.finish_json_line(must(input.json()));
  } else {
    output.finish(text_of(must(input.encode())));
  }
  return ExitStatus::success;
}

ExitStatus run(const InstructionSignOptions& options) {
  Output output(options.output,
                sources(options.key, inputs({options.message, options.fields.body})));
  InstructionMessage message = options.message ? message_in(*options.message, options.fields.body)
                                               : message_from(options.fields);
  if (options.message) {
    // Shown first, so that whoever is asked for a passphrase knows what it will approve.
    print_note("signing this instruction");
    write_diagnostics(describe_input(message.input).add_all(describe_body(message.body)).text());
  }
  const auto key = load_secret<settle::SigningKey>(options.key);
  if (!options.message) message.input.suite = key.public_key().suite();

  const auto instruction =
      settle::sign_instruction(message.input, key, signing_options(options.signer, message),
                               signing_mode(options.deterministic));
  if (!instruction) throw item_failure("the instruction", instruction.error());
  if (options.message && instruction->input != message.input) {
    print_note("the key's id was added to the object ids; --unnamed-signer leaves them alone");
  }
  output.finish_json_line(must(instruction->json()));
  return ExitStatus::success;
}

ExitStatus run(const InstructionAttachOptions& options) {
  Output output(options.output,
                inputs({options.message, options.signature, options.body, options.public_key}));
  const settle::SuiteKey key = load_suite_key(options.public_key);
  const InstructionMessage message = message_in(options.message, options.body);
  const WholeFile signature =
      read_whole(options.signature, kMaxSuiteSignatureSize, ExitStatus::refused);

  const settle::Instruction prepared = signature.item(
      settle::prepare_instruction(message.input, key, signing_options(options.signer, message)));
  if (prepared.input != message.input) {
    throw Failure(
        "the signer's id, " + printable(prepared.signer.id) + ", is not among the object ids",
        "give it to \"instruction create\" with --object, or add --unnamed-signer",
        ExitStatus::refused);
  }
  const settle::Instruction instruction =
      signature.item(settle::attach_signature(prepared, key, bytes_of(signature.contents)));
  output.finish_json_line(must(instruction.json()));
  return ExitStatus::success;
}

ExitStatus run(const InstructionExtractOptions& options) {
  Output output(options.output, {options.input});
  const WholeFile file = read_form(options.input, settle::kMaxInstructionSize, ExitStatus::refused);
  const settle::Instruction instruction = file.item(settle::Instruction::parse(file.contents));
  if (options.part == "input") {
    output.finish_json_line(must(instruction.input.json()));
    return ExitStatus::success;
  }

  output.expect_binary("the " + options.part);
  if (options.part == "body") {
    if (!instruction.body) throw Failure(file.name + " has only its body's hash");
    file.item(instruction.input.check_body(*instruction.body));
    output.finish(text_of(*instruction.body));
  } else {
    output.finish(text_of(options.part == "message" ? must(instruction.input.encode())
                                                    : instruction.signature));
  }
  return ExitStatus::success;
}

}  // namespace twinseal::cli
