// SHAKE128 and SHAKE256 (FIPS 202), many at once. Only lengths steer branches and addresses, and
// the sponges are wiped, so inputs may be secret. The kernels do spill: call `wipe_stack` after.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hash/job.hpp"

namespace twinseal::hash {

// Each is numbered by its rate: the bytes that go in or come out per permutation.
enum class Xof : std::uint8_t { shake128 = 168, shake256 = 136 };

constexpr std::size_t rate_of(Xof xof) { return static_cast<std::size_t>(xof); }

struct ShakeJob {
  Pieces input;
  std::span<std::uint8_t> output;
  Xof xof = Xof::shake256;
};

// Fills every job's output. Jobs start in order, so put the longest first.
void shake(std::span<const ShakeJob> jobs);

inline void shake(const ShakeJob& job) { shake(std::span(&job, 1)); }

// How many jobs run for the price of one.
std::size_t shake_lanes();

}  // namespace twinseal::hash
