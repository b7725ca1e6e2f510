#include "threshold/hashing.hpp"

#include <algorithm>

#include "base/secret.hpp"
#include "hash/shake.hpp"

namespace twinseal::settle::threshold {

SecretBytes joined(const Fields& parts) {
  std::size_t size = 0;
  for (const ByteView part : parts) size += part.size();
  SecretBytes whole(size);
  auto next = whole.expose().begin();
  for (const ByteView part : parts) next = std::copy(part.begin(), part.end(), next);
  return whole;
}

SecretBytes hash_input(std::string_view tag, const Fields& fields) {
  std::vector<std::array<std::uint8_t, 4>> lengths(fields.size());
  Fields parts = {bytes_of("twinseal/tmldsa65/v1/"), bytes_of(tag)};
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

}  // namespace twinseal::settle::threshold
