// BLAKE3's default hash, of public messages: many at once, or one of any length.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "hash/job.hpp"

namespace twinseal::hash {

using Blake3Digest = std::array<std::uint8_t, 32>;

// Fills every job's output, which has 32 bytes and may be one of that job's own inputs. Sixteen
// jobs or more keep every lane busy.
void blake3(std::span<const Job> jobs);

Blake3Digest blake3_of(const Pieces& message);

// Cuts `bytes` into as many equal slices as there are digests, and hashes each after `prefix`. A
// slice has at least a byte, and with the prefix at most 128. For the messages of a tree this is
// much faster than a job each. A digest may take the place of its own slice.
void blake3_slices(ByteView prefix, ByteView bytes, std::span<Blake3Digest> digests);

// A stream, in bounded memory.
class Blake3 {
 public:
  void update(ByteView bytes);

  // The digest of everything given so far.
  [[nodiscard]] Blake3Digest digest() const;

 private:
  void add_subtree(ByteView bytes);

  // The end of the input. It is hashed only once more follows, since the root is hashed apart.
  Bytes pending_;
  // The chaining values of the complete subtrees before it, largest first.
  std::vector<Blake3Digest> subtrees_;
  std::uint64_t chunks_ = 0;
};

}  // namespace twinseal::hash
