// Issuing certificates, in the profile of RFC 5280.
#include <algorithm>
#include <array>

#include <twinseal/settle/tls_certificate.hpp>
#include <twinseal/text.hpp>

#include "base/secret.hpp"
#include "seal/tls/names.hpp"
#include "seal/tls/x509.hpp"

namespace twinseal::settle {
namespace {

struct Extension {
  int nid;
  // In OpenSSL's configuration syntax, so never a caller's text.
  const char* value;
};

// Section 4.1.2.2: positive, and here always of 16 bytes.
void set_random_serial(X509* certificate) {
  std::array<std::uint8_t, 16> serial{};
  random_bytes(serial);
  serial[0] = (serial[0] & 0x3f) | 0x40;
  openssl::require(
      ASN1_STRING_set(X509_get_serialNumber(certificate), serial.data(), serial.size()) == 1);
}

Result<void> set_period(X509* certificate, Time not_before, Time not_after) {
  if (not_before >= not_after || not_before < Time() || !format_time(not_after)) {
    return fail(Reason::invalid_time,
                "a certificate must begin before it ends, within the years 1970 to 9999");
  }
  const auto set = [](ASN1_TIME* field, Time time) {
    openssl::require(ASN1_TIME_set(field, time.time_since_epoch().count()) != nullptr);
  };
  set(X509_getm_notBefore(certificate), not_before);
  set(X509_getm_notAfter(certificate), not_after);
  return {};
}

// OpenSSL counts the characters.
Result<void> set_common_name(X509* certificate, std::string_view name) {
  if (name.empty() || name.size() > 4 * ub_common_name || printable(name) != name ||
      X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), NID_commonName, MBSTRING_UTF8,
                                 bytes_of(name).data(), static_cast<int>(name.size()), -1,
                                 0) != 1) {
    return fail(Reason::invalid_argument,
                "a certificate's name has 1 to {} characters of UTF-8, "
                "and no zero-width or control character",
                ub_common_name);
  }
  // It would pass for another name.
  if (tls::has_unseen_characters(name)) {
    return fail(Reason::invalid_argument,
                "a certificate's name may not begin or end with a space, "
                "or have a zero-width character");
  }
  return {};
}

Result<tls::OwnedX509> draft(EVP_PKEY* holder, std::string_view name, Time not_before,
                             Time not_after) {
  tls::OwnedX509 certificate(X509_new());
  openssl::require(certificate && X509_set_version(certificate.get(), X509_VERSION_3) == 1);
  set_random_serial(certificate.get());
  if (const auto set = set_period(certificate.get(), not_before, not_after); !set) {
    return pass_on(set);
  }
  if (const auto set = set_common_name(certificate.get(), name); !set) return pass_on(set);
  if (X509_set_pubkey(certificate.get(), holder) != 1) return openssl::failure("encode a key");
  return certificate;
}

void append_name(GENERAL_NAMES* names, int kind, ByteView value) {
  openssl::Owned<GENERAL_NAME, GENERAL_NAME_free> name(GENERAL_NAME_new());
  openssl::require(name != nullptr);
  ASN1_STRING* string = kind == GEN_DNS ? ASN1_IA5STRING_new() : ASN1_OCTET_STRING_new();
  openssl::require(string != nullptr);
  GENERAL_NAME_set0_value(name.get(), kind, string);
  openssl::require(ASN1_STRING_set(string, value.data(), static_cast<int>(value.size())) == 1 &&
                   sk_GENERAL_NAME_push(names, name.get()) > 0);
  std::ignore = name.release();
}

Result<void> add_alternative_names(X509* certificate, const TlsTerms& terms) {
  if (terms.dns_names.empty() && terms.ip_addresses.empty()) return {};
  const tls::OwnedNames names(GENERAL_NAMES_new());
  openssl::require(names != nullptr);
  for (const std::string& name : terms.dns_names) {
    if (!tls::is_dns_name(name)) {
      return fail(Reason::invalid_argument,
                  R"("{}" is not a DNS name: labels of ASCII letters, digits and hyphens, )"
                  "of which the last is not a number",
                  printable(name));
    }
    append_name(names.get(), GEN_DNS, bytes_of(name));
  }
  for (const std::string& text : terms.ip_addresses) {
    const std::optional<Bytes> address = tls::parse_ip_address(text);
    if (!address) {
      return fail(Reason::invalid_argument, R"("{}" is not an IP address)", printable(text));
    }
    append_name(names.get(), GEN_IPADD, *address);
  }
  openssl::require(X509_add1_ext_i2d(certificate, NID_subject_alt_name, names.get(), 0,
                                     X509V3_ADD_DEFAULT) == 1);
  return {};
}

