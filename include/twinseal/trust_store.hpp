// A verifier's memory of the origins that it has pinned, so that no later log can take back what an
// earlier one showed. It never uses the network.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/key_log.hpp>
#include <twinseal/result.hpp>
#include <twinseal/trust.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// What the store knows of one origin.
struct StoredOrigin {
  Anchor anchor;
  /// The last head that was confirmed, which also names the origin.
  SharedRevision head;
  /// Why nothing is confirmed, if that is so: the log has forked, which a rotation may end; or the
  /// next root has taken over on a line that does not reach the pin, which the missing revisions
  /// may end. A new pin may end either. An item that names a key which `head` revoked stays refused
  /// meanwhile.
  std::optional<Error> fork;
  /// Rotations that were seen to compete with the confirmed line, and were not followed.
  std::vector<RevisionHash> rivals;
  std::size_t revisions_kept = 0;
  Trust trust;
};

/// What a log changed.
struct StoreUpdate {
  StoredOrigin stored;
  /// The head before this, if the origin was known.
  std::optional<SharedRevision> previous_head;
  /// Whether the log lacks the store's head: it is older, or from another branch.
  bool log_is_behind = false;
  std::vector<IgnoredLine> ignored;
  /// Keys that the previous head revoked, or a branch of its fork did, and the new head does not.
  /// Only a rotation can do that.
  std::vector<ListedKey> no_longer_revoked;
};

/// A folder with a file for each origin. Any number of threads and processes may use it at once,
/// and a failure or a kill leaves each origin as it was before or as it is after.
///
/// An origin that is not pinned is `anchor_not_found`, a file that was damaged `malformed`, and one
/// from a later release `unavailable`.
class TrustStore {
 public:
  /// `options` limits what is kept for each origin. The folder is made when it is first written to.
  explicit TrustStore(std::filesystem::path folder, KeyLogOptions options = {})
      : folder_(std::move(folder)), options_(std::move(options)) {}

  /// `twinseal/trust` under `XDG_DATA_HOME`, or else under `~/.local/share`.
  [[nodiscard]] static Result<std::filesystem::path> default_folder();

  /// The file that holds `origin`, or would. Its name is a hash, since an origin is someone's text.
  [[nodiscard]] std::filesystem::path file_of(std::string_view origin) const;

  /// Starts to trust `origin`. Fails, and stores nothing, unless `anchor` leads to a head in `log`
  /// and that is `origin`'s (`key_log_wrong_origin`).
  ///
  /// For a known origin this is an update that also moves the pin, or starts to require hybrid. It
  /// fails, with `key_log_forked` or `hybrid_required`, unless the store's head descends from the
  /// new pin. A pin with a later root than any that the store has confirmed also ends a fork.
  [[nodiscard]] Result<StoreUpdate> pin(std::string_view origin, const KeyLog& log,
                                        const Anchor& anchor) const;

  /// Adds what `log` has that is new. A fork or a rival is remembered and reported, and is no
  /// failure. Fails with `key_log_wrong_origin` if no revision in `log` is `origin`'s.
  [[nodiscard]] Result<StoreUpdate> update(std::string_view origin, const KeyLog& log) const;

  /// Verifies the stored revisions again, so do it once for many items.
  [[nodiscard]] Result<StoredOrigin> load(std::string_view origin) const;

  /// Every origin by name, and then an error for each file that cannot be loaded.
  [[nodiscard]] Result<std::vector<Result<StoredOrigin>>> list() const;

  /// Forgets `origin`, even if its file is damaged, and with it every revocation.
  [[nodiscard]] Result<void> remove(std::string_view origin) const;

 private:
  std::filesystem::path folder_;
  KeyLogOptions options_;
};

}  // namespace TWINSEAL_EXPORT twinseal
