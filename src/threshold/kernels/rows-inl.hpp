// Sums modulo q, and the 23-bit form of a row vector. Eight coefficients make 23 whole bytes.
#if defined(TWINSEAL_THRESHOLD_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINSEAL_THRESHOLD_ROWS_INL
#undef TWINSEAL_THRESHOLD_ROWS_INL
#else
#define TWINSEAL_THRESHOLD_ROWS_INL
#endif

#include <algorithm>
#include <array>
#include <cstring>

#include "mldsa/kernels/vector-inl.hpp"
#include "threshold/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace twinseal::settle::threshold::HWY_NAMESPACE {

namespace ints = mldsa::HWY_NAMESPACE;

inline constexpr std::size_t kFieldBits = 23;

inline void add(const mldsa::Poly& term, mldsa::Poly& sum) {
  const ints::Ints q = ints::all(mldsa::kQ);
  for (std::size_t i = 0; i < mldsa::kN; i += ints::kLanes) {
    ints::Ints total = ints::load(sum[i]) + ints::load(term[i]);
    total = total + (ints::if_negative(total) & q) - q;
    ints::store(total + (ints::if_negative(total) & q), sum[i]);
  }
}

inline void pack(const RowVector& rows, std::uint8_t* out) {
  for (const mldsa::Poly& poly : rows) {
    for (std::size_t i = 0; i < mldsa::kN; i += 8, out += kFieldBits) {
      const auto at = [&](std::size_t j) { return static_cast<std::uint64_t>(poly[i + j]); };
      const std::uint64_t first = at(0) | at(1) << 23 | at(2) << 46;
      const std::uint64_t second = at(2) >> 18 | at(3) << 5 | at(4) << 28 | at(5) << 51;
      // It starts at the second's last byte, so as to end with the twenty-third.
      const std::uint64_t third = at(5) >> 5 | at(6) << 18 | at(7) << 41;
      std::memcpy(out, &first, 8);
      std::memcpy(out + 8, &second, 8);
      std::memcpy(out + 15, &third, 8);
    }
  }
}

// Four of the eight fields, from `kFirst`.
template <std::size_t kFirst>
HWY_INLINE void unpack_four(const std::uint8_t* eight, std::int32_t* out) {
  // Each lies within a word that does not pass the last byte.
  constexpr auto kByte = [](std::size_t j) {
    return std::min((kFirst + j) * kFieldBits / 8, kFieldBits - 4);
  };
  constexpr auto kShift = [=](std::size_t j) { return (kFirst + j) * kFieldBits - 8 * kByte(j); };
  constexpr std::uint32_t kMask = (1U << kFieldBits) - 1;
#if HWY_TARGET == HWY_SCALAR
#pragma GCC unroll 4
  for (std::size_t j = 0; j < 4; ++j) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, eight + kByte(j), sizeof bits);
    out[j] = static_cast<std::int32_t>(bits >> kShift(j) & kMask);
  }
#else
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr hn::Full128<std::uint32_t> kFour;
  constexpr std::size_t kLoaded = kFirst == 0 ? 0 : kFieldBits - 16;
  constexpr auto kWord = [=](std::size_t j) {
    return 0x03020100 + 0x01010101 * (kByte(j) - kLoaded);
  };
  alignas(16) static constexpr std::array<std::uint32_t, 4> kOrder = {kWord(0), kWord(1), kWord(2),
                                                                      kWord(3)};
  alignas(16) static constexpr std::array<std::uint32_t, 4> kShifts = {kShift(0), kShift(1),
                                                                       kShift(2), kShift(3)};
  const auto words = hn::TableLookupBytes(hn::LoadU(hn::Full128<std::uint8_t>(), eight + kLoaded),
                                          hn::Load(kFour, kOrder.data()));
  hn::Store((words >> hn::Load(kFour, kShifts.data())) & hn::Set(kFour, kMask), kFour,
            reinterpret_cast<std::uint32_t*>(out));
#endif
}

inline bool unpack(const std::uint8_t* packed, RowVector& rows) {
  for (mldsa::Poly& poly : rows) {
    for (std::size_t i = 0; i < mldsa::kN; i += 8, packed += kFieldBits) {
      unpack_four<0>(packed, &poly[i]);
      unpack_four<4>(packed, &poly[i + 4]);
    }
  }
  ints::Ints margins = ints::all(0);
  for (const mldsa::Poly& poly : rows) {
    for (std::size_t i = 0; i < mldsa::kN; i += ints::kLanes) {
      margins = margins | (ints::all(mldsa::kQ - 1) - ints::load(poly[i]));
    }
  }
  return ints::total(ints::if_negative(margins)) == 0;
}

}  // namespace twinseal::settle::threshold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
