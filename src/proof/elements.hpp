// F = GF(2)[x] / (x^128 + x^7 + x^2 + x + 1), and its subfield K of 2^16 elements.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace twinseal::settle::proof {

static_assert(std::endian::native == std::endian::little, "an element's memory is its encoding");

// Of F. Bit i is the coefficient of x^i.
struct alignas(16) Element {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  constexpr Element& operator+=(const Element& other) {
    low ^= other.low;
    high ^= other.high;
    return *this;
  }

  // This if the lowest bit of `bit` is set, and otherwise zero, with no branch.
  [[nodiscard]] constexpr Element times_bit(std::uint64_t bit) const {
    const std::uint64_t mask = 0 - (bit & 1);
    return {low & mask, high & mask};
  }

  friend constexpr Element operator+(Element a, const Element& b) { return a += b; }

  // Not for secrets.
  friend constexpr bool operator==(const Element&, const Element&) = default;
};

inline constexpr Element kOne = {1, 0};

// Of K. Bit i is the coefficient of g^i.
using Small = std::uint16_t;

inline constexpr std::size_t kSmallBits = 16;

// g = x^((2^128 - 1) / 65535), and its minimal polynomial.
inline constexpr Element kGenerator = {0xf1871e01b64fda4c, 0x5c5971877501d4b8};
inline constexpr std::uint32_t kSmallModulus = 0x1bbb1;

constexpr Small times_generator(Small a) {
  return static_cast<Small>((std::uint32_t{a} << 1) ^ (kSmallModulus * (a >> 15)));
}

constexpr Small small_product(Small a, Small b) {
  Small product = 0;
  for (std::size_t i = 0; i < kSmallBits; ++i, a = times_generator(a)) {
    product ^= static_cast<Small>(a * (b >> i & 1));
  }
  return product;
}

// Elements of K with their low and high bytes apart, as vector kernels want them.
struct alignas(64) SmallBlock {
  static constexpr std::size_t kSize = 64;

  [[nodiscard]] constexpr Small get(std::size_t i) const {
    return static_cast<Small>(low[i] | high[i] << 8);
  }
  constexpr void set(std::size_t i, Small value) {
    low[i] = static_cast<std::uint8_t>(value);
    high[i] = static_cast<std::uint8_t>(value >> 8);
  }

  std::array<std::uint8_t, kSize> low;
  std::array<std::uint8_t, kSize> high;
};

}  // namespace twinseal::settle::proof
