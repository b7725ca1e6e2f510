// What threshold signing does to whole vectors, beyond ML-DSA's own kernels. Every instruction set
// gives the same bits, in floating point too, so a party may change machines between rounds. No
// secret steers a branch or an address, though a processor's division and square root may take
// varying time.
#pragma once

#include <cstdint>

#include "base/isa.hpp"
#include "threshold/vectors.hpp"

namespace twinseal::settle::threshold {

struct SlotKernels {
  // Box and Muller's transform of each pair of words, whose top 53 bits stand for a number in
  // (0, 1]. Gives `kSphereDimension` standard normal values, and then zeros.
  void (*normals)(const RandomWords& words, RealVector& out);

  // Scales `x` to the length `radius`. Rounds its first `kDimension` values to `rounded`, after
  // stretching those of the columns.
  void (*scale_and_round)(RealVector& x, double radius, LongVector& rounded);

  // |x + (v1 / ν, v2)|^2, over the first `kDimension` values.
  double (*shifted_squared_length)(const RealVector& x, const LongVector& v);

  // c v, which must fit 16 bits. The challenge c is public, and does steer addresses.
  void (*times_challenge)(const TurnedVector& v, const ChallengeTerms& c, LongVector& out);

  // Takes `sum` in [0, q) and `term` in (-q, q), and gives [0, q).
  void (*add)(const mldsa::Poly& term, mldsa::Poly& sum);

  // To and from `kPackedRowsSize` bytes. Unpacking says whether all the values are below q.
  void (*pack)(const RowVector& rows, std::uint8_t* out);
  bool (*unpack)(const std::uint8_t* packed, RowVector& rows);
};

const SlotKernels& slot_kernels(Isa isa = active_isa());

}  // namespace twinseal::settle::threshold
