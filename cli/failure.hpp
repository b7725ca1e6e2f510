// How the command ends.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/result.hpp>

namespace twinseal::cli {

enum class ExitStatus : std::uint8_t {
  success = 0,
  refused = 1,      // An item was refused.
  trouble = 2,      // Usage, I/O, an unreadable key, or no items at all.
  unconfirmed = 3,  // None was refused, but some were unconfirmed.
};

// Ends the command. Whatever the message or hint quotes must have been through `printable`.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, std::string hint = {},
                   ExitStatus status = ExitStatus::trouble)
      : std::runtime_error(message), hint_(std::move(hint)), status_(status) {}

  [[nodiscard]] const std::string& hint() const noexcept { return hint_; }
  [[nodiscard]] ExitStatus status() const noexcept { return status_; }

 private:
  std::string hint_;
  ExitStatus status_;
};

// Another library's sentence, in this command's voice.
[[nodiscard]] std::string uncapitalised(std::string sentence);

// "cannot ACTION: " and the cause that `errno` names.
[[nodiscard]] Failure system_failure(std::string_view action);

// A command's only item, from `place`, was refused; or `error` blames the request or the machine.
[[nodiscard]] Failure item_failure(std::string_view place, const Error& error,
                                   std::string hint = {});

// Whether `reason` says nothing about an item, but that it could not be dealt with.
[[nodiscard]] bool is_trouble(Reason reason);

// The value of a result, or a `Failure` with its message, after `subject` if there is one.
template <class T>
T must(Result<T> result, std::string_view subject = {}) {
  if (!result) {
    throw Failure((subject.empty() ? "" : std::string(subject) + ": ") + result.error().message);
  }
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace twinseal::cli
