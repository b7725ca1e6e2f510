// OpenSSL's errors and the peer's alerts, in words that say what to put right.
#include <fmt/core.h>

#include "seal/tls/native.hpp"
#include "seal/tls/peer.hpp"

namespace twinseal::settle::tls {
namespace {

// What to say after "the client" if we are `serving`, or else after "the server".
const char* usual_cause(int reason, bool serving) {
  switch (reason) {
    case SSL_R_WRONG_VERSION_NUMBER:
    case SSL_R_HTTP_REQUEST:
    case SSL_R_HTTPS_PROXY_REQUEST:
      return "does not speak TLS";
    case SSL_R_UNSUPPORTED_PROTOCOL:
    case SSL_R_VERSION_TOO_LOW:
      return "does not speak TLS 1.3";
    case SSL_R_TLSV1_ALERT_PROTOCOL_VERSION:
      return serving ? "does not speak TLS 1.3"
                     : "does not speak TLS 1.3, or has no certificate for it";
    case SSL_R_NO_SHARED_GROUPS:
    case SSL_R_NO_SUITABLE_GROUPS:
    case SSL_R_NO_SUITABLE_KEY_SHARE:
      return "is classical-only, or for another reason does not offer X25519MLKEM768";
    case SSL_R_NO_SHARED_SIGNATURE_ALGORITHMS:
    case SSL_R_NO_SUITABLE_SIGNATURE_ALGORITHM:
      return "is classical-only, or for another reason does not accept ML-DSA-65";
    case SSL_R_PEER_DID_NOT_RETURN_A_CERTIFICATE:
      return "sent no certificate: it has none, or none with an ML-DSA-65 key";
    case SSL_R_SSLV3_ALERT_HANDSHAKE_FAILURE:
      return serving ? "gave up: it may not accept X25519MLKEM768 or our ML-DSA-65 certificate"
                     : "gave up: it may be classical-only, and lack X25519MLKEM768 or an "
                       "ML-DSA-65 certificate";
    case SSL_R_TLSV1_ALERT_UNKNOWN_CA:
      return "refused our certificate as from an unknown authority";
    case SSL_R_SSLV3_ALERT_CERTIFICATE_EXPIRED:
      return "refused our certificate as expired";
    case SSL_R_SSLV3_ALERT_UNSUPPORTED_CERTIFICATE:
      return "refused our certificate for its usage or its kind";
    case SSL_R_SSLV3_ALERT_BAD_CERTIFICATE:
    case SSL_R_SSLV3_ALERT_CERTIFICATE_UNKNOWN:
      // Only a client checks a name.
      return serving ? "refused our certificate: it may have the wrong name, or not be pinned"
                     : "refused our certificate: it may not be pinned";
    case SSL_R_TLSV13_ALERT_CERTIFICATE_REQUIRED:
      return "wants a certificate other than an ML-DSA-65 one";
    default:
      return nullptr;
  }
}

}  // namespace

std::string cause_of_failure(const SSL* connection, unsigned long error) {
  if (const std::string* refusal = refusal_of(connection)) return *refusal;
  const bool serving = SSL_is_server(connection) == 1;
  const char* usual = usual_cause(ERR_GET_REASON(error), serving);
  if (usual != nullptr && ERR_GET_LIB(error) == ERR_LIB_SSL) {
    return fmt::format("the {} {}", serving ? "client" : "server", usual);
  }
  const char* reason = ERR_reason_error_string(error);
  return fmt::format("TLS failed: {}", reason != nullptr ? reason : "OpenSSL gave no reason");
}

}  // namespace twinseal::settle::tls
