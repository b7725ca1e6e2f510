// Byte strings and their hexadecimal form.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/export.h>

namespace TWINSEAL_EXPORT twinseal {

using Bytes = std::vector<std::uint8_t>;

/// Borrowed bytes. Unless a declaration says otherwise, they need only outlive the call.
using ByteView = std::span<const std::uint8_t>;

inline ByteView bytes_of(std::string_view text) noexcept {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view text_of(ByteView bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Lowercase hex. Not for secrets.
std::string to_hex(ByteView bytes);

/// Nothing unless `hex` is lowercase hex of whole bytes. Not for secrets.
std::optional<Bytes> from_hex(std::string_view hex);

}  // namespace TWINSEAL_EXPORT twinseal
