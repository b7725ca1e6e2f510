// Masks, in IEEE double precision. The C library's logarithm, sine and cosine branch and index
// tables on their input, so these are series of fixed length, good to a few units in the last
// place.
#if defined(TWINSEAL_THRESHOLD_REALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINSEAL_THRESHOLD_REALS_INL
#undef TWINSEAL_THRESHOLD_REALS_INL
#else
#define TWINSEAL_THRESHOLD_REALS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "threshold/vectors.hpp"

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "Masks need exact IEEE arithmetic: build without -ffast-math or any part of it."
#endif

HWY_BEFORE_NAMESPACE();
namespace twinseal::settle::threshold::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<double> kReals;
inline constexpr hn::ScalableTag<std::uint64_t> kWords;
inline constexpr std::size_t kRealLanes = hn::MaxLanes(kReals);
using Reals = hn::Vec<decltype(kReals)>;
using Words = hn::Vec<decltype(kWords)>;

HWY_INLINE Reals real(double value) { return hn::Set(kReals, value); }
HWY_INLINE Words word(std::uint64_t value) { return hn::Set(kWords, value); }
HWY_INLINE Words bits_of(Reals reals) { return hn::BitCast(kWords, reals); }
HWY_INLINE Reals from_bits(Words words) { return hn::BitCast(kReals, words); }

// Adding it rounds a small number to an integer, which is left in the sum's low bits.
inline constexpr double kRounder = 0x1.8p52;

// Takes words below 2^52.
HWY_INLINE Reals to_reals(Words words) {
  return from_bits(words | bits_of(real(0x1p52))) - real(0x1p52);
}

// ((word >> 11) + 1) / 2^53, exactly. The top 52 bits make a number in [1, 2). From that goes the
// double just below 1, or the one below that if the next bit is set.
HWY_INLINE Reals to_unit_interval(Words words) {
  const Words next_bit = hn::ShiftRight<11>(words) & word(1);
  return from_bits(hn::ShiftRight<12>(words) | bits_of(real(1))) -
         from_bits(bits_of(real(1 - 0x1p-53)) - next_bit);
}

// The sum of terms[i] x^i, as two chains that the processor can overlap. N is even.
template <std::size_t N>
HWY_INLINE Reals series(const std::array<double, N>& terms, Reals x) {
  const Reals square = x * x;
  Reals even = real(terms[N - 2]);
  Reals odd = real(terms[N - 1]);
#pragma GCC unroll 8
  for (std::size_t i = N - 2; i > 0; i -= 2) {
    even = even * square + real(terms[i - 2]);
    odd = odd * square + real(terms[i - 1]);
  }
  return even + odd * x;
}

// 1, 1/3, 1/5 and so on: atanh(s) / s, in powers of s^2.
inline constexpr std::array<double, 10> kAtanhTerms = {
    1.0, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19};

// (-1)^i / (first + 2 i)!
constexpr std::array<double, 8> taylor_terms(int first) {
  std::array<double, 8> terms{};
  double factorial = first == 2 ? 2 : 1;
  for (std::size_t i = 0; i < terms.size(); ++i, first += 2) {
    terms[i] = 1 / factorial;
    factorial *= -(first + 1) * (first + 2);
  }
  return terms;
}

inline constexpr std::array<double, 8> kSineTerms = taylor_terms(1);
inline constexpr std::array<double, 8> kVersineTerms = taylor_terms(2);

// With u = m 2^e and m within a factor of sqrt(2) of 1, ln u = e ln 2 + 2 atanh(s), where
// s = (m - 1) / (m + 1).
HWY_INLINE void reduce_for_logarithm(Reals u, Reals& e, Reals& s) {
  const Words least = bits_of(real(std::numbers::sqrt2 / 2));
  const Words moved = bits_of(u) + (bits_of(real(1)) - least);
  const Reals m = from_bits((moved & word((std::uint64_t{1} << 52) - 1)) + least);
  e = to_reals(hn::ShiftRight<52>(moved)) - real(1023);
  s = (m - real(1)) / (m + real(1));
}

HWY_INLINE Reals logarithm(Reals e, Reals s) {
  return e * real(std::numbers::ln2) + (s + s) * series(kAtanhTerms, s * s);
}

// The point of the unit circle at `turns`, from an angle within an eighth of a turn of an axis.
HWY_INLINE void on_circle(Reals turns, Reals& cosine, Reals& sine) {
  const Reals quarters = turns * real(4);
  const Reals rounded = quarters + real(kRounder);
  const Reals angle = (quarters - (rounded - real(kRounder))) * real(std::numbers::pi / 2);
  const Reals square = angle * angle;
  const Words along = bits_of(real(1) - square * series(kVersineTerms, square));
  const Words across = bits_of(angle * series(kSineTerms, square));

  const Words axis = bits_of(rounded);
  const Words swap = (along ^ across) & (word(0) - (axis & word(1)));
  cosine = from_bits(along ^ swap ^ hn::ShiftLeft<62>((axis + word(1)) & word(2)));
  sine = from_bits(across ^ swap ^ hn::ShiftLeft<62>(axis & word(2)));
}

