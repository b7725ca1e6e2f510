// Sealed envelopes, as they are stored and sent. The keys that seal and open them are in
// sealing.hpp, and the formats in docs/sealing.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/suite.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

/// The most that an envelope holds, padding included.
inline constexpr std::size_t kMaxSealedSize = 1024;

/// The most that the parsers here read. More is `limit_exceeded`.
inline constexpr std::size_t kMaxEnvelopeFileSize = std::size_t{128} << 10;

/// What a sealed message is for. This list is apart from that of keys' purposes.
enum class SealingPurpose : std::uint16_t {  // NOLINT(performance-enum-size): as on the wire.
  note_opening = 1,
  threshold_opening_share = 2,
  credential_custody = 3,
  private_mpc_input = 4,
};

[[nodiscard]] std::span<const SealingPurpose> sealing_purposes() noexcept;

/// As JSON spells it: "NoteOpening". "unknown" for what is not listed.
[[nodiscard]] std::string_view name_of(SealingPurpose purpose) noexcept;

/// What the sender and the recipient agree on beforehand. An envelope opens only under the terms
/// that it was sealed under.
struct EnvelopeTerms {
  SealingPurpose purpose{};
  /// What the message belongs to, such as the hash of a trade. It is not carried, and may not be
  /// all zeros.
  std::array<std::uint8_t, 32> context{};
  /// The exact length of what is encrypted, padding included. Without it, any length opens, and
  /// padding fills `kMaxSealedSize`.
  std::optional<std::size_t> size{};
  /// Hides the message's length, at the cost of at least one byte. This is our extension.
  bool padded = false;
};

/// zkFMI's recipient envelope, of the suite `x25519_ml_kem_768`. Nothing in it is to be trusted
/// until it has been opened, and even then it does not say who sealed it.
struct Envelope {
  SealingPurpose purpose{};
  Bytes kem_ciphertext;
  std::array<std::uint8_t, 12> nonce{};
  Bytes ciphertext;
  std::array<std::uint8_t, 16> tag{};

  /// Reads either form. Fails with `unknown_version`, `unsupported_suite`, `invalid_purpose` or
  /// `invalid_encoding`. The lengths of the ciphertexts are judged on opening.
  [[nodiscard]] static Result<Envelope> parse(ByteView contents);

  /// The binary form, which is the one to hash or sign.
  [[nodiscard]] Bytes encode() const;
  /// The form that zkFMI reads.
  [[nodiscard]] std::string json() const;

  friend bool operator==(const Envelope&, const Envelope&) = default;
};

/// An envelope and its sender's signature. This is our extension. It names no key: the recipient
/// says whose it must be.
struct SignedEnvelope {
  Envelope envelope;
  Suite suite{};  ///< Of the signature.
  Bytes signature;

  /// Fails as `Envelope::parse` does.
  [[nodiscard]] static Result<SignedEnvelope> parse(std::string_view json);
  [[nodiscard]] std::string json() const;

  friend bool operator==(const SignedEnvelope&, const SignedEnvelope&) = default;
};

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
