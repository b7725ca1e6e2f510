// What a publisher may add to its own log: only what keeps it one line that every verifier accepts.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include <twinseal/key_log.hpp>

#include "keylog/log.hpp"

namespace twinseal::key_log {

// The halves of some keys, which must outlive it.
class Halves {
 public:
  void add(const ListedKey& key);
  [[nodiscard]] bool shares_one_with(const ListedKey& key) const;

 private:
  std::set<std::string_view> halves_;
};

// The place where the next revision goes. It points into the log.
class Tip {
 public:
  // Fails unless every line is valid and descends from the oldest: a revision that was skipped may
  // well be published already, and the next one would be its rival.
  [[nodiscard]] static Result<Tip> find(const KeyLog& log, const std::optional<Rewind>& rewind);

  // From the oldest revision to the next one's parent. Empty if the log is.
  [[nodiscard]] const std::vector<const Line*>& path() const { return path_; }

  // The last undisputed rotation, and every revision since on any branch.
  [[nodiscard]] const std::vector<const Line*>& current() const { return current_; }

  // Revokes in `child` what the abandoned revisions revoked, unless the rewind says not to.
  void carry_revocations(Revision& child) const;

  // Whether `child`, which passes rule 1 and takes `size` bytes, may go here.
  [[nodiscard]] Result<void> admit(const Revision& child, std::size_t size) const;

 private:
  [[nodiscard]] Result<void> check_parent(const Revision& child) const;
  [[nodiscard]] Result<void> check_room(const Revision& child, std::size_t size) const;

  const KeyLogOptions* limits_ = nullptr;
  std::optional<Rewind> rewind_;
  std::vector<const Line*> path_;
  std::vector<const Line*> current_;
};

}  // namespace twinseal::key_log
