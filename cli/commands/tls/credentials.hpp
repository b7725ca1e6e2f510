// From the flags --cert, --trust and --pin to what a TLS context needs.
#pragma once

#include <string>
#include <vector>

#include <twinseal/settle/tls.hpp>

#include "failure.hpp"

namespace twinseal::cli {

[[nodiscard]] inline settle::TlsOptions load_tls_options(
    const std::string& certificate, const std::vector<std::string>& authorities,
    const std::vector<std::string>& pins) {
  settle::TlsOptions loaded = {.chain = must(settle::TlsCertificate::load(certificate))};
  for (const std::string& path : authorities) {
    const auto trusted = must(settle::TlsCertificate::load(path));
    loaded.authorities.insert(loaded.authorities.end(), trusted.begin(), trusted.end());
  }
  if (!pins.empty()) loaded.pins.emplace();
  for (const std::string& pin : pins) {
    loaded.pins->push_back(must(settle::parse_tls_fingerprint(pin), "--pin"));
  }
  return loaded;
}

}  // namespace twinseal::cli
