// Strings and member names in canonical JSON (RFC 8785, sections 3.2.2.2 and 3.2.3).
#pragma once

#include <string>
#include <string_view>

namespace twinseal::json {

// Appends UTF-8 `text` as a canonical string, quotes included.
void append_string(std::string& out, std::string_view text);

// The text that stands between the quotes of a canonical string.
[[nodiscard]] std::string unescape(std::string_view canonical);

// Whether UTF-8 `left` comes before `right` when both are written in UTF-16.
[[nodiscard]] bool name_precedes(std::string_view left, std::string_view right) noexcept;

// Someone else's text for a message: in quotes, printable, and cut short if it is long.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace twinseal::json
