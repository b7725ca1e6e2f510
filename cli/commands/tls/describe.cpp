// What `inspect` says of a certificate.
#include <fmt/core.h>

#include <twinseal/settle/tls_certificate.hpp>
#include <twinseal/text.hpp>

#include "commands/tls/tls.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

std::vector<Description::Element> listed_names(const std::vector<std::string>& names) {
  std::vector<Description::Element> elements;
  elements.reserve(names.size());
  for (const std::string& name : names) elements.push_back({printable(name), json_text(name)});
  return elements;
}

}  // namespace

std::optional<Description> describe_certificate(std::string_view contents, std::string_view name) {
  const auto chain = settle::TlsCertificate::parse(bytes_of(contents));
  if (!chain && !settle::TlsCertificate::recognises(bytes_of(contents))) return std::nullopt;
  if (!chain) throw Failure(fmt::format("{}: {}", name, chain.error().message));
  const settle::TlsCertificate& first = chain->front();
  const settle::TlsTerms& terms = first.terms();
  Description description;
  description.add_text("type", "tls_certificate")
      .add_flag("verified", false)
      .add_text("subject", first.subject())
      .add_text("issuer", first.issuer())
      .add_text("fingerprint", to_hex(first.fingerprint()))
      .add_flag("ml_dsa_65", first.check_algorithms().has_value())
      .add_flag("authority", first.is_authority())
      .add_flag("server", terms.server)
      .add_flag("client", terms.client)
      .add_text("not_before", must(format_time(terms.not_before)))
      .add_text("not_after", must(format_time(terms.not_after)))
      .add_list("dns", listed_names(terms.dns_names))
      .add_list("ip", listed_names(terms.ip_addresses))
      .add_number("in_file", chain->size());
  const bool secret = contents.contains("PRIVATE KEY-----");
  description.add_flag("secret_key", secret);
  if (secret) description.add_text("note", "the file also holds a secret key, so do not share it");
  return description;
}

}  // namespace twinseal::cli
