// Building errors.
#pragma once

#include <fmt/core.h>

#include <expected>
#include <utility>

#include <twinseal/result.hpp>

namespace twinseal {

template <class... Args>
[[nodiscard]] std::unexpected<Error> fail(Reason reason, fmt::format_string<Args...> format,
                                          Args&&... args) {
  return std::unexpected(Error{reason, fmt::format(format, std::forward<Args>(args)...)});
}

// Hands on the error of a failed result, whatever its value type.
template <class T, class E>
[[nodiscard]] std::unexpected<E> pass_on(const std::expected<T, E>& failed) {
  return std::unexpected(failed.error());
}

}  // namespace twinseal
