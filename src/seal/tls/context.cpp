// The policy, as settings of OpenSSL's context.
#include <algorithm>
#include <utility>

#include <twinseal/settle/tls.hpp>
#include <twinseal/text.hpp>

#include "seal/tls/names.hpp"
#include "seal/tls/native.hpp"
#include "seal/tls/peer.hpp"
#include "seal/tls/x509.hpp"

namespace twinseal::settle {
namespace {

using OwnedContext = openssl::Owned<SSL_CTX, SSL_CTX_free>;

constexpr const char* kSignatureScheme = "mldsa65";
constexpr const char* kCipherSuites =
    "TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256";

// A new context starts from openssl.cnf, so this also sets what would be right by default.
bool apply_policy(SSL_CTX* context) {
  SSL_CTX_clear_options(context, ~std::uint64_t{0});
  SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_COMPRESSION | SSL_OP_NO_RENEGOTIATION |
                                   SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_CLEANSE_PLAINTEXT |
                                   SSL_OP_ENABLE_MIDDLEBOX_COMPAT);
#ifdef SSL_OP_NO_RX_CERTIFICATE_COMPRESSION
  SSL_CTX_set_options(context,
                      SSL_OP_NO_RX_CERTIFICATE_COMPRESSION | SSL_OP_NO_TX_CERTIFICATE_COMPRESSION);
#endif
  SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_security_level(context, 2);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  return SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) == 1 &&
         SSL_CTX_set_max_proto_version(context, TLS1_3_VERSION) == 1 &&
         SSL_CTX_set_ciphersuites(context, kCipherSuites) == 1 &&
         SSL_CTX_set1_groups_list(context, tls::kGroup) == 1 &&
         SSL_CTX_set1_sigalgs_list(context, kSignatureScheme) == 1 &&
         SSL_CTX_set1_client_sigalgs_list(context, kSignatureScheme) == 1 &&
         SSL_CTX_set_num_tickets(context, 0) == 1 && SSL_CTX_set_max_early_data(context, 0) == 1 &&
         SSL_CTX_set_recv_max_early_data(context, 0) == 1;
}

Result<void> check_own_certificate(const TlsCertificate& certificate) {
  if (auto checked = certificate.check_algorithms(); !checked) return checked;
  const std::string which = tls::mention(TlsCertificateAccess::native(certificate));
  const TlsTerms& terms = certificate.terms();
  if (now() < terms.not_before) {
    return fail(Reason::not_yet_valid, "{} is not valid before {}", which,
                tls::mention(terms.not_before));
  }
  if (now() > terms.not_after) {
    return fail(Reason::expired, "{} expired at {}", which, tls::mention(terms.not_after));
  }
  return {};
}

Result<void> use_identity(SSL_CTX* context, std::span<const TlsCertificate> chain, EVP_PKEY* key) {
  for (const TlsCertificate& certificate : chain) {
    if (auto checked = check_own_certificate(certificate); !checked) return checked;
  }
  bool used = SSL_CTX_use_cert_and_key(context, TlsCertificateAccess::native(chain.front()), key,
                                       nullptr, 1) == 1;
  for (const TlsCertificate& link : chain.subspan(1)) {
    used = used && SSL_CTX_add1_chain_cert(context, TlsCertificateAccess::native(link)) == 1;
  }
  if (!used) return openssl::failure("use our certificate");
  return {};
}

// This store overrides the context's general one, whatever is later loaded into that.
Result<void> trust_only(SSL_CTX* context, std::span<const TlsCertificate> authorities) {
  const openssl::Owned<X509_STORE, X509_STORE_free> store(X509_STORE_new());
  openssl::require(store != nullptr);
  for (const TlsCertificate& authority : authorities) {
    X509* const native = TlsCertificateAccess::native(authority);
    if (auto checked = authority.check_algorithms(); !checked) return checked;
    if (!authority.is_authority()) {
      return fail(Reason::invalid_purpose, "{} is not an authority's", tls::mention(native));
    }
    openssl::require(X509_STORE_add_cert(store.get(), native) == 1);
  }
  if (std::ranges::none_of(authorities, &TlsCertificate::is_self_signed)) {
    return fail(Reason::invalid_argument,
                R"(no trusted authority is a self-signed root: )"
                R"(trust the root above {}, which "{}" issued)",
                tls::mention(TlsCertificateAccess::native(authorities.back())),
                printable(authorities.back().issuer()));
  }
  openssl::require(SSL_CTX_set1_verify_cert_store(context, store.get()) == 1);
  return {};
}

