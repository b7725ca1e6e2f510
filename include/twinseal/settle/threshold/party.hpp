// One member's secrets, and its side of ceremonies and attempts. EXPERIMENTAL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>
#include <twinseal/settle/threshold/exchange.hpp>
#include <twinseal/settle/threshold/group.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::threshold {

/// The most slots that a party answers with one share. The security proof has such a limit.
inline constexpr std::uint64_t kMaxSlotsAnswered = std::uint64_t{1} << 32;

/// A share that a party holds.
struct Holding {
  Group group;
  Seat seat = 0;
  std::uint64_t slots_answered = 0;
};

enum class Stage : std::uint8_t {
  open,       ///< It holds secrets that may be used once.
  finished,   ///< It holds only the last message, to send again.
  abandoned,  ///< It holds nothing.
};

/// Where a party stands in a ceremony or an attempt.
struct Standing {
  Id exchange{};
  /// `ceremony_message` or `signing_message`.
  FileKind kind{};
  Stage stage{};
  /// How many rounds it has answered.
  std::size_t rounds = 0;
};

/// A party lives in a folder, where every step is on disk before its message is released. So
/// crashes and concurrent runs can never make it answer twice with one mask, which would give its
/// share away. An old copy can, with no passphrase: NEVER BACK UP OR RESTORE the subfolder
/// `pending`, let nobody else write to it, and never clone a machine that has an open attempt.
///
/// Everything secret in the folder is encrypted under its `identity.key`. That key also opens what
/// a ceremony's first round or a dealing sent to the party, so it is as secret as the shares.
///
/// For one thread at a time. Any number of threads and processes may each open the same folder.
class Party {
 public:
  /// Makes the folder if need be, and new keys in it, under `passphrase` if that is given. Fails
  /// with `file_exists` if it holds a party, and with `unavailable` without OpenSSL 3.5.
  [[nodiscard]] static Result<Party> create(const std::filesystem::path& folder,
                                            std::string_view name,
                                            const SecretBytes* passphrase = nullptr);
  [[nodiscard]] static Result<Party> open(const std::filesystem::path& folder,
                                          const PassphraseSource& passphrase = {});

  Party(Party&& other) noexcept;
  Party& operator=(Party&& other) noexcept;
  Party(const Party&) = delete;
  Party& operator=(const Party&) = delete;
  ~Party();

  /// Its card, of which `member.card` in the folder is a copy.
  [[nodiscard]] const Member& member() const noexcept;

  /// Agrees to make a key with these members, or to sign this message: look at them first. Doing so
  /// again changes nothing. Fails with `not_authorised` if this party has no part in it,
  /// `not_found` if it holds no share of the group, `limit_exceeded` past `kMaxSlotsAnswered`, and
  /// `abandoned`.
  [[nodiscard]] Result<void> approve(const Ceremony& ceremony);
  [[nodiscard]] Result<void> approve(const Attempt& attempt);

  /// The next message to send, which has been added to the exchange, or nothing if none is due.
  /// Call it until it gives nothing, and ask `standing` whether the party has finished. A message
  /// that the exchange lacks is given again, unchanged, though a party that has finished keeps only
  /// its last. When every member's last message of a ceremony is in, this stores the share.
  ///
  /// Fails with `consent_required` before `approve`. After `misbehaved` or `diverged` the party
  /// has wiped its secrets for this exchange, and from then on fails with `abandoned`, unless it
  /// had already sent its last message.
  [[nodiscard]] Result<std::optional<Bytes>> advance(Ceremony& ceremony);
  [[nodiscard]] Result<std::optional<Bytes>> advance(Attempt& attempt);

  /// Wipes what it keeps for an exchange, for good. Shares stay. Fails with `not_found`, and with
  /// `incomplete` for a ceremony that it has confirmed and not finished: the others may be counting
  /// on its share.
  [[nodiscard]] Result<void> abandon(const Id& exchange);

  /// Stores this party's share from a dealer, who could sign alone. Anyone can write a dealing, so
  /// compare the group's id with the other members.
  [[nodiscard]] Result<void> trust_dealer(const Dealing& dealing);

  /// These fail with `not_found`.
  [[nodiscard]] Result<Holding> holding(const Id& group);
  [[nodiscard]] Result<Standing> standing(const Id& exchange) const;

  /// In order of id.
  [[nodiscard]] Result<std::vector<Holding>> holdings();
  [[nodiscard]] Result<std::vector<Standing>> standings() const;

 private:
  class Impl;
  explicit Party(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace settle::threshold
}  // namespace TWINSEAL_EXPORT twinseal
