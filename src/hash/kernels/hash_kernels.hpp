// The permutation and the compression function, each on a vector of independent states.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.hpp"
#include "hash/job.hpp"

namespace twinseal::hash {

using KeccakStates = LaneWords<25>;

// Kernels move this much of each lane's block themselves, transposing it in registers.
inline constexpr std::size_t kMovedWords = 16;
inline constexpr std::size_t kMovedSize = 8 * kMovedWords;

// A block for each lane, even one that is not busy.
using Sources = std::array<const std::uint8_t*, kMaxLanes>;
using Sinks = std::array<std::uint8_t*, kMaxLanes>;

struct HashKernels {
  std::size_t lanes;
  // Keccak-f[1600] on the first `busy` lanes, and perhaps on more. `in` is first added to the start
  // of each state, and the start of each is then copied to `out`. Either may be null.
  void (*keccak)(KeccakStates& states, std::size_t busy, const Sources* in, const Sinks* out);
  // One SHA-512 block on each of the first `lanes` lanes.
  void (*sha512)(LaneWords<8>& hashes, const Sources& blocks);
};

const HashKernels& hash_kernels(Isa isa = active_isa());

}  // namespace twinseal::hash
