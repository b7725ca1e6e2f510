#include "authority/instruction_batch.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

// Returns the message.
Result<Bytes> admit_input(const Expectation& expected, const SigningInput& input) {
  if (expected.now == 0) return fail(Reason::invalid_argument, "the verifier was given no time");
  if (expected.now >= input.expires_at) {
    return fail(Reason::expired, "the instruction expired at {}", time_text(input.expires_at));
  }
  Result<Bytes> message = input.encode();
  if (!message) return message;

  using Part = std::tuple<const char*, std::string_view, std::string_view>;
  for (const auto& [name, found, wanted] :
       {Part("network", input.scope.network, expected.scope.network),
        Part("deployment", input.scope.deployment, expected.scope.deployment),
        Part("contract", input.scope.contract, expected.scope.contract),
        Part("protocol", input.protocol,
             expected.protocol ? *expected.protocol : input.protocol)}) {
    if (found != wanted) {
      return fail(Reason::wrong_scope, "the instruction is for the {} {}, not {}", name,
                  json::excerpt(found), json::excerpt(wanted));
    }
  }
  if (input.kind != expected.kind) {
    return fail(Reason::invalid_purpose, "the instruction is of the kind {}, not {}",
                name_of(input.kind), name_of(expected.kind));
  }
  return message;
}

Result<void> check_beside_signature(const Instruction& instruction, Suite key_suite,
                                    const Expectation& expected) {
  const SigningInput& input = instruction.input;
  if (key_suite != input.suite) return wrong_suite("the instruction", input.suite, key_suite);
  if (expected.require_named_signer &&
      std::ranges::find(input.object_ids, instruction.signer.id) == input.object_ids.end()) {
    return fail(Reason::invalid_key, "the signer's id, {}, is not among the signed object ids",
                json::excerpt(instruction.signer.id));
  }
  return instruction.body ? input.check_body(*instruction.body) : Result<void>();
}

}  // namespace

Result<void> Expectation::admit(const SigningInput& input) const {
  if (const Result<Bytes> message = admit_input(*this, input); !message) return pass_on(message);
  return {};
}

std::vector<Result<Bytes>> verify_each_instruction(
    std::span<const Instruction> instructions, const Expectation& expected,
    const std::function<Result<KeyView>(std::size_t index)>& key_of) {
  const Result<Verifier> verifier = or_shared(expected.verifier);
  if (!verifier) return std::vector<Result<Bytes>>(instructions.size(), pass_on(verifier));

  std::vector<Result<Bytes>> results(instructions.size());
  std::vector<SignatureCheck> checks;
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    const Instruction& instruction = instructions[i];
    results[i] = admit_input(expected, instruction.input);
    if (!results[i]) continue;
    const Result<KeyView> key = key_of(i);
    const Result<void> fit =
        key ? check_beside_signature(instruction, key->suite, expected) : pass_on(key);
    if (!fit) {
      results[i] = pass_on(fit);
      continue;
    }
    checks.push_back(
        {key->suite, key->bytes, instruction.input.kind, *results[i], instruction.signature});
  }

  const std::vector<Result<void>> verdicts = verify_signatures(*verifier, checks);
  auto verdict = verdicts.begin();
  for (Result<Bytes>& result : results) {
    if (!result) continue;
    if (!*verdict) result = pass_on(*verdict);
    ++verdict;
  }
  return results;
}

std::vector<Result<std::size_t>> verify_instructions(std::span<const Instruction> instructions,
                                                     std::span<const SuiteKey> trusted,
                                                     const Expectation& expected) {
  std::map<std::string, std::size_t> by_fingerprint;
  if (trusted.size() > 1) {
    for (std::size_t i = 0; i < trusted.size(); ++i) by_fingerprint[trusted[i].fingerprint()] = i;
  }

  std::vector<std::size_t> signers(instructions.size());
  const auto key_of = [&](std::size_t i) -> Result<KeyView> {
    if (trusted.size() != 1) {
      const auto found = by_fingerprint.find(instructions[i].signer.id);
      if (found == by_fingerprint.end()) {
        return fail(Reason::not_found, "the signer, {}, is the fingerprint of no trusted key",
                    json::excerpt(instructions[i].signer.id));
      }
      signers[i] = found->second;
    }
    return KeyView{trusted[signers[i]].suite(), trusted[signers[i]].bytes()};
  };

  std::vector<Result<std::size_t>> results;
  for (const Result<Bytes>& verdict : verify_each_instruction(instructions, expected, key_of)) {
    results.push_back(verdict ? Result<std::size_t>(signers[results.size()]) : pass_on(verdict));
  }
  return results;
}

Result<void> verify_instruction(const Instruction& instruction, const SuiteKey& key,
                                const Expectation& expected) {
  const Result<std::size_t> signer =
      verify_instructions({&instruction, 1}, {&key, 1}, expected).front();
  if (!signer) return pass_on(signer);
  return {};
}

}  // namespace twinseal::settle
