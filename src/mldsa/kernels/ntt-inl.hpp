// The NTT and products in its domain. A transform makes two passes over memory: the three layers
// that reach 32 coefficients or more, and the five that stay within 32.
#if defined(TWINSEAL_MLDSA_NTT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINSEAL_MLDSA_NTT_INL
#undef TWINSEAL_MLDSA_NTT_INL
#else
#define TWINSEAL_MLDSA_NTT_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "mldsa/kernels/twiddles.hpp"
#include "mldsa/kernels/vector-inl.hpp"
#include "mldsa/poly.hpp"

HWY_BEFORE_NAMESPACE();
namespace twinseal::mldsa::HWY_NAMESPACE {

inline constexpr std::size_t kNear = 32;
using FarGroup = std::array<Ints, kN / kNear>;

// Enough independent butterflies to hide their latency, in half of the registers.
inline constexpr std::size_t kNearVectors = kLanes == 16 ? 16 : std::max(kNear / kLanes, 8UZ);
inline constexpr std::size_t kNearLayersAcross = std::countr_zero(kNear / kLanes);
using NearGroup = std::array<Ints, kNearVectors>;

// Shoup's multiplication. Takes any `a`, and gives (-q/4, 5q/4).
HWY_INLINE Ints times(Ints a, Ints value, Ints quotient) {
  return a * value - multiply_high(a, quotient) * modulus();
}

template <Direction kDirection>
HWY_INLINE void butterfly(Ints& a, Ints& b, Ints zeta, Ints quotient) {
  if constexpr (kDirection == Direction::forward) {
    const Ints product = times(b, zeta, quotient);
    b = a - product;
    a = a + product;
  } else {
    const Ints difference = b - a;
    a = a + b;
    b = times(difference, zeta, quotient);
  }
}

// One layer between vectors `apart` in `v`, where v[i] starts at coefficient first + i * stride.
template <Direction kDirection, std::size_t kSize>
HWY_INLINE void layer_across(std::array<Ints, kSize>& v, std::size_t apart, std::size_t first,
                             std::size_t stride) {
#pragma GCC unroll 32
  for (std::size_t i = 0; i < kSize; ++i) {
    if ((i & apart) != 0) continue;
    const Constant& zeta = zeta_at(kDirection, apart * stride, first + i * stride);
    butterfly<kDirection>(v[i], v[i + apart], all(zeta.value), all(zeta.quotient));
  }
}

// The layers between lanes of the same vector.
template <Direction kDirection>
HWY_INLINE void layers_within([[maybe_unused]] NearGroup& v, [[maybe_unused]] std::size_t first) {
#if HWY_TARGET != HWY_SCALAR
  static constexpr LaneZetas<kLanes> kTable(kDirection);
  constexpr std::size_t kSteps = LaneZetas<kLanes>::kSteps;
  constexpr bool kForward = kDirection == Direction::forward;
#pragma GCC unroll 5
  for (std::size_t round = 0; round <= kSteps; ++round) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < v.size(); i += 2) {
      kForward ? interleave(v[i], v[i + 1]) : deinterleave(v[i], v[i + 1]);
      if (round == kSteps) continue;  // The last rotation restores the order.
      const std::size_t step = kForward ? round : kSteps - 1 - round;
      const std::size_t slot = (first + i * kLanes) / 2;
      butterfly<kDirection>(v[i], v[i + 1], load(kTable.values[step][slot]),
                            load(kTable.quotients[step][slot]));
    }
  }
#endif
}

template <std::size_t kSize>
HWY_INLINE std::array<Ints, kSize> load_group(const std::int32_t* from, std::size_t stride) {
  std::array<Ints, kSize> v;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < kSize; ++i) v[i] = load(from[i * stride]);
  return v;
}

template <std::size_t kSize>
HWY_INLINE void store_group(const std::array<Ints, kSize>& v, std::int32_t* to,
                            std::size_t stride) {
#pragma GCC unroll 32
  for (std::size_t i = 0; i < kSize; ++i) store(v[i], to[i * stride]);
}