// In three passes, since the processor overlaps short loop bodies better. Each leaves what the next
// needs in the pair's place.
inline void normals(const RandomWords& words, RealVector& out) {
  Words first;
  Words second;
  for (std::size_t i = 0; i < kPaddedDimension; i += 2 * kRealLanes) {
    hn::LoadInterleaved2(kWords, &words[i], first, second);
    Reals e;
    Reals s;
    reduce_for_logarithm(to_unit_interval(first), e, s);
    hn::Store(e, kReals, &out[i]);
    hn::Store(s, kReals, &out[i + kRealLanes]);
  }
  for (std::size_t i = 0; i < kPaddedDimension; i += 2 * kRealLanes) {
    hn::LoadInterleaved2(kWords, &words[i], first, second);
    const Reals log = logarithm(hn::Load(kReals, &out[i]), hn::Load(kReals, &out[i + kRealLanes]));
    hn::Store(real(-2) * log, kReals, &out[i]);
    hn::Store(to_unit_interval(second), kReals, &out[i + kRealLanes]);
  }
  for (std::size_t i = 0; i < kPaddedDimension; i += 2 * kRealLanes) {
    const Reals radius = hn::Sqrt(hn::Load(kReals, &out[i]));
    Reals cosine;
    Reals sine;
    on_circle(hn::Load(kReals, &out[i + kRealLanes]), cosine, sine);
    hn::StoreInterleaved2(radius * cosine, radius * sine, kReals, &out[i]);
  }
  std::fill(out.begin() + kSphereDimension, out.end(), 0.0);
}

// Sixteen running sums, whatever the width of a vector, so that all targets round alike.
class SquareSums {
 public:
  static constexpr std::size_t kWidth = 16;

  HWY_INLINE SquareSums() { sums_.fill(real(0)); }

  // `offset` is below `kWidth`.
  HWY_INLINE void add(std::size_t offset, Reals values) {
    sums_[offset / kRealLanes] = sums_[offset / kRealLanes] + values * values;
  }

  [[nodiscard]] HWY_INLINE double total() const {
    alignas(64) std::array<double, kWidth> sums;
    for (std::size_t i = 0; i < kWidth; i += kRealLanes) {
      hn::Store(sums_[i / kRealLanes], kReals, &sums[i]);
    }
    double total = 0;
    for (const double sum : sums) total += sum;
    return total;
  }

 private:
  std::array<Reals, kWidth / kRealLanes> sums_;
};

inline void scale_and_round(RealVector& x, double radius, LongVector& rounded) {
  SquareSums squares;
  for (std::size_t i = 0; i < kPaddedDimension; i += SquareSums::kWidth) {
#pragma GCC unroll 16
    for (std::size_t j = 0; j < SquareSums::kWidth; j += kRealLanes) {
      squares.add(j, hn::Load(kReals, &x[i + j]));
    }
  }
  const Reals factor = real(radius) / hn::Sqrt(real(squares.total()));

  constexpr hn::Rebind<std::uint32_t, decltype(kWords)> kHalves;
  for (std::size_t poly = 0; poly < rounded.size(); ++poly) {
    const Reals stretch = real(poly < kColumns ? kStretch : 1);
    for (std::size_t i = 0; i < mldsa::kN; i += kRealLanes) {
      double* const values = &x[poly * mldsa::kN + i];
      const Reals scaled = hn::Load(kReals, values) * factor;
      hn::Store(scaled, kReals, values);
      hn::Store(hn::TruncateTo(kHalves, bits_of(scaled * stretch + real(kRounder))), kHalves,
                reinterpret_cast<std::uint32_t*>(&rounded[poly][i]));
    }
  }
}

inline double shifted_squared_length(const RealVector& x, const LongVector& v) {
  constexpr hn::Rebind<std::int32_t, decltype(kReals)> kShifts;
  SquareSums squares;
  for (std::size_t poly = 0; poly < v.size(); ++poly) {
    const Reals shrink = real(poly < kColumns ? 1.0 / kStretch : 1);
    for (std::size_t i = 0; i < mldsa::kN; i += SquareSums::kWidth) {
#pragma GCC unroll 16
      for (std::size_t j = 0; j < SquareSums::kWidth; j += kRealLanes) {
        const Reals shift = hn::PromoteTo(kReals, hn::Load(kShifts, &v[poly][i + j]));
        squares.add(j, hn::Load(kReals, &x[poly * mldsa::kN + i + j]) + shift * shrink);
      }
    }
  }
  return squares.total();
}

}  // namespace twinseal::settle::threshold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
