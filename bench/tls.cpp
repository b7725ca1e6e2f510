// A whole mutual TLS 1.3 handshake in memory, both ends counted: classical beside hybrid.
#include <fmt/core.h>

#include <memory>

#include "rows.hpp"
#include "seal/tls/native.hpp"
#include "seal/tls/x509.hpp"
#include "tls_parties.hpp"

namespace twinseal::bench {
namespace {

using settle::TlsCertificateAccess;
using settle::tls::OwnedSsl;
using settle::tls::OwnedX509;

constexpr const char* kServerName = "node.example";

// The bytes of the TLS records, in both directions.
std::size_t shake_hands(const OwnedSsl& client, const OwnedSsl& server) {
  BIO* near = nullptr;
  BIO* far = nullptr;
  expect(BIO_new_bio_pair(&near, 1 << 15, &far, 1 << 15) == 1);
  SSL_set_bio(client.get(), near, near);
  SSL_set_bio(server.get(), far, far);
  expect(SSL_connect(client.get()) < 0 && SSL_accept(server.get()) < 0);
  expect(SSL_connect(client.get()) == 1 && SSL_accept(server.get()) == 1);
  return BIO_number_written(near) + BIO_number_written(far);
}

using Handshake = std::function<std::size_t()>;

Handshake hybrid_handshake(const TlsParties& parties) {
  using settle::TlsContext;
  const auto server = must(TlsContext::server(parties.server.key, parties.options(parties.server)));
  const auto client =
      must(TlsContext::client(parties.client.key, parties.options(parties.client), kServerName));
  return [=] {
    const OwnedSsl near = settle::tls::new_connection(client);
    const OwnedSsl far = settle::tls::new_connection(server);
    const std::size_t bytes = shake_hands(near, far);
    expect(settle::tls::verified_peer(near.get()) && settle::tls::verified_peer(far.get()));
    return bytes;
  };
}

// The same names and extensions as the party's certificate, with Ed25519 for both keys.
OwnedX509 classical_copy(const TlsParty& party, EVP_PKEY* holder, EVP_PKEY* issuer) {
  OwnedX509 copy(X509_dup(TlsCertificateAccess::native(party.certificate)));
  expect(copy && X509_set_pubkey(copy.get(), holder) == 1 &&
         X509_sign(copy.get(), issuer, nullptr) > 0);
  return copy;
}

openssl::Key new_ed25519_key() {
  return openssl::Key(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"));
}

// Like ours, it sends neither the authority's certificate nor a ticket.
std::shared_ptr<SSL_CTX> classical_context(const TlsParty& party, X509* authority,
                                           EVP_PKEY* authority_key) {
  std::shared_ptr<SSL_CTX> owner(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  SSL_CTX* const context = owner.get();
  const openssl::Key key = new_ed25519_key();
  const OwnedX509 own = classical_copy(party, key.get(), authority_key);
  expect(context != nullptr && SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) == 1 &&
         SSL_CTX_set1_groups_list(context, "X25519") == 1 &&
         SSL_CTX_set1_sigalgs_list(context, "ed25519") == 1 &&
         SSL_CTX_set_num_tickets(context, 0) == 1 &&
         SSL_CTX_use_cert_and_key(context, own.get(), key.get(), nullptr, 1) == 1 &&
         X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority) == 1);
  SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  return owner;
}

Handshake classical_handshake(const TlsParties& parties) {
  const openssl::Key key = new_ed25519_key();
  const OwnedX509 authority = classical_copy(parties.authority, key.get(), key.get());
  const auto server = classical_context(parties.server, authority.get(), key.get());
  const auto client = classical_context(parties.client, authority.get(), key.get());
  expect(X509_VERIFY_PARAM_set1_host(SSL_CTX_get0_param(client.get()), kServerName, 0) == 1);
  return [=] {
    const OwnedSsl near(SSL_new(client.get()));
    expect(SSL_set_tlsext_host_name(near.get(), kServerName) == 1);
    return shake_hands(near, OwnedSsl(SSL_new(server.get())));
  };
}

Row handshake_row(std::string_view kind, bool hybrid, const Handshake& handshake) {
  const auto work = [handshake] {
    handshake();
    return Pass{1};
  };
  return {.name = fmt::format("TLS handshake: {}", kind),
          .set_up = [=] { return Work(work); },
          .compared = {{"handshake", hybrid, handshake()}}};
}

}  // namespace

std::vector<Row> tls_rows() {
  if (!openssl::require_post_quantum("hybrid TLS")) return {};
  const TlsParties parties;
  return {handshake_row("X25519 and Ed25519, bare OpenSSL", false, classical_handshake(parties)),
          handshake_row("X25519MLKEM768 and ML-DSA-65", true, hybrid_handshake(parties))};
}

}  // namespace twinseal::bench
