#include "commands/tls/relay.hpp"

#include <poll.h>

#include <array>
#include <cerrno>
#include <future>

#include <twinseal/secret.hpp>

#include "failure.hpp"

namespace twinseal::cli {
namespace {

// The most that one TLS record holds.
constexpr std::size_t kTlsRecordSize = 16384;

// False if the connection is over first.
bool await_input(const InputFile& input, const Socket& socket) {
  std::array<pollfd, 2> watched = {
      {{.fd = input.descriptor(), .events = POLLIN}, {.fd = socket.descriptor()}}};
  while (poll(watched.data(), watched.size(), -1) < 0) {
    if (errno != EINTR) throw system_failure("wait for standard input");
  }
  return watched[0].revents != 0;
}

Result<void> send_input(settle::TlsConnection& connection, const Socket& socket) {
  InputFile input = InputFile::standard_input();
  SecretBytes buffer(kTlsRecordSize);
  while (await_input(input, socket)) {
    const std::size_t count = must(input.read(buffer.expose()));
    if (count == 0) return connection.close();
    if (auto sent = connection.write(buffer.expose().first(count)); !sent) return sent;
  }
  return std::unexpected(Error{Reason::io_error, "the peer left before standard input ended"});
}

Result<void> receive_output(settle::TlsConnection& connection, const Socket& socket,
                            Output& output) {
  SecretBytes buffer(kTlsRecordSize);
  while (true) {
    const Result<std::size_t> count = connection.read(buffer.expose());
    if (!count) {
      socket.hang_up();
      return std::unexpected(count.error());
    }
    if (*count == 0) return {};
    output.write_displayable(text_of(buffer.expose().first(*count)));
  }
}

}  // namespace

Result<void> relay(settle::TlsConnection& connection, const Socket& socket, Output& output) {
  // A direction that throws must not leave the other waiting.
  const auto run_direction = [&](const auto& direction) {
    try {
      return direction();
    } catch (...) {
      socket.hang_up();
      throw;
    }
  };
  auto sending =
      std::async(std::launch::async, run_direction, [&] { return send_input(connection, socket); });
  const Result<void> received =
      run_direction([&] { return receive_output(connection, socket, output); });
  const Result<void> sent = sending.get();
  // A refusal makes writing fail too, but only the reader hears why.
  return received ? sent : received;
}

}  // namespace twinseal::cli
