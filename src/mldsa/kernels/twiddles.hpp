// The constants of the NTT, computed from zeta = 1753 (FIPS 204, section 7.5).
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "mldsa/params.hpp"

namespace twinseal::mldsa {

// A factor with magnitude at most q / 2, and Shoup's quotient: the nearest integer to
// value * 2^32 / q.
struct Constant {
  std::int32_t value;
  std::int32_t quotient;
};

constexpr Constant constant_of(std::int64_t factor) {
  std::int64_t value = (factor % kQ + kQ) % kQ;
  if (value > kQ / 2) value -= kQ;
  const std::int64_t scaled = value * (std::int64_t{1} << 32);
  return {.value = static_cast<std::int32_t>(value),
          .quotient = static_cast<std::int32_t>((scaled + (value < 0 ? -kQ : kQ) / 2) / kQ)};
}

// zeta^BitRev8(m).
inline constexpr std::array<Constant, kN> kZetas = [] {
  std::array<Constant, kN> zetas{};
  std::int64_t power = 1;
  for (std::size_t exponent = 0; exponent < kN; ++exponent) {
    std::size_t reversed = 0;
    for (std::size_t bit = 0; bit < 8; ++bit) reversed |= ((exponent >> bit) & 1) << (7 - bit);
    zetas[reversed] = constant_of(power);
    power = power * 1753 % kQ;
  }
  return zetas;
}();

enum class Direction : std::uint8_t { forward, inverse };

// The factor of the butterfly that joins coefficient `index` to the one `distance` above it.
constexpr const Constant& zeta_at(Direction direction, std::size_t distance, std::size_t index) {
  const std::size_t blocks = kN / (2 * distance);
  const std::size_t block = index / (2 * distance);
  return kZetas[direction == Direction::forward ? blocks + block : 2 * blocks - 1 - block];
}

// The factors for butterflies within a vector, lane by lane. Interleaving two vectors rotates the
// bits of each coefficient's position left by one. So after `step` + 1 interleavings, coefficients
// that were kLanes >> (step + 1) apart face each other across the two.
template <std::size_t kLanes>
struct alignas(64) LaneZetas {
  static constexpr std::size_t kSteps = std::countr_zero(kLanes);

  constexpr explicit LaneZetas(Direction direction) {
    for (std::size_t slot = 0; slot < kN / 2; ++slot) {
      std::size_t position = slot % kLanes;
      for (std::size_t step = 0; step < kSteps; ++step) {
        position = position >> 1 | (position & 1) << kSteps;
        const std::size_t index = slot / kLanes * 2 * kLanes + position;
        const Constant zeta = zeta_at(direction, kLanes >> (step + 1), index);
        values[step][slot] = zeta.value;
        quotients[step][slot] = zeta.quotient;
      }
    }
  }

  std::array<std::array<std::int32_t, kN / 2>, kSteps> values{};
  std::array<std::array<std::int32_t, kN / 2>, kSteps> quotients{};
};

}  // namespace twinseal::mldsa
