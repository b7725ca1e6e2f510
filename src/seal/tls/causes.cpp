// OpenSSL's errors and the peer's alerts, in words that say what to put right.
#include <fmt/core.h>

#include "seal/tls/native.hpp"
#include "seal/tls/peer.hpp"

namespace twinseal::settle::tls {
namespace {

const char* usual_cause(int reason) {
  switch (reason) {
    case SSL_R_WRONG_VERSION_NUMBER:
    case SSL_R_HTTP_REQUEST:
    case SSL_R_HTTPS_PROXY_REQUEST:
      return "the peer does not speak TLS";
    case SSL_R_UNSUPPORTED_PROTOCOL:
    case SSL_R_VERSION_TOO_LOW:
      return "the peer does not speak TLS 1.3";
    case SSL_R_TLSV1_ALERT_PROTOCOL_VERSION:
      return "the peer does not speak TLS 1.3, or has no certificate for it";
    case SSL_R_NO_SHARED_GROUPS:
    case SSL_R_NO_SUITABLE_GROUPS:
    case SSL_R_NO_SUITABLE_KEY_SHARE:
      return "the peer is classical-only, or for another reason does not offer X25519MLKEM768";
    case SSL_R_NO_SHARED_SIGNATURE_ALGORITHMS:
    case SSL_R_NO_SUITABLE_SIGNATURE_ALGORITHM:
      return "the peer is classical-only, or for another reason does not accept ML-DSA-65";
    case SSL_R_PEER_DID_NOT_RETURN_A_CERTIFICATE:
      return "the peer sent no certificate: it has none, or none with an ML-DSA-65 key";
    case SSL_R_SSLV3_ALERT_HANDSHAKE_FAILURE:
      return "the peer gave up: it may be classical-only, and lack X25519MLKEM768 or an "
             "ML-DSA-65 certificate";
    case SSL_R_TLSV1_ALERT_UNKNOWN_CA:
      return "the peer refused our certificate as from an unknown authority";
    case SSL_R_SSLV3_ALERT_CERTIFICATE_EXPIRED:
      return "the peer refused our certificate as expired";
    case SSL_R_SSLV3_ALERT_UNSUPPORTED_CERTIFICATE:
      return "the peer refused our certificate for its usage or its kind";
    case SSL_R_SSLV3_ALERT_BAD_CERTIFICATE:
    case SSL_R_SSLV3_ALERT_CERTIFICATE_UNKNOWN:
      return "the peer refused our certificate: it may have the wrong name, or not be pinned";
    case SSL_R_TLSV13_ALERT_CERTIFICATE_REQUIRED:
      return "the peer wants a certificate other than an ML-DSA-65 one";
    default:
      return nullptr;
  }
}

}  // namespace

std::string cause_of_failure(const SSL* connection, unsigned long error) {
  if (const std::string* refusal = refusal_of(connection)) return *refusal;
  const char* usual = usual_cause(ERR_GET_REASON(error));
  if (usual != nullptr && ERR_GET_LIB(error) == ERR_LIB_SSL) return usual;
  const char* reason = ERR_reason_error_string(error);
  return fmt::format("TLS failed: {}", reason != nullptr ? reason : "OpenSSL gave no reason");
}

}  // namespace twinseal::settle::tls
