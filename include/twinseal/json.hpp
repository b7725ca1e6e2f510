// Canonical JSON (RFC 8785).
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/result.hpp>

namespace TWINSEAL_EXPORT twinseal {

inline constexpr std::size_t kDefaultMaxRecordSize = std::size_t{16} << 20;
inline constexpr std::size_t kMaxJsonDepth = 256;

/// The canonical form of one JSON value. A leading byte-order mark is ignored. Fails with
/// `malformed`, naming the member's path, on invalid UTF-8, a lone surrogate, a duplicate member, a
/// number beyond a double's range, or an integer that its canonical form would change. Fails with
/// `limit_exceeded` if the value, as written or in that form, passes `max_size`.
[[nodiscard]] Result<std::string> canonical_json(std::string_view json,
                                                 std::size_t max_size = kDefaultMaxRecordSize);

/// `text` as a canonical JSON string, quotes included. Fails with `malformed` unless it is UTF-8.
[[nodiscard]] Result<std::string> json_string(std::string_view text);

/// Whether `text` has one whole JSON value on its first line and more after it, as JSON Lines has.
[[nodiscard]] bool looks_like_json_lines(std::string_view text);

}  // namespace TWINSEAL_EXPORT twinseal
