// Key logs: an origin's signed history of its keys, one revision a line. Every value here is
// immutable unless it says otherwise, so copies are cheap and threads may share one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/files.hpp>
#include <twinseal/json.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>
#include <twinseal/time.hpp>
#include <twinseal/trust.hpp>
#include <twinseal/verifier.hpp>

namespace TWINSEAL_EXPORT twinseal {

using RevisionHash = std::array<std::uint8_t, 32>;
using RootCommitment = std::array<std::uint8_t, 32>;

/// What a revision's `next_root` holds if `key` is to be the next root.
[[nodiscard]] RootCommitment root_commitment(const PublicKey& key);

/// A key as a revision spells it. It need not be usable, which `PublicKey::from_halves` decides.
struct ListedKey {
  std::array<std::uint8_t, kEd25519KeySize> ed25519{};
  /// Empty for a classical key.
  Bytes ml_dsa;

  friend bool operator==(const ListedKey&, const ListedKey&) = default;
};

/// A signing key, which speaks for the origin in [`not_before`, `not_after`) unless it is revoked.
struct KeyEntry {
  ListedKey key;
  Time not_before;
  std::optional<Time> not_after;
  bool revoked = false;

  friend bool operator==(const KeyEntry&, const KeyEntry&) = default;
};

struct Revision {
  /// All zero until the revision is signed, since it covers the signatures.
  RevisionHash hash{};
  /// The signer's text: never open it as a path.
  std::string origin;
  std::uint64_t seq = 0;
  std::optional<RevisionHash> parent;
  Time issued_at;
  /// The key that signs this revision.
  ListedKey root;
  /// A commitment to the only key that may replace `root`.
  RootCommitment next_root{};
  std::vector<KeyEntry> keys;
};

/// Never null.
using SharedRevision = std::shared_ptr<const Revision>;

// Relying on a log.

/// What a verifier learnt from the origin by a channel that it trusts.
struct Anchor {
  RevisionHash pin{};
  /// Follow only revisions with a hybrid root, and leave classical items unconfirmed.
  bool requires_hybrid = false;
};

/// A line that had no part in finding the head. The pin's ancestors and repeats are not reported.
struct IgnoredLine {
  enum class Cause : std::uint8_t {
    invalid,      ///< It breaks a rule, which `error` names.
    unconnected,  ///< Its parent is missing, or is ignored for one of these two causes.
    abandoned,    ///< It is on a branch that a rotation, or the pin, left behind.
    rival,        ///< It is, or follows, a rotation that competes with the line being followed.
  };

  std::uint64_t line = 0;  ///< From 1.
  Cause cause = Cause::invalid;
  Error error;
};

/// Where an anchor leads.
struct KeyLogWalk {
  /// The revision that states the origin's keys. Otherwise unconfirmed: `anchor_not_found` or
  /// `key_log_forked`. A log cannot show that it is complete, so a later one may exist.
  Checked<SharedRevision> head;
  /// From the pinned revision to the head or, in a forked log, to the last undisputed rotation.
  std::vector<SharedRevision> path;
  std::vector<IgnoredLine> ignored;
  /// Confirms signers against the head, without the log. With no head, it confirms nobody.
  Trust trust;
};

struct LineVerdict {
  std::uint64_t line = 0;  ///< From 1.
  Checked<SharedRevision> revision;
};

// Publishing one.

/// Lets a rotation start from an earlier revision, and so abandon those after it: the way out when
/// a thief has used the root.
struct Rewind {
  /// No rotation may have replaced its root, or the new one would be a rival to that.
  RevisionHash from{};
  /// Keep revoked whatever the abandoned revisions revoked.
  bool carry_revocations = true;
};

struct KeyLogOptions {
  std::size_t max_size = std::size_t{256} << 20;
  /// Any line counts as one, unless it is blank or repeats another byte for byte.
  std::size_t max_revisions = 10'000;
  std::size_t max_revision_size = kDefaultMaxRecordSize;
  /// By default, `Verifier::shared()`.
  std::optional<Verifier> verifier;
};

/// A log's lines, each checked once for its form and its signature.
class KeyLog {
 public:
  /// A bad line is no failure: it gets a verdict, or is ignored. Fails with `limit_exceeded`, or
  /// with `key_log_malformed` on UTF-16.
  [[nodiscard]] static Result<KeyLog> parse(std::string_view text,
                                            const KeyLogOptions& options = {});
  [[nodiscard]] static Result<KeyLog> read(InputFile& file, const KeyLogOptions& options = {});

  /// Finds the head. The order of the lines does not matter, nor do repeats.
  [[nodiscard]] KeyLogWalk walk(const Anchor& anchor) const;

  /// A verdict for each line that is not blank, against the last accepted one. This shows that the
  /// log agrees with itself, and nothing about whose it is.
  [[nodiscard]] std::vector<LineVerdict> check_in_order() const;

