#include "seal/tls/names.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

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

}  // namespace

bool is_dns_name(std::string_view text) {
  if (text.size() > 253) return false;
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
    if (!is_dns_label(text.substr(0, dot))) return false;
    text.remove_prefix(dot + 1);
  }
  return is_dns_label(text) && !std::ranges::all_of(text, is_decimal_digit);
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
