// The shapes of ML-DSA-65's vectors, as threshold signing uses them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "mldsa/poly.hpp"

namespace twinseal::settle::threshold {

inline constexpr const mldsa::Params& kMlDsa = *mldsa::find_params(MlDsaSet::ml_dsa_65);
inline constexpr std::size_t kRows = kMlDsa.k;
inline constexpr std::size_t kColumns = kMlDsa.l;

// ν: a mask is this much wider where it hides s1 than where it hides s2.
inline constexpr int kStretch = 6;

// Such as t and w.
using RowVector = std::array<mldsa::Poly, kRows>;

// Such as z.
using ColumnVector = std::array<mldsa::Poly, kColumns>;

// The columns and then the rows, such as (s1, s2) and (y, e).
using LongVector = std::array<mldsa::Poly, kColumns + kRows>;

inline constexpr std::size_t kDimension = (kColumns + kRows) * mldsa::kN;

// A point on a sphere of two more dimensions is uniform in the ball, once those two are dropped.
inline constexpr std::size_t kSphereDimension = kDimension + 2;

// Whole vectors for every instruction set.
inline constexpr std::size_t kPaddedDimension = kDimension + 16;

struct alignas(64) RandomWords : std::array<std::uint64_t, kPaddedDimension> {};
struct alignas(64) RealVector : std::array<double, kPaddedDimension> {};

// Each polynomial s of a small vector as s, -s and s again. Since X^256 = -1, every product of s
// and ±X^k is a run of 256 values in that.
struct alignas(64) TurnedVector
    : std::array<std::array<std::int16_t, 3 * mldsa::kN>, kColumns + kRows> {};

// Where that run starts, for each term of a challenge.
using ChallengeTerms = std::array<std::uint16_t, kMlDsa.tau>;

// A row vector at 23 bits a coefficient, low bit first.
inline constexpr std::size_t kPackedRowsSize = kRows * mldsa::packed_size(23);

}  // namespace twinseal::settle::threshold
