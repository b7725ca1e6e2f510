// The formulas of formulas.hpp, under the same names. Each is two rounds of four independent
// multiplications, so here it takes two vector ones. The upper four lanes are idle.
#if defined(__x86_64__)

#include "ed25519/kernels/ifma_single.hpp"

#include <array>

#include "ed25519/kernels/ifma_field.hpp"

TWINSEAL_BEGIN_IFMA
namespace twinseal::ed25519::ifma {
namespace {

constexpr int kNone = -1;

// The lanes with these numbers, or zero.
template <int kA, int kB, int kC, int kD, class T>
HWY_INLINE T pick(const T& from) {
  constexpr int kOrder = (kA & 3) | (kB & 3) << 2 | (kC & 3) << 4 | (kD & 3) << 6;
  constexpr __mmask8 kKept = (kA >= 0) | (kB >= 0) << 1 | (kC >= 0) << 2 | (kD >= 0) << 3;
  T out;
#pragma GCC unroll 5
  for (std::size_t i = 0; i < 5; ++i) {
    out.limbs[i] = Limb(_mm512_maskz_permutex_epi64(kKept, __m512i(from.limbs[i]), kOrder));
  }
  return out;
}

// From (e, f, g, h) to (x, y, z, t).
HWY_INLINE Sum extended(const Factor& efgh) {
  return pick<0, 2, 1, 0>(efgh) * pick<1, 3, 2, 3>(efgh);
}

HWY_INLINE Sum doubled(const Sum& p) {
  // xx, yy, zz and (x + y)^2.
  const Sum s = square(pick<0, 1, 2, 0>(p) + pick<kNone, kNone, kNone, 1>(p));
  return extended(pick<0, 0, 0, 0>(s) + pick<1, 2, kNone, 1>(s) + pick<kNone, 2, kNone, kNone>(s) -
                  pick<3, 1, 1, kNone>(s));
}

// (y - x, y + x, z, t).
HWY_INLINE Factor spread(const Sum& p) {
  return pick<1, 1, 2, 3>(p) + pick<kNone, 0, kNone, kNone>(p) - pick<0, kNone, kNone, kNone>(p);
}

// (y - x, y + x, 2 z, 2 d t).
Factor addend_of(const Sum& p) { return spread(p) * pack({kOne, kOne, Element{{2}}, kTwiceD}); }

HWY_INLINE Sum add(const Sum& p, const Factor& addend) {
  const Sum abdc = spread(p) * addend;
  return extended(pick<1, 2, 2, 1>(abdc) + pick<kNone, kNone, 3, 0>(abdc) -
                  pick<0, 3, kNone, kNone>(abdc));
}

Point product(const Point& point, const Scalar& scalar) {
  constexpr unsigned kWindow = 4;
  constexpr int kMost = 1 << (kWindow - 1);
  const Sum identity = pack({kZero, kOne, kOne, kZero});

  // The addend for the digit m is at kMost + m.
  std::array<Factor, 2 * kMost + 1> multiples;
  multiples[kMost] = addend_of(identity);
  Sum total = pack({point.x, point.y, point.z, point.t});
  for (int m = 1; m <= kMost; ++m) {
    if (m > 1) total = add(total, multiples[kMost + 1]);
    const Factor addend = addend_of(total);
    multiples[kMost + m] = addend;
    multiples[kMost - m] = blend(0b1000, -addend, pick<1, 0, 2, 3>(addend));
  }

  total = identity;
  for (std::size_t index = digit_count(kWindow); index-- > 0;) {
    total = add(total, multiples[kMost + scalar.digit(index, kWindow)]);
    for (unsigned i = 0; index > 0 && i < kWindow; ++i) total = doubled(total);
  }
  const std::array<Element, kLanes> lanes = unpack(total.carried());
  return {.x = lanes[0], .y = lanes[1], .z = lanes[2], .t = lanes[3]};
}

}  // namespace
}  // namespace twinseal::ed25519::ifma
TWINSEAL_END_IFMA

namespace twinseal::ed25519::ifma {

Point multiply_single(const Point& point, const Scalar& scalar) { return product(point, scalar); }

}  // namespace twinseal::ed25519::ifma

#endif
