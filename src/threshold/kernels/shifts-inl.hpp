// Products with a challenge. It has 49 terms, each a power of X or its negative, and the products
// fit 16 bits, so adding up turned copies of a secret costs less than its inverse NTT would.
#if defined(TWINSEAL_THRESHOLD_SHIFTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINSEAL_THRESHOLD_SHIFTS_INL
#undef TWINSEAL_THRESHOLD_SHIFTS_INL
#else
#define TWINSEAL_THRESHOLD_SHIFTS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "threshold/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace twinseal::settle::threshold::HWY_NAMESPACE {

inline void times_challenge(const TurnedVector& turned, const ChallengeTerms& terms,
                            LongVector& out) {
  constexpr std::size_t kWidth = 128;
  for (std::size_t poly = 0; poly < out.size(); ++poly) {
    for (std::size_t first = 0; first < mldsa::kN; first += kWidth) {
      alignas(64) std::array<std::int16_t, kWidth> sums{};
      for (const std::size_t start : terms) {
        const std::int16_t* const copy = &turned[poly][start + first];
#pragma GCC unroll 16
        for (std::size_t i = 0; i < kWidth; ++i)
          sums[i] = static_cast<std::int16_t>(sums[i] + copy[i]);
      }
      std::ranges::copy(sums, &out[poly][first]);
    }
  }
}

}  // namespace twinseal::settle::threshold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
