// The KEM MLKEM768-X25519 of draft-ietf-hpke-pq-03, also called X-Wing. Unlike in zkFMI's hybrid,
// ML-KEM comes first. Threads may share a key.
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

namespace twinseal::settle::age::x_wing {

inline constexpr std::size_t kSeedSize = 32;
inline constexpr std::size_t kPublicKeySize = ml_kem::kPublicKeySize + x25519::kSize;
inline constexpr std::size_t kCiphertextSize = ml_kem::kCiphertextSize + x25519::kSize;

using Ciphertext = std::array<std::uint8_t, kCiphertextSize>;
using SharedSecret = SecretArray<32>;

// `invalid_key` if the ML-KEM half fails its modulus check, or the X25519 half has small order.
[[nodiscard]] Result<Ciphertext> encapsulate(std::span<const std::uint8_t, kPublicKeySize> ek,
                                             SharedSecret& secret);

class SecretKey {
 public:
  [[nodiscard]] static Result<SecretKey> from_seed(std::span<const std::uint8_t, kSeedSize> seed);

  [[nodiscard]] ByteView seed() const { return seed_.expose(); }
  [[nodiscard]] Bytes public_key() const;

  // `invalid_ciphertext` if the X25519 half has small order. A ciphertext that is damaged, or is
  // for another key, gives an unrelated secret.
  [[nodiscard]] Result<void> decapsulate(const Ciphertext& ciphertext, SharedSecret& secret) const;

 private:
  SecretKey(ByteView seed, ml_kem::SecretKey dk_pq, x25519::KeyView dk_t)
      : seed_(seed), dk_pq_(std::move(dk_pq)), dk_t_(dk_t), ek_t_(x25519::public_key(dk_t)) {}

  SecretBytes seed_;
  ml_kem::SecretKey dk_pq_;
  SecretBytes dk_t_;
  std::array<std::uint8_t, x25519::kSize> ek_t_;
};

}  // namespace twinseal::settle::age::x_wing
