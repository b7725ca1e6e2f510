#include "seal/tls/names.hpp"

#include <arpa/inet.h>
#include <openssl/asn1.h>

#include <algorithm>
#include <array>
#include <span>

namespace twinseal::settle::tls {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

bool is_dns_label(std::string_view label) {
  const auto is_allowed = [](char c) {
    return is_decimal_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '-';
  };
  return !label.empty() && label.size() <= 63 && !label.starts_with('-') && !label.ends_with('-') &&
         std::ranges::all_of(label, is_allowed);
}

struct CodeRange {
  unsigned long first;
  unsigned long last;
};

// Unicode's category Zs, and its property Default_Ignorable_Code_Point.
constexpr auto kSpaceCodes = std::to_array<CodeRange>({{0x20, 0x20},
                                                       {0xa0, 0xa0},
                                                       {0x1680, 0x1680},
                                                       {0x2000, 0x200a},
                                                       {0x202f, 0x202f},
                                                       {0x205f, 0x205f},
                                                       {0x3000, 0x3000}});
constexpr auto kInvisibleCodes = std::to_array<CodeRange>({{0xad, 0xad},
                                                           {0x34f, 0x34f},
                                                           {0x61c, 0x61c},
                                                           {0x115f, 0x1160},
                                                           {0x17b4, 0x17b5},
                                                           {0x180b, 0x180f},
                                                           {0x200b, 0x200f},
                                                           {0x202a, 0x202e},
                                                           {0x2060, 0x206f},
                                                           {0x3164, 0x3164},
                                                           {0xfe00, 0xfe0f},
                                                           {0xfeff, 0xfeff},
                                                           {0xffa0, 0xffa0},
                                                           {0xfff0, 0xfff8},
                                                           {0x1bca0, 0x1bca3},
                                                           {0x1d173, 0x1d17a},
                                                           {0xe0000, 0xe0fff}});

bool is_among(std::span<const CodeRange> ranges, unsigned long code) {
  return std::ranges::any_of(
      ranges, [&](CodeRange range) { return range.first <= code && code <= range.last; });
}

}  // namespace

bool is_dns_name(std::string_view text) {
  if (text.size() > 253) return false;
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
    if (!is_dns_label(text.substr(0, dot))) return false;
    text.remove_prefix(dot + 1);
  }
  return is_dns_label(text) && !std::ranges::all_of(text, is_decimal_digit);
}

bool has_unseen_characters(std::string_view text) {
  for (ByteView rest = bytes_of(text); !rest.empty();) {
    const bool first = rest.size() == text.size();
    unsigned long code = 0;
    const int size = UTF8_getc(rest.data(), static_cast<int>(rest.size()), &code);
    if (size <= 0 || is_among(kInvisibleCodes, code)) return true;
    rest = rest.subspan(size);
    if ((first || rest.empty()) && is_among(kSpaceCodes, code)) return true;
  }
  return false;
}

std::optional<Bytes> parse_ip_address(std::string_view text) {
  const bool six = text.contains(':');
  Bytes address(six ? sizeof(in6_addr) : sizeof(in_addr));
  if (text.contains('\0') ||
      inet_pton(six ? AF_INET6 : AF_INET, std::string(text).c_str(), address.data()) != 1) {
    return std::nullopt;
  }
  return address;
}

std::optional<std::string> format_ip_address(ByteView address) {
  const bool six = address.size() == sizeof(in6_addr);
  if (!six && address.size() != sizeof(in_addr)) return std::nullopt;
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(six ? AF_INET6 : AF_INET, address.data(), text.data(), text.size());
  return text.data();
}

}  // namespace twinseal::settle::tls
