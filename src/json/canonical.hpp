// The one JSON reader: it checks a text and gives its canonical form (RFC 8785).
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/result.hpp>

namespace twinseal::json {

// A member as the canonical form spells it. A name without quotes, backslashes or control
// characters is spelt as itself, and so is such a string.
struct Member {
  std::string_view name;  // Between the quotes.
  std::string_view value;

  // What stands between the value's quotes, if it is a string.
  [[nodiscard]] std::optional<std::string_view> spelt_string() const {
    if (!value.starts_with('"')) return std::nullopt;
    return value.substr(1, value.size() - 2);
  }
};

// Its views point into the input if that was canonical already, and otherwise into `storage`. So
// the input must outlive it, and it may be moved but not copied.
struct Canonical {
  std::string_view text;
  std::vector<Member> members;  // Those of the outermost value, if it is an object, in order.
  std::vector<char> storage;
};

enum class Numbers : std::uint8_t {
  canonical,
  // For what is not signed as JSON: each number keeps its spelling, and so its exact value.
  as_written,
};

// Fails with `malformed` or `limit_exceeded`. The limit holds for the value as it is written,
// without a byte-order mark or white space around it, and for its canonical form.
[[nodiscard]] Result<Canonical> canonicalize(std::string_view json, std::size_t max_size,
                                             Numbers numbers = Numbers::canonical);

}  // namespace twinseal::json
