#include "keylog/append.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/fail.hpp"
#include "json/string.hpp"
#include "keylog/revision.hpp"
#include "keylog/rules.hpp"
#include "keylog/walk.hpp"

namespace twinseal {
namespace key_log {
namespace {

// The most by which a revision that lists no new key can outgrow its parent: a parent's hash in
// place of null and a longer number; and a hybrid root in place of a classical one.
constexpr std::size_t kLinkGrowth = 128;
constexpr std::size_t kHybridGrowth = (2 * (kMlDsa65KeySize + kMlDsa65SignatureSize)) + 128;

const Revision& revision_of(const Line* line) { return **line->revision; }

// `child` has passed rule 6, so its entries begin with its parent's.
bool only_revokes(const Revision& parent, const Revision& child) {
  const auto [kept, changed] = std::ranges::mismatch(parent.keys, child.keys, {},
                                                     &KeyEntry::not_after, &KeyEntry::not_after);
  return kept == parent.keys.end() &&
         std::ranges::all_of(changed, child.keys.end(), &KeyEntry::revoked);
}

std::unexpected<Error> unsound(std::uint64_t line, const Error& error) {
  return fail(error.reason, "line {}: {}; nothing can be added until the log is whole again", line,
              error.message);
}

// A second rotation away from the root at the end of `path` would be a rival to the first. A rival
// to the rotation that installed that root is no hindrance: its thief can always sign one.
Result<void> check_not_replaced(const KeyLog& log, std::span<const Line* const> path) {
  std::size_t first = path.size() - 1;
  while (first > 0 && !is_rotation(revision_of(path[first - 1]), revision_of(path[first]))) --first;
  const Walk walk({&log}, {.pin = revision_of(path[first]).hash});
  if (walk.has_two_rotations()) {
    return fail(Reason::key_log_forked, "{}; start from the one that is yours, or from after it",
                walk.fault()->message);
  }
  if (&walk.last_start() == path[first]) return {};
  return fail(Reason::key_log_forked,
              "a rotation must start from {} or from one of its descendants, and {} is neither",
              label(revision_of(&walk.last_start())), label(revision_of(path.back())));
}

}  // namespace

void Halves::add(const ListedKey& key) {
  halves_.insert(text_of(key.ed25519));
  if (!key.ml_dsa.empty()) halves_.insert(text_of(key.ml_dsa));
}

bool Halves::shares_one_with(const ListedKey& key) const {
  return halves_.contains(text_of(key.ed25519)) || halves_.contains(text_of(key.ml_dsa));
}

Result<Tip> Tip::find(const KeyLog& log, const std::optional<Rewind>& rewind) {
  Tip tip;
  tip.limits_ = &log.impl().options;
  tip.rewind_ = rewind;
  for (const Line& line : log.impl().lines) {
    if (!line.revision) return unsound(line.number, line.revision.error());
  }
  if (log.impl().lines.empty()) return tip;

  const Walk walk({&log}, {.pin = log.revisions().front()->hash});
  for (const IgnoredLine& line : walk.ignored_in(log)) {
    if (line.cause != IgnoredLine::Cause::abandoned) return unsound(line.line, line.error);
  }
  if (walk.fault() && !rewind) return std::unexpected(*walk.fault());
  tip.current_ = walk.tree_from(revision_of(&walk.last_start()).hash);
  tip.path_ = rewind ? walk.path_to(rewind->from) : walk.path();
  if (!rewind) return tip;
  if (tip.path_.empty()) {
    return fail(Reason::key_log_forked, "the log has no revision {} to rotate from",
                label(rewind->from));
  }
  if (auto sole = check_not_replaced(log, tip.path_); !sole) return pass_on(sole);
  return tip;
}

void Tip::carry_revocations(Revision& child) const {
  if (!rewind_ || !rewind_->carry_revocations) return;
  std::map<std::string_view, KeyEntry*> places;
  Halves in_use;
  in_use.add(child.root);
  for (KeyEntry& entry : child.keys) {
    places.emplace(text_of(entry.key.ed25519), &entry);
    in_use.add(entry.key);
  }
  std::vector<KeyEntry> added;
  for (const Line* line : current_) {
    for (const KeyEntry& entry : revision_of(line).keys) {
      if (!entry.revoked) continue;
      if (const auto place = places.find(text_of(entry.key.ed25519)); place != places.end()) {
        place->second->revoked = true;
      } else if (!in_use.shares_one_with(entry.key) && !commits_in_either_form(child, entry.key)) {
        // A thief may have listed what rule 1 would now refuse. Left out, it confirms nothing.
        added.push_back(entry);
        in_use.add(entry.key);
      }
    }
  }
  child.keys.insert(child.keys.end(), added.begin(), added.end());
}

Result<void> Tip::check_parent(const Revision& child) const {
  if (path_.empty()) {
    if (child.seq == 0) return {};
    return fail(Reason::key_log_chain_broken,
                "the log is empty, so revision {} has no parent in it", child.seq);
  }
  const Revision& parent = revision_of(path_.back());
  if (child.seq == 0) {
    return fail(Reason::file_exists, "there is already a key log here, of the origin {}",
                json::excerpt(parent.origin));
  }
  if (auto same = check_origin(parent, child); !same) return same;
  if (child.parent != parent.hash) {
    return fail(
        Reason::key_log_forked,
        "the revision follows {}, but the log goes on from {}, so adding it would be a fork",
        label(*child.parent), label(parent));
  }
  if (rewind_ && !is_rotation(parent, child)) {
    return fail(Reason::key_log_forked, "only a rotation may start from an earlier revision");
  }
  return check_succession(parent, child);
}

// Each revision leaves room for what may still be needed after it: a revocation, then a rotation.
Result<void> Tip::check_room(const Revision& child, std::size_t size) const {
  std::size_t spare = 2;
  if (!path_.empty() && only_revokes(revision_of(path_.back()), child)) {
    spare = is_rotation(revision_of(path_.back()), child) ? 0 : 1;
  }
  const std::size_t rotation =
      (spare * kLinkGrowth) + (child.root.ml_dsa.empty() ? kHybridGrowth : 0);
  const std::size_t largest = spare > 0 ? size + rotation : size;
  const std::size_t total = size_of(path_) + (size + 1) + (spare * (largest + 1));
  const std::string_view keeping = spare == 2
                                       ? ", of which a last revocation and rotation need part"
                                   : spare == 1 ? ", of which a last rotation needs part"
                                                : "";
  const auto full = [&](std::string_view what, std::size_t limit, std::string_view unit) {
    return fail(Reason::limit_exceeded, "there is no room: {} is limited to {} {}{}", what, limit,
                unit, keeping);
  };
  if (largest > limits_->max_revision_size) {
    return full("a revision", limits_->max_revision_size, "bytes");
  }
  if (total > limits_->max_size) return full("a key log", limits_->max_size, "bytes");
  if (path_.size() + 1 + spare > limits_->max_revisions) {
    return full("a key log", limits_->max_revisions, "revisions");
  }
  return {};
}

Result<void> Tip::admit(const Revision& child, std::size_t size) const {
  if (auto follows = check_parent(child); !follows) return follows;
  Revision carried = child;
  carry_revocations(carried);
  const auto dropped = std::ranges::mismatch(child.keys, carried.keys).in2;
  if (dropped != carried.keys.end()) {
    return fail(Reason::key_log_rewrites_history,
                "the rotation does not carry over the revocation of the key {}",
                label(dropped->key));
  }
  return check_room(child, size);
}

}  // namespace key_log

Result<KeyLog> KeyLog::append(std::string_view line, const std::optional<Rewind>& rewind) const {
  using key_log::Line;
  using key_log::Tip;
  const auto parsed = parse(std::string(line), impl_->options);
  if (!parsed) return parsed;
  if (parsed->impl_->order.size() != 1) {
    return fail(Reason::key_log_malformed, "a revision is one line, and this has {}",
                parsed->impl_->order.size());
  }
  const Line& added = parsed->impl_->lines.front();
  if (!added.revision) return pass_on(added.revision);

  // Whoever was interrupted may try again.
  auto tip = Tip::find(*this, std::nullopt);
  if (tip && std::ranges::any_of(tip->path(), [&](const Line* known) {
        return (*known->revision)->hash == (*added.revision)->hash;
      })) {
    return Impl::of(tip->path(), impl_->options);
  }

  if (rewind) tip = Tip::find(*this, rewind);
  if (!tip) return pass_on(tip);
  if (auto fits = tip->admit(**added.revision, added.text.size()); !fits) return pass_on(fits);
  std::vector<const Line*> lines = tip->path();
  lines.push_back(&added);
  return Impl::of(lines, impl_->options);
}

}  // namespace twinseal
