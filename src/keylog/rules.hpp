// The rules of docs/key-log-format.md that compare keys and revisions.
#pragma once

#include <twinseal/key_log.hpp>

namespace twinseal::key_log {

// What `next_root` holds if this key, in its own form, is to be the next root.
[[nodiscard]] RootCommitment commitment_to(const ListedKey& key);

// Whether `revision` commits to this key, or to its Ed25519 half as a classical key.
[[nodiscard]] bool commits_in_either_form(const Revision& revision, const ListedKey& key);

[[nodiscard]] inline bool is_rotation(const Revision& parent, const Revision& child) {
  return child.root != parent.root;
}

// The end of rule 1: no half appears twice, and none of the keys is the next root.
[[nodiscard]] Result<void> check_keys_apart(const Revision& revision);

// Rule 2.
[[nodiscard]] Result<void> check_origin(const Revision& parent, const Revision& child);

// Rules 2, 4, 5 and 6, in time that grows with the child's size alone.
[[nodiscard]] Result<void> check_succession(const Revision& parent, const Revision& child);

}  // namespace twinseal::key_log
