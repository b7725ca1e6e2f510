// Canonical base64 (RFC 4648), from OpenSSL. Not for secrets.
#pragma once

#include <openssl/evp.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <twinseal/bytes.hpp>

namespace twinseal::settle::age::base64 {

// The header has none, and armor has.
enum class Padding : std::uint8_t { none, padded };

// Both wrap their lines at this width, which holds so many bytes.
inline constexpr std::size_t kColumns = 64;
inline constexpr std::size_t kBytesPerLine = 48;

[[nodiscard]] inline std::string encode(ByteView bytes, Padding padding = Padding::none) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<std::uint8_t*>(text.data()), bytes.data(),
                  static_cast<int>(bytes.size()));
  if (padding == Padding::none) text.resize((4 * bytes.size() + 2) / 3);
  return text;
}

// Nothing unless `text` is just what `encode` gives.
[[nodiscard]] inline std::optional<Bytes> decode(std::string_view text,
                                                 Padding padding = Padding::none) {
  const std::string_view digits = text.substr(0, text.find('='));
  // OpenSSL takes whole groups of four, and "A" is zero.
  std::string groups((digits.size() + 3) / 4 * 4, 'A');
  digits.copy(groups.data(), digits.size());
  Bytes bytes(groups.size() / 4 * 3);
  if (EVP_DecodeBlock(bytes.data(), bytes_of(groups).data(), static_cast<int>(groups.size())) < 0) {
    return std::nullopt;
  }
  bytes.resize(digits.size() * 3 / 4);
  if (encode(bytes, padding) != text) return std::nullopt;
  return bytes;
}

}  // namespace twinseal::settle::age::base64
