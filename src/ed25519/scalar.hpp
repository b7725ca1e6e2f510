// Public integers below the group order L, read as signed digits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "ed25519/field.hpp"

namespace twinseal::ed25519 {

// How many digits of `width` bits a scalar has. L is below 2^253, and signs take one more bit.
constexpr std::size_t digit_count(unsigned width) { return (254 + width - 1) / width; }

class Scalar {
 public:
  static constexpr unsigned kMaxWidth = 12;

  // Zero.
  Scalar() = default;

  // Nothing unless the little-endian `bytes` are below L.
  static std::optional<Scalar> parse(EncodingView bytes);

  static Scalar reduce(std::span<const std::uint8_t, 64> bytes);

  // Booth's recoding: the scalar is the sum of digit(i) * 2^(width i), and no digit's magnitude
  // exceeds 2^(width - 1).
  [[nodiscard]] int digit(std::size_t index, unsigned width) const {
    const std::size_t bit_below = 7 + (index * width);
    std::uint32_t window = 0;
    std::memcpy(&window, &padded_[bit_below / 8], sizeof window);
    window = (window >> (bit_below % 8)) & ((2U << width) - 1);
    return static_cast<int>((window + 1) >> 1) - static_cast<int>((window >> width) << width);
  }

 private:
  // A zero byte, the 32 bytes, and enough zeros for the last window.
  std::array<std::uint8_t, 36> padded_{};
};

}  // namespace twinseal::ed25519
