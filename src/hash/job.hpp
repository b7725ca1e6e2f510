// One hash computation among many that run side by side.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <twinseal/bytes.hpp>

namespace twinseal::hash {

// A message given as the concatenation of a few pieces, so that callers need not join them.
using Pieces = std::array<ByteView, 5>;

struct Job {
  Pieces input;
  std::span<std::uint8_t> output;
};

// The most computations on 64-bit words that any kernel runs at once.
inline constexpr std::size_t kMaxLanes = 8;

// `N` words of every lane, laid out so that one vector load takes the same word of each.
template <std::size_t N>
struct alignas(64) LaneWords {
  std::array<std::array<std::uint64_t, kMaxLanes>, N> words;

  void copy_lane(std::size_t from, std::size_t to) {
    for (auto& word : words) word[to] = word[from];
  }
};

}  // namespace twinseal::hash
