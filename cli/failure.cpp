#include "failure.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

namespace twinseal::cli {

std::string uncapitalised(std::string sentence) {
  if (sentence.size() > 1 && sentence[0] >= 'A' && sentence[0] <= 'Z' && sentence[1] >= 'a') {
    sentence[0] = static_cast<char>(sentence[0] - 'A' + 'a');
  }
  return sentence;
}

Failure system_failure(std::string_view action) {
  const std::string cause = uncapitalised(std::generic_category().message(errno));
  return Failure(fmt::format("cannot {}: {}", action, cause));
}

bool is_trouble(Reason reason) {
  return reason == Reason::io_error || reason == Reason::invalid_argument ||
         reason == Reason::unavailable || reason == Reason::key_unsupported ||
         reason == Reason::timed_out;
}

Failure item_failure(std::string_view place, const Error& error, std::string hint) {
  if (is_trouble(error.reason)) return Failure(error.message, std::move(hint));
  return Failure(fmt::format("{}: refused: {}: {}", place, name_of(error.reason), error.message),
                 std::move(hint), ExitStatus::refused);
}

}  // namespace twinseal::cli
