// H(tag, fields): SHAKE256 of a tag and fields, each after its length. Fields may be secret.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <twinseal/bytes.hpp>
#include <twinseal/secret.hpp>

#include "base/secret_vector.hpp"

namespace twinseal::settle::threshold {

using Fields = std::vector<ByteView>;

// How a seat, a set or a count enters a hash.
constexpr std::array<std::uint8_t, 4> little_endian(std::size_t value) {
  return {static_cast<std::uint8_t>(value), static_cast<std::uint8_t>(value >> 8),
          static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 24)};
}

// What H absorbs, for those who run many at once.
SecretBytes hash_input(std::string_view tag, const Fields& fields);

void hash_into(std::span<std::uint8_t> out, std::string_view tag, const Fields& fields);

// H(tag, piece; 48) for each piece of something public, joined. The last piece may be short.
Bytes hash_pieces(std::string_view tag, ByteView whole, std::size_t piece_size);

// For results that are not secret.
template <std::size_t N = 48>
std::array<std::uint8_t, N> hash_of(std::string_view tag, const Fields& fields) {
  std::array<std::uint8_t, N> out{};
  hash_into(out, tag, fields);
  return out;
}

}  // namespace twinseal::settle::threshold
