#include "commands/seal/describe.hpp"

#include <twinseal/settle/commitment.hpp>
#include <twinseal/settle/envelope.hpp>
#include <twinseal/text.hpp>

#include "failure.hpp"

namespace twinseal::cli {
namespace {

// Good enough to choose a parser, which then has the last word.
bool is_object_with(std::string_view contents, std::string_view quoted) {
  return trimmed(contents).starts_with('{') && contents.contains(quoted);
}

Description envelope_facts(std::string_view type, const settle::Envelope& envelope) {
  return Description()
      .add_text("type", type)
      .add_flag("verified", false)
      .add_text("suite", name_of(settle::Suite::x25519_ml_kem_768))
      .add_text("purpose", name_of(envelope.purpose))
      .add_number("size", envelope.ciphertext.size());
}

}  // namespace

std::optional<Description> describe_envelope(std::string_view contents) {
  if (is_object_with(contents, R"("twinseal.signed-envelope")")) {
    const auto sealed = must(settle::SignedEnvelope::parse(contents));
    return envelope_facts("signed_envelope", sealed.envelope)
        .add_text("signed_with", name_of(sealed.suite));
  }
  if (is_object_with(contents, R"("kem_ciphertext")") ||
      contents.starts_with("ZKFMI:RECIPIENT-ENVELOPE:")) {
    return envelope_facts("envelope", must(settle::Envelope::parse(bytes_of(contents))));
  }
  return std::nullopt;
}

std::optional<Description> describe_commitment(std::string_view contents) {
  if (is_object_with(contents, R"("twinseal.commitment")")) {
    return Description()
        .add_text("type", "commitment")
        .add_text("digest", to_hex(must(settle::ValueCommitment::parse(contents)).digest));
  }
  if (!settle::ValueOpening::recognises(bytes_of(contents))) return std::nullopt;
  const auto opening = must(settle::ValueOpening::parse(bytes_of(contents)));
  const auto& [deployment, context] = opening.scope();
  return Description()
      .add_text("type", "opening")
      .add_text("deployment", deployment.id())
      .add_text("mode", name_of(deployment.mode()))
      .add_text("context", to_hex(context))
      .add_text("digest", to_hex(opening.commitment().digest));
}

}  // namespace twinseal::cli
