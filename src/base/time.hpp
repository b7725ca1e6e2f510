// Times that a format takes in any RFC 3339 spelling.
#pragma once

#include <optional>
#include <string_view>

#include <twinseal/time.hpp>

namespace twinseal {

// Exactly the grammar of RFC 3339, section 5.6, rounded down to a second. An offset can carry the
// instant a day outside the years 0000 to 9999.
[[nodiscard]] std::optional<Time> parse_rfc3339(std::string_view text);

}  // namespace twinseal
