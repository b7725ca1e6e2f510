// Instructions: what a participant signs to have something settled, bound to one place, one purpose
// and one suite.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/digest.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/suite.hpp>
#include <twinseal/verifier.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

/// Of an encoded signing input, of a body that travels with one, and of what a quorum approves.
inline constexpr std::size_t kMaxMessageSize = std::size_t{1} << 20;
/// Of the JSON form of a signing input or an instruction.
inline constexpr std::size_t kMaxInstructionSize = std::size_t{16} << 20;

/// Where an instruction holds. No part may be empty.
struct Scope {
  std::string network;
  std::string deployment;
  std::string contract;

  friend bool operator==(const Scope&, const Scope&) = default;
};

/// zkFMI's canonical signing input. Its text is UTF-8, and is never normalised.
struct SigningInput {
  std::string protocol = "twinseal";
  Scope scope;
  Purpose kind = Purpose::settlement_instruction;
  std::vector<std::string> object_ids;
  std::uint64_t sequence = 0;
  Seconds expires_at = 0;
  Suite suite = Suite::composite;
  /// Of a body in any encoding that the application chooses.
  Sha256Digest body_hash{};

  /// The bytes that are signed, under the purpose `kind`. An empty string is `invalid_encoding`.
  [[nodiscard]] Result<Bytes> encode() const;
  /// Takes only what `encode` gives.
  [[nodiscard]] static Result<SigningInput> decode(ByteView message);

  /// zkFMI's JSON form.
  [[nodiscard]] Result<std::string> json() const;
  [[nodiscard]] static Result<SigningInput> parse(std::string_view json);

  /// Fails with `content_mismatch` unless `body` has this input's hash.
  [[nodiscard]] Result<void> check_body(ByteView body) const;

  friend bool operator==(const SigningInput&, const SigningInput&) = default;
};

/// A key as a registry knows it. Outside a registry, its id is its fingerprint.
struct KeyName {
  std::string id;
  std::uint32_t version = 1;

  friend bool operator==(const KeyName&, const KeyName&) = default;
};

/// A signing input with its signature. Nothing in it is to be believed until it is verified.
struct Instruction {
  SigningInput input;
  KeyName signer;
  std::optional<Bytes> body;
  Bytes signature;

  /// One line.
  [[nodiscard]] Result<std::string> json() const;
  [[nodiscard]] static Result<Instruction> parse(std::string_view json);

  friend bool operator==(const Instruction&, const Instruction&) = default;
};

struct InstructionOptions {
  /// By default, the key's fingerprint.
  std::optional<KeyName> signer;
  /// To travel with the instruction. It must have the input's hash.
  std::optional<Bytes> body;
  /// A signing input has no field for its signer, so the key's id is added to its object ids unless
  /// it is there. Turn this off only to sign exactly what zkFMI gave.
  bool name_signer = true;
};

/// An instruction without its signature, which is to be `key`'s over `input.encode()`. A key whose
/// suite is not the input's is `unsupported_suite`.
[[nodiscard]] Result<Instruction> prepare_instruction(SigningInput input, const SuiteKey& key,
                                                      InstructionOptions options = {});
/// Verifies the signature first.
[[nodiscard]] Result<Instruction> attach_signature(Instruction prepared, const SuiteKey& key,
                                                   ByteView signature);
/// Both steps.
[[nodiscard]] Result<Instruction> sign_instruction(SigningInput input, const SigningKey& key,
                                                   InstructionOptions options = {},
                                                   Signing signing = Signing::hedged);

/// What a verifier demands besides a signature.
struct Expectation {
  Scope scope;
  Purpose kind = Purpose::settlement_instruction;
  /// Zero is `invalid_argument`, so that forgetting it cannot keep instructions from expiring.
  Seconds now = 0;
  /// By default, any.
  std::optional<std::string> protocol;
  /// Whether the signer's id must be among the object ids.
  bool require_named_signer = true;
  /// By default, the process's own.
  std::optional<Verifier> verifier;

  /// Refuses with `expired`, as `encode` does, with `wrong_scope`, or with `invalid_purpose`.
  [[nodiscard]] Result<void> admit(const SigningInput& input) const;
};

/// For each instruction, the index of the key that signed it. That is the key whose fingerprint it
/// names or, if there is only one, that key. `KeyRegistry::verify` finds keys by their ids instead,
/// and can refuse a replay, which this does not.
[[nodiscard]] std::vector<Result<std::size_t>> verify_instructions(
    std::span<const Instruction> instructions, std::span<const SuiteKey> trusted,
    const Expectation& expected);

[[nodiscard]] Result<void> verify_instruction(const Instruction& instruction, const SuiteKey& key,
                                              const Expectation& expected);

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
