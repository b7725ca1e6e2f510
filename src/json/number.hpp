// Numbers in canonical JSON (RFC 8785, section 3.2.2.3).
#pragma once

#include <array>
#include <cstdint>
#include <expected>
#include <string_view>

namespace twinseal::json {

// The longest canonical number, such as -0.0000012345678901234567, has 25 characters.
using NumberBuffer = std::array<char, 32>;

enum class NumberFault : std::uint8_t { not_a_number, out_of_range, inexact_integer };

// The canonical spelling of a literal: `literal` itself if that is the same, or else in `buffer`.
[[nodiscard]] std::expected<std::string_view, NumberFault> canonical_number(
    std::string_view literal, NumberBuffer& buffer);

}  // namespace twinseal::json
