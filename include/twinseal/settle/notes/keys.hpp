// A wallet's secret, and what it hands to others. EXPERIMENTAL. Each is one line of text with a
// checksum, which is read in either case and with space or line breaks anywhere in it. Parsers fail
// with `invalid_encoding` or `unknown_version`, and never quote what they were given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/notes/bundle.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::notes {

/// The most that a parser here reads. More is `limit_exceeded`.
inline constexpr std::size_t kMaxTextSize = std::size_t{16} << 10;

enum class TextKind : std::uint8_t { master_secret, viewing_key, address, disclosure, ticket };

/// What a text says that it is, from how it opens.
[[nodiscard]] std::optional<TextKind> kind_of(std::string_view text);

/// For people: "viewing key".
[[nodiscard]] std::string_view name_of(TextKind kind) noexcept;

/// All that a wallet needs, besides the ledger, to find and spend its notes. It serves on any
/// number of ledgers, where it has unrelated addresses. Wiped when it is destroyed.
class MasterSecret {
 public:
  [[nodiscard]] static MasterSecret generate();

  /// Reads either form. Fails as `SecretKey::parse` does for a missing or wrong passphrase.
  [[nodiscard]] static Result<MasterSecret> parse(ByteView contents,
                                                  const PassphraseSource& passphrase = {});

  /// Short enough to write down.
  [[nodiscard]] SecretBytes text() const;
  /// PEM, under a passphrase, which may not be empty.
  [[nodiscard]] Result<SecretBytes> encrypt(const SecretBytes& passphrase) const;

  /// 32 bytes, valid while this object lives.
  [[nodiscard]] ByteView expose() const noexcept { return bytes_.expose(); }

 private:
  explicit MasterSecret(SecretBytes bytes) : bytes_(std::move(bytes)) {}
  SecretBytes bytes_;
};

/// Where to pay. It never appears on the ledger, and a wallet's addresses cannot be linked.
struct Address {
  Net net{};
  Word owner{};
  /// Of the suite `x25519_ml_kem_768`.
  SuiteKey delivery;
  /// Only in a venue's address: the key to which orders are locked.
  std::optional<Word> venue;

  [[nodiscard]] static Result<Address> parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Address&, const Address&) = default;
};

enum class View : std::uint8_t {
  /// Payments to the address, and not whether they are spent.
  incoming,
  /// Also spends, payments made, reservations and their fills.
  full,
};

/// Shows one address's notes, and cannot spend them. It shows what was properly delivered, and not
/// that nothing else is held. Wiped when it is destroyed.
class ViewingKey {
 public:
  /// A full key whose parts do not make its address is `invalid_key`.
  [[nodiscard]] static Result<ViewingKey> parse(std::string_view text);
  [[nodiscard]] SecretBytes text() const;

  [[nodiscard]] View view() const noexcept;
  [[nodiscard]] Net net() const noexcept;

  /// Valid while this object lives.
  [[nodiscard]] ByteView expose() const noexcept { return bytes_.expose(); }

 private:
  friend class Wallet;
  explicit ViewingKey(SecretBytes bytes) : bytes_(std::move(bytes)) {}
  SecretBytes bytes_;
};

/// One note, opened. It shows that an address was paid, and lets nobody spend the note or see it
/// spent.
struct Disclosure {
  Net net{};
  /// That of the address that was paid.
  Word owner{};
  std::string asset;
  Amount value = 0;
  Word r{};
  /// In the tree, and that of its bundle among the ledger's.
  std::uint64_t position = 0;
  std::uint64_t serial = 0;

  [[nodiscard]] static Result<Disclosure> parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  /// Fails with `content_mismatch` unless a settled bundle, whose first commitment is at
  /// `first_position`, has this note.
  [[nodiscard]] Result<void> check(const Bundle& bundle, std::uint64_t first_position) const;

  friend bool operator==(const Disclosure&, const Disclosure&) = default;
};

}  // namespace settle::notes
}  // namespace TWINSEAL_EXPORT twinseal
