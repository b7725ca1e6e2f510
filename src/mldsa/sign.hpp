// ML-DSA signing (FIPS 204, Algorithm 7).
#pragma once

#include <cstddef>

#include <twinseal/bytes.hpp>

#include "mldsa/message.hpp"
#include "mldsa/signing_key.hpp"

namespace twinseal::mldsa {

// How many attempts each check turned down, so that tests can show that they reach them all.
struct Rejections {
  std::size_t z = 0;
  std::size_t r0 = 0;
  std::size_t ct0 = 0;
  std::size_t hints = 0;
};

// `rnd` is fresh randomness, or zeros for the deterministic variant.
Bytes sign(const SigningKey& key, const Message& message, const Seed& rnd,
           Rejections* rejections = nullptr);

}  // namespace twinseal::mldsa