inline void ntt(const Poly& in, NttPoly& out) {
  constexpr Direction kForward = Direction::forward;
  for (std::size_t first = 0; first < kNear; first += kLanes) {
    FarGroup v = load_group<kN / kNear>(&in[first], kNear);
    layer_across<kForward>(v, 4, 0, kNear);
    layer_across<kForward>(v, 2, 0, kNear);
    layer_across<kForward>(v, 1, 0, kNear);
    store_group(v, &out[first], kNear);
  }
  for (std::size_t first = 0; first < kN; first += kNearVectors * kLanes) {
    NearGroup v = load_group<kNearVectors>(&out[first], kLanes);
#pragma GCC unroll 5
    for (std::size_t layer = 1; layer <= kNearLayersAcross; ++layer) {
      layer_across<kForward>(v, (kNear / kLanes) >> layer, first, kLanes);
    }
    layers_within<kForward>(v, first);
    store_group(v, &out[first], kLanes);
  }
}

// Takes any `a`, and gives [0, q).
HWY_INLINE Ints least_residue_times(Ints a, const Constant& factor) {
  const Ints product = times(a, all(factor.value), all(factor.quotient));
  const Ints positive = product + (if_negative(product) & all(kQ));
  return positive - (if_negative(all(kQ - 1) - positive) & all(kQ));
}

// The inverse NTT times 2^32, in place. Takes magnitudes up to q, so that sums stay within
// 256 q < 2^31 with no reduction. Gives [0, q).
inline void inverse_ntt_times_radix(Poly& poly) {
  constexpr Direction kInverse = Direction::inverse;
  for (std::size_t first = 0; first < kN; first += kNearVectors * kLanes) {
    NearGroup v = load_group<kNearVectors>(&poly[first], kLanes);
    layers_within<kInverse>(v, first);
#pragma GCC unroll 5
    for (std::size_t layer = 0; layer < kNearLayersAcross; ++layer) {
      layer_across<kInverse>(v, 1UZ << layer, first, kLanes);
    }
    store_group(v, &poly[first], kLanes);
  }
  // The last layer also applies 2^32 / 256.
  constexpr Constant kScale = constant_of(1 << 24);
  constexpr Constant kScaledZeta = constant_of(std::int64_t{kZetas[1].value} * kScale.value);
  for (std::size_t first = 0; first < kNear; first += kLanes) {
    FarGroup v = load_group<kN / kNear>(&poly[first], kNear);
    layer_across<kInverse>(v, 1, 0, kNear);
    layer_across<kInverse>(v, 2, 0, kNear);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      const Ints difference = v[i + 4] - v[i];
      v[i] = least_residue_times(v[i] + v[i + 4], kScale);
      v[i + 4] = least_residue_times(difference, kScaledZeta);
    }
    store_group(v, &poly[first], kNear);
  }
}

// Algorithm 49: sum / 2^32. Takes magnitudes below 2^31 q, and gives (-q, q).
HWY_INLINE Ints montgomery_reduce(const Products& sum) {
  constexpr std::int32_t kQInverse = 58728449;
  static_assert(static_cast<std::uint32_t>(std::int64_t{kQInverse} * kQ) == 1);
  return sum.high() - multiply_high(sum.low() * all(kQInverse), all(kQ));
}

inline void dot(std::span<const NttPoly> a, const NttPoly* b, Poly& out) {
  constexpr std::size_t kAtOnce = kLanes == 16 ? 8 : 4;
  for (std::size_t first = 0; first < kN; first += kAtOnce * kLanes) {
    std::array<Products, kAtOnce> sums;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      sums[i] = Products::of(load(a[0][first + i * kLanes]), load(b[0][first + i * kLanes]));
    }
    for (std::size_t j = 1; j < a.size(); ++j) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kAtOnce; ++i) {
        sums[i].add(Products::of(load(a[j][first + i * kLanes]), load(b[j][first + i * kLanes])));
      }
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      store(montgomery_reduce(sums[i]), out[first + i * kLanes]);
    }
  }
  inverse_ntt_times_radix(out);
}

}  // namespace twinseal::mldsa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
