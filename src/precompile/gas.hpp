// The precompile's prices.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "mldsa/params.hpp"
#include "precompile/input.hpp"

namespace twinseal::precompile {

struct Prices {
  // By parameter set, in the order of `mldsa::kParams`.
  std::array<std::uint64_t, mldsa::kParams.size()> with_key;
  std::array<std::uint64_t, mldsa::kParams.size()> by_hash;
  // For an input that is empty, or names no set.
  std::uint64_t no_set;
  // Added for each 32 bytes of input, or part of 32.
  std::uint64_t per_word;
};

// The part of each `by_hash` price that pays the host: a cold storage slot and a cold account.
inline constexpr std::uint64_t kLookupGas = 2100 + 2600;

// Null for a version that this release does not have.
const Prices* find_prices(std::uint32_t version);

// Reads only the first byte, and saturates.
std::uint64_t price_of(const Prices& prices, Form form, const std::uint8_t* input,
                       std::size_t size);

}  // namespace twinseal::precompile
