// Sealing short messages to one recipient, with X25519 and ML-KEM-768 together. The KEM is offered
// only inside envelopes, which bind the recipient's key as the KEM alone does not. In a build
// without OpenSSL 3.5, making one of these keys fails with `unavailable`.
#pragma once

#include <filesystem>
#include <memory>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>
#include <twinseal/settle/envelope.hpp>
#include <twinseal/settle/keys.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

/// A recipient's public key, expanded for sealing. Copies are cheap, and threads may share one.
class RecipientKey {
 public:
  /// These fail with `unsupported_suite` unless the suite is `x25519_ml_kem_768`.
  [[nodiscard]] static Result<RecipientKey> from(const SuiteKey& key);
  [[nodiscard]] static Result<RecipientKey> load(const std::filesystem::path& path);

  [[nodiscard]] const SuiteKey& public_key() const noexcept;

  /// Fails with `invalid_encoding` if the message is empty or does not fit the terms, or if the
  /// context is zero, and with `invalid_purpose`.
  [[nodiscard]] Result<Envelope> seal(const EnvelopeTerms& terms, ByteView message) const;

  /// The envelope is bound to `sender`, so it opens neither without the signature nor under
  /// someone else's.
  [[nodiscard]] Result<SignedEnvelope> seal(const EnvelopeTerms& terms, ByteView message,
                                            const SigningKey& sender) const;

 private:
  struct Impl;
  explicit RecipientKey(std::shared_ptr<const Impl> impl);
  std::shared_ptr<const Impl> impl_;
};

/// Whether `sender` sealed this to `recipient` under these terms. It needs no secret, and so cannot
/// tell whether the envelope opens. Fails as `SealingKey::open` does before it decrypts, and then
/// with `unsupported_suite` or `invalid_signature`.
[[nodiscard]] Result<void> verify_sender(const SignedEnvelope& sealed, const EnvelopeTerms& terms,
                                         const SuiteKey& sender, const SuiteKey& recipient);

/// A recipient's secret key. Wiped when it is destroyed. Threads may share one.
class SealingKey {
 public:
  /// These fail with `unsupported_suite` unless the suite is `x25519_ml_kem_768`.
  [[nodiscard]] static Result<SealingKey> from(const SuiteSecret& secret);
  [[nodiscard]] static Result<SealingKey> generate();
  [[nodiscard]] static Result<SealingKey> load(const std::filesystem::path& path,
                                               const PassphraseSource& passphrase = {});

  SealingKey(SealingKey&& other) noexcept;
  SealingKey& operator=(SealingKey&& other) noexcept;
  SealingKey(const SealingKey&) = delete;
  SealingKey& operator=(const SealingKey&) = delete;
  ~SealingKey();

  [[nodiscard]] const SuiteKey& public_key() const noexcept;

  /// The message. In order, another purpose is `invalid_purpose`, a wrong length
  /// `invalid_ciphertext`, and a zero context `invalid_encoding`. Another recipient, other terms
  /// and damage cannot be told apart, and are all `invalid_ciphertext`.
  [[nodiscard]] Result<SecretBytes> open(const Envelope& envelope,
                                         const EnvelopeTerms& terms) const;

  /// Nothing is decrypted unless `verify_sender` passes.
  [[nodiscard]] Result<SecretBytes> open(const SignedEnvelope& sealed, const EnvelopeTerms& terms,
                                         const SuiteKey& sender) const;

 private:
  struct Impl;
  explicit SealingKey(std::unique_ptr<const Impl> impl);
  std::unique_ptr<const Impl> impl_;
};

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
