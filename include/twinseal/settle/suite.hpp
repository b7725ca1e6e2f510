// The closed registries that signed bytes refer to: suites, and the purposes of keys. They are
// zkFMI's, with marked extensions. Whatever is not listed is refused, and never defaulted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/result.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

/// Unix time. The formats allow all 64 bits, which `Time` cannot hold.
using Seconds = std::uint64_t;

/// For people: RFC 3339 in UTC or, past the year 9999, "@" and the number.
[[nodiscard]] std::string time_text(Seconds time);

/// Each is version 1 of its id, the only version that there is.
enum class Suite : std::uint16_t {
  ed25519 = 0x0001,
  frost_ristretto255 = 0x0002,
  pedersen_ristretto255 = 0x0003,
  bulletproofs_ristretto255 = 0x0004,
  x25519_tls13 = 0x0005,
  sha256 = 0x0006,
  sha512 = 0x0007,
  shake128 = 0x0008,
  ml_kem_768 = 0x0101,
  ml_dsa_65 = 0x0102,
  ml_dsa_44 = 0x0103,
  slh_dsa_sha2_128s = 0x0104,
  x25519_ml_kem_768 = 0x0201,
  zkfmi_hybrid = 0x0202,  ///< zkFMI's own pairing of Ed25519 and ML-DSA-65.
  miden_public_batch_v1 = 0x0301,

  composite = 0x7401,  ///< Core's hybrid key, and the default.
  ml_dsa_87 = 0x7402,
  slh_dsa_shake_256s = 0x7403,
};

enum class SuiteClass : std::uint8_t { signature, kem, transport, commitment, proof, hash };

enum class SuiteSupport : std::uint8_t {
  named,      ///< It can be encoded, and has no operations.
  zkfmi,      ///< It runs here and in zkFMI.
  extension,  ///< It runs here alone: zkFMI lacks the id, or only names it.
};

struct SuiteInfo {
  Suite suite;
  std::string_view name;  ///< As JSON spells it.
  SuiteClass suite_class;
  SuiteSupport support;
  bool post_quantum;
  /// A classical algorithm and a post-quantum one, of which an attacker must break both.
  bool hybrid;
  /// In bytes, and zero where there is no such thing.
  std::size_t key_size;
  std::size_t signature_size;
  std::size_t ciphertext_size;

  [[nodiscard]] constexpr bool signs() const noexcept {
    return suite_class == SuiteClass::signature && support != SuiteSupport::named;
  }
};

/// In order of id.
[[nodiscard]] std::span<const SuiteInfo> suites() noexcept;

/// Fail with `unsupported_suite`, or `unknown_version`.
[[nodiscard]] Result<SuiteInfo> find_suite(Suite suite, std::uint16_t version = 1);
[[nodiscard]] Result<SuiteInfo> find_suite(std::string_view name);

/// What a key may be used for, and so what kind of instruction it signs.
enum class Purpose : std::uint16_t {  // NOLINT(performance-enum-size): its width on the wire.
  quote = 1,
  settlement_instruction = 2,
  key_rotation = 3,
  governance = 4,
  transport = 5,
  attestation = 6,
  order = 7,
  audit_checkpoint = 8,
};

/// Fail with `invalid_purpose`.
[[nodiscard]] Result<void> check_purpose(Purpose purpose);
[[nodiscard]] Result<Purpose> find_purpose(std::string_view name);

/// As JSON spells them: "MlDsa65", "SettlementInstruction". "unknown" for what is not listed.
[[nodiscard]] std::string_view name_of(Suite suite) noexcept;
[[nodiscard]] std::string_view name_of(Purpose purpose) noexcept;

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
