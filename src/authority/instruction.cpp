// The signed container, and signing it.
#include <twinseal/settle/instruction.hpp>

#include <algorithm>

#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "authority/signing_input_form.hpp"

namespace twinseal::settle {
namespace {

constexpr FormKind kInstructionForm = {"the instruction", "twinseal.instruction",
                                       kMaxInstructionSize};

// What writers and readers both demand. The body's hash and the signature are for verification.
Result<void> check_container(const Instruction& instruction) {
  if (const Result<Bytes> valid = instruction.input.encode(); !valid) return pass_on(valid);
  if (instruction.body && instruction.body->size() > kMaxMessageSize) {
    return fail(Reason::limit_exceeded, "a body of over {} bytes must travel apart from its hash",
                kMaxMessageSize);
  }
  return check_key_name(instruction.signer);
}

}  // namespace

Result<std::string> Instruction::json() const {
  if (const Result<void> valid = check_container(*this); !valid) return pass_on(valid);
  FormWriter out(kInstructionForm);
  out.object("input", input, write_input_members);
  out.text("key_id", signer.id).number("key_version", signer.version);
  body ? out.bytes("body", *body) : out.null("body");
  return within_limit(out.bytes("signature", signature).finish(), kInstructionForm);
}

Result<Instruction> Instruction::parse(std::string_view json) {
  Form form(json, kInstructionForm);
  Instruction instruction{
      .input = form.object("input", read_input_members),
      .signer = {form.text("key_id"), form.number<std::uint32_t>("key_version")},
      .signature = form.bytes("signature")};
  if (form.has("body")) instruction.body = form.bytes("body");
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  if (const Result<void> valid = check_container(instruction); !valid) return pass_on(valid);
  return instruction;
}

Result<Instruction> prepare_instruction(SigningInput input, const SuiteKey& key,
                                        InstructionOptions options) {
  if (key.suite() != input.suite) return wrong_suite("the instruction", input.suite, key.suite());
  if (options.body) {
    if (const Result<void> same = input.check_body(*options.body); !same) return pass_on(same);
  }
  KeyName signer = options.signer ? std::move(*options.signer) : KeyName{key.fingerprint()};
  std::vector<std::string>& ids = input.object_ids;
  if (options.name_signer && std::ranges::find(ids, signer.id) == ids.end()) {
    ids.push_back(signer.id);
  }
  Instruction prepared{std::move(input), std::move(signer), std::move(options.body)};
  if (const Result<void> valid = check_container(prepared); !valid) return pass_on(valid);
  return prepared;
}

Result<Instruction> attach_signature(Instruction prepared, const SuiteKey& key,
                                     ByteView signature) {
  const SigningInput& input = prepared.input;
  if (key.suite() != input.suite) return wrong_suite("the instruction", input.suite, key.suite());
  const Result<Bytes> message = input.encode();
  if (!message) return pass_on(message);
  const Result<void> holds = verify_signature(key, input.kind, *message, signature);
  if (!holds) return pass_on(holds);
  prepared.signature = copy_of(signature);
  return prepared;
}

Result<Instruction> sign_instruction(SigningInput input, const SigningKey& key,
                                     InstructionOptions options, Signing signing) {
  Result<Instruction> prepared =
      prepare_instruction(std::move(input), key.public_key(), std::move(options));
  if (!prepared) return prepared;
  const Result<Bytes> signature =
      key.sign(prepared->input.kind, *prepared->input.encode(), signing);
  if (!signature) return pass_on(signature);
  return attach_signature(std::move(*prepared), key.public_key(), *signature);
}

}  // namespace twinseal::settle
