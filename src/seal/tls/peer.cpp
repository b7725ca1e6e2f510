#include "seal/tls/peer.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "seal/tls/native.hpp"
#include "seal/tls/x509.hpp"

namespace twinseal::settle::tls {
namespace {

// Where an OpenSSL object of class `kClass` keeps a `T`, which it frees with itself.
template <int kClass, class T>
int slot() {
  static const int index = CRYPTO_get_ex_new_index(
      kClass, 0, nullptr, nullptr, nullptr,
      [](void*, void* value, CRYPTO_EX_DATA*, int, long, void*) { delete static_cast<T*>(value); });
  return index;
}

int rules_slot() { return slot<CRYPTO_EX_INDEX_SSL_CTX, PeerRules>(); }
int refusal_slot() { return slot<CRYPTO_EX_INDEX_SSL, std::string>(); }

void record_refusal(SSL* connection, std::string cause) {
  const std::string* earlier = refusal_of(connection);
  auto refusal = std::make_unique<std::string>(std::move(cause));
  openssl::require(SSL_set_ex_data(connection, refusal_slot(), refusal.get()) == 1);
  std::ignore = refusal.release();
  delete earlier;
}

std::string cause_of_invalid_chain(X509_STORE_CTX* validation, const PeerRules& rules) {
  const X509* culprit = X509_STORE_CTX_get_current_cert(validation);
  const std::string which =
      mention(culprit != nullptr ? culprit : X509_STORE_CTX_get0_cert(validation));
  switch (const int error = X509_STORE_CTX_get_error(validation)) {
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
    case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
    case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
    case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
      return which + " is from an unknown authority";
    case X509_V_ERR_CERT_HAS_EXPIRED:
      return which + " has expired";
    case X509_V_ERR_CERT_NOT_YET_VALID:
      return which + " is not yet valid";
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
      return fmt::format("{} has the wrong name: it does not list {}", which, rules.server_name);
    default:
      return fmt::format("{} is not valid: {}", which, X509_verify_cert_error_string(error));
  }
}

// What can be told from the peer's own certificate comes first, since it names the cause best.
Result<void> judge_peer(X509_STORE_CTX* validation, const PeerRules& rules, bool peer_is_server) {
  X509* const leaf = X509_STORE_CTX_get0_cert(validation);
  const Result<TlsCertificate> peer = TlsCertificateAccess::share(leaf);
  if (!peer) return pass_on(peer);
  if (auto checked = check_algorithms(leaf); !checked) return checked;
  if (auto checked = check_role(*peer, peer_is_server); !checked) {
    X509_STORE_CTX_set_error(validation, X509_V_ERR_INVALID_PURPOSE);
    return checked;
  }

  // A callback on the connection could otherwise forgive errors.
  X509_STORE_CTX_set_verify_cb(validation, [](int passed, X509_STORE_CTX*) { return passed; });
  if (X509_verify_cert(validation) != 1) {
    return fail(Reason::handshake_failed, "{}", cause_of_invalid_chain(validation, rules));
  }
  const STACK_OF(X509)* chain = X509_STORE_CTX_get0_chain(validation);
  for (int i = 1; i < sk_X509_num(chain); ++i) {
    if (auto checked = check_algorithms(sk_X509_value(chain, i)); !checked) return checked;
  }

  if (rules.pins && std::ranges::find(*rules.pins, peer->fingerprint()) == rules.pins->end()) {
    return fail(Reason::handshake_failed, "{} is not pinned: its fingerprint is {}", mention(leaf),
                to_hex(peer->fingerprint()));
  }
  return {};
}

// Takes the place of OpenSSL's validation. The error that it leaves chooses the alert.
int on_peer_certificate(X509_STORE_CTX* validation, void* rules) noexcept {
  auto* connection = static_cast<SSL*>(
      X509_STORE_CTX_get_ex_data(validation, SSL_get_ex_data_X509_STORE_CTX_idx()));
  try {
    const Result<void> judged =
        judge_peer(validation, *static_cast<const PeerRules*>(rules), !SSL_is_server(connection));
    if (judged) return 1;
    record_refusal(connection, judged.error().message);
  } catch (const std::bad_alloc&) {
    X509_STORE_CTX_set_error(validation, X509_V_ERR_OUT_OF_MEM);
  }
  if (X509_STORE_CTX_get_error(validation) == X509_V_OK) {
    X509_STORE_CTX_set_error(validation, X509_V_ERR_CERT_REJECTED);
  }
  return 0;
}

// The first way in which a finished handshake departs from the policy.
std::optional<std::string_view> departure_of(SSL* connection) {
  if (SSL_is_init_finished(connection) != 1) return "the handshake has not finished";
  if (SSL_version(connection) != TLS1_3_VERSION) return "the protocol is not TLS 1.3";
  if (SSL_session_reused(connection) != 0) return "the session was resumed";

  const char* group =
      SSL_group_to_name(connection, static_cast<int>(SSL_get_negotiated_group(connection)));
  if (group == nullptr || std::string_view(group) != kGroup) {
    return "the key exchange was not X25519MLKEM768";
  }
  if (SSL_get0_peer_certificate(connection) == nullptr) return "the peer sent no certificate";
  if (SSL_get_verify_result(connection) != X509_V_OK) return "the peer's certificate was refused";

  const int ml_dsa_65 = OBJ_txt2nid(kMlDsa65Oid);
  int used = NID_undef;
  if (SSL_get_peer_signature_type_nid(connection, &used) != 1 || used != ml_dsa_65) {
    return "the peer did not sign with ML-DSA-65";
  }
  if (SSL_get_signature_type_nid(connection, &used) != 1 || used != ml_dsa_65) {
    return "the peer did not ask for our ML-DSA-65 certificate, so the handshake was not mutual";
  }
  return std::nullopt;
}

}  // namespace

void demand_certificates(SSL_CTX* context, PeerRules rules) {
  auto kept = std::make_unique<PeerRules>(std::move(rules));
  openssl::require(rules_slot() >= 0 && refusal_slot() >= 0 &&
                   SSL_CTX_set_ex_data(context, rules_slot(), kept.get()) == 1);
  SSL_CTX_set_cert_verify_callback(context, on_peer_certificate, kept.release());
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
}

const std::string* refusal_of(const SSL* connection) {
  return static_cast<const std::string*>(SSL_get_ex_data(connection, refusal_slot()));
}

Result<void> check_role(const TlsCertificate& certificate, bool server) {
  if (server ? certificate.terms().server : certificate.terms().client) return {};
  return fail(Reason::invalid_purpose, "{} has the wrong usage: it is not for a {}",
              mention(TlsCertificateAccess::native(certificate)), server ? "server" : "client");
}

Result<TlsCertificate> verified_peer(SSL* connection) {
  if (const auto departure = departure_of(connection)) {
    return fail(Reason::handshake_failed, "{}", *departure);
  }
  return TlsCertificateAccess::share(SSL_get0_peer_certificate(connection));
}

}  // namespace twinseal::settle::tls
