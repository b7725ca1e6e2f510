// Eight field elements side by side, multiplied with AVX-512 IFMA. Limbs are as in `Element`.
#pragma once

#include <hwy/base.h>
#include <immintrin.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "ed25519/field.hpp"

// Code between these two may use IFMA. Include every header that it shares with other code first.
#define TWINSEAL_BEGIN_IFMA HWY_PUSH_ATTRIBUTES("avx512f,avx512dq,avx512vl,avx512ifma,bmi,bmi2")
#define TWINSEAL_END_IFMA HWY_POP_ATTRIBUTES

TWINSEAL_BEGIN_IFMA
namespace twinseal::ed25519::ifma {

inline constexpr std::size_t kLanes = 8;

using Limb = std::uint64_t __attribute__((vector_size(64)));

HWY_INLINE Limb all(std::uint64_t value) { return Limb{} + value; }

// `sum` plus the low, or the high, 52 bits of the product of the low 52 bits of `a` and `b`.
HWY_INLINE Limb add_low(Limb sum, Limb a, Limb b) {
  return Limb(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}

HWY_INLINE Limb add_high(Limb sum, Limb a, Limb b) {
  return Limb(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}

HWY_INLINE Limb blend(unsigned mask, Limb yes, Limb no) {
  return Limb(_mm512_mask_blend_epi64(static_cast<__mmask8>(mask), __m512i(no), __m512i(yes)));
}

struct Factor;

// Elements with limbs of any size: products, and sums of them.
struct alignas(64) Sum {
  std::array<Limb, 5> limbs;

  // Tight.
  [[nodiscard]] Factor carried() const;
};

// Elements with limbs below 2^52, which is all that the multiplier sees.
struct Factor : Sum {
  using Sum = ifma::Sum;

  Factor() = default;

  // Carries, and so is tight. NOLINTNEXTLINE(google-explicit-constructor)
  HWY_INLINE Factor(const Sum& sum) : Sum() {
#pragma GCC unroll 5
    for (std::size_t i = 0; i < 5; ++i) {
      const Limb low = sum.limbs[i] & kLimbMask;
      const Limb carry = sum.limbs[(i + 4) % 5] >> kLimbBits;
      limbs[i] = i == 0 ? add_low(low, carry, all(19)) : low + carry;
    }
  }

  // A tight element, in every lane.
  HWY_INLINE explicit Factor(const Element& element) : Sum() {
#pragma GCC unroll 5
    for (std::size_t i = 0; i < 5; ++i) limbs[i] = all(element.limbs[i]);
  }
};

HWY_INLINE Factor Sum::carried() const { return *this; }

// Adds limb by limb.
HWY_INLINE Sum operator+(const Sum& a, const Sum& b) {
  Sum out;
#pragma GCC unroll 5
  for (std::size_t i = 0; i < 5; ++i) out.limbs[i] = a.limbs[i] + b.limbs[i];
  return out;
}

// Takes a `b` no larger than a product. Each limb exceeds a's by less than 2^61.
HWY_INLINE Sum operator-(const Sum& a, const Sum& b) {
  Sum out;
#pragma GCC unroll 5
  for (std::size_t i = 0; i < 5; ++i)
    out.limbs[i] = a.limbs[i] + (modulus_limb(i) << 10) - b.limbs[i];
  return out;
}

// Takes tight elements.
HWY_INLINE Factor operator-(const Factor& a) {
  Factor out;
#pragma GCC unroll 5
  for (std::size_t i = 0; i < 5; ++i) out.limbs[i] = (2 * modulus_limb(i)) - a.limbs[i];
  return out;
}

// What passes 2^255 comes back times 19.
HWY_INLINE Sum fold(const std::array<Limb, 10>& columns) {
  Sum out;
#pragma GCC unroll 5
  for (std::size_t i = 0; i < 5; ++i) {
    const Limb over = columns[i + 5];
    out.limbs[i] = (columns[i] + over) + ((over << 1) + (over << 4));
  }
  return out;
}

// Gives limbs below 267 * 2^52, which is just over 2^60.
HWY_INLINE Sum operator*(const Factor& a, const Factor& b) {
  std::array<Limb, 10> columns;
#pragma GCC unroll 10
  for (std::size_t k = 0; k < 10; ++k) {
    // The multiplier splits at bit 52 and the limbs at 51, so high halves count double.
    Limb column{};
#pragma GCC unroll 5
    for (std::size_t i = 0; i < 5; ++i) {
      if (k - 1 - i < 5) column = add_high(column, a.limbs[i], b.limbs[k - 1 - i]);
    }
    column += column;
#pragma GCC unroll 5
    for (std::size_t i = 0; i < 5; ++i) {
      if (k - i < 5) column = add_low(column, a.limbs[i], b.limbs[k - i]);
    }
    columns[k] = column;
  }
  return fold(columns);
}

// The same limbs as a * a. Products of different limbs come twice.
HWY_INLINE Sum square(const Factor& a) {
  const auto& x = a.limbs;
  std::array<Limb, 10> columns;
#pragma GCC unroll 10
  for (std::size_t k = 0; k < 10; ++k) {
    Limb column{};
#pragma GCC unroll 5
    for (std::size_t i = 0; i < 5; ++i) {
      if (k - 1 - i < 5 && i < k - 1 - i) column = add_high(column, x[i], x[k - 1 - i]);
    }
    column += column;
#pragma GCC unroll 5
    for (std::size_t i = 0; i < 5; ++i) {
      if (k - i < 5 && i < k - i) column = add_low(column, x[i], x[k - i]);
    }
    if (k % 2 == 1) column = add_high(column, x[k / 2], x[k / 2]);
    column += column;
    columns[k] = k % 2 == 0 ? add_low(column, x[k / 2], x[k / 2]) : column;
  }
  return fold(columns);
}

// Takes limbs below 2^52.
inline Factor pack(const std::array<Element, kLanes>& elements) {
  Factor out;
  for (std::size_t i = 0; i < 5; ++i) {
    Limb limb{};
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) limb[lane] = elements[lane].limbs[i];
    out.limbs[i] = limb;
  }
  return out;
}

inline std::array<Element, kLanes> unpack(const Sum& sum) {
  std::array<Element, kLanes> out;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
#pragma GCC unroll 5
    for (std::size_t i = 0; i < 5; ++i) out[lane].limbs[i] = sum.limbs[i][lane];
  }
  return out;
}

HWY_INLINE Factor blend(unsigned mask, const Factor& yes, const Factor& no) {
  Factor out;
#pragma GCC unroll 5
  for (std::size_t i = 0; i < 5; ++i) out.limbs[i] = blend(mask, yes.limbs[i], no.limbs[i]);
  return out;
}

}  // namespace twinseal::ed25519::ifma
TWINSEAL_END_IFMA
