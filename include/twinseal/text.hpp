// Reading other people's text, and showing it safely.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/result.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// `text` as one line that a terminal will only display: control characters (C0, DEL, C1), line
/// separators, bidirectional controls and invisible characters become \uXXXX, and bytes that are
/// not UTF-8 become \xNN. Applied to JSON without line breaks or tabs, it gives JSON with the same
/// value.
std::string printable(std::string_view text);

/// How many bytes at the start of `text` a terminal will only display, as one line. Unlike
/// `printable`, it passes invisible characters, which prose and emoji need, and copies nothing.
[[nodiscard]] std::size_t displayable_size(std::string_view text) noexcept;

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// `text` without a byte-order mark before it, or spaces, tabs and line breaks around it.
[[nodiscard]] std::string_view trimmed(std::string_view text) noexcept;

/// How many bytes of what `trimmed` removes may surround an item of the greatest size, in a file.
inline constexpr std::size_t kPaddingAllowance = 1024;

/// A hash as a person pastes it: 64 hex digits in either case. Fails with `invalid_argument`.
[[nodiscard]] Result<std::array<std::uint8_t, 32>> parse_typed_hash(std::string_view text);

/// The start of a text file, without its UTF-8 byte-order mark if it has one. UTF-16 or UTF-32,
/// with a mark or opening with an ASCII character, is `malformed`, and the message says that the
/// input must be UTF-8. Only the first four bytes are looked at; the result points into `text`.
[[nodiscard]] Result<std::string_view> skip_byte_order_mark(std::string_view text);

}  // namespace TWINSEAL_EXPORT twinseal
