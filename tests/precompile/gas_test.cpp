#include "precompile/gas.hpp"

#include <gtest/gtest.h>

#include "precompile/harness.hpp"

namespace twinseal::precompile {
namespace {

// Only the first byte is read, so any size can be priced without the memory for it.
std::uint64_t price(Form form, std::uint8_t first_byte, std::size_t size) {
  std::uint64_t gas = 0;
  EXPECT_EQ(required_gas_function(form)(TWINSEAL_PRECOMPILE_GAS_V1, &first_byte, size, &gas),
            TWINSEAL_PRECOMPILE_OK);
  return gas;
}

// Changing any of these numbers splits every chain that uses them. Add a version instead.
TEST(PrecompileGas, Version1IsFrozen) {
  constexpr std::uint64_t kPerWord = 22;
  const std::map<int, std::array<std::uint64_t, 2>> bases = {
      {44, {22'000, 28'000}}, {65, {35'000, 41'000}}, {87, {57'000, 66'000}}};
  const std::map<std::size_t, std::uint64_t> words = {
      {1, 1}, {32, 1}, {33, 2}, {5000, 157}, {SIZE_MAX, std::uint64_t{1} << 59}};
  for (std::size_t form = 0; form < kForms.size(); ++form) {
    EXPECT_EQ(required_gas(kForms[form], {}), 100);
    EXPECT_EQ(price(kForms[form], 44, 0), 100);
    for (int first = 0; first < 256; ++first) {
      const std::uint64_t base = bases.contains(first) ? bases.at(first)[form] : 100;
      for (const auto& [size, count] : words) {
        EXPECT_EQ(price(kForms[form], static_cast<std::uint8_t>(first), size),
                  base + kPerWord * count);
      }
    }
  }
}

// Version 1 cannot get that far.
TEST(PrecompileGas, Saturates) {
  const std::uint8_t first_byte = 0;
  const auto price_with = [&](std::uint64_t base, std::uint64_t per_word, std::size_t size) {
    return price_of({.no_set = base, .per_word = per_word}, Form::with_key, &first_byte, size);
  };
  EXPECT_EQ(price_with(0, 32, SIZE_MAX - 31), UINT64_MAX - 31);
  EXPECT_EQ(price_with(0, 32, SIZE_MAX), UINT64_MAX);
  EXPECT_EQ(price_with(30, 32, SIZE_MAX - 31), UINT64_MAX - 1);
  EXPECT_EQ(price_with(32, 32, SIZE_MAX - 31), UINT64_MAX);
}

TEST(PrecompileGas, AFaultLeavesAPriceThatNobodyCanPay) {
  for (const Form form : kForms) {
    const auto quote = required_gas_function(form);
    for (const std::uint32_t version : {0U, 2U, 0x101U, UINT32_MAX}) {
      std::uint64_t gas = 0;
      EXPECT_EQ(quote(version, nullptr, 0, &gas), TWINSEAL_PRECOMPILE_UNKNOWN_VERSION);
      EXPECT_EQ(gas, UINT64_MAX);
    }
    std::uint64_t gas = 0;
    EXPECT_EQ(quote(1, nullptr, 1, &gas), TWINSEAL_PRECOMPILE_NULL_ARGUMENT);
    EXPECT_EQ(gas, UINT64_MAX);
    EXPECT_EQ(quote(1, nullptr, 0, nullptr), TWINSEAL_PRECOMPILE_NULL_ARGUMENT);
  }
}

}  // namespace
}  // namespace twinseal::precompile
