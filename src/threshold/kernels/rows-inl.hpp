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

inline bool unpack(const std::uint8_t* packed, RowVector& rows) {
  ints::Ints margins = ints::all(0);
  for (mldsa::Poly& poly : rows) {
    for (std::size_t i = 0; i < mldsa::kN; i += 8, packed += kFieldBits) {
#pragma GCC unroll 8
      for (std::size_t j = 0; j < 8; ++j) {
        const std::size_t byte = std::min(j * kFieldBits / 8, kFieldBits - 4);
        std::uint32_t bits = 0;
        std::memcpy(&bits, packed + byte, sizeof bits);
        poly[i + j] = static_cast<std::int32_t>(bits >> (j * kFieldBits - 8 * byte) &
                                                ((1U << kFieldBits) - 1));
      }
    }
    for (std::size_t i = 0; i < mldsa::kN; i += ints::kLanes) {
      margins = margins | (ints::all(mldsa::kQ - 1) - ints::load(poly[i]));
    }
  }
  return ints::total(ints::if_negative(margins)) == 0;
}

}  // namespace twinseal::settle::threshold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
