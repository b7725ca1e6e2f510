// The way out to C. Inside the C API a failed call is thrown, and here it becomes a status.
#pragma once

#include <twinseal.h>

#include <cstddef>
#include <exception>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>

namespace twinseal::c_api {

struct Failure : std::exception {
  explicit Failure(Error cause) : error(std::move(cause)) {}
  Error error;
};

template <class T>
T must(Result<T> result) {
  if (!result) throw Failure(std::move(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// An array that the caller may have left out.
template <class T>
std::span<T> optional_array(T* first, std::size_t count) noexcept {
  return {first, first != nullptr ? count : 0};
}

inline twinseal_bytes lend(ByteView bytes) noexcept { return {bytes.data(), bytes.size()}; }
inline twinseal_bytes lend(std::string_view text) noexcept { return lend(bytes_of(text)); }

// Allocates nothing, so that running out of memory can be reported too.
void report(twinseal_status& status, twinseal_verdict verdict, twinseal_reason reason,
            std::string_view message) noexcept;

// Gives every status the exception that is being handled, and no verdict.
void report_exception(std::span<twinseal_status> statuses) noexcept;

// Runs a call that is no verification.
template <class Work>
bool attempt(twinseal_status* status, const Work& work) noexcept try {
  work();
  if (status != nullptr) report(*status, TWINSEAL_VERDICT_NONE, TWINSEAL_REASON_NONE, "");
  return true;
} catch (...) {
  report_exception(optional_array(status, 1));
  return false;
}

// Runs a call that gives the caller a handle, made of what `work` returns.
template <class Handle, class Work>
bool create(Handle** out, twinseal_status* status, const Work& work) noexcept {
  return attempt(status, [&] {
    if (out == nullptr) throw Failure({Reason::invalid_argument, "out is null"});
    *out = nullptr;
    *out = std::make_unique<Handle>(work()).release();
  });
}

// What became of a batch's items. An item that is never mentioned counts as not accepted.
class Verdicts {
 public:
  Verdicts(twinseal_status* statuses, std::size_t count) noexcept
      : statuses_(optional_array(statuses, count)), count_(count) {}

  void accept(std::size_t item) noexcept;
  void reject(std::size_t item, const Rejection& rejection) noexcept;
  // For an item that cannot be checked, because of the caller's mistake.
  void skip(std::size_t item, const Error& error) noexcept;

  // Runs the verification, and says whether it accepted everything.
  template <class Work>
  bool run(const Work& work) noexcept try {
    work();
    return count_ != 0 && accepted_ == count_;
  } catch (...) {
    report_exception(statuses_);
    return false;
  }

 private:
  std::span<twinseal_status> statuses_;
  std::size_t count_;
  std::size_t accepted_ = 0;
};

}  // namespace twinseal::c_api
