// ML-KEM-768 (FIPS 203), from OpenSSL. Before 3.5, making a key fails with `unavailable`. Threads
// may share a key.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>

#include "base/openssl_keys.hpp"

namespace twinseal::settle::ml_kem {

inline constexpr std::size_t kPublicKeySize = 1184;
inline constexpr std::size_t kExpandedKeySize = 2400;
inline constexpr std::size_t kCiphertextSize = 1088;
inline constexpr std::size_t kSeedSize = 64;
inline constexpr std::size_t kRandomnessSize = 32;
inline constexpr std::size_t kSharedSecretSize = 32;

class PublicKey {
 public:
  // `invalid_key` if the length is wrong, or the modulus check of section 7.2 fails.
  [[nodiscard]] static Result<PublicKey> parse(ByteView ek);

  // `m` is for test vectors. Without it, OpenSSL's generator is used.
  [[nodiscard]] Result<void> encapsulate(
      std::span<std::uint8_t, kCiphertextSize> ciphertext,
      std::span<std::uint8_t, kSharedSecretSize> shared_secret,
      std::optional<std::span<const std::uint8_t, kRandomnessSize>> m = std::nullopt) const;

 private:
  explicit PublicKey(openssl::Key key) : key_(std::move(key)) {}

  openssl::Key key_;
};

// OpenSSL wipes it.
class SecretKey {
 public:
  // From d ‖ z.
  [[nodiscard]] static Result<SecretKey> from_seed(std::span<const std::uint8_t, kSeedSize> seed);

  // For test vectors. `invalid_key` if a check of section 7.3 fails.
  [[nodiscard]] static Result<SecretKey> from_expanded(ByteView dk);

  // Encoded, since expanding it again would cost as much as an encapsulation.
  [[nodiscard]] const std::array<std::uint8_t, kPublicKeySize>& public_key() const { return ek_; }

  // A damaged ciphertext is no error: it gives an unrelated secret.
  [[nodiscard]] Result<void> decapsulate(
      std::span<const std::uint8_t, kCiphertextSize> ciphertext,
      std::span<std::uint8_t, kSharedSecretSize> shared_secret) const;

 private:
  explicit SecretKey(openssl::Key key);

  openssl::Key key_;
  std::array<std::uint8_t, kPublicKeySize> ek_{};
};

}  // namespace twinseal::settle::ml_kem
