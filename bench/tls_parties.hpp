// Certificates for hybrid TLS, made afresh.
#pragma once

#include <string>

#include <twinseal/settle/tls.hpp>

#include "rows.hpp"

namespace twinseal::bench {

struct TlsParty {
  settle::SuiteSecret key;
  settle::TlsCertificate certificate;
};

// An authority, and a server and a client that it has certified.
struct TlsParties {
  TlsParty authority = make_authority();
  TlsParty server = certify("node");
  TlsParty client = certify("bank");

  static TlsParty make_authority() {
    settle::SuiteSecret key = must(settle::SuiteSecret::generate(settle::Suite::ml_dsa_65));
    settle::TlsCertificate certificate = must(
        settle::TlsCertificate::make_authority(key, "venue", now(), now() + std::chrono::days(1)));
    return {std::move(key), std::move(certificate)};
  }

  [[nodiscard]] TlsParty certify(const std::string& name) const {
    settle::SuiteSecret key = must(settle::SuiteSecret::generate(settle::Suite::ml_dsa_65));
    settle::TlsTerms terms = authority.certificate.terms();
    terms.name = name;
    terms.dns_names = {name + ".example"};
    terms.server = terms.client = true;
    settle::TlsCertificate certificate = must(authority.certificate.issue(
        authority.key, must(settle::SigningKey::from(key)).public_key(), terms));
    return {std::move(key), std::move(certificate)};
  }

  [[nodiscard]] settle::TlsOptions options(const TlsParty& party) const {
    return {.chain = {party.certificate}, .authorities = {authority.certificate}};
  }
};

}  // namespace twinseal::bench
