// Files of any size, encrypted to several recipients in bounded memory. The format is age v1
// (c2sp.org/age), with its hybrid recipient type, mlkem768x25519. A file does not say who made it.
// Before OpenSSL 3.5, making or reading a key fails with `unavailable`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::age {

/// Of one encrypted file, whatever their types.
inline constexpr std::size_t kMaxRecipients = 1024;
inline constexpr std::size_t kMaxHeaderSize = std::size_t{2} << 20;
inline constexpr std::size_t kMaxRecipientsFileSize = std::size_t{4} << 20;
/// Of one `Identities`. A file of them may have `kMaxKeyFileSize` bytes.
inline constexpr std::size_t kMaxIdentities = 20;
/// The most that an encrypted identity file may ask of scrypt, as log2(N). This much takes 1 GiB.
inline constexpr unsigned kMaxWorkFactor = 20;

/// Fills the start of the buffer and says how much of it, as `InputFile::read` does: zero means the
/// end. Its error is passed on.
using Source = std::function<Result<std::size_t>(std::span<std::uint8_t> buffer)>;

/// Takes all of the bytes, which last only for the call. Its error is passed on.
using Sink = std::function<Result<void>(ByteView bytes)>;

/// A public key. An immutable value, both of whose halves have been checked.
class Recipient {
 public:
  /// From "age1pq1...". Any other type of recipient is `key_unsupported`, and an identity is
  /// `secret_key_given`. A half that is not canonical, or is weak, is `invalid_key`. Errors never
  /// quote `text`.
  [[nodiscard]] static Result<Recipient> parse(std::string_view text);

  /// A recipients file: at least one, a line each, among blank lines and comments that start with
  /// #.
  [[nodiscard]] static Result<std::vector<Recipient>> parse_all(ByteView file_contents);
  [[nodiscard]] static Result<std::vector<Recipient>> load_all(const std::filesystem::path& path);

  [[nodiscard]] std::string encode() const;

  /// The ML-KEM-768 key and then the X25519 key, valid while this object lives.
  [[nodiscard]] ByteView bytes() const noexcept { return raw_; }

  /// "sha256:" and the hex SHA-256 of `bytes`.
  [[nodiscard]] std::string fingerprint() const;

  friend bool operator==(const Recipient&, const Recipient&) = default;

 private:
  friend class Identities;
  explicit Recipient(Bytes raw) : raw_(std::move(raw)) {}
  Bytes raw_;
};

/// The secret keys of identity files: at least one. They are wiped when this is destroyed.
/// Threads may share it.
class Identities {
 public:
  /// One new key.
  [[nodiscard]] static Result<Identities> generate();

  /// Reads lines of "AGE-SECRET-KEY-PQ-1...", among blank lines and comments, or such a file
  /// encrypted to a passphrase. Identities of age's other types are passed over, and are
  /// `key_unsupported` if there is nothing else. A recipient is `public_key_given`.
  [[nodiscard]] static Result<Identities> parse(ByteView file_contents,
                                                const PassphraseSource& passphrase = {});
  [[nodiscard]] static Result<Identities> load(const std::filesystem::path& path,
                                               const PassphraseSource& passphrase = {});

  Identities(Identities&& other) noexcept;
  Identities& operator=(Identities&& other) noexcept;
  Identities(const Identities&) = delete;
  Identities& operator=(const Identities&) = delete;
  ~Identities();

  /// The keys of both, in that order. Fails with `limit_exceeded`.
  [[nodiscard]] static Result<Identities> join(Identities first, Identities second);

  /// In the order of the file.
  [[nodiscard]] std::vector<Recipient> recipients() const;

  /// The contents of an identity file, in the clear.
  [[nodiscard]] SecretBytes encode() const;

  /// The same under a passphrase, which may not be empty, and armored. This takes 256 MiB.
  [[nodiscard]] Result<SecretBytes> encrypt(const SecretBytes& passphrase) const;

 private:
  friend Result<void> decrypt(const Identities& identities, const Source& ciphertext,
                              const Sink& plaintext);
  struct Impl;
  explicit Identities(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

enum class Encoding : std::uint8_t { binary, armored };

/// Fails with `invalid_argument` if there are no recipients, or `limit_exceeded` if too many.
[[nodiscard]] Result<void> encrypt(std::span<const Recipient> recipients, const Source& plaintext,
                                   const Sink& ciphertext, Encoding encoding = Encoding::binary);

/// Reads either encoding. `plaintext` is given each chunk of 64 KiB once it has proved authentic
/// and in its place, but only success says that the file is whole: after a failure, discard what
/// came before it.
///
/// The verdicts are `malformed`, `unknown_version`, `limit_exceeded`, `unknown_key` if the file is
/// for none of the identities, and `invalid_ciphertext` if it was altered, cut short or extended.
[[nodiscard]] Result<void> decrypt(const Identities& identities, const Source& ciphertext,
                                   const Sink& plaintext);

enum class FileKind : std::uint8_t { other, recipients, identities, encrypted };

/// What a file that begins so is meant to be, even if it is damaged. Identities of any type count.
/// An encrypted identity file is `encrypted`.
[[nodiscard]] FileKind kind_of(ByteView beginning);

/// What the header of an encrypted file claims. None of it is authenticated.
struct Summary {
  Encoding encoding = Encoding::binary;
  /// One for each recipient, in visible ASCII: "mlkem768x25519", "X25519".
  std::vector<std::string> recipient_types;
  /// Whether it is encrypted to a passphrase, as an encrypted identity file is.
  bool passphrase = false;
};

/// `beginning` must hold the whole header.
[[nodiscard]] Result<Summary> summarize(ByteView beginning);

}  // namespace settle::age
}  // namespace TWINSEAL_EXPORT twinseal
