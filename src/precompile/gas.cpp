#include "precompile/gas.hpp"

#include <limits>
#include <utility>

#include <twinseal/precompile.h>

namespace twinseal::precompile {
namespace {

// Chains agree on these numbers, so they stay as they are however the code's speed changes.
// docs/precompile.md derives them.
constexpr Prices kVersion1 = {.with_key = {22'000, 35'000, 57'000},
                              .by_hash = {28'000, 41'000, 66'000},
                              .no_set = 100,
                              .per_word = 22};

constexpr std::size_t kWordSize = 32;

std::uint64_t base_price(const Prices& prices, Form form, std::uint8_t first_byte) {
  for (std::size_t i = 0; i < mldsa::kParams.size(); ++i) {
    if (std::to_underlying(mldsa::kParams[i].set) != first_byte) continue;
    return form == Form::by_hash ? prices.by_hash[i] : prices.with_key[i];
  }
  return prices.no_set;
}

}  // namespace

const Prices* find_prices(std::uint32_t version) {
  return version == TWINSEAL_PRECOMPILE_GAS_V1 ? &kVersion1 : nullptr;
}

std::uint64_t price_of(const Prices& prices, Form form, const std::uint8_t* input,
                       std::size_t size) {
  const std::uint64_t base = size == 0 ? prices.no_set : base_price(prices, form, *input);
  const std::uint64_t words = size / kWordSize + (size % kWordSize == 0 ? 0 : 1);
  std::uint64_t price = 0;
  const bool overflows = __builtin_mul_overflow(words, prices.per_word, &price) ||
                         __builtin_add_overflow(price, base, &price);
  return overflows ? std::numeric_limits<std::uint64_t>::max() : price;
}

}  // namespace twinseal::precompile
