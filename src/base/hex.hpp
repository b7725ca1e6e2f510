// Lowercase hex without allocation. Not for secrets.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <twinseal/bytes.hpp>

namespace twinseal {

// False unless `hex` is lowercase hex of exactly `out.size()` bytes.
[[nodiscard]] bool decode_hex(std::string_view hex, std::span<std::uint8_t> out);

// The same as a person pastes it: in either case, and with space around it.
[[nodiscard]] bool decode_typed_hex(std::string_view text, std::span<std::uint8_t> out);

void append_hex(std::string& text, ByteView bytes);

}  // namespace twinseal
