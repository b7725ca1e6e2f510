// Keys of every suite that runs, and their files. A file names its suite, and a key serves no
// other. Core's hybrid and classical key files are those of `composite` and `ed25519`.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>
#include <twinseal/settle/suite.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

/// A public key that is fit for use. An immutable value.
class SuiteKey {
 public:
  /// From the suite's raw encoding. Fails with `unsupported_suite` unless the suite runs, and with
  /// `invalid_key` for a wrong length, a curve point that is not canonical or has small order, or
  /// an ML-KEM key that fails FIPS 203's modulus check.
  [[nodiscard]] static Result<SuiteKey> from_bytes(Suite suite, ByteView bytes);
  [[nodiscard]] static SuiteKey from(const PublicKey& key);

  /// Reads a SubjectPublicKeyInfo, PEM or DER. A secret key is `secret_key_given`.
  [[nodiscard]] static Result<SuiteKey> parse(ByteView file_contents);
  [[nodiscard]] static Result<SuiteKey> load(const std::filesystem::path& path);

  [[nodiscard]] Suite suite() const noexcept { return suite_; }
  /// Valid while this object lives.
  [[nodiscard]] ByteView bytes() const noexcept { return bytes_; }

  /// The contents of a public key file.
  [[nodiscard]] Bytes encode(KeyEncoding encoding = KeyEncoding::pem) const;

  /// "sha256:" and the hex SHA-256 of the DER encoding, which covers the suite.
  [[nodiscard]] std::string fingerprint() const;

  friend bool operator==(const SuiteKey&, const SuiteKey&) = default;

 private:
  SuiteKey(Suite suite, Bytes bytes) : suite_(suite), bytes_(std::move(bytes)) {}
  Suite suite_;
  Bytes bytes_;
};

/// What a secret key file holds, from which a key that signs or opens is expanded. Wiped when it is
/// destroyed.
class SuiteSecret {
 public:
  /// Fails with `unsupported_suite` unless the suite runs.
  [[nodiscard]] static Result<SuiteSecret> generate(Suite suite = Suite::composite);

  /// From the raw form that zkFMI takes. A wrong length is `invalid_key`.
  [[nodiscard]] static Result<SuiteSecret> from_bytes(Suite suite, ByteView bytes);

  /// Reads PKCS#8, PEM or DER, plain or encrypted. A public key is `public_key_given`.
  [[nodiscard]] static Result<SuiteSecret> parse(ByteView file_contents,
                                                 const PassphraseSource& passphrase = {});
  [[nodiscard]] static Result<SuiteSecret> load(const std::filesystem::path& path,
                                                const PassphraseSource& passphrase = {});

  [[nodiscard]] Suite suite() const noexcept { return suite_; }
  /// The raw form, valid while this object lives.
  [[nodiscard]] ByteView expose() const noexcept { return bytes_.expose(); }

  /// The contents of a secret key file: in the clear, or under a passphrase, which may not be
  /// empty.
  [[nodiscard]] SecretBytes encode(KeyEncoding encoding = KeyEncoding::pem) const;
  [[nodiscard]] Result<SecretBytes> encrypt(const SecretBytes& passphrase,
                                            KeyEncoding encoding = KeyEncoding::pem) const;

 private:
  SuiteSecret(Suite suite, SecretBytes bytes) : suite_(suite), bytes_(std::move(bytes)) {}
  Suite suite_;
  SecretBytes bytes_;
};

/// The public key of a secret of any suite, whether it signs or seals.
[[nodiscard]] Result<SuiteKey> public_key_of(const SuiteSecret& secret);

/// Wiped when it is destroyed. Threads may share one.
class SigningKey {
 public:
  /// These fail with `unsupported_suite` unless the suite signs, and with `unavailable` for SLH-DSA
  /// in a build without OpenSSL 3.5.
  [[nodiscard]] static Result<SigningKey> from(const SuiteSecret& secret);
  [[nodiscard]] static Result<SigningKey> generate(Suite suite = Suite::composite);
  [[nodiscard]] static Result<SigningKey> load(const std::filesystem::path& path,
                                               const PassphraseSource& passphrase = {});

  SigningKey(SigningKey&& other) noexcept;
  SigningKey& operator=(SigningKey&& other) noexcept;
  SigningKey(const SigningKey&) = delete;
  SigningKey& operator=(const SigningKey&) = delete;
  ~SigningKey();

  [[nodiscard]] const SuiteKey& public_key() const noexcept;

  /// A signature that holds for this purpose and this suite alone. It signs whatever it is given,
  /// so never give it bytes that someone else chose: they may be an instruction.
  [[nodiscard]] Result<Bytes> sign(Purpose purpose, ByteView message,
                                   Signing signing = Signing::hedged) const;

 private:
  struct Impl;
  explicit SigningKey(std::unique_ptr<const Impl> impl);
  std::unique_ptr<const Impl> impl_;
};

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
