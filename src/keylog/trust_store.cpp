// A store never rolls back because it only ever adds to the set of revisions that it walks, and
// never changes its mind about a rotation because it starts each walk from the last one.
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <set>
#include <system_error>
#include <utility>

#include <twinseal/text.hpp>
#include <twinseal/trust_store.hpp>

#include "base/descriptor.hpp"
#include "base/fail.hpp"
#include "base/paths.hpp"
#include "json/string.hpp"
#include "keylog/confirm.hpp"
#include "keylog/revision.hpp"
#include "keylog/store_file.hpp"
#include "keylog/walk.hpp"

namespace twinseal {
namespace key_log {
namespace {

namespace fs = std::filesystem;

const RevisionHash& hash_of(const Line* line) { return (*line->revision)->hash; }

std::unexpected<Error> not_pinned(std::string_view origin) {
  return fail(Reason::anchor_not_found, "the origin {} is not in the trust store",
              json::excerpt(origin));
}

Result<void> check_pinned(std::string_view origin, const fs::path& path) {
  const auto absent = is_absent(path);
  if (!absent) return pass_on(absent);
  if (*absent) return not_pinned(origin);
  return {};
}

Anchor start_of(const StoreState& state) {
  return {.pin = state.start, .requires_hybrid = state.anchor.requires_hybrid};
}

// Demands that the revisions lead where the state says, so that damage cannot pass for an older
// log.
Result<StoredOrigin> interpret(const StoreFile& file, const fs::path& path) {
  const StoreState& state = file.state;
  const Walk walk({&file.log}, start_of(state));
  if (walk.path().empty()) return damaged(path, "the revision that it starts from is missing");
  const std::vector<const Line*> to_head = walk.path_to(state.head);
  const bool up_to_date =
      hash_of(&walk.last_start()) == state.start && (state.forked || to_head == walk.path());
  if (to_head.empty() || state.forked != walk.fault().has_value() ||
      (!up_to_date && !state.successor)) {
    return damaged(path, "its revisions do not lead to the head that it names");
  }
  const SharedRevision head = *to_head.back()->revision;
  if (path.filename() != store_file_name(head->origin)) {
    return damaged(path, "it holds another origin than the one that it is named for");
  }
  std::optional<Error> fork = walk.fault();
  if (!fork && state.successor) {
    fork =
        Error{Reason::key_log_forked,
              fmt::format("the next root has signed a revision, {}, that does not descend from "
                          "the pin: revisions are missing, or a rotation abandoned the pinned one",
                          label(*state.successor))};
  }
  return StoredOrigin{
      .anchor = state.anchor,
      .head = head,
      .fork = fork,
      .rivals = state.rivals,
      .revisions_kept = file.log.impl().lines.size(),
      .trust = fork ? trust_nobody(*fork, head) : trust_head(head, state.anchor.requires_hybrid)};
}

Result<StoredOrigin> load_file(const fs::path& path, const KeyLogOptions& options) {
  const auto file = read_store_file(path, options);
  if (!file) return pass_on(file);
  return interpret(*file, path);
}

// What was kept before, and what `walk` has added. Past a limit, the oldest revisions from before
// the last rotation make way: else a thief could fill the store, and so keep out the rotation.
Result<KeyLog> revisions_to_keep(const KeyLog& before, const Walk& walk,
                                 const RevisionHash& start) {
  const std::vector<const Line*> current = walk.tree_from(start);
  std::set<RevisionHash> seen;
  for (const Line* line : current) seen.insert(hash_of(line));
  std::vector<const Line*> lines;
  for (const Line& line : before.impl().lines) {
    if (seen.insert(hash_of(&line)).second) lines.push_back(&line);
  }
  for (const Line* line : walk.path()) {
    if (seen.insert(hash_of(line)).second) lines.push_back(line);
  }
  lines.insert(lines.end(), current.begin(), current.end());

  const KeyLogOptions& limits = before.impl().options;
  std::span<const Line* const> kept = lines;
  for (std::size_t size = size_of(kept);
       size > limits.max_size || kept.size() > limits.max_revisions; kept = kept.subspan(1)) {
    if (kept.size() == current.size()) {
      return fail(Reason::limit_exceeded,
                  "the revisions since the last rotation pass the trust store's limit of {} "
                  "revisions or {} bytes for one origin",
                  limits.max_revisions, limits.max_size);
    }
    size -= size_of(kept.first(1));
  }
  for (const Line* line : kept) {
    if (line->text.size() > limits.max_revision_size) {
      return fail(Reason::limit_exceeded, "a revision passes the trust store's limit of {} bytes",
                  limits.max_revision_size);
    }
  }
  return KeyLog::Impl::of(kept, limits);
}

bool in_dispute(const StoreState& state) { return state.forked || state.successor; }

StoreState advance(StoreState state, const Walk& walk, const KeyLog& log) {
  state.forked = walk.fault().has_value();
  // Until the next root's revision is accounted for, a rotation to that root may be its rival.
  if (!state.successor || walk.counts(*state.successor)) {
    const RevisionHash& start = hash_of(&walk.last_start());
    if (!state.forked || start != state.start) state.head = hash_of(walk.path().back());
    state.start = start;
    state.successor = walk.unreached_successor();
  }
  for (const RevisionHash& rival : walk.rivals_in(log)) {
    const bool known = std::ranges::find(state.rivals, rival) != state.rivals.end();
    if (!known && state.rivals.size() < kMostRivals) state.rivals.push_back(rival);
  }
  return state;
}

// A new anchor may confirm the line that the store follows, and never choose another.
Result<void> move_anchor(StoreState& state, const Anchor& anchor, const KeyLog& kept,
                         const KeyLog& log) {
  const Anchor wanted = {.pin = anchor.pin,
                         .requires_hybrid = anchor.requires_hybrid || state.anchor.requires_hybrid};
  const Walk walk({&kept, &log}, {.pin = anchor.pin});
  if (walk.path().empty()) return std::unexpected(*walk.fault());
  const std::vector<const Line*> to_head = walk.path_to(state.head);
  if (in_dispute(state) || to_head.empty()) {
    return fail(Reason::key_log_forked,
                "the origin is pinned already, and the new pin does not lead to the head that the "
                "trust store has confirmed");
  }
  const auto after_pin = std::span(to_head).subspan(1);
  const auto is_classical = [](const Line* line) { return (*line->revision)->root.ml_dsa.empty(); };
  if (wanted.requires_hybrid && std::ranges::any_of(after_pin, is_classical)) {
    return fail(Reason::hybrid_required,
                "revisions with a classical root follow that pin, so requiring hybrid from there "
                "would take back what they say; pin a later one");
  }
  state.anchor = wanted;
  if (std::ranges::find(after_pin, state.start, hash_of) == after_pin.end()) {
    // The origin has vouched for this line afresh, which settles any rival.
    state.start = anchor.pin;
    state.rivals.clear();
  }
  return {};
}

// Every branch of a fork counts, since nobody knew which of them was the origin's.
std::vector<ListedKey> no_longer_revoked(const StoreFile& before, const Revision& head) {
  std::set<std::string_view> seen;
  for (const KeyEntry& entry : head.keys) {
    if (entry.revoked) seen.insert(text_of(entry.key.ed25519));
  }
  std::vector<ListedKey> keys;
  const Walk walk({&before.log}, start_of(before.state));
  for (const Line* line : walk.tree_from(before.state.start)) {
    for (const KeyEntry& entry : (*line->revision)->keys) {
      if (entry.revoked && seen.insert(text_of(entry.key.ed25519)).second) {
        keys.push_back(entry.key);
      }
    }
  }
  return keys;
}

Result<void> check_is_of(std::string_view origin, const KeyLog& log) {
  const std::vector<SharedRevision> revisions = log.revisions();
  if (std::ranges::any_of(revisions, [&](const auto& each) { return each->origin == origin; })) {
    return {};
  }
  if (!revisions.empty()) {
    return fail(Reason::key_log_wrong_origin, "the key log's origin is {}, and not {}",
                json::excerpt(revisions.front()->origin), json::excerpt(origin));
  }
  if (log.impl().lines.empty()) return fail(Reason::key_log_wrong_origin, "the key log is empty");
  const Line& first = log.impl().lines.front();
  return fail(Reason::key_log_wrong_origin, "the key log has no valid revision; line {}: {}",
              first.number, first.revision.error().message);
}

Result<StoreFile> new_origin(std::string_view origin, const KeyLog& log, const Anchor& anchor,
                             const KeyLogOptions& options) {
  const Walk walk({&log}, anchor);
  if (walk.fault()) return std::unexpected(*walk.fault());
  const std::string& actual = (*walk.last_start().revision)->origin;
  if (actual != origin) {
    return fail(Reason::key_log_wrong_origin, "the pinned revision's origin is {}, and not {}",
                json::excerpt(actual), json::excerpt(origin));
  }
  return StoreFile{.state = {.anchor = anchor, .start = anchor.pin},
                   .log = KeyLog::Impl::of({}, options)};
}

// The caller holds the file's lock.
Result<StoreUpdate> merge(const fs::path& path, const StoreFile& before, const KeyLog& log,
                          const std::optional<Anchor>& new_anchor) {
  std::optional<SharedRevision> previous_head;
  if (!before.log.impl().lines.empty()) {
    const auto stored = interpret(before, path);
    if (!stored) return pass_on(stored);
    previous_head = stored->head;
  }

  Walk walk({&before.log, &log}, start_of(before.state));
  StoreState state = advance(before.state, walk, log);
  if (new_anchor && in_dispute(state) && walk.has_later_root_than_pin(new_anchor->pin)) {
    // The origin says which use of the next root was its own. No confirmed rotation is undone.
    state = {.anchor = state.anchor, .start = new_anchor->pin, .head = new_anchor->pin};
    walk = Walk({&before.log, &log}, start_of(state));
    state = advance(state, walk, log);
  }
  auto kept = revisions_to_keep(before.log, walk, state.start);
  if (!kept) return pass_on(kept);
  StoreFile after = {.state = std::move(state), .log = std::move(*kept)};
  if (new_anchor) {
    if (auto moved = move_anchor(after.state, *new_anchor, after.log, log); !moved) {
      return pass_on(moved);
    }
  }
  // What is written is known to load.
  auto stored = interpret(after, path);
  if (!stored) return pass_on(stored);
  if (!previous_head && stored->fork) return std::unexpected(*stored->fork);
  if (after != before) {
    if (auto written = write_store_file(path, after); !written) return pass_on(written);
  }

  const bool has_head = std::ranges::any_of(
      log.revisions(), [&](const SharedRevision& each) { return each->hash == after.state.head; });
  const bool rotated = previous_head && after.state.start != before.state.start;
  auto reinstated = rotated ? no_longer_revoked(before, *stored->head) : std::vector<ListedKey>();
  return StoreUpdate{.stored = std::move(*stored),
                     .previous_head = std::move(previous_head),
                     .log_is_behind = !has_head,
                     .ignored = walk.ignored_in(log),
                     .no_longer_revoked = std::move(reinstated)};
}

}  // namespace
}  // namespace key_log

namespace fs = std::filesystem;

Result<fs::path> TrustStore::default_folder() {
  // The XDG Base Directory Specification has a relative path ignored.
  const auto absolute = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value == '/' ? std::optional<fs::path>(value) : std::nullopt;
  };
  if (const auto data = absolute("XDG_DATA_HOME")) return *data / "twinseal/trust";
  if (const auto home = absolute("HOME")) return *home / ".local/share/twinseal/trust";
  return fail(Reason::unavailable,
              "the trust store has no place: neither XDG_DATA_HOME nor HOME is an absolute path");
}

