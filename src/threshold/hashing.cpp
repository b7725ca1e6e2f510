#include "threshold/hashing.hpp"

#include <algorithm>
#include <string>

#include "base/secret.hpp"
#include "hash/shake.hpp"

namespace twinseal::settle::threshold {
namespace {

std::string framed_tag(std::string_view tag) {
  const std::string whole = std::string("twinseal/tmldsa65/v1/").append(tag);
  return std::string(text_of(little_endian(whole.size()))).append(whole);
}

}  // namespace

SecretBytes hash_input(std::string_view tag, const Fields& fields) {
  std::vector<std::array<std::uint8_t, 4>> lengths(fields.size());
  const std::string opening = framed_tag(tag);
  Fields parts = {bytes_of(opening)};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    lengths[i] = little_endian(fields[i].size());
    parts.insert(parts.end(), {lengths[i], fields[i]});
  }
  return joined(parts);
}

void hash_into(std::span<std::uint8_t> out, std::string_view tag, const Fields& fields) {
  hash::shake({.input = {hash_input(tag, fields).expose()}, .output = out});
  wipe_stack();
}

Bytes hash_pieces(std::string_view tag, ByteView whole, std::size_t piece_size) {
  constexpr std::size_t kSize = 48;
  const std::size_t count = (whole.size() + piece_size - 1) / piece_size;
  const std::string opening = framed_tag(tag);
  Bytes hashes(count * kSize);
  std::vector<std::array<std::uint8_t, 4>> lengths(count);
  std::vector<hash::ShakeJob> jobs(count);
  for (std::size_t i = 0; i < count; ++i) {
    const ByteView piece = whole.first(std::min(piece_size, whole.size()));
    whole = whole.subspan(piece.size());
    lengths[i] = little_endian(piece.size());
    jobs[i] = {.input = {bytes_of(opening), lengths[i], piece},
               .output = std::span(hashes).subspan(i * kSize, kSize)};
  }
  hash::shake(jobs);
  return hashes;
}

}  // namespace twinseal::settle::threshold
