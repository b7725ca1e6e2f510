// Envelopes and commitments.
#include <algorithm>

#include <twinseal/settle/commitment.hpp>
#include <twinseal/settle/sealing.hpp>

#include "fuzz/fuzz.hpp"
#include "seal/terms.hpp"

namespace twinseal::fuzz {
namespace {

using settle::Envelope;
using settle::SignedEnvelope;
using settle::ValueCommitment;
using settle::ValueOpening;

settle::EnvelopeTerms sample_terms(bool padded) {
  return {settle::SealingPurpose::note_opening, sha256(bytes_of("T-17")), {}, padded};
}

// Nothing, in a build without ML-KEM.
const Result<settle::SealingKey>& sample_recipient() {
  static const auto key = settle::SealingKey::from(
      settle::SuiteSecret::parse(bytes_of(sample("sealing/bob.key"))).value());
  return key;
}

void check_plain_envelope(const Envelope& envelope, std::string_view input) {
  require(Envelope::parse(envelope.encode()) == envelope, "the binary form reads back");
  require(!input.starts_with('Z') || text_of(envelope.encode()) == input, "it has one spelling");
  const Result<Envelope> again = Envelope::parse(bytes_of(envelope.json()));
  require(again ? *again == envelope : again.error().reason == Reason::limit_exceeded,
          "the JSON form reads back");
  if (!sample_recipient() || !sample_recipient()->open(envelope, sample_terms(false))) return;
  require(Envelope::parse(bytes_of(sample("sealing/note.json"))) == envelope ||
              Envelope::parse(bytes_of(sample("sealing/note.bin"))) == envelope,
          "nothing altered opens");
}

void check_signed_envelope(const SignedEnvelope& sealed) {
  require(SignedEnvelope::parse(sealed.json()) == sealed, "a signed envelope reads back");
  static const auto sender = settle::SuiteKey::from(sample_key("keys/hybrid.pub"));
  if (!sample_recipient() || !sample_recipient()->open(sealed, sample_terms(true), sender)) return;
  require(SignedEnvelope::parse(sample("sealing/padded-signed.json")) == sealed,
          "nothing altered opens");
}

// The tag keeps this from an altered envelope, but not from a sender's own.
void check_padding(ByteView plaintext) {
  settle::EnvelopeTerms terms = sample_terms(true);
  terms.size = plaintext.size();
  const Result<SecretBytes> message = settle::message_of(SecretBytes(plaintext), terms);
  if (!message) return;
  require(std::ranges::equal(settle::plaintext_of(message->expose(), terms).expose(), plaintext),
          "a message has one padding");
}

}  // namespace

void envelopes(std::string_view input) {
  if (const auto plain = Envelope::parse(bytes_of(input))) check_plain_envelope(*plain, input);
  if (const auto sealed = SignedEnvelope::parse(input)) check_signed_envelope(*sealed);
  check_padding(bytes_of(input));
}

void commitments(std::string_view input) {
  if (const auto commitment = ValueCommitment::parse(input)) {
    require(ValueCommitment::parse(commitment->json()) == *commitment, "a commitment reads back");
  }
  const auto opening = ValueOpening::parse(bytes_of(input));
  if (!opening) return;
  const SecretBytes file = opening->encode();
  const ValueOpening again = ValueOpening::parse(file.expose()).value();
  require(again.verify(opening->commitment(), opening->scope()).has_value(), "it reads back");
  require(!input.starts_with("ZKFMI:SALTED-COMMITMENT:SHA512:") ||
              Sha512::of(bytes_of(input)) == opening->commitment().digest,
          "a raw opening is what is hashed");
  static const auto published = ValueCommitment::parse(sample("sealing/bid.commitment")).value();
  require(!opening->verify(published, opening->scope()) ||
              text_of(file.expose()) == sample("sealing/bid.opening"),
          "nothing altered opens");
}

}  // namespace twinseal::fuzz
