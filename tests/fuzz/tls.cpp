// The target for certificates, and for the names and fingerprints that people type.
#include <algorithm>

#include <twinseal/settle/tls_certificate.hpp>

#include "base/openssl.hpp"
#include "fuzz/fuzz.hpp"
#include "seal/tls/names.hpp"

namespace twinseal::fuzz {
namespace {

void check_tls_names(std::string_view input) {
  namespace tls = settle::tls;
  if (const auto address = tls::parse_ip_address(input)) {
    require(!tls::is_dns_name(input), "an address is not also a name");
    require(tls::parse_ip_address(tls::format_ip_address(*address).value()) == address,
            "an address reads back");
  }
  if (const auto pin = settle::parse_tls_fingerprint(input)) {
    require(settle::parse_tls_fingerprint(to_hex(*pin)).value() == *pin, "a pin reads back");
  }
}

void check_certificate(const settle::TlsCertificate& certificate) {
  const auto again = settle::TlsCertificate::parse(bytes_of(certificate.pem())).value();
  require(again.size() == 1 && again[0].fingerprint() == certificate.fingerprint() &&
              again[0].subject() == certificate.subject() &&
              again[0].issuer() == certificate.issuer() &&
              again[0].check_algorithms().has_value() == certificate.check_algorithms().has_value(),
          "a certificate reads back");
  const settle::TlsTerms& terms = certificate.terms();
  require(format_time(terms.not_before) && format_time(terms.not_after), "its times can be shown");
}

}  // namespace

void tls_certificates(std::string_view input) {
  check_tls_names(input);
  const auto chain = settle::TlsCertificate::parse(bytes_of(input));
  if (chain) {
    require(!chain->empty(), "a file that is read has a certificate");
    require(input.contains("-----BEGIN") || chain->front().fingerprint() == sha256(bytes_of(input)),
            "a fingerprint is the hash of the DER as it was given");
    std::ranges::for_each(*chain, check_certificate);
  }
  require(ERR_peek_error() == 0, "OpenSSL's queue of errors is left empty");
}

}  // namespace twinseal::fuzz
