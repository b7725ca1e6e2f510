#include <arpa/inet.h>

#include <algorithm>
#include <limits>

#include "base/decimal.hpp"
#include "base/fail.hpp"
#include "json/string.hpp"
#include "node/http/http.hpp"
#include "node/http/spelling.hpp"

namespace twinseal::http {
namespace {

bool is_host(std::string_view host, bool in_brackets) {
  if (host.empty() || host.size() > 253 || host.contains('\0')) return false;
  in6_addr ignored{};
  if (in_brackets) return inet_pton(AF_INET6, std::string(host).c_str(), &ignored) == 1;
  return std::ranges::all_of(host, is_unreserved);
}

}  // namespace

Result<Address> Address::parse(std::string_view text) {
  if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos) {
    std::string_view name = text.substr(0, colon);
    const bool in_brackets = name.starts_with('[') && name.ends_with(']');
    if (in_brackets) name = name.substr(1, name.size() - 2);
    const std::optional<std::uint64_t> number = whole_number(text.substr(colon + 1));
    if (is_host(name, in_brackets) && number &&
        *number <= std::numeric_limits<std::uint16_t>::max()) {
      return Address{std::string(name), static_cast<std::uint16_t>(*number)};
    }
  }
  return fail(Reason::invalid_argument,
              "{} is not a host and a port, such as 127.0.0.1:7440 or [::1]:7440",
              json::excerpt(text));
}

std::string Address::text() const {
  return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

bool Address::is_loopback() const {
  if (host.contains('\0')) return false;
  in_addr four{};
  if (inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == 127;
  in6_addr six{};
  if (inet_pton(AF_INET6, host.c_str(), &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
  return in_lower_case(host) == "localhost";
}

}  // namespace twinseal::http
