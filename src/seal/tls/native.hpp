// For code in this library that drives OpenSSL's connections itself.
#pragma once

#include <openssl/ssl.h>

#include <twinseal/settle/tls.hpp>

#include "base/openssl.hpp"

namespace twinseal::settle {

struct TlsContextAccess {
  // Borrowed, and not to be changed. It holds all that its checks need, so a reference taken with
  // `SSL_CTX_up_ref` may outlive `context`. It uses no "app data", which Asio takes for itself.
  [[nodiscard]] static SSL_CTX* native(const TlsContext& context) noexcept;
};

namespace tls {

using OwnedSsl = openssl::Owned<SSL, SSL_free>;

// A connection in the context's role, which still needs a transport. A client names its server.
[[nodiscard]] OwnedSsl new_connection(const TlsContext& context);

// The peer of a finished handshake, if what was negotiated is the policy. Ask before any data
// moves. Fails with `handshake_failed`.
[[nodiscard]] Result<TlsCertificate> verified_peer(SSL* connection);

// Why a call on `connection` failed. `error` is the first in OpenSSL's queue, which is also the
// value of Asio's error code.
[[nodiscard]] std::string cause_of_failure(const SSL* connection, unsigned long error);

}  // namespace tls
}  // namespace twinseal::settle
