// BLAKE3's compression function, on a vector of independent blocks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.hpp"

namespace twinseal::hash {

inline constexpr std::size_t kBlake3MaxLanes = 16;

inline constexpr std::array<std::uint32_t, 8> kBlake3Iv = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

// The specification's Table 3.
inline constexpr std::uint32_t kChunkStart = 1;
inline constexpr std::uint32_t kChunkEnd = 2;
inline constexpr std::uint32_t kParent = 4;
inline constexpr std::uint32_t kRoot = 8;

struct alignas(64) Blake3Lanes {
  using Word = std::array<std::uint32_t, kBlake3MaxLanes>;
  std::array<Word, 8> chaining;
  Word counter_low, counter_high, block_size, flags;
};

// 64 bytes for each lane, even one that is not busy.
using Blake3Blocks = std::array<const std::uint8_t*, kBlake3MaxLanes>;

struct Blake3Kernels {
  std::size_t lanes;
  // Replaces the chaining values of the first `busy` lanes, and perhaps of more.
  void (*compress)(Blake3Lanes& state, std::size_t busy, const Blake3Blocks& blocks);
  // Hashes one message of 1 to 1,024 bytes, which zeros follow up to the end of its last block. A
  // Merkle proof is a series of these, each of which waits for the last, so lanes cannot help it.
  void (*hash_single)(const std::uint8_t* message, std::size_t size, std::uint8_t* digest);
};

const Blake3Kernels& blake3_kernels(Isa isa = active_isa());

}  // namespace twinseal::hash
