// Fiat and Shamir's transform, as in section 3 of draft-google-cfrg-libzk, with the type bytes of
// that project's test vectors. Each challenge depends on all that was written before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "proof/field.hpp"
#include "proof/hashing.hpp"

namespace twinseal::settle::proof {

class Transcript {
 public:
  enum class Type : std::uint8_t { bytes = 0, element = 1, array = 2 };

  explicit Transcript(ByteView session) { write(session); }

  void write(ByteView bytes) { append(Type::bytes, bytes.size(), bytes); }
  void write(ElementView array) { append(Type::array, array.size(), memory_of(array)); }
  void write_zeros(std::size_t count);

  // What those are made of. A lone element has no count.
  void append(Type type, std::optional<std::uint64_t> count, ByteView contents);

  void draw_bytes(std::span<std::uint8_t> out);
  Elements draw(std::size_t count);
  std::size_t draw_below(std::size_t bound);
  std::vector<std::size_t> draw_distinct(std::size_t bound, std::size_t count);

 private:
  RunningHash hash_;
  std::optional<KeyStream> challenges_;
};

}  // namespace twinseal::settle::proof
