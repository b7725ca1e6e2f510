#include "commands/tls/sockets.hpp"

#include <fmt/core.h>
#include <netdb.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <memory>

#include <twinseal/text.hpp>

#include "failure.hpp"

namespace twinseal::cli {
namespace {

// A socket for the first of the host's addresses at which `prepare` succeeds.
template <class Prepare>
Socket first_usable(const std::string& host, std::uint16_t port, std::string_view verb,
                    const Prepare& prepare) {
  const std::string action = fmt::format("{} {} port {}", verb, printable(host), port);
  const addrinfo wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found)) {
    throw Failure(fmt::format("cannot {}: {}", action, uncapitalised(gai_strerror(error))));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);

  int error = 0;
  for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
    Socket socket(::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (socket.descriptor() >= 0 && prepare(socket.descriptor(), *address)) return socket;
    error = errno;
  }
  // That is how `connect` reports its time-out.
  errno = error == EINPROGRESS ? ETIMEDOUT : error;
  throw system_failure(action);
}

}  // namespace

Socket Socket::connect(const std::string& host, std::uint16_t port, std::chrono::seconds timeout) {
  return first_usable(host, port, "connect to", [&](int socket, const addrinfo& address) {
    const timeval limit = {.tv_sec = timeout.count()};
    return setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0 &&
           ::connect(socket, address.ai_addr, address.ai_addrlen) == 0;
  });
}

Socket Socket::listen(const std::string& host, std::uint16_t port) {
  return first_usable(host, port, "listen at", [](int socket, const addrinfo& address) {
    const int on = 1;
    return setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
           bind(socket, address.ai_addr, address.ai_addrlen) == 0 && ::listen(socket, 1) == 0;
  });
}

Socket Socket::accept() const {
  Socket client(accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC));
  if (client.descriptor_ < 0) throw system_failure("accept a connection");
  return client;
}

std::string Socket::local_address() const {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (getsockname(descriptor_, address, &size) != 0 ||
      getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    throw system_failure("find the socket's address");
  }
  return fmt::format("{} port {}", host.data(), port.data());
}

void Socket::hang_up() const noexcept { shutdown(descriptor_, SHUT_RDWR); }

}  // namespace twinseal::cli
