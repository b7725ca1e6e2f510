// Mutual TLS 1.3, with X25519MLKEM768 for the keys and ML-DSA-65 for every signature. Nothing else
// is offered or accepted, no session is resumed, and OpenSSL's configuration changes none of it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/tls_certificate.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

struct TlsOptions {
  /// Our own certificate, and then any intermediate ones.
  std::vector<TlsCertificate> chain;
  /// The peer's chain must end in a self-signed root among these, so a list without one is
  /// `invalid_argument`. Others serve only as links to a root. The system's are never used.
  std::vector<TlsCertificate> authorities;
  /// If present, the peer's own certificate must also be one of these. It may not be empty.
  std::optional<std::vector<TlsFingerprint>> pins;
};

/// Who we are, and whom we accept. Copies are cheap, and threads may share one.
///
/// Making one fails unless the key and all the certificates are ML-DSA-65, and our own certificate
/// is the key's, is valid now and allows the role. Without OpenSSL 3.5 it is `unavailable`.
class TlsContext {
 public:
  [[nodiscard]] static Result<TlsContext> server(const SuiteSecret& key, const TlsOptions& options);

  /// The server's certificate must list `server_name`, which is a DNS name or an IP address.
  [[nodiscard]] static Result<TlsContext> client(const SuiteSecret& key, const TlsOptions& options,
                                                 std::string_view server_name);

  /// A client that checks no name, and so must have pins.
  [[nodiscard]] static Result<TlsContext> pinned_client(const SuiteSecret& key,
                                                        const TlsOptions& options);

 private:
  friend struct TlsContextAccess;
  struct Impl;
  explicit TlsContext(std::shared_ptr<const Impl> impl);
  std::shared_ptr<const Impl> impl_;
};

struct TlsTimeouts {
  std::chrono::milliseconds handshake = std::chrono::seconds(30);
  /// For each call of `read`, `write` or `close`. Without it they wait for ever.
  std::optional<std::chrono::milliseconds> transfer = std::chrono::seconds(30);
};

/// A stream to a peer that has been authenticated. One thread may read while another writes or
/// closes. It raises no SIGPIPE, and each call empties the thread's OpenSSL error queue.
///
/// Failures are `io_error` unless said otherwise, and are final, except that what has arrived can
/// still be read after a write has failed, and that a read may be `timed_out`.
class TlsConnection {
 public:
  /// Takes the context's role on a connected stream socket, which stays the caller's and must
  /// outlive the result. Fails with `handshake_failed`, and names the cause.
  ///
  /// In TLS 1.3 a client finishes before the server has judged it. It learns of a refusal from its
  /// first `read`, which then fails with `handshake_failed`.
  [[nodiscard]] static Result<TlsConnection> handshake(const TlsContext& context, int socket,
                                                       const TlsTimeouts& timeouts = {});

  TlsConnection(TlsConnection&& other) noexcept;
  TlsConnection& operator=(TlsConnection&& other) noexcept;
  TlsConnection(const TlsConnection&) = delete;
  TlsConnection& operator=(const TlsConnection&) = delete;
  /// Sends nothing: without `close`, the peer sees a stream that was cut short.
  ~TlsConnection();

  [[nodiscard]] const TlsCertificate& peer() const noexcept;

  /// Waits for at least one byte. Zero means that the peer has called `close`, and a stream that
  /// ends in any other way is a failure. An empty buffer is `invalid_argument`.
  ///
  /// Running out of time is `timed_out`, which loses nothing: any call may follow it.
  [[nodiscard]] Result<std::size_t> read(std::span<std::uint8_t> buffer);

  /// Sends all of `bytes`. Running out of time is a final `io_error`, since a part may have gone.
  [[nodiscard]] Result<void> write(ByteView bytes);

  /// Tells the peer that all has been sent. Reading may go on.
  [[nodiscard]] Result<void> close();

 private:
  class Impl;
  explicit TlsConnection(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