  /// Each revision that is well formed and signed by the root that it names, once, by `seq` and
  /// then in the file's order. Anyone can make such a revision.
  [[nodiscard]] std::vector<SharedRevision> revisions() const;

  /// This log with one more revision at its end, in order and without abandoned branches, so that
  /// `check_in_order` accepts every line. A revision that is already on that line changes nothing.
  ///
  /// Fails, with the rule's reason, if a verifier would refuse `line` or any line of this log; with
  /// `key_log_forked` if the parent is not the head, unless `rewind` names it; and with
  /// `limit_exceeded` unless room stays for a last revocation and a last rotation.
  [[nodiscard]] Result<KeyLog> append(std::string_view line,
                                      const std::optional<Rewind>& rewind = {}) const;

  /// The lines that are not blank, each with a line break.
  [[nodiscard]] std::string text() const;

  struct Impl;
  [[nodiscard]] const Impl& impl() const noexcept { return *impl_; }

 private:
  explicit KeyLog(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

struct NewKey {
  PublicKey key;
  Time not_before;
  std::optional<Time> not_after;
};

/// Binds only a signer who tells the truth about the time. Revoke a key that may have leaked.
struct Retirement {
  PublicKey key;
  Time not_after;
};

struct Roots {
  /// The key that will sign the revision.
  PublicKey root;
  /// Only a hash of it is published. It must be new to the log, and hybrid if `root` is.
  PublicKey next_root;
};

struct KeyLogChange {
  /// A rotation: `root` is the key that the log committed to.
  std::optional<Roots> rotate;
  /// Only with a rotation.
  std::optional<Rewind> rewind;
  std::vector<NewKey> add;
  std::vector<Retirement> retire;
  std::vector<PublicKey> revoke;
  /// By default now, or the parent's time if the clock is behind that.
  std::optional<Time> issued_at;
};

/// A revision that awaits its signature, for a root that is offline or shared by a committee.
class PreparedRevision {
 public:
  /// Revision 0. Fails with `invalid_argument`, `key_log_malformed` or `limit_exceeded`.
  [[nodiscard]] static Result<PreparedRevision> first(std::string_view origin, const Roots& roots,
                                                      const std::vector<NewKey>& keys,
                                                      std::optional<Time> issued_at = {},
                                                      const KeyLogOptions& options = {});

  /// Fails wherever `log.append` would, and with `invalid_argument` if `change` names a key that is
  /// not listed, reuses a key, or changes nothing.
  [[nodiscard]] static Result<PreparedRevision> next(const KeyLog& log, const KeyLogChange& change);

  /// Rebuilds a prepared revision from its `message`, byte for byte.
  [[nodiscard]] static Result<PreparedRevision> parse(std::string_view message,
                                                      std::size_t max_size = kDefaultMaxRecordSize);

  /// What `SecretKey::sign` must sign. It begins with `kRevisionPrefix`.
  [[nodiscard]] std::string_view message() const noexcept;
  [[nodiscard]] const PublicKey& signer() const noexcept;
  /// What the signer is approving.
  [[nodiscard]] const Revision& revision() const noexcept;

  /// Verifies `signature`, and only then returns the line to append. Publish at most one of the
  /// revisions that were prepared on one parent, and one signature of it: a second is a fork.
  [[nodiscard]] Result<std::string> attach(ByteView signature) const;

  struct Impl;

 private:
  explicit PreparedRevision(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

inline constexpr std::string_view kRevisionPrefix = "wai:key-set\x01";

/// What `KeyLogFile::append` did.
struct Appended {
  SharedRevision head;
  /// Where the log as it stood was saved, if the new one leaves out some of its revisions.
  std::optional<std::filesystem::path> saved;
};

/// A publisher's log, locked for as long as this object lives, so that two writers take turns and
/// never sign two children of one parent. For one thread at a time.
class KeyLogFile {
 public:
  /// Waits for the lock. A file that does not exist is an empty log.
  [[nodiscard]] static Result<KeyLogFile> open(const std::filesystem::path& path,
                                               const KeyLogOptions& options = {});

  [[nodiscard]] const KeyLog& log() const noexcept { return log_; }

  /// `KeyLog::append`, durably. A failure or a kill leaves the old log or the new one.
  [[nodiscard]] Result<Appended> append(std::string_view line,
                                        const std::optional<Rewind>& rewind = {});

 private:
  KeyLogFile(std::filesystem::path path, FileLock lock, KeyLog log)
      : path_(std::move(path)), lock_(std::move(lock)), log_(std::move(log)) {}
  std::filesystem::path path_;
  FileLock lock_;
  KeyLog log_;
};

}  // namespace TWINSEAL_EXPORT twinseal
