// The masks of an attempt, each uniform in a ball, and as secret as the key.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "base/secret.hpp"
#include "hash/job.hpp"
#include "threshold/vectors.hpp"

namespace twinseal::settle::threshold {

struct Mask {
  // Its first `kDimension` values. The decision to respond is made on these.
  RealVector x;
  // (y, e).
  LongVector rounded;
};

// Expands a seed to the masks of slots 0, 1 and so on. Call `wipe_stack` after.
class Masks {
 public:
  // It borrows `seed`.
  Masks(const mldsa::Hash& seed, double radius, std::size_t slots);

  // Valid until the next call, of which there may be `slots`.
  const Mask& next();

 private:
  struct Space {
    std::array<RandomWords, hash::kMaxLanes> words;
    Mask mask;
  };

  void draw_words();

  const mldsa::Hash* seed_;
  double radius_;
  std::size_t slots_;
  std::size_t slot_ = 0;
  std::unique_ptr<Secret<Space>> space_ = std::make_unique<Secret<Space>>();
};

}  // namespace twinseal::settle::threshold
