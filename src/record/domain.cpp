#include <algorithm>

#include "base/fail.hpp"
#include "json/string.hpp"
#include "record/record.hpp"

namespace twinseal {
namespace {

constexpr std::size_t kLongestName = 64;
constexpr std::string_view kFileDomain = "file";

bool is_letter_or_digit(char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); }
bool fits_name(char c) { return is_letter_or_digit(c) || c == '.' || c == '_' || c == '-'; }

}  // namespace

Result<Domain> Domain::parse(std::string_view name) {
  if (name.empty() || name.size() > kLongestName || !is_letter_or_digit(name.front()) ||
      !std::ranges::all_of(name, fits_name)) {
    return fail(Reason::invalid_argument,
                "{} is no domain name: one has 1 to {} characters from a-z, 0-9, '.', '_' and '-', "
                "and begins with a letter or a digit",
                json::excerpt(name), kLongestName);
  }
  Domain domain;
  domain.name_ = name;
  return domain;
}

bool Domain::reserved() const noexcept {
  return name_ == kFileDomain || name_.starts_with("key-set") || name_.starts_with("twinseal.");
}

std::string record::message_prefix(const Domain& domain) {
  return std::string(kMessageOpening) + domain.name() + kMessageSeparator;
}

Domain record::file_domain() { return *Domain::parse(kFileDomain); }

}  // namespace twinseal
