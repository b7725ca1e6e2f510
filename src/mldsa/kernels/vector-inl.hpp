// A vector of coefficients, and the few operations on it that differ between instruction sets.
// Like every -inl.hpp file, this is compiled once for each Highway target.
#if defined(TWINSEAL_MLDSA_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINSEAL_MLDSA_VECTOR_INL
#undef TWINSEAL_MLDSA_VECTOR_INL
#else
#define TWINSEAL_MLDSA_VECTOR_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "mldsa/params.hpp"

HWY_BEFORE_NAMESPACE();
namespace twinseal::mldsa::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<std::int32_t> kInts;
inline constexpr std::size_t kLanes = hn::MaxLanes(kInts);
using Ints = hn::Vec<decltype(kInts)>;

HWY_INLINE Ints all(std::int32_t value) { return hn::Set(kInts, value); }
HWY_INLINE Ints load(const std::int32_t& first) { return hn::Load(kInts, &first); }
HWY_INLINE void store(Ints ints, std::int32_t& first) { hn::Store(ints, kInts, &first); }
HWY_INLINE std::int32_t total(Ints ints) { return hn::GetLane(hn::SumOfLanes(kInts, ints)); }

// q in every lane. If g++ could see the value, it would multiply by it with four shifts and adds.
HWY_INLINE Ints modulus() {
  std::int32_t q = kQ;
  asm("" : "+r"(q));
  return all(q);
}

// -1 in each negative lane, and 0 in the others. Highway's masks would do, but its portable target
// may turn them into branches.
HWY_INLINE Ints if_negative(Ints ints) { return hn::ShiftRight<31>(ints); }

// 64-bit products, and sums of them, for each lane of an `Ints`.
#if HWY_TARGET == HWY_SCALAR
struct Products {
  std::int64_t sum;

  static HWY_INLINE Products of(Ints a, Ints b) { return {std::int64_t{a.raw} * b.raw}; }
  HWY_INLINE void add(Products other) { sum += other.sum; }
  [[nodiscard]] HWY_INLINE Ints low() const { return all(static_cast<std::int32_t>(sum)); }
  [[nodiscard]] HWY_INLINE Ints high() const { return all(static_cast<std::int32_t>(sum >> 32)); }
};
#elif HWY_TARGET == HWY_NEON
struct Products {
  int64x2_t front, back;

  static HWY_INLINE Products of(Ints a, Ints b) {
    return {vmull_s32(vget_low_s32(a.raw), vget_low_s32(b.raw)), vmull_high_s32(a.raw, b.raw)};
  }
  HWY_INLINE void add(Products other) {
    front = vaddq_s64(front, other.front);
    back = vaddq_s64(back, other.back);
  }
  [[nodiscard]] HWY_INLINE Ints low() const {
    return Ints(vuzp1q_s32(vreinterpretq_s32_s64(front), vreinterpretq_s32_s64(back)));
  }
  [[nodiscard]] HWY_INLINE Ints high() const {
    return Ints(vuzp2q_s32(vreinterpretq_s32_s64(front), vreinterpretq_s32_s64(back)));
  }
};
#else
// The floating-point form of this shuffle is free as part of a load.
HWY_INLINE Ints odd_lanes(Ints ints) {
#if HWY_TARGET == HWY_AVX3
  return {_mm512_castps_si512(_mm512_movehdup_ps(_mm512_castsi512_ps(ints.raw)))};
#else
  return {_mm256_castps_si256(_mm256_movehdup_ps(_mm256_castsi256_ps(ints.raw)))};
#endif
}

struct Products {
  hn::Vec<hn::ScalableTag<std::int64_t> > even, odd;

  static HWY_INLINE Products of(Ints a, Ints b) {
    return {hn::MulEven(a, b), hn::MulEven(odd_lanes(a), odd_lanes(b))};
  }
  HWY_INLINE void add(Products other) {
    even = even + other.even;
    odd = odd + other.odd;
  }
  [[nodiscard]] HWY_INLINE Ints low() const {
    return hn::OddEven(hn::DupEven(hn::BitCast(kInts, odd)), hn::BitCast(kInts, even));
  }
  [[nodiscard]] HWY_INLINE Ints high() const {
#if HWY_TARGET == HWY_AVX3
    return {_mm512_mask_shuffle_epi32(odd.raw, 0x5555, even.raw, _MM_PERM_DDBB)};
#else
    return hn::OddEven(hn::BitCast(kInts, odd), hn::DupOdd(hn::BitCast(kInts, even)));
#endif
  }
};
#endif

// floor(a b / 2^32), unless both are -2^31.
HWY_INLINE Ints multiply_high(Ints a, Ints b) {
#if HWY_TARGET == HWY_NEON
  return hn::ShiftRight<1>(Ints(vqdmulhq_s32(a.raw, b.raw)));
#else
  return Products::of(a, b).high();
#endif
}

#if HWY_TARGET != HWY_SCALAR
// Interleaves the lanes of two vectors: a0 b0 a1 b1 and so on.
HWY_INLINE void interleave(Ints& a, Ints& b) {
#if HWY_TARGET == HWY_AVX3
  const Ints order = {_mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)};
  const Ints lower = {_mm512_permutex2var_epi32(a.raw, order.raw, b.raw)};
  b = {_mm512_permutex2var_epi32(a.raw, (order + all(8)).raw, b.raw)};
  a = lower;
#else
  const Ints lower = hn::InterleaveLower(kInts, a, b);
  const Ints upper = hn::InterleaveUpper(kInts, a, b);
  // Those work within blocks of four lanes.
  a = kLanes == 4 ? lower : hn::ConcatLowerLower(kInts, upper, lower);
  b = kLanes == 4 ? upper : hn::ConcatUpperUpper(kInts, upper, lower);
#endif
}

HWY_INLINE void deinterleave(Ints& a, Ints& b) {
  const Ints even = hn::ConcatEven(kInts, b, a);
  b = hn::ConcatOdd(kInts, b, a);
  a = even;
}
#endif

}  // namespace twinseal::mldsa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
