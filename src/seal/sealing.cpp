#include <twinseal/settle/sealing.hpp>

#include <string>
#include <utility>

#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "seal/envelope_cipher.hpp"
#include "seal/terms.hpp"
#include "suite/key_file.hpp"

namespace twinseal::settle {
namespace {

constexpr Suite kSealingSuite = Suite::x25519_ml_kem_768;

Result<void> check_sealing_suite(Suite suite) {
  if (suite == kSealingSuite) return {};
  return fail(Reason::unsupported_suite, "envelopes need a key of the suite {}, and this is of {}",
              name_of(kSealingSuite), name_of(suite));
}

// AES-GCM does not commit to its key, so the signature also says whose key is meant.
std::string sender_statement(const Envelope& envelope, const envelope_cipher::Context& context,
                             const SuiteKey& recipient) {
  std::string bytes;
  Writer(bytes)
      .literal("TWINSEAL:SIGNED-ENVELOPE:v1")
      .bytes(context)
      .sized(recipient.bytes())
      .sized(envelope.encode());
  return bytes;
}

template <class Key>
Result<SuiteKey> public_key_in(const Result<Key>& key) {
  if (!key) return pass_on(key);
  return key->public_key();
}

}  // namespace

Result<SuiteKey> public_key_of(const SuiteSecret& secret) {
  if (secret.suite() == kSealingSuite) return public_key_in(SealingKey::from(secret));
  if (secret.suite() != Suite::ml_kem_768) return public_key_in(SigningKey::from(secret));
  const auto key = ml_kem::SecretKey::from_seed(secret.expose().first<ml_kem::kSeedSize>());
  if (!key) return pass_on(key);
  return SuiteKey::from_bytes(Suite::ml_kem_768, key->public_key());
}

struct RecipientKey::Impl {
  SuiteKey public_key;
  hybrid_kem::PublicKey kem;

  [[nodiscard]] Result<Envelope> seal(const EnvelopeTerms& terms, ByteView message,
                                      const envelope_cipher::Context& context) const {
    if (const Result<void> fits = check_message(message, terms); !fits) return pass_on(fits);
    return envelope_cipher::seal(kem, terms.purpose, context,
                                 plaintext_of(message, terms).expose());
  }
};

RecipientKey::RecipientKey(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

Result<RecipientKey> RecipientKey::from(const SuiteKey& key) {
  if (const Result<void> ours = check_sealing_suite(key.suite()); !ours) return pass_on(ours);
  Result<hybrid_kem::PublicKey> kem = hybrid_kem::PublicKey::parse(key.bytes());
  if (!kem) return pass_on(kem);
  return RecipientKey(std::make_shared<const Impl>(Impl{key, std::move(*kem)}));
}

Result<RecipientKey> RecipientKey::load(const std::filesystem::path& path) {
  return suite::load_key_file(path, [](ByteView file) {
    const Result<SuiteKey> key = SuiteKey::parse(file);
    return key ? from(*key) : pass_on(key);
  });
}

const SuiteKey& RecipientKey::public_key() const noexcept { return impl_->public_key; }

Result<Envelope> RecipientKey::seal(const EnvelopeTerms& terms, ByteView message) const {
  return impl_->seal(terms, message, bound_context(terms, nullptr));
}

Result<SignedEnvelope> RecipientKey::seal(const EnvelopeTerms& terms, ByteView message,
                                          const SigningKey& sender) const {
  const envelope_cipher::Context context = bound_context(terms, &sender.public_key());
  Result<Envelope> envelope = impl_->seal(terms, message, context);
  if (!envelope) return pass_on(envelope);
  Result<Bytes> signature =
      sender.sign(Purpose::transport, bytes_of(sender_statement(*envelope, context, public_key())));
  if (!signature) return pass_on(signature);
  return SignedEnvelope{std::move(*envelope), sender.public_key().suite(), std::move(*signature)};
}

Result<void> verify_sender(const SignedEnvelope& sealed, const EnvelopeTerms& terms,
                           const SuiteKey& sender, const SuiteKey& recipient) {
  if (Result<void> fits = check_envelope(sealed.envelope, terms); !fits) return fits;
  if (Result<void> ours = check_sealing_suite(recipient.suite()); !ours) return ours;
  if (sealed.suite != sender.suite()) {
    return fail(Reason::unsupported_suite,
                "the envelope is signed with the suite {}, and the sender's key is of {}",
                name_of(sealed.suite), name_of(sender.suite()));
  }
  const std::string statement =
      sender_statement(sealed.envelope, bound_context(terms, &sender), recipient);
  Result<void> verified =
      verify_signature(sender, Purpose::transport, bytes_of(statement), sealed.signature);
  if (verified || verified.error().reason != Reason::invalid_signature) return verified;
  return fail(Reason::invalid_signature,
              "this sender did not seal this envelope to this recipient under these terms");
}

struct SealingKey::Impl {
  SuiteKey public_key;
  hybrid_kem::SecretKey kem;

  [[nodiscard]] Result<SecretBytes> open(const Envelope& checked, const EnvelopeTerms& terms,
                                         const SuiteKey* sender) const {
    auto plaintext = envelope_cipher::open(kem, bound_context(terms, sender), checked);
    if (!plaintext) return plaintext;
    return message_of(std::move(*plaintext), terms);
  }
};

SealingKey::SealingKey(std::unique_ptr<const Impl> impl) : impl_(std::move(impl)) {}
SealingKey::SealingKey(SealingKey&& other) noexcept = default;
SealingKey& SealingKey::operator=(SealingKey&& other) noexcept = default;
SealingKey::~SealingKey() = default;

Result<SealingKey> SealingKey::from(const SuiteSecret& secret) {
  if (const Result<void> ours = check_sealing_suite(secret.suite()); !ours) return pass_on(ours);
  auto kem = hybrid_kem::SecretKey::expand(secret.expose().first<hybrid_kem::kSecretKeySize>());
  if (!kem) return pass_on(kem);
  Result<SuiteKey> public_key = SuiteKey::from_bytes(kSealingSuite, kem->public_key());
  if (!public_key) return pass_on(public_key);
  return SealingKey(std::make_unique<const Impl>(Impl{std::move(*public_key), std::move(*kem)}));
}

Result<SealingKey> SealingKey::generate() {
  const Result<SuiteSecret> secret = SuiteSecret::generate(kSealingSuite);
  return secret ? from(*secret) : pass_on(secret);
}

Result<SealingKey> SealingKey::load(const std::filesystem::path& path,
                                    const PassphraseSource& passphrase) {
  return suite::load_key_file(path, [&](ByteView file) {
    const Result<SuiteSecret> secret = SuiteSecret::parse(file, passphrase);
    return secret ? from(*secret) : pass_on(secret);
  });
}

const SuiteKey& SealingKey::public_key() const noexcept { return impl_->public_key; }

Result<SecretBytes> SealingKey::open(const Envelope& envelope, const EnvelopeTerms& terms) const {
  if (const Result<void> fits = check_envelope(envelope, terms); !fits) return pass_on(fits);
  return impl_->open(envelope, terms, nullptr);
}

Result<SecretBytes> SealingKey::open(const SignedEnvelope& sealed, const EnvelopeTerms& terms,
                                     const SuiteKey& sender) const {
  const Result<void> genuine = verify_sender(sealed, terms, sender, public_key());
  if (!genuine) return pass_on(genuine);
  return impl_->open(sealed.envelope, terms, &sender);
}

}  // namespace twinseal::settle
