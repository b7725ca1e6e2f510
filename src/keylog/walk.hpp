// From a pin to the head, through revisions in any order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <vector>

#include <twinseal/key_log.hpp>

#include "keylog/log.hpp"

namespace twinseal::key_log {

// It takes the revisions of all the logs as one set, and checks each against its parent once. The
// logs must outlive it.
class Walk {
 public:
  Walk(std::initializer_list<const KeyLog*> logs, const Anchor& anchor);

  // `anchor_not_found` or `key_log_forked`, if there is no head.
  [[nodiscard]] const std::optional<Error>& fault() const { return fault_; }

  // From the pin to the head or, if the log is forked, to `last_start()`.
  [[nodiscard]] std::vector<const Line*> path() const;

  // From the pin to this revision, on whichever branch. Empty unless it descends from the pin.
  [[nodiscard]] std::vector<const Line*> path_to(const RevisionHash& hash) const;

  // The last undisputed rotation, or else the pinned revision, which must have been found.
  [[nodiscard]] const Line& last_start() const { return *nodes_[start_].line; }

  // A revision that was walked and all its descendants, each after its parent.
  [[nodiscard]] std::vector<const Line*> tree_from(const RevisionHash& hash) const;

  // Whether two rotations compete, which no further revision can settle.
  [[nodiscard]] bool has_two_rotations() const { return two_rotations_; }

  // The rotations in `log` that leave the path, or the pin's ancestors, for another line.
  [[nodiscard]] std::vector<RevisionHash> rivals_in(const KeyLog& log) const;

  // Whether the revision is signed by the root that the pinned one commits to, or descends from the
  // pin through a rotation. The pin must have been found.
  [[nodiscard]] bool has_later_root_than_pin(const RevisionHash& hash) const;

  // The oldest revision that the committed next root has signed, and that is not on this line. It
  // shows that the root of `last_start()` has been replaced, though not by a rotation to follow.
  [[nodiscard]] std::optional<RevisionHash> unreached_successor() const;

  // Whether the revision is an ancestor or a descendant of `last_start()`, or is that itself.
  [[nodiscard]] bool counts(const RevisionHash& hash) const;

  // `log` is one of those that were walked.
  [[nodiscard]] std::vector<IgnoredLine> ignored_in(const KeyLog& log) const;

 private:
  using Index = std::size_t;
  enum class Standing : std::uint8_t { unreached, counted, abandoned, rival, after_rival };

  struct Node {
    const Line* line;
    // The revision that it names as its parent, whether or not it may follow that.
    std::optional<Index> parent;
    // Why it may not.
    std::optional<Error> fault;
    std::vector<Index> children;
    Standing standing = Standing::unreached;
  };

  // What is reached from a start without a rotation, and the rotations out of that.
  struct Reach {
    std::vector<Index> members;
    std::vector<Index> rotations;
  };

  [[nodiscard]] const Revision& revision(Index index) const {
    return **nodes_[index].line->revision;
  }
  [[nodiscard]] bool is_by_next_root(const Revision& earlier, const Revision& other) const;
  void link();
  [[nodiscard]] Reach reach_from(Index start) const;
  [[nodiscard]] std::vector<Index> descendants_of(Index start) const;
  void find_head();
  void report_fork(const Reach& reach);
  void classify();
  [[nodiscard]] std::optional<IgnoredLine> why_ignored(const Line& line) const;

  bool requires_hybrid_;
  std::vector<Node> nodes_;
  std::map<RevisionHash, Index> places_;
  std::optional<Index> pin_;
  Index start_ = 0;
  Index end_ = 0;
  std::optional<Error> fault_;
  bool two_rotations_ = false;
};

}  // namespace twinseal::key_log
