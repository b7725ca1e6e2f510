// Results as HTTP responses, and back.
#pragma once

#include <string>
#include <string_view>

#include <twinseal/settle/ledger/forms.hpp>
#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "node/http/http.hpp"

namespace twinseal::settle::ledger {

inline constexpr std::string_view kJsonType = "application/json";
inline constexpr std::string_view kBinaryType = "application/octet-stream";

[[nodiscard]] http::Response json_response(const auto& value, unsigned status = 200) {
  return {status, std::string(kJsonType), json_of(value) + '\n'};
}

[[nodiscard]] inline http::Response binary_response(std::string_view bytes) {
  return {200, std::string(kBinaryType), std::string(bytes)};
}

[[nodiscard]] inline http::Response problem_response(unsigned status, const Error& error) {
  return json_response(Problem{error.reason, printable(error.message)}, status);
}

// The body of a success, or the problem that came in its place.
[[nodiscard]] inline Result<std::string> body_of(Result<http::Response> response) {
  if (!response) return pass_on(response);
  if (response->status == 200) return std::move(response->body);
  const Result<Problem> problem = parse<Problem>(response->body);
  if (problem && problem->reason) return fail(*problem->reason, "{}", printable(problem->message));
  return fail(Reason::io_error, "the answer has the status {}, and is not a node's",
              response->status);
}

}  // namespace twinseal::settle::ledger
