// The names by which a certificate's holder is known.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <twinseal/bytes.hpp>

namespace twinseal::settle::tls {

// The syntax of RFC 1123, section 2.1. It has no wildcard, and is never an IP address.
[[nodiscard]] bool is_dns_name(std::string_view text);

// Whether UTF-8 text has what a reader would not see: a space at either end, or a character of no
// width.
[[nodiscard]] bool has_unseen_characters(std::string_view text);

// 4 or 16 bytes.
[[nodiscard]] std::optional<Bytes> parse_ip_address(std::string_view text);
[[nodiscard]] std::optional<std::string> format_ip_address(ByteView address);

}  // namespace twinseal::settle::tls
