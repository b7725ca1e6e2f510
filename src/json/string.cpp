#include "json/string.hpp"

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include <twinseal/json.hpp>
#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "base/hex.hpp"

namespace twinseal::json {
namespace {

// The characters that have a short escape, and the letter of each.
constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
constexpr std::string_view kEscapeLetters = "\"\\bfnrt";

bool needs_escape(char c) { return static_cast<std::uint8_t>(c) < 0x20 || c == '"' || c == '\\'; }

// UTF-8 sorts as UTF-16 does, except that U+E000 to U+FFFF (lead bytes EE and EF) belong after the
// surrogate pairs (lead bytes F0 to F4).
unsigned utf16_rank(char c) {
  const unsigned byte = static_cast<std::uint8_t>(c);
  return byte == 0xee || byte == 0xef ? byte + 0x10 : byte;
}

}  // namespace

void append_string(std::string& out, std::string_view text) {
  out += '"';
  while (true) {
    const auto* special = std::ranges::find_if(text, needs_escape);
    out.append(text.begin(), special);
    if (special == text.end()) break;
    if (const std::size_t index = kEscaped.find(*special); index != std::string_view::npos) {
      out += '\\';
      out += kEscapeLetters[index];
    } else {
      out += "\\u00";
      append_hex(out, bytes_of({special, 1}));
    }
    text = {special + 1, text.end()};
  }
  out += '"';
}

std::string unescape(std::string_view canonical) {
  std::string text;
  while (true) {
    const std::size_t backslash = canonical.find('\\');
    text += canonical.substr(0, backslash);
    if (backslash == std::string_view::npos) return text;
    const std::string_view escape =
        canonical.substr(backslash, canonical[backslash + 1] == 'u' ? 6 : 2);
    if (escape[1] == 'u') {
      int control = 0;
      std::from_chars(escape.begin() + 2, escape.end(), control, 16);
      text += static_cast<char>(control);
    } else {
      text += kEscaped[kEscapeLetters.find(escape[1])];
    }
    canonical.remove_prefix(backslash + escape.size());
  }
}

bool name_precedes(std::string_view left, std::string_view right) noexcept {
  const auto [in_left, in_right] = std::ranges::mismatch(left, right);
  if (in_right == right.end()) return false;
  return in_left == left.end() || utf16_rank(*in_left) < utf16_rank(*in_right);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 48;
  std::size_t size = std::min(text.size(), kLongest);
  const auto continues = [](char c) { return (static_cast<std::uint8_t>(c) & 0xc0) == 0x80; };
  while (size > kLongest - 4 && size < text.size() && continues(text[size])) --size;
  std::string quoted;
  append_string(quoted, text.substr(0, size));
  if (size < text.size()) quoted += "...";
  return printable(quoted);
}

}  // namespace twinseal::json

twinseal::Result<std::string> twinseal::json_string(std::string_view text) {
  if (!simdjson::validate_utf8(text)) {
    return fail(Reason::malformed, "{} is not valid UTF-8", json::excerpt(text));
  }
  std::string quoted;
  json::append_string(quoted, text);
  return quoted;
}
