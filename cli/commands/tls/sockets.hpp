// TCP connections, for `tls serve` and `tls connect`.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>

namespace twinseal::cli {

class Socket {
 public:
  // Tries each of the host's addresses, for `timeout` at most.
  [[nodiscard]] static Socket connect(const std::string& host, std::uint16_t port,
                                      std::chrono::seconds timeout);
  // With port 0, the system chooses.
  [[nodiscard]] static Socket listen(const std::string& host, std::uint16_t port);

  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&&) = delete;
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  [[nodiscard]] Socket accept() const;

  // "127.0.0.1 port 8443".
  [[nodiscard]] std::string local_address() const;

  // Ends both directions, which wakes any thread that waits on either.
  void hang_up() const noexcept;

  [[nodiscard]] int descriptor() const noexcept { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace twinseal::cli
