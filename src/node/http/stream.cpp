#include "node/http/stream.hpp"

#include <sys/socket.h>

#include <system_error>
#include <utility>

namespace twinseal::http {
namespace {

// A body up to this size is copied, to leave in one piece with its head.
constexpr std::size_t kSmallBody = std::size_t{1} << 15;

template <class Call>
auto under_alarm(Alarm& alarm, Deadline deadline, std::string_view verb, const Call& call) {
  alarm.set(deadline);
  auto result = call();
  alarm.set(Alarm::kNever);
  if (!result && Clock::now() >= deadline) result = io_failure(verb, "the peer", ETIMEDOUT);
  return result;
}

// Waits only if it must, but keeps the deadline even with a peer that never makes it wait.
template <class Call>
Result<std::size_t> when_ready(pollfd wanted, Deadline deadline, std::string_view verb,
                               const Call& call) {
  if (Clock::now() >= deadline) return io_failure(verb, "the peer", ETIMEDOUT);
  do {
    if (const ssize_t count = uninterrupted(call); count >= 0) return count;
  } while (errno == EAGAIN && wait_until_ready(wanted.fd, wanted.events, deadline));
  return io_failure(verb, "the peer", errno);
}

}  // namespace

Result<Stream> Stream::open(int socket, const std::optional<settle::TlsContext>& tls,
                            Deadline deadline) {
  Stream stream(socket);
  if (!tls) return stream;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  auto connection =
      settle::TlsConnection::handshake(*tls, socket, {.handshake = left, .transfer = std::nullopt});
  if (!connection) return pass_on(connection);
  stream.tls_ = std::move(*connection);
  try {
    stream.alarm_ = std::make_unique<Alarm>(socket);
  } catch (const std::system_error& error) {
    return io_failure("start", "a thread", error.code().value());
  }
  return stream;
}

std::optional<settle::TlsFingerprint> Stream::peer() const {
  if (!tls_) return std::nullopt;
  return tls_->peer().fingerprint();
}

Result<std::size_t> Stream::read(std::span<char> buffer, Deadline deadline) {
  if (tls_) {
    return under_alarm(*alarm_, deadline, "hear from", [&] {
      return tls_->read({reinterpret_cast<std::uint8_t*>(buffer.data()), buffer.size()});
    });
  }
  return when_ready({.fd = socket_, .events = POLLIN}, deadline, "hear from",
                    [&] { return ::recv(socket_, buffer.data(), buffer.size(), 0); });
}

Result<void> Stream::write(std::string head, std::string_view body, Deadline deadline) {
  if (body.size() <= kSmallBody) return write_all(head.append(body), deadline);
  if (const auto sent = write_all(head, deadline); !sent) return pass_on(sent);
  return write_all(body, deadline);
}

Result<void> Stream::write_all(std::string_view bytes, Deadline deadline) {
  if (tls_) {
    return under_alarm(*alarm_, deadline, "write to", [&] { return tls_->write(bytes_of(bytes)); });
  }
  while (!bytes.empty()) {
    const auto count = when_ready({.fd = socket_, .events = POLLOUT}, deadline, "write to", [&] {
      return ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    });
    if (!count) return pass_on(count);
    bytes.remove_prefix(*count);
  }
  return {};
}

void Stream::close(Deadline deadline) {
  if (tls_ && !under_alarm(*alarm_, deadline, "write to", [&] { return tls_->close(); })) {
    hang_up(socket_);
  }
}

}  // namespace twinseal::http
