#include "node/http/socket.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include <twinseal/text.hpp>

#include "base/decimal.hpp"
#include "node/http/spelling.hpp"

namespace twinseal::http {
namespace {

constexpr int kSocketFlags = SOCK_CLOEXEC | SOCK_NONBLOCK;
constexpr std::chrono::seconds kLongestSilence(2);

using Candidates = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

Result<Candidates> resolve(const Address& address) {
  const addrinfo wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const std::string port = std::to_string(address.port);
  if (const int error = getaddrinfo(address.host.c_str(), port.c_str(), &wanted, &found)) {
    return fail(Reason::io_error, "cannot find the host {}: {}", printable(address.host),
                in_lower_case(gai_strerror(error)));
  }
  return Candidates(found, freeaddrinfo);
}

bool turn_on(int socket, int level, int option) {
  const int on = 1;
  return setsockopt(socket, level, option, &on, sizeof on) == 0;
}

// 0, or the number of the error.
int finish_connecting(int socket, Deadline deadline) {
  int error = 0;
  socklen_t size = sizeof error;
  const bool known = wait_until_ready(socket, POLLOUT, deadline) &&
                     getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &size) == 0;
  return known ? error : errno;
}

}  // namespace

Deadline after(std::chrono::milliseconds patience) {
  return Clock::now() + std::min<std::chrono::milliseconds>(patience, std::chrono::years(1));
}

bool wait_until_ready(int socket, short event, Deadline deadline) {
  pollfd wanted = {.fd = socket, .events = event};
  for (Deadline now = Clock::now(); now < deadline; now = Clock::now()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(
        std::min<Clock::duration>(deadline - now, std::chrono::hours(1)));
    const int ready = ::poll(&wanted, 1, static_cast<int>(left.count()));
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) return false;
  }
  errno = ETIMEDOUT;
  return false;
}

Result<Descriptor> listen_at(const Address& address, bool anywhere) {
  const std::string name = printable(address.text());
  const auto exposed = fail(Reason::invalid_argument,
                            "cannot listen at {}: without TLS, only loopback is allowed", name);
  if (!anywhere && !address.is_loopback()) return exposed;
  const Result<Candidates> candidates = resolve(address);
  if (!candidates) return pass_on(candidates);

  int error = 0;
  for (const addrinfo* at = candidates->get(); at != nullptr; at = at->ai_next) {
    Descriptor socket(::socket(at->ai_family, SOCK_STREAM | kSocketFlags, 0));
    if (socket && turn_on(socket.get(), SOL_SOCKET, SO_REUSEADDR) &&
        ::bind(socket.get(), at->ai_addr, at->ai_addrlen) == 0) {
      // The system may give "localhost" any address.
      const Result<Address> bound = local_address(socket.get());
      if (!bound) return pass_on(bound);
      if (!anywhere && !bound->is_loopback()) return exposed;
      if (::listen(socket.get(), SOMAXCONN) == 0) return socket;
    }
    error = errno;
    // At the name's next address, clients would still reach whoever has this one.
    if (error == EADDRINUSE) break;
  }
  return io_failure("listen at", name, error);
}

Result<Address> local_address(int socket) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (getsockname(socket, address, &size) != 0 ||
      getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return io_failure("find", "the socket's address", errno);
  }
  return Address{host.data(), static_cast<std::uint16_t>(whole_number(port.data()).value_or(0))};
}

Descriptor accept_from(int listener) {
  Descriptor socket(::accept4(listener, nullptr, nullptr, kSocketFlags));
  if (socket) turn_on(socket.get(), IPPROTO_TCP, TCP_NODELAY);
  return socket;
}

Result<void> connect_to(const Address& address, Deadline deadline,
                        const std::function<void(Descriptor)>& keep) {
  const Result<Candidates> candidates = resolve(address);
  if (!candidates) return pass_on(candidates);

  int error = 0;
  for (const addrinfo* at = candidates->get(); at != nullptr; at = at->ai_next) {
    Descriptor socket(::socket(at->ai_family, SOCK_STREAM | kSocketFlags, 0));
    const int number = socket.get();
    if (!socket || !turn_on(number, IPPROTO_TCP, TCP_NODELAY) ||
        (::connect(number, at->ai_addr, at->ai_addrlen) != 0 && errno != EINPROGRESS)) {
      error = errno;
      continue;
    }
    keep(std::move(socket));
    error = finish_connecting(number, deadline);
    if (error == 0) return {};
  }
  return io_failure("connect to", "it", error);
}

void hang_up(int socket) noexcept { ::shutdown(socket, SHUT_RDWR); }

void linger(int socket, Deadline deadline) {
  ::shutdown(socket, SHUT_WR);
  std::array<char, std::size_t{1} << 14> dropped{};
  while (wait_until_ready(socket, POLLIN, std::min(deadline, after(kLongestSilence)))) {
    const ssize_t count = ::recv(socket, dropped.data(), dropped.size(), 0);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) return;
  }
}

}  // namespace twinseal::http
