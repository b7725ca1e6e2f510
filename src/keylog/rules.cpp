#include "keylog/rules.hpp"

#include <set>
#include <string_view>

#include "base/fail.hpp"
#include "hash/blake3.hpp"
#include "json/string.hpp"
#include "keylog/revision.hpp"

namespace twinseal {
namespace key_log {
namespace {

constexpr std::string_view kClassicalCommitment = "wai:key-set-next\x01";
constexpr std::string_view kHybridCommitment = "wai:key-set-next\x02";

Result<void> check_chain(const Revision& parent, const Revision& child) {
  constexpr Reason kBroken = Reason::key_log_chain_broken;
  if (child.seq == 0 || child.seq - 1 != parent.seq) {
    return fail(kBroken, "revision {} cannot follow revision {}", child.seq, parent.seq);
  }
  if (child.parent != parent.hash) {
    return fail(kBroken, "its parent is {}, and not {}", label(*child.parent), label(parent));
  }
  if (child.issued_at < parent.issued_at) {
    return fail(kBroken, "its time, {}, is before its parent's, {}", label(child.issued_at),
                label(parent.issued_at));
  }
  return {};
}

Result<void> check_root(const Revision& parent, const Revision& child) {
  constexpr Reason kNotCommitted = Reason::key_log_root_not_committed;
  if (is_rotation(parent, child)) {
    if (commitment_to(child.root) == parent.next_root) return {};
    return fail(kNotCommitted, "its root, {}, is not the next root that {} committed to",
                label(child.root), label(parent));
  }
  if (child.next_root == parent.next_root) return {};
  return fail(kNotCommitted, "it commits to another next root, which only a rotation may do");
}

// How `after` contradicts `before`, if it does.
std::string_view rewriting(const KeyEntry& before, const KeyEntry& after) {
  if (after.key != before.key) return "is replaced, moved or given another form";
  if (after.not_before != before.not_before) return "is given another start";
  if (before.not_after && (!after.not_after || *after.not_after > *before.not_after)) {
    return "is given a later end, and an end may only be brought forward";
  }
  if (before.revoked && !after.revoked) return "is no longer revoked";
  return {};
}

Result<void> check_history(const Revision& parent, const Revision& child) {
  constexpr Reason kRewrites = Reason::key_log_rewrites_history;
  if (child.keys.size() < parent.keys.size()) {
    return fail(kRewrites, "it lists {} of its parent's {} keys, and none may be dropped",
                child.keys.size(), parent.keys.size());
  }
  for (std::size_t i = 0; i < parent.keys.size(); ++i) {
    const std::string_view how = rewriting(parent.keys[i], child.keys[i]);
    if (!how.empty()) return fail(kRewrites, "the key {} {}", label(parent.keys[i].key), how);
  }
  return {};
}

}  // namespace

RootCommitment commitment_to(const ListedKey& key) {
  const std::string_view form = key.ml_dsa.empty() ? kClassicalCommitment : kHybridCommitment;
  return hash::blake3_of({bytes_of(form), key.ed25519, key.ml_dsa});
}

bool commits_in_either_form(const Revision& revision, const ListedKey& key) {
  return commitment_to(key) == revision.next_root ||
         (!key.ml_dsa.empty() && commitment_to({.ed25519 = key.ed25519}) == revision.next_root);
}

Result<void> check_keys_apart(const Revision& revision) {
  // A tree and not a hash table, whose collisions the revision's author could choose.
  std::set<std::string_view> halves;
  const auto check = [&](const ListedKey& key) -> Result<void> {
    if (!halves.insert(text_of(key.ed25519)).second ||
        (!key.ml_dsa.empty() && !halves.insert(text_of(key.ml_dsa)).second)) {
      return fail(kFamily.malformed,
                  "the key {}, or a half of it, appears twice among the root and the signing keys",
                  label(key));
    }
    if (commits_in_either_form(revision, key)) {
      return fail(kFamily.malformed, "the key {} is also the next root, which must be kept apart",
                  label(key));
    }
    return {};
  };
  auto apart = check(revision.root);
  for (const KeyEntry& entry : revision.keys) {
    if (apart) apart = check(entry.key);
  }
  return apart;
}

Result<void> check_origin(const Revision& parent, const Revision& child) {
  if (child.origin == parent.origin) return {};
  return fail(Reason::key_log_wrong_origin, "its origin is {}, and the log's is {}",
              json::excerpt(child.origin), json::excerpt(parent.origin));
}

Result<void> check_succession(const Revision& parent, const Revision& child) {
  auto follows = check_origin(parent, child);
  if (follows) follows = check_chain(parent, child);
  if (follows) follows = check_root(parent, child);
  if (follows) follows = check_history(parent, child);
  return follows;
}

}  // namespace key_log

RootCommitment root_commitment(const PublicKey& key) {
  return key_log::commitment_to(key_log::listed(key));
}

}  // namespace twinseal
