#include "seal/terms.hpp"

#include <sodium.h>

#include <algorithm>
#include <string>

#include <twinseal/digest.hpp>

#include "authority/encoding.hpp"
#include "seal/envelope.hpp"

namespace twinseal::settle {
namespace {

bool is_sealable_size(std::size_t size) { return size >= 1 && size <= kMaxSealedSize; }

Result<void> check_envelope_context(const EnvelopeTerms& terms) {
  if (!is_zero(terms.context)) return {};
  return fail(Reason::invalid_encoding, "an envelope's context may not be all zeros");
}

}  // namespace

Result<void> check_message(ByteView message, const EnvelopeTerms& terms) {
  const std::size_t size = terms.size.value_or(kMaxSealedSize);
  if (!is_sealable_size(message.size()) || !is_sealable_size(size)) {
    return fail(Reason::invalid_encoding, "an envelope holds 1 to {} bytes", kMaxSealedSize);
  }
  if (terms.padded && message.size() >= size) {
    return fail(Reason::invalid_encoding,
                "a message that is padded to {} bytes may have at most {}", size, size - 1);
  }
  if (!terms.padded && terms.size && message.size() != size) {
    return fail(Reason::invalid_encoding, "the message has {} bytes, not the {} expected",
                message.size(), size);
  }
  if (Result<void> usable = check_envelope_context(terms); !usable) return usable;
  return check_purpose(terms.purpose);
}

Result<void> check_envelope(const Envelope& envelope, const EnvelopeTerms& terms) {
  if (Result<void> known = check_purpose(envelope.purpose); !known) return known;
  if (envelope.purpose != terms.purpose) {
    return fail(Reason::invalid_purpose, "the envelope is for the purpose {}, not {}",
                name_of(envelope.purpose), name_of(terms.purpose));
  }
  const std::size_t size = envelope.ciphertext.size();
  if (!is_sealable_size(size)) {
    return fail(Reason::invalid_ciphertext, "an envelope holds 1 to {} bytes, not {}",
                kMaxSealedSize, size);
  }
  if (terms.size && *terms.size != size) {
    return fail(Reason::invalid_ciphertext, "the envelope holds {} bytes, not the {} expected",
                size, *terms.size);
  }
  if (envelope.kem_ciphertext.size() != hybrid_kem::kCiphertextSize) {
    return fail(Reason::invalid_ciphertext, "the envelope's KEM ciphertext has {} bytes, not {}",
                envelope.kem_ciphertext.size(), hybrid_kem::kCiphertextSize);
  }
  return check_envelope_context(terms);
}

// Otherwise padding could pass for part of a message, and anyone could take the signature off an
// envelope, or claim it with their own.
envelope_cipher::Context bound_context(const EnvelopeTerms& terms, const SuiteKey* sender) {
  if (!terms.padded && sender == nullptr) return terms.context;
  std::string bytes;
  Writer out(bytes);
  out.literal("TWINSEAL:ENVELOPE-CONTEXT:v1")
      .bytes(terms.context)
      .number<std::uint8_t>(terms.padded ? 1 : 0)
      .number<std::uint8_t>(sender != nullptr ? 1 : 0);
  if (sender != nullptr) write_suite(out, sender->suite()).sized(sender->bytes());
  return sha256(bytes_of(bytes));
}

// ISO/IEC 7816-4 padding: the byte 0x80, and then zeros.
SecretBytes plaintext_of(ByteView message, const EnvelopeTerms& terms) {
  if (!terms.padded) return SecretBytes(message);
  SecretBytes plaintext(terms.size.value_or(kMaxSealedSize));
  std::ranges::copy(message, plaintext.expose().begin());
  plaintext.expose()[message.size()] = 0x80;
  return plaintext;
}

// libsodium finds the end of the message in constant time.
Result<SecretBytes> message_of(SecretBytes plaintext, const EnvelopeTerms& terms) {
  if (!terms.padded) return plaintext;
  std::size_t size = 0;
  if (plaintext.size() == 0 ||
      sodium_unpad(&size, plaintext.expose().data(), plaintext.size(), plaintext.size()) != 0 ||
      size == 0) {
    return fail(Reason::invalid_ciphertext, "what the envelope holds is not a padded message");
  }
  plaintext.truncate(size);
  return plaintext;
}

}  // namespace twinseal::settle
