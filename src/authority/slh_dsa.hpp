// SLH-DSA (FIPS 205), by OpenSSL 3.5 or later. `set` is its name for a parameter set, and every
// length has been checked. Without that OpenSSL, each call fails with `unavailable`.
#pragma once

#include <cstdint>
#include <span>

#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/runtime.hpp>

namespace twinseal::settle::slh_dsa {

// A secret key is three seeds and then the root, which this computes from them.
[[nodiscard]] Result<void> complete_secret_key(const char* set, std::span<std::uint8_t> key);

[[nodiscard]] inline ByteView public_key_of(ByteView secret_key) {
  return secret_key.last(secret_key.size() / 2);
}

[[nodiscard]] Result<Bytes> sign(const char* set, ByteView secret_key, ByteView message,
                                 ByteView context, Signing signing);

[[nodiscard]] Result<bool> verify(const char* set, ByteView public_key, ByteView message,
                                  ByteView context, ByteView signature);

}  // namespace twinseal::settle::slh_dsa
