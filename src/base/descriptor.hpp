// File descriptors, and the errors of the calls that take them.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <expected>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/fail.hpp"

namespace twinseal {

// The mode of a new file that holds no secret, less the umask.
inline constexpr mode_t kEveryone = 0666;

// Owns a descriptor, or none if it is negative.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) noexcept : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int get() const noexcept { return number_; }
  explicit operator bool() const noexcept { return number_ >= 0; }

 private:
  int number_ = -1;
};

// The result of a system call, which is made again for as long as a signal interrupts it.
template <class Call>
[[nodiscard]] auto uninterrupted(const Call& call) {
  while (true) {
    const auto result = call();
    if (result >= 0 || errno != EINTR) return result;
  }
}

// As `openat`, and closed on exec.
[[nodiscard]] inline Descriptor open_at(int folder, const char* path, int flags, mode_t mode = 0) {
  return Descriptor(uninterrupted([&] { return ::openat(folder, path, flags | O_CLOEXEC, mode); }));
}

// As `fsync`. Pipes, terminals and some file systems have nothing to flush, and say EINVAL. EROFS
// is a failure: ext4 gives it for data that it has lost.
[[nodiscard]] inline bool flush_to_disk(const Descriptor& file) {
  return uninterrupted([&] { return ::fsync(file.get()); }) == 0 || errno == EINVAL;
}

// Whether a read or write that just failed is worth repeating. An inherited descriptor may be
// non-blocking, so this waits for `event` where the call would have.
[[nodiscard]] inline bool should_retry(int descriptor, decltype(pollfd::events) event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd wanted = {.fd = descriptor, .events = event};
  return ::poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

// "cannot write out.json: no space left on device". `name` is already printable.
[[nodiscard]] inline std::unexpected<Error> io_failure(std::string_view verb, std::string_view name,
                                                       int error_number) {
  std::string cause = std::generic_category().message(error_number);
  if (cause.front() >= 'A' && cause.front() <= 'Z') cause.front() += 'a' - 'A';
  return fail(Reason::io_error, "cannot {} {}: {}", verb, name.empty() ? R"("")" : name, cause);
}

}  // namespace twinseal
