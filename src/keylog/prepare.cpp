// From a change that a publisher wants to the revision that its root must sign.
#include <algorithm>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "json/object.hpp"
#include "keylog/append.hpp"
#include "keylog/revision.hpp"
#include "keylog/rules.hpp"
#include "signed/draft.hpp"
#include "signed/members.hpp"

namespace twinseal {

struct PreparedRevision::Impl {
  signed_item::Draft draft;
  Revision revision;
  // Of the signed line.
  std::size_t size;

  // Applies rule 1 with the verifier's own reader, to the line with blank signatures.
  static Result<Impl> read(Result<signed_item::Draft> draft) {
    if (!draft) return pass_on(draft);
    constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();
    const auto signed_part = json::Object::parse(draft->message().substr(kRevisionPrefix.size()),
                                                 kNoLimit, key_log::kFamily.malformed);
    if (!signed_part) return pass_on(signed_part);
    signed_item::Envelope blank{};
    blank.signatures.hybrid = draft->signer().kind() == KeyKind::hybrid;
    const std::string line = signed_item::with_signatures(*signed_part, blank.signatures.over({}));
    auto revision = key_log::read_revision(line, kNoLimit, blank);
    if (!revision) return pass_on(revision);
    revision->hash = {};
    return Impl{.draft = std::move(*draft), .revision = std::move(*revision), .size = line.size()};
  }

  PreparedRevision share() && { return PreparedRevision(std::make_shared<Impl>(std::move(*this))); }
};

namespace key_log {
namespace {

constexpr Reason kInvalid = Reason::invalid_argument;

// Every key that the log names or has named. A former root may be in a thief's hands.
class KnownKeys {
 public:
  explicit KnownKeys(const Tip& tip) {
    for (const Line* line : tip.path()) roots_.add((*line->revision)->root);
    if (tip.path().empty()) return;
    for (const KeyEntry& entry : (*tip.path().back()->revision)->keys) signers_.add(entry.key);
  }

  [[nodiscard]] Result<void> check_new(const ListedKey& key) const {
    if (roots_.shares_one_with(key)) {
      return fail(kInvalid, "the key {}, or a half of it, is or was a root of this log",
                  label(key));
    }
    if (signers_.shares_one_with(key)) {
      return fail(kInvalid, "the key {}, or a half of it, is already listed", label(key));
    }
    return {};
  }

