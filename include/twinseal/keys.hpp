// Signing keys and their files. A hybrid key is the composite id-MLDSA65-Ed25519-SHA512; a
// classical key is Ed25519 alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/digest.hpp>
#include <twinseal/result.hpp>
#include <twinseal/runtime.hpp>
#include <twinseal/secret.hpp>

namespace TWINSEAL_EXPORT twinseal {

inline constexpr std::size_t kEd25519KeySize = 32;
inline constexpr std::size_t kEd25519SignatureSize = 64;
inline constexpr std::size_t kMlDsa65KeySize = 1952;
inline constexpr std::size_t kMlDsa65SignatureSize = 3309;
inline constexpr std::size_t kHybridSignatureSize = kMlDsa65SignatureSize + kEd25519SignatureSize;
inline constexpr std::size_t kMaxKeyFileSize = std::size_t{64} * 1024;

enum class KeyKind : std::uint8_t { hybrid, classical };
enum class KeyEncoding : std::uint8_t { pem, der };

/// An immutable value. Its Ed25519 half is always a canonical point that is not of small order.
class PublicKey {
 public:
  /// Reads a SubjectPublicKeyInfo, PEM or DER. A secret key is `secret_key_given`.
  [[nodiscard]] static Result<PublicKey> parse(ByteView file_contents);
  [[nodiscard]] static Result<PublicKey> load(const std::filesystem::path& path);

  /// From the raw halves. Without `ml_dsa` the key is classical.
  [[nodiscard]] static Result<PublicKey> from_halves(ByteView ed25519, ByteView ml_dsa = {});

  [[nodiscard]] KeyKind kind() const noexcept;

  /// The raw halves, valid while this object lives. `ml_dsa` is empty for a classical key.
  [[nodiscard]] ByteView ed25519() const noexcept;
  [[nodiscard]] ByteView ml_dsa() const noexcept;

  /// The contents of a public key file.
  [[nodiscard]] Bytes encode(KeyEncoding encoding = KeyEncoding::pem) const;

  /// "sha256:" and the hex SHA-256 of the DER encoding, which covers both halves.
  [[nodiscard]] std::string fingerprint() const;

  friend bool operator==(const PublicKey&, const PublicKey&) = default;

  class Impl;

 private:
  explicit PublicKey(Bytes raw) : raw_(std::move(raw)) {}
  Bytes raw_;
};

/// Asked for the passphrase only if a key turns out to be encrypted. Its error is passed on.
using PassphraseSource = std::function<Result<SecretBytes>()>;

struct SignOptions {
  /// Up to 255 bytes that the verifier must give too. Hybrid keys only.
  ByteView context;
  Signing signing = Signing::hedged;
};

/// Wiped when it is destroyed. Threads may share one.
class SecretKey {
 public:
  [[nodiscard]] static Result<SecretKey> generate(KeyKind kind = KeyKind::hybrid,
                                                  Backend backend = Backend::standard);

  /// Reads PKCS#8, PEM or DER, plain or encrypted. A public key is `public_key_given`.
  [[nodiscard]] static Result<SecretKey> parse(ByteView file_contents,
                                               const PassphraseSource& passphrase = {},
                                               Backend backend = Backend::standard);
  [[nodiscard]] static Result<SecretKey> load(const std::filesystem::path& path,
                                              const PassphraseSource& passphrase = {},
                                              Backend backend = Backend::standard);

  SecretKey(SecretKey&& other) noexcept;
  SecretKey& operator=(SecretKey&& other) noexcept;
  SecretKey(const SecretKey&) = delete;
  SecretKey& operator=(const SecretKey&) = delete;
  ~SecretKey();

  [[nodiscard]] const PublicKey& public_key() const noexcept;

  /// The backend that signs with this key: `native` or `openssl`.
  [[nodiscard]] Backend backend() const noexcept;

  /// The contents of a secret key file, in the clear.
  [[nodiscard]] Result<SecretBytes> encode(KeyEncoding encoding = KeyEncoding::pem) const;

  /// The same under a passphrase, which may not be empty.
  [[nodiscard]] Result<SecretBytes> encrypt(const SecretBytes& passphrase,
                                            KeyEncoding encoding = KeyEncoding::pem) const;

  /// The composite signature (ML-DSA-65, then Ed25519) or, from a classical key, plain Ed25519.
  /// This signs whatever it is given, a record's message included: for bytes that someone else
  /// chose, use a context or `sign_raw`.
  [[nodiscard]] Result<Bytes> sign(ByteView message, const SignOptions& options = {}) const;

  /// The same signature, from the message's digest. Hybrid keys only.
  [[nodiscard]] Result<Bytes> sign_digest(const Sha512Digest& digest,
                                          const SignOptions& options = {}) const;

 private:
  struct Impl;
  explicit SecretKey(std::unique_ptr<const Impl> impl);
  std::unique_ptr<const Impl> impl_;
};

/// The bytes M' that both halves of a hybrid key sign, for devices that hold the halves apart. The
/// ML-DSA half signs them under the context `kCompositeLabel`. Fails if `context` is too long.
[[nodiscard]] Result<Bytes> composite_message(const Sha512Digest& digest, ByteView context = {});

inline constexpr std::string_view kCompositeLabel = "COMPSIG-MLDSA65-Ed25519-SHA512";

}  // namespace TWINSEAL_EXPORT twinseal