fs::path TrustStore::file_of(std::string_view origin) const {
  return folder_ / key_log::store_file_name(origin);
}

Result<StoreUpdate> TrustStore::pin(std::string_view origin, const KeyLog& log,
                                    const Anchor& anchor) const {
  const fs::path path = file_of(origin);
  const auto fresh = key_log::new_origin(origin, log, anchor, options_);
  // A pin that fails makes no folder either.
  if (!fresh && is_absent(path).value_or(false)) return pass_on(fresh);
  if (auto made = make_private_folders(folder_); !made) return pass_on(made);
  const auto lock = FileLock::acquire(path);
  if (!lock) return pass_on(lock);

  const auto absent = is_absent(path);
  if (!absent) return pass_on(absent);
  const bool known = !*absent;
  const auto before = known ? key_log::read_store_file(path, options_, &log) : fresh;
  if (!before) return pass_on(before);
  return key_log::merge(path, *before, log, known ? std::optional(anchor) : std::nullopt);
}

Result<StoreUpdate> TrustStore::update(std::string_view origin, const KeyLog& log) const {
  const fs::path path = file_of(origin);
  if (auto pinned = key_log::check_pinned(origin, path); !pinned) return pass_on(pinned);
  if (auto right = key_log::check_is_of(origin, log); !right) return pass_on(right);
  const auto lock = FileLock::acquire(path);
  if (!lock) return pass_on(lock);
  if (auto pinned = key_log::check_pinned(origin, path); !pinned) return pass_on(pinned);
  const auto before = key_log::read_store_file(path, options_, &log);
  if (!before) return pass_on(before);
  return key_log::merge(path, *before, log, std::nullopt);
}

