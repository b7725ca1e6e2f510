// Between our certificates and keys, and OpenSSL's.
#pragma once

#include <openssl/x509v3.h>

#include <twinseal/settle/tls_certificate.hpp>

#include "base/openssl_keys.hpp"

namespace twinseal::settle {
namespace tls {

using OwnedX509 = openssl::Owned<X509, X509_free>;
using OwnedNames = openssl::Owned<GENERAL_NAMES, GENERAL_NAMES_free>;

// RFC 9881: the one identifier of both the key and the signature.
inline constexpr const char* kMlDsa65Oid = "2.16.840.1.101.3.4.3.18";

// Fails with `unsupported_suite` unless the key and the signature are both ML-DSA-65.
[[nodiscard]] Result<void> check_algorithms(const X509* certificate);

// RFC 4514, in UTF-8.
[[nodiscard]] std::string distinguished_name(const X509_NAME* name);

// For a message: `the certificate "CN=node-1"`.
[[nodiscard]] std::string mention(const X509* certificate);
[[nodiscard]] std::string mention(Time time);

// The secret as OpenSSL holds it. Fails unless it is ML-DSA-65.
[[nodiscard]] Result<openssl::Key> signing_key(const SuiteSecret& secret);

// The same, if `certificate` is ML-DSA-65 throughout and certifies this key.
[[nodiscard]] Result<openssl::Key> signing_key_of(const X509* certificate,
                                                  const SuiteSecret& secret);

}  // namespace tls

struct TlsCertificateAccess {
  // Takes a reference of its own. Fails with `invalid_encoding`.
  [[nodiscard]] static Result<TlsCertificate> share(X509* certificate);
  // Borrowed, and not to be changed.
  [[nodiscard]] static X509* native(const TlsCertificate& certificate) noexcept;
};

}  // namespace twinseal::settle
