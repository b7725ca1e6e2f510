// How the parts of a message's head are written.
#pragma once

#include <string>
#include <string_view>

#include <twinseal/result.hpp>

#include "node/http/http.hpp"

namespace twinseal::http {

// RFC 3986, section 2.3.
[[nodiscard]] bool is_unreserved(char letter);

// Whether `text` can stand in a header, and not end it.
[[nodiscard]] bool fits_in_header(std::string_view text);

[[nodiscard]] std::string in_lower_case(std::string_view text);

// The path and the query, percent-encoded.
[[nodiscard]] std::string target_of(const Request& request);

// Sets the path and the query. Fails with `malformed`.
[[nodiscard]] Result<void> read_target(std::string_view target, Request& request);

}  // namespace twinseal::http
