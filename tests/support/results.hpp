// Assertions on a `Result`.
#pragma once

#include <gtest/gtest.h>

#include <stdexcept>
#include <string_view>
#include <utility>

#include <twinseal/result.hpp>

namespace twinseal::test {

// The value. An error is thrown, which fails the test with its message.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// Whether `result` is an error with this reason, whose message holds `words`.
template <class T>
testing::AssertionResult fails_with(const Result<T>& result, Reason reason,
                                    std::string_view words = {}) {
  if (result) return testing::AssertionFailure() << "it succeeded";
  const Error& error = result.error();
  if (error.reason == reason && error.message.contains(words)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << name_of(error.reason) << ": " << error.message;
}

}  // namespace twinseal::test