Result<StoredOrigin> TrustStore::load(std::string_view origin) const {
  const fs::path path = file_of(origin);
  if (auto pinned = key_log::check_pinned(origin, path); !pinned) return pass_on(pinned);
  return key_log::load_file(path, options_);
}

Result<std::vector<Result<StoredOrigin>>> TrustStore::list() const {
  std::vector<Result<StoredOrigin>> origins;
  if (is_absent(folder_).value_or(false)) return origins;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    if (!key_log::is_store_file_name(entry->path().filename().native())) continue;
    auto origin = key_log::load_file(entry->path(), options_);
    if (origin || !is_absent(entry->path()).value_or(false)) origins.push_back(std::move(origin));
  }
  if (error) return io_failure("list", printable(folder_.native()), error.value());
  std::ranges::sort(origins, {}, [](const Result<StoredOrigin>& each) {
    return std::pair<bool, std::string_view>(!each,
                                             each ? each->head->origin : each.error().message);
  });
  return origins;
}

Result<void> TrustStore::remove(std::string_view origin) const {
  const fs::path path = file_of(origin);
  if (auto pinned = key_log::check_pinned(origin, path); !pinned) return pass_on(pinned);
  const auto lock = FileLock::acquire(path);
  if (!lock) return pass_on(lock);
  if (::unlink(path.c_str()) == 0) return {};
  if (errno == ENOENT) return key_log::not_pinned(origin);
  return io_failure("remove", printable(path.native()), errno);
}

}  // namespace twinseal