 private:
  Halves roots_;
  Halves signers_;
};

// Only now is the next root known. One that shared a half with a listed key could never take over.
Result<void> check_next_root(const Tip& tip, const Revision& revision, const ListedKey& next_root) {
  Halves in_use;
  in_use.add(revision.root);
  for (const KeyEntry& entry : revision.keys) in_use.add(entry.key);
  // A key that only an abandoned revision lists may be the very one that was stolen.
  for (const Line* line : tip.current()) {
    for (const KeyEntry& entry : (*line->revision)->keys) in_use.add(entry.key);
  }
  if (in_use.shares_one_with(next_root)) {
    return fail(kInvalid, "the next root, {}, or a half of it, is also the root or a signing key",
                label(next_root));
  }
  if (next_root.ml_dsa.empty() && !revision.root.ml_dsa.empty()) {
    return fail(kInvalid,
                "the next root is classical and the root is hybrid, so verifiers that require "
                "hybrid would never follow that rotation");
  }
  return {};
}

Result<KeyEntry*> entry_of(Revision& revision, const PublicKey& key) {
  const auto found = std::ranges::find(revision.keys, listed(key), &KeyEntry::key);
  if (found != revision.keys.end()) return &*found;
  return fail(kInvalid, "the key {} is {}", key.fingerprint(),
              listed(key) == revision.root ? "the root, which only a rotation replaces"
                                           : "not listed in the log");
}

Result<void> change_entries(const KnownKeys& known, const KeyLogChange& change, Revision& child) {
  for (const NewKey& added : change.add) {
    child.keys.push_back(
        {.key = listed(added.key), .not_before = added.not_before, .not_after = added.not_after});
    if (auto fresh = known.check_new(child.keys.back().key); !fresh) return fresh;
  }
  for (const Retirement& retired : change.retire) {
    const auto entry = entry_of(child, retired.key);
    if (!entry) return pass_on(entry);
    (*entry)->not_after = retired.not_after;
  }
  for (const PublicKey& revoked : change.revoke) {
    const auto entry = entry_of(child, revoked);
    if (!entry) return pass_on(entry);
    (*entry)->revoked = true;
  }
  return {};
}

// `child` comes with its place in the log, and its parent's root and keys.
Result<Revision> apply(const Tip& tip, const KeyLogChange& change, Revision child) {
  const KnownKeys known(tip);
  if (change.rotate) {
    child.root = listed(change.rotate->root);
    child.next_root = commitment_to(listed(change.rotate->next_root));
    tip.carry_revocations(child);
  }
  if (auto changed = change_entries(known, change, child); !changed) return pass_on(changed);
  if (change.rotate) {
    const ListedKey next_root = listed(change.rotate->next_root);
    auto usable = known.check_new(next_root);
    if (usable) usable = check_next_root(tip, child, next_root);
    if (!usable) return pass_on(usable);
  }
  return child;
}

Result<PreparedRevision> prepare(const Tip& tip, const Revision& child) {
  const auto root = PublicKey::from_halves(child.root.ed25519, child.root.ml_dsa);
  if (!root) return pass_on(root);
  const auto content = content_of(child);
  if (!content) return pass_on(content);
  auto prepared = PreparedRevision::Impl::read(signed_item::Draft::prepare(
      kFamily, kRevisionPrefix, *root, *content, std::numeric_limits<std::size_t>::max()));
  if (!prepared) return pass_on(prepared);
  if (auto fits = tip.admit(prepared->revision, prepared->size); !fits) return pass_on(fits);
  return std::move(*prepared).share();
}

}  // namespace
}  // namespace key_log

Result<PreparedRevision> PreparedRevision::first(std::string_view origin, const Roots& roots,
                                                 const std::vector<NewKey>& keys,
                                                 std::optional<Time> issued_at,
                                                 const KeyLogOptions& options) {
  const KeyLog empty = KeyLog::Impl::of({}, options);
  const auto tip = key_log::Tip::find(empty, std::nullopt);
  if (!tip) return pass_on(tip);
  const auto child =
      key_log::apply(*tip, {.rotate = roots, .add = keys},
                     {.origin = std::string(origin), .issued_at = issued_at.value_or(now())});
  if (!child) return pass_on(child);
  return key_log::prepare(*tip, *child);
}

Result<PreparedRevision> PreparedRevision::next(const KeyLog& log, const KeyLogChange& change) {
  using key_log::kInvalid;
  const auto tip = key_log::Tip::find(log, change.rewind);
  if (!tip) return pass_on(tip);
  if (tip->path().empty()) return fail(kInvalid, "the key log has no revisions");
  const Revision& parent = **tip->path().back()->revision;
  if (change.rotate && key_log::listed(change.rotate->root) == parent.root) {
    return fail(Reason::key_log_root_not_committed,
                "{} is the present root, and a rotation is signed by the next one",
                change.rotate->root.fingerprint());
  }

  Revision start = parent;
  start.seq = parent.seq + 1;
  start.parent = parent.hash;
  // A slow clock must not hold up a revocation.
  start.issued_at = change.issued_at.value_or(std::max(now(), parent.issued_at));
  const auto child = key_log::apply(*tip, change, std::move(start));
  if (!child) return pass_on(child);
  if (!change.rotate && child->keys == parent.keys) {
    return fail(kInvalid, "the log already says so, and nothing would change");
  }
  return key_log::prepare(*tip, *child);
}

Result<PreparedRevision> PreparedRevision::parse(std::string_view message, std::size_t max_size) {
  auto prepared =
      Impl::read(signed_item::Draft::parse(key_log::kFamily, kRevisionPrefix, message, max_size));
  if (!prepared) return pass_on(prepared);
  return std::move(*prepared).share();
}

std::string_view PreparedRevision::message() const noexcept { return impl_->draft.message(); }
const PublicKey& PreparedRevision::signer() const noexcept { return impl_->draft.signer(); }
const Revision& PreparedRevision::revision() const noexcept { return impl_->revision; }

Result<std::string> PreparedRevision::attach(ByteView signature) const {
  return impl_->draft.attach(signature);
}

}  // namespace twinseal