// OpenSSL would take an empty name for any, and one with a leading dot for all those below it.
Result<void> expect_server_name(SSL_CTX* context, std::string_view name) {
  X509_VERIFY_PARAM* const rules = SSL_CTX_get0_param(context);
  if (const std::optional<Bytes> address = tls::parse_ip_address(name)) {
    openssl::require(X509_VERIFY_PARAM_set1_ip(rules, address->data(), address->size()) == 1);
    return {};
  }
  if (!tls::is_dns_name(name)) {
    return fail(Reason::invalid_argument,
                R"(the server's name "{}" is neither a DNS name nor an IP address)",
                printable(name));
  }
  // RFC 9525: the common name does not count, and a wildcard is a whole label.
  X509_VERIFY_PARAM_set_hostflags(
      rules, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  openssl::require(X509_VERIFY_PARAM_set1_host(rules, name.data(), name.size()) == 1);
  return {};
}

Result<void> check_complete(const TlsOptions& options) {
  if (options.chain.empty()) return fail(Reason::invalid_argument, "TLS needs our certificate");
  if (options.authorities.empty()) {
    return fail(Reason::invalid_argument, "TLS needs an authority to trust");
  }
  if (options.pins && options.pins->empty()) {
    return fail(Reason::invalid_argument, "an empty list of pins would refuse every peer");
  }
  return {};
}

}  // namespace

struct TlsContext::Impl {
  OwnedContext native;

  static Result<TlsContext> make(const SuiteSecret& secret, const TlsOptions& options, bool server,
                                 std::optional<std::string_view> server_name);
};

Result<TlsContext> TlsContext::Impl::make(const SuiteSecret& secret, const TlsOptions& options,
                                          bool server,
                                          std::optional<std::string_view> server_name) {
  if (const auto checked = check_complete(options); !checked) return pass_on(checked);
  const TlsCertificate& own = options.chain.front();
  const Result<openssl::Key> key = tls::signing_key_of(TlsCertificateAccess::native(own), secret);
  if (!key) return pass_on(key);
  if (const auto checked = tls::check_role(own, server); !checked) return pass_on(checked);

  const openssl::ErrorScope errors;
  auto impl = std::make_shared<Impl>();
  impl->native.reset(SSL_CTX_new(server ? TLS_server_method() : TLS_client_method()));
  SSL_CTX* const context = impl->native.get();
  if (context == nullptr || !apply_policy(context)) return openssl::failure("set up hybrid TLS");

  Result<void> done = use_identity(context, options.chain, key->get());
  if (done) done = trust_only(context, options.authorities);
  if (done && server_name) done = expect_server_name(context, *server_name);
  if (!done) return pass_on(done);
  tls::demand_certificates(
      context, {.pins = options.pins, .server_name = std::string(server_name.value_or(""))});
  return TlsContext(std::move(impl));
}

TlsContext::TlsContext(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

Result<TlsContext> TlsContext::server(const SuiteSecret& key, const TlsOptions& options) {
  return Impl::make(key, options, /*server=*/true, std::nullopt);
}

Result<TlsContext> TlsContext::client(const SuiteSecret& key, const TlsOptions& options,
                                      std::string_view server_name) {
  return Impl::make(key, options, /*server=*/false, server_name);
}

Result<TlsContext> TlsContext::pinned_client(const SuiteSecret& key, const TlsOptions& options) {
  if (!options.pins) {
    return fail(Reason::invalid_argument, "a client that checks no name must pin its server");
  }
  return Impl::make(key, options, /*server=*/false, std::nullopt);
}

SSL_CTX* TlsContextAccess::native(const TlsContext& context) noexcept {
  return context.impl_->native.get();
}

tls::OwnedSsl tls::new_connection(const TlsContext& context) {
  SSL_CTX* const native = TlsContextAccess::native(context);
  OwnedSsl connection(SSL_new(native));
  openssl::require(connection != nullptr);
  if (SSL_is_server(connection.get()) == 1) {
    SSL_set_accept_state(connection.get());
    return connection;
  }
  SSL_set_connect_state(connection.get());
  if (const char* name = X509_VERIFY_PARAM_get0_host(SSL_CTX_get0_param(native), 0)) {
    openssl::require(SSL_set_tlsext_host_name(connection.get(), name) == 1);
  }
  return connection;
}

}  // namespace twinseal::settle
