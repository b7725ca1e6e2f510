// zkFMI's X25519 + ML-KEM-768, which is neither X-Wing nor the TLS group of that name. Its KDF
// leaves the recipient's X25519 key out, so use it only inside an envelope, which binds that key.
// Threads may share a key.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>

#include "base/secret.hpp"
#include "seal/ml_kem.hpp"
#include "seal/x25519.hpp"

namespace twinseal::settle::hybrid_kem {

// X25519 comes first in each.
inline constexpr std::size_t kSecretKeySize = x25519::kSize + ml_kem::kSeedSize;
inline constexpr std::size_t kPublicKeySize = x25519::kSize + ml_kem::kPublicKeySize;
inline constexpr std::size_t kCiphertextSize = x25519::kSize + ml_kem::kCiphertextSize;

using CiphertextView = std::span<const std::uint8_t, kCiphertextSize>;
using SharedKey = SecretArray<32>;

struct Halves {
  SecretArray<x25519::kSize> ss_x;
  SecretArray<ml_kem::kSharedSecretSize> ss_m;
};

void combine(const Halves& halves, CiphertextView ciphertext, SharedKey& key);

// The randomness of one encapsulation, which only test vectors fix.
struct Coins {
  std::array<std::uint8_t, x25519::kSize> e;
  std::array<std::uint8_t, ml_kem::kRandomnessSize> m;
};

class PublicKey {
 public:
  // `invalid_key` if the length is wrong, or ML-KEM's modulus check fails.
  [[nodiscard]] static Result<PublicKey> parse(ByteView bytes);

  [[nodiscard]] ByteView bytes() const { return bytes_; }

  // The ciphertext. `invalid_key` if the X25519 key has small order.
  [[nodiscard]] Result<Bytes> encapsulate(SharedKey& key, const Coins* fixed = nullptr) const;

 private:
  PublicKey(ByteView bytes, ml_kem::PublicKey ek)
      : bytes_(bytes.begin(), bytes.end()), ek_(std::move(ek)) {}

  Bytes bytes_;
  ml_kem::PublicKey ek_;
};

class SecretKey {
 public:
  [[nodiscard]] static Result<SecretKey> expand(
      std::span<const std::uint8_t, kSecretKeySize> secret);

  [[nodiscard]] ByteView public_key() const { return public_key_; }

  // `invalid_ciphertext` if the length is wrong, or the X25519 share has small order. A damaged
  // ML-KEM half is no error: it gives an unrelated key.
  [[nodiscard]] Result<void> decapsulate(ByteView ciphertext, SharedKey& key) const;

 private:
  SecretKey(x25519::KeyView x_sk, ml_kem::SecretKey dk);

  SecretBytes x_sk_;
  ml_kem::SecretKey dk_;
  Bytes public_key_;
};

}  // namespace twinseal::settle::hybrid_kem
