// `tls serve` and `tls connect`.
#include <fmt/core.h>

#include <twinseal/settle/tls.hpp>
#include <twinseal/text.hpp>

#include "commands/tls/credentials.hpp"
#include "commands/tls/relay.hpp"
#include "commands/tls/sockets.hpp"
#include "commands/tls/tls.hpp"
#include "console.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

Output open_peer_output(const TlsEndOptions& options) {
  std::vector<std::string> inputs = options.authorities;
  inputs.insert(inputs.end(), {options.certificate, kStandardStream});
  return {kStandardStream, sources(options.key, inputs)};
}

Failure connection_failure(const Error& error) {
  if (error.reason != Reason::handshake_failed) return Failure(error.message);
  return Failure(fmt::format("{}: {}", name_of(error.reason), error.message), {},
                 ExitStatus::refused);
}

ExitStatus converse(const settle::TlsContext& context, const Socket& socket,
                    const TlsEndOptions& options, std::string_view peer_role, Output& output) {
  auto connection = settle::TlsConnection::handshake(
      context, socket.descriptor(),
      {.handshake = std::chrono::seconds(options.timeout_seconds), .transfer = std::nullopt});
  if (!connection) throw connection_failure(connection.error());
  const settle::TlsCertificate& peer = connection->peer();
  print_note(fmt::format(R"(the {} is "{}", with fingerprint {})", peer_role,
                         printable(peer.subject()), to_hex(peer.fingerprint())));
  if (const auto done = relay(*connection, socket, output); !done) {
    throw connection_failure(done.error());
  }
  output.commit();
  return ExitStatus::success;
}

Socket await_one_client(const TlsEndOptions& options) {
  const Socket listener = Socket::listen(options.host, options.port);
  print_note("listening at " + listener.local_address());
  return listener.accept();
}

}  // namespace

ExitStatus run(const TlsServeOptions& options) {
  const TlsEndOptions& end = options.end;
  Output output = open_peer_output(end);
  const settle::TlsOptions loaded = load_tls_options(end.certificate, end.authorities, end.pins);
  const auto context =
      must(settle::TlsContext::server(load_secret<settle::SuiteSecret>(end.key), loaded));
  return converse(context, await_one_client(end), end, "client", output);
}

ExitStatus run(const TlsConnectOptions& options) {
  const TlsEndOptions& end = options.end;
  Output output = open_peer_output(end);
  const settle::TlsOptions loaded = load_tls_options(end.certificate, end.authorities, end.pins);
  const auto key = load_secret<settle::SuiteSecret>(end.key);
  const auto context =
      must(options.any_name
               ? settle::TlsContext::pinned_client(key, loaded)
               : settle::TlsContext::client(key, loaded, options.server_name.value_or(end.host)));
  const std::chrono::seconds timeout(end.timeout_seconds);
  return converse(context, Socket::connect(end.host, end.port, timeout), end, "server", output);
}

}  // namespace twinseal::cli
