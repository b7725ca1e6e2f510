#include "seal/envelope_cipher.hpp"

#include <string>
#include <utility>

#include "base/fail.hpp"
#include "base/wire.hpp"
#include "seal/aead.hpp"
#include "seal/envelope.hpp"

namespace twinseal::settle::envelope_cipher {
namespace {

std::string associated_data(SealingPurpose purpose, const Context& context,
                            ByteView recipient_key) {
  std::string aad = envelope_header(purpose);
  Writer(aad).bytes(context).bytes(recipient_key);
  return aad;
}

}  // namespace

void encrypt(const hybrid_kem::SharedKey& key, const Context& context, ByteView recipient_key,
             ByteView plaintext, Envelope& envelope) {
  const std::string aad = associated_data(envelope.purpose, context, recipient_key);
  envelope.ciphertext.resize(plaintext.size());
  Aead(Aead::Cipher::aes_256_gcm, key.expose())
      .seal(envelope.nonce, bytes_of(aad), plaintext, envelope.ciphertext, envelope.tag);
  wipe_stack();
}

Result<Envelope> seal(const hybrid_kem::PublicKey& recipient, SealingPurpose purpose,
                      const Context& context, ByteView plaintext) {
  hybrid_kem::SharedKey key;
  Result<Bytes> kem_ciphertext = recipient.encapsulate(key);
  if (!kem_ciphertext) return pass_on(kem_ciphertext);
  Envelope envelope = {.purpose = purpose, .kem_ciphertext = std::move(*kem_ciphertext)};
  random_bytes(envelope.nonce);
  encrypt(key, context, recipient.bytes(), plaintext, envelope);
  return envelope;
}

Result<SecretBytes> open(const hybrid_kem::SecretKey& recipient, const Context& context,
                         const Envelope& envelope) {
  hybrid_kem::SharedKey key;
  const Result<void> decapsulated = recipient.decapsulate(envelope.kem_ciphertext, key);
  if (!decapsulated) return pass_on(decapsulated);

  const std::string aad = associated_data(envelope.purpose, context, recipient.public_key());
  SecretBytes plaintext(envelope.ciphertext.size());
  const bool authentic = Aead(Aead::Cipher::aes_256_gcm, key.expose())
                             .open(envelope.nonce, bytes_of(aad), envelope.ciphertext, envelope.tag,
                                   plaintext.expose());
  wipe_stack();
  if (authentic) return plaintext;
  return fail(Reason::invalid_ciphertext,
              "the envelope was sealed to another key or under other terms, or it is damaged");
}

}  // namespace twinseal::settle::envelope_cipher
