#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "base/hex.hpp"

namespace twinseal {
namespace {

using namespace std::string_view_literals;

struct Character {
  std::uint32_t code;
  std::size_t size;
};

// The character that `text` opens with, if that is well-formed (RFC 3629, section 3).
std::optional<Character> first_character(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text.front());
  if (lead < 0x80) return Character{.code = lead, .size = 1};

  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return std::nullopt;
  std::uint32_t code = lead & (0x7fU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<std::uint8_t>(next);
    if ((byte & 0xc0U) != 0x80) return std::nullopt;
    code = code << 6U | (byte & 0x3fU);
  }

  constexpr std::array<std::uint32_t, 5> kLeastOfSize = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kLeastOfSize[size] || surrogate || code > 0x10ffff) return std::nullopt;
  return Character{.code = code, .size = size};
}

bool steers_a_terminal(std::uint32_t code) {
  const bool control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
  const bool separator = code == 0x2028 || code == 0x2029;
  const bool bidirectional = code == 0x061c || code == 0x200e || code == 0x200f ||
                             (code >= 0x202a && code <= 0x202e) ||
                             (code >= 0x2066 && code <= 0x2069);
  return control || separator || bidirectional;
}

// Two texts that differ in these look the same.
bool is_invisible(std::uint32_t code) {
  return code == 0xad || code == 0x180e || (code >= 0x200b && code <= 0x200d) ||
         (code >= 0x2060 && code <= 0x2064) || code == 0xfeff ||
         (code >= 0xe0000 && code <= 0xe007f);
}

// As JSON escapes it.
std::string escaped(std::uint32_t code) {
  if (code < 0x10000) return fmt::format("\\u{:04x}", code);
  return escaped(0xd7c0 + (code >> 10U)) + escaped(0xdc00 + (code & 0x3ffU));
}

// Whether `text` opens with `mark`, or with an ASCII character widened to the size of `mark`.
bool opens_like(std::string_view text, std::string_view mark, std::size_t low_byte) {
  if (text.size() < mark.size()) return false;
  const std::string_view unit = text.substr(0, mark.size());
  const auto low = static_cast<std::uint8_t>(unit[low_byte]);
  const bool widened = unit.find_first_not_of('\0') == low_byte &&
                       unit.find_last_not_of('\0') == low_byte && low < 0x80;
  return unit == mark || widened;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const std::optional<Character> character = first_character(text);
    if (!character) {
      shown += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(text.front()));
    } else if (steers_a_terminal(character->code) || is_invisible(character->code)) {
      shown += escaped(character->code);
    } else {
      shown += text.substr(0, character->size);
    }
    text.remove_prefix(character ? character->size : 1);
  }
  return shown;
}

std::size_t displayable_size(std::string_view text) noexcept {
  std::size_t size = 0;
  while (size < text.size()) {
    const std::optional<Character> character = first_character(text.substr(size));
    if (!character || steers_a_terminal(character->code)) break;
    size += character->size;
  }
  return size;
}

std::string_view trimmed(std::string_view text) noexcept {
  constexpr std::string_view kWhiteSpace = " \t\r\n";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kWhiteSpace)));
  return text.substr(0, text.find_last_not_of(kWhiteSpace) + 1);
}

bool decode_typed_hex(std::string_view text, std::span<std::uint8_t> out) {
  std::string digits(trimmed(text));
  for (char& digit : digits) {
    if (digit >= 'A' && digit <= 'F') digit += 'a' - 'A';
  }
  return decode_hex(digits, out);
}

Result<std::array<std::uint8_t, 32>> parse_typed_hash(std::string_view text) {
  std::array<std::uint8_t, 32> hash{};
  if (decode_typed_hex(text, hash)) return hash;
  return fail(Reason::invalid_argument, "this is not a hash, which has 64 hex digits");
}

Result<std::string_view> skip_byte_order_mark(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) return text.substr(kByteOrderMark.size());

  const bool utf32 = opens_like(text, "\xff\xfe\0\0"sv, 0) || opens_like(text, "\0\0\xfe\xff"sv, 3);
  if (utf32 || opens_like(text, "\xff\xfe", 0) || opens_like(text, "\xfe\xff", 1)) {
    return fail(Reason::malformed, "this is {} text, but the input must be UTF-8",
                utf32 ? "UTF-32" : "UTF-16");
  }
  return text;
}

}  // namespace twinseal
