// Judging the peer, inside OpenSSL's handshake.
#pragma once

#include <openssl/ssl.h>

#include <optional>
#include <string>
#include <vector>

#include <twinseal/settle/tls_certificate.hpp>

namespace twinseal::settle::tls {

inline constexpr const char* kGroup = "X25519MLKEM768";

struct PeerRules {
  std::optional<std::vector<TlsFingerprint>> pins;
  // For messages. OpenSSL does the matching.
  std::string server_name;
};

// From now on every handshake of `context` needs a certificate that passes OpenSSL's validation,
// is ML-DSA-65 all the way up, and is pinned if there are pins.
void demand_certificates(SSL_CTX* context, PeerRules rules);

// Why we refused the peer's certificate, or null if we have not.
[[nodiscard]] const std::string* refusal_of(const SSL* connection);

// Fails with `invalid_purpose` unless the holder may be a server, or else a client.
[[nodiscard]] Result<void> check_role(const TlsCertificate& certificate, bool server);

}  // namespace twinseal::settle::tls
