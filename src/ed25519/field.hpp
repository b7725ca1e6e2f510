// Arithmetic modulo p = 2^255 - 19 in five limbs of 51 bits. Verification only: nothing here is
// meant for secrets.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace twinseal::ed25519 {

using Encoding = std::array<std::uint8_t, 32>;
using EncodingView = std::span<const std::uint8_t, 32>;

inline constexpr unsigned kLimbBits = 51;
inline constexpr std::uint64_t kLimbMask = (std::uint64_t{1} << kLimbBits) - 1;

// Limb `i` of p.
constexpr std::uint64_t modulus_limb(std::size_t i) { return i == 0 ? kLimbMask - 18 : kLimbMask; }

// The sum of limbs[i] * 2^(51 i). It is *tight* if every limb is below 2^51 + 2^18.
struct Element {
  // Products need no carry before they are added, nor short sums before they are multiplied.
  using Sum = Element;

  std::array<std::uint64_t, 5> limbs;

  // Ignores the top bit, and takes values from p up as they are. Gives limbs below 2^51.
  static Element decode(EncodingView bytes);

  // Take any limbs. `carried` is tight, and `encode` is the least residue.
  [[nodiscard]] constexpr Element carried() const {
    Element out{};
    for (std::size_t i = 0; i < 5; ++i) {
      out.limbs[i] = (limbs[i] & kLimbMask) + (limbs[(i + 4) % 5] >> kLimbBits) * (i == 0 ? 19 : 1);
    }
    return out;
  }
  [[nodiscard]] Encoding encode() const;

  [[nodiscard]] bool is_odd() const { return (encode()[0] & 1) != 0; }
  friend bool operator==(const Element& a, const Element& b) { return a.encode() == b.encode(); }
};

inline constexpr Element kZero = {};
inline constexpr Element kOne = {{1, 0, 0, 0, 0}};

// Adds limb by limb.
constexpr Element operator+(const Element& a, const Element& b) {
  const auto& x = a.limbs;
  const auto& y = b.limbs;
  return {{x[0] + y[0], x[1] + y[1], x[2] + y[2], x[3] + y[3], x[4] + y[4]}};
}

// Takes a tight `b`. Each limb exceeds a's by less than 2^52.
constexpr Element operator-(const Element& a, const Element& b) {
  constexpr std::uint64_t kLow = 2 * modulus_limb(0);
  constexpr std::uint64_t kHigh = 2 * modulus_limb(1);
  const auto& y = b.limbs;
  return a + Element{{kLow - y[0], kHigh - y[1], kHigh - y[2], kHigh - y[3], kHigh - y[4]}};
}

// Takes a tight element, and gives limbs below 2^52.
constexpr Element operator-(const Element& a) { return kZero - a; }

namespace detail {

using Wide = __uint128_t;

constexpr Wide wide(std::uint64_t a, std::uint64_t b) { return Wide{a} * b; }

// Takes the columns of a product, the top one below 5 * 2^108 and the others below 77 * 2^108.
// Two short rounds of carries have less latency than one long chain.
[[gnu::always_inline]] constexpr Element fold(Wide c0, Wide c1, Wide c2, Wide c3, Wide c4) {
  const auto low = [](Wide column) { return static_cast<std::uint64_t>(column) & kLimbMask; };
  const auto high = [](Wide column) { return static_cast<std::uint64_t>(column >> kLimbBits); };
  const std::uint64_t r0 = low(c0) + (19 * high(c4));
  const std::uint64_t r1 = low(c1) + high(c0);
  const std::uint64_t r2 = low(c2) + high(c1);
  const std::uint64_t r3 = low(c3) + high(c2);
  const std::uint64_t r4 = low(c4) + high(c3);
  return {{(r0 & kLimbMask) + (19 * (r4 >> kLimbBits)), (r1 & kLimbMask) + (r0 >> kLimbBits),
           (r2 & kLimbMask) + (r1 >> kLimbBits), (r3 & kLimbMask) + (r2 >> kLimbBits),
           (r4 & kLimbMask) + (r3 >> kLimbBits)}};
}

}  // namespace detail

// Takes limbs below 2^54, and gives a tight result.
[[gnu::always_inline]] constexpr Element operator*(const Element& a, const Element& b) {
  using detail::wide;
  const auto [a0, a1, a2, a3, a4] = a.limbs;
  const auto [b0, b1, b2, b3, b4] = b.limbs;
  // What passes 2^255 comes back times 19.
  const std::uint64_t w1 = 19 * b1;
  const std::uint64_t w2 = 19 * b2;
  const std::uint64_t w3 = 19 * b3;
  const std::uint64_t w4 = 19 * b4;
  return detail::fold(wide(a0, b0) + wide(a1, w4) + wide(a2, w3) + wide(a3, w2) + wide(a4, w1),
                      wide(a0, b1) + wide(a1, b0) + wide(a2, w4) + wide(a3, w3) + wide(a4, w2),
                      wide(a0, b2) + wide(a1, b1) + wide(a2, b0) + wide(a3, w4) + wide(a4, w3),
                      wide(a0, b3) + wide(a1, b2) + wide(a2, b1) + wide(a3, b0) + wide(a4, w4),
                      wide(a0, b4) + wide(a1, b3) + wide(a2, b2) + wide(a3, b1) + wide(a4, b0));
}

// Takes limbs below 2^54, and gives a tight result.
[[gnu::always_inline]] constexpr Element square(const Element& a) {
  using detail::wide;
  const auto [a0, a1, a2, a3, a4] = a.limbs;
  const std::uint64_t w3 = 19 * a3;
  const std::uint64_t w4 = 19 * a4;
  return detail::fold(wide(a0, a0) + wide(2 * a1, w4) + wide(2 * a2, w3),
                      wide(2 * a0, a1) + wide(2 * a2, w4) + wide(a3, w3),
                      wide(2 * a0, a2) + wide(a1, a1) + wide(2 * a3, w4),
                      wide(2 * a0, a3) + wide(2 * a1, a2) + wide(a4, w4),
                      wide(2 * a0, a4) + wide(2 * a1, a3) + wide(a2, a2));
}

// Takes a tight element, and gives one.
constexpr Element negated(const Element& a) { return (-a).carried(); }

}  // namespace twinseal::ed25519
