// X25519 (RFC 7748), from libsodium.
#pragma once

#include <sodium.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/secret.hpp"

namespace twinseal::settle::x25519 {

// Of a secret key, a public key and a shared secret alike.
inline constexpr std::size_t kSize = crypto_scalarmult_curve25519_BYTES;

using KeyView = std::span<const std::uint8_t, kSize>;

// libsodium runs its portable code until it has been initialised.
inline void choose_kernel() { [[maybe_unused]] static const int initialised = sodium_init(); }

[[nodiscard]] inline std::array<std::uint8_t, kSize> public_key(KeyView secret) {
  choose_kernel();
  std::array<std::uint8_t, kSize> point{};
  crypto_scalarmult_curve25519_base(point.data(), secret.data());
  wipe_stack();
  return point;
}

// False if the shared secret is all zeros, as it is exactly when `peer` has small order.
[[nodiscard]] inline bool agree(KeyView secret, KeyView peer,
                                std::span<std::uint8_t, kSize> shared_secret) {
  choose_kernel();
  const int status = crypto_scalarmult_curve25519(shared_secret.data(), secret.data(), peer.data());
  wipe_stack();
  return status == 0;
}

}  // namespace twinseal::settle::x25519
