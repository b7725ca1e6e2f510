// High and low parts, norms and hints (FIPS 204, section 7.4), with no division and no branch.
#if defined(TWINSEAL_MLDSA_ROUNDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINSEAL_MLDSA_ROUNDING_INL
#undef TWINSEAL_MLDSA_ROUNDING_INL
#else
#define TWINSEAL_MLDSA_ROUNDING_INL
#endif

#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace twinseal::mldsa::HWY_NAMESPACE {

inline void decompose(const Poly& in, std::int32_t gamma2, Poly& high, Poly& low) {
  // 2 gamma2 is 512 d. For d below 2^10 and x below 2^15, x / d is x ceil(2^25 / d) / 2^25.
  const std::int32_t d = gamma2 / 256;
  const Ints reciprocal = all(((1 << 25) + d - 1) / d);
  const Ints top = all((kQ - 1) / (2 * gamma2) - 1);
  for (std::size_t i = 0; i < kN; i += kLanes) {
    const Ints r = load(in[i]);
    const Ints r1 = hn::ShiftRight<25>(hn::ShiftRight<9>(r + all(gamma2 - 1)) * reciprocal);
    const Ints wraps = if_negative(top - r1);
    store(hn::AndNot(wraps, r1), high[i]);
    store(r - r1 * all(2 * gamma2) + wraps, low[i]);
  }
}

inline void centre(Poly& poly) {
  for (std::size_t i = 0; i < kN; i += kLanes) {
    const Ints r = load(poly[i]);
    store(r - (if_negative(all(kQ / 2) - r) & all(kQ)), poly[i]);
  }
}

inline bool reaches(const Poly& poly, std::int32_t bound) {
  const Ints most = all(bound - 1);
  Ints margins = all(0);
  for (std::size_t i = 0; i < kN; i += kLanes) {
    const Ints r = load(poly[i]);
    margins = margins | (most - r) | (most + r);
  }
  return total(if_negative(margins)) != 0;
}

inline void apply_pair(const Poly& pair, Poly& gains, Poly& loses) {
  for (std::size_t i = 0; i < kN; i += kLanes) {
    const Ints both = load(pair[i]);
    const Ints high = hn::ShiftRight<kPairShift>(both + all(1 << (kPairShift - 1)));
    store(load(gains[i]) + (both - high * all(1 << kPairShift)), gains[i]);
    store(load(loses[i]) - high, loses[i]);
  }
}

inline std::size_t make_hints(const Poly& high, const Poly& low, const Poly& change,
                              std::int32_t gamma2, Poly& hints) {
  Ints count = all(0);
  for (std::size_t i = 0; i < kN; i += kLanes) {
    const Ints r0 = load(low[i]) + load(change[i]);
    // Low parts run from 1 - gamma2 to gamma2, and from -gamma2 where the high part is 0.
    const Ints least = all(1 - gamma2) + if_negative(load(high[i]) - all(1));
    const Ints hint = if_negative((all(gamma2) - r0) | (r0 - least)) & all(1);
    store(hint, hints[i]);
    count = count + hint;
  }
  return static_cast<std::size_t>(total(count));
}

}  // namespace twinseal::mldsa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