Result<TlsCertificate> finish(X509* certificate, std::initializer_list<Extension> extensions,
                              X509* issuer, EVP_PKEY* issuer_key) {
  openssl::require(X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1);
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  for (const auto [nid, value] : extensions) {
    const openssl::Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_nconf_nid(nullptr, &context, nid, value));
    if (!extension || X509_add_ext(certificate, extension.get(), -1) != 1) {
      return openssl::failure("add an extension to a certificate");
    }
  }
  if (X509_sign(certificate, issuer_key, nullptr) <= 0 ||
      X509_verify(certificate, issuer_key) != 1) {
    return openssl::failure("sign a certificate");
  }
  return TlsCertificateAccess::share(certificate);
}

Result<void> check_request(const TlsCertificate& authority, const SuiteKey& holder,
                           const TlsTerms& terms) {
  const std::string issuer = tls::mention(TlsCertificateAccess::native(authority));
  const TlsTerms& own = authority.terms();
  if (!authority.is_authority()) {
    return fail(Reason::invalid_purpose, "{} is not an authority's", issuer);
  }
  if (own.not_after <= terms.not_before) {
    return fail(Reason::expired, "{} expired at {}", issuer, tls::mention(own.not_after));
  }
  if (own.not_before >= terms.not_after) {
    return fail(Reason::not_yet_valid, "{} is not valid before {}", issuer,
                tls::mention(own.not_before));
  }
  if (holder.suite() != Suite::ml_dsa_65) {
    return fail(Reason::unsupported_suite, "the holder's key is {}, and TLS needs {}",
                name_of(holder.suite()), name_of(Suite::ml_dsa_65));
  }
  if (!terms.server && !terms.client) {
    return fail(Reason::invalid_argument, "a certificate is for a server, a client or both");
  }
  return {};
}

const char* extended_usage_of(const TlsTerms& terms) {
  if (terms.server && terms.client) return "serverAuth,clientAuth";
  return terms.server ? "serverAuth" : "clientAuth";
}

}  // namespace

Result<TlsCertificate> TlsCertificate::make_authority(const SuiteSecret& key, std::string_view name,
                                                      Time not_before, Time not_after) {
  const openssl::ErrorScope errors;
  const Result<openssl::Key> signer = tls::signing_key(key);
  if (!signer) return pass_on(signer);
  const Result<tls::OwnedX509> certificate = draft(signer->get(), name, not_before, not_after);
  if (!certificate) return pass_on(certificate);
  return finish(certificate->get(),
                {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                 {NID_key_usage, "critical,keyCertSign,cRLSign"},
                 {NID_subject_key_identifier, "hash"}},
                certificate->get(), signer->get());
}

Result<TlsCertificate> TlsCertificate::issue(const SuiteSecret& key, const SuiteKey& holder,
                                             const TlsTerms& terms) const {
  const openssl::ErrorScope errors;
  X509* const issuer = TlsCertificateAccess::native(*this);
  const Result<openssl::Key> signer = tls::signing_key_of(issuer, key);
  if (!signer) return pass_on(signer);
  if (const auto checked = check_request(*this, holder, terms); !checked) return pass_on(checked);

  const openssl::Key holder_key = openssl::import_public_key("ML-DSA-65", holder.bytes());
  if (!holder_key) return fail(Reason::invalid_key, "OpenSSL refuses the holder's key");
  if (EVP_PKEY_eq(holder_key.get(), signer->get()) == 1) {
    return fail(Reason::invalid_argument,
                "the holder's key is the authority's own, which is only for signing certificates");
  }
  const Result<tls::OwnedX509> drafted = draft(holder_key.get(), terms.name.value_or(""),
                                               std::max(terms.not_before, this->terms().not_before),
                                               std::min(terms.not_after, this->terms().not_after));
  if (!drafted) return pass_on(drafted);
  X509* const certificate = drafted->get();
  // Validators would take it for one that the authority had issued to itself.
  if (X509_NAME_cmp(X509_get_subject_name(certificate), X509_get_subject_name(issuer)) == 0) {
    return fail(Reason::invalid_argument, "a certificate may not have its authority's name");
  }
  if (const auto added = add_alternative_names(certificate, terms); !added) return pass_on(added);
  return finish(certificate,
                {{NID_basic_constraints, "critical,CA:FALSE"},
                 {NID_key_usage, "critical,digitalSignature"},
                 {NID_ext_key_usage, extended_usage_of(terms)},
                 {NID_subject_key_identifier, "hash"},
                 {NID_authority_key_identifier, "keyid,issuer"}},
                issuer, signer->get());
}

}  // namespace twinseal::settle
