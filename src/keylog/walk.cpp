#include "keylog/walk.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "keylog/confirm.hpp"
#include "keylog/revision.hpp"
#include "keylog/rules.hpp"

namespace twinseal {
namespace key_log {

Walk::Walk(std::initializer_list<const KeyLog*> logs, const Anchor& anchor)
    : requires_hybrid_(anchor.requires_hybrid) {
  for (const KeyLog* log : logs) {
    for (const Line& line : log->impl().lines) {
      if (line.revision && places_.emplace((*line.revision)->hash, nodes_.size()).second) {
        nodes_.push_back({.line = &line});
      }
    }
  }
  const auto pinned = places_.find(anchor.pin);
  if (pinned == places_.end()) {
    fault_ = Error{Reason::anchor_not_found,
                   fmt::format("the key log has no valid revision with the pinned hash {}",
                               to_hex(anchor.pin))};
    return;
  }
  pin_ = pinned->second;
  link();
  find_head();
  classify();
}

void Walk::link() {
  for (Index index = 0; index < nodes_.size(); ++index) {
    const Revision& child = revision(index);
    const auto parent = child.parent ? places_.find(*child.parent) : places_.end();
    if (parent == places_.end()) continue;
    Node& node = nodes_[index];
    node.parent = parent->second;
    if (const auto follows = check_succession(revision(parent->second), child); !follows) {
      node.fault = follows.error();
    } else if (requires_hybrid_ && child.root.ml_dsa.empty()) {
      node.fault = Error{Reason::hybrid_required,
                         "its root is classical, and the anchor requires a hybrid one"};
    } else {
      nodes_[parent->second].children.push_back(index);
    }
  }
}

Walk::Reach Walk::reach_from(Index start) const {
  Reach reach = {.members = {start}};
  for (std::size_t next = 0; next < reach.members.size(); ++next) {
    const Index parent = reach.members[next];
    for (const Index child : nodes_[parent].children) {
      const bool rotates = is_rotation(revision(parent), revision(child));
      (rotates ? reach.rotations : reach.members).push_back(child);
    }
  }
  return reach;
}

std::vector<Walk::Index> Walk::descendants_of(Index start) const {
  std::vector<Index> all = {start};
  for (std::size_t next = 0; next < all.size(); ++next) {
    const std::vector<Index>& children = nodes_[all[next]].children;
    all.insert(all.end(), children.begin(), children.end());
  }
  return all;
}

void Walk::find_head() {
  start_ = *pin_;
  Reach reach = reach_from(start_);
  while (reach.rotations.size() == 1) {
    start_ = reach.rotations.front();
    reach = reach_from(start_);
  }
  // The members are in order of depth, so they form one line just if no two have the same.
  const Index deepest = reach.members.back();
  const bool one_line = revision(deepest).seq - revision(start_).seq == reach.members.size() - 1;
  if (reach.rotations.empty() && one_line) {
    end_ = deepest;
  } else {
    end_ = start_;
    report_fork(reach);
  }
}

void Walk::report_fork(const Reach& reach) {
  two_rotations_ = !reach.rotations.empty();
  // Sorted, so that the message too is the same in whatever order the lines come.
  std::vector<Index> sorted = two_rotations_ ? reach.rotations : reach.members;
  const auto seq = [this](Index index) { return revision(index).seq; };
  std::ranges::sort(sorted, {},
                    [&](Index index) { return std::pair(seq(index), revision(index).hash); });
  const auto pair = two_rotations_ ? sorted.begin() : std::ranges::adjacent_find(sorted, {}, seq);
  fault_ =
      Error{Reason::key_log_forked,
            fmt::format("the key log is forked: {} and {} {}", label(revision(pair[0])),
                        label(revision(pair[1])),
                        two_rotations_ ? "are rival rotations"
                                       : "have one parent, and no rotation decides between them")};
}

void Walk::classify() {
  // A hash names only what came before it, so this ends.
  std::vector<Index> reached;
  for (std::optional<Index> at = nodes_[start_].parent; at; at = nodes_[*at].parent) {
    reached.push_back(*at);
    nodes_[*at].standing = Standing::counted;
  }
  for (const Index index : descendants_of(start_)) nodes_[index].standing = Standing::counted;

  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Index parent = reached[next];
    for (const Index child : nodes_[parent].children) {
      Standing& standing = nodes_[child].standing;
      if (standing != Standing::unreached) continue;
      if (nodes_[parent].standing >= Standing::rival) {
        standing = Standing::after_rival;
      } else {
        standing =
            is_rotation(revision(parent), revision(child)) ? Standing::rival : Standing::abandoned;
      }
      reached.push_back(child);
    }
  }
}

std::vector<const Line*> Walk::path() const {
  return pin_ ? path_to(revision(end_).hash) : std::vector<const Line*>();
}

std::vector<const Line*> Walk::path_to(const RevisionHash& hash) const {
  const auto place = places_.find(hash);
  if (place == places_.end()) return {};
  Index at = place->second;
  std::vector<const Line*> lines = {nodes_[at].line};
  while (at != pin_) {
    if (!nodes_[at].parent || nodes_[at].fault) return {};
    at = *nodes_[at].parent;
    lines.push_back(nodes_[at].line);
  }
  std::ranges::reverse(lines);
  return lines;
}

std::vector<const Line*> Walk::tree_from(const RevisionHash& hash) const {
  std::vector<const Line*> lines;
  for (const Index index : descendants_of(places_.at(hash))) lines.push_back(nodes_[index].line);
  return lines;
}

std::vector<RevisionHash> Walk::rivals_in(const KeyLog& log) const {
  std::vector<RevisionHash> hashes;
  for (const SharedRevision& each : log.revisions()) {
    if (nodes_[places_.at(each->hash)].standing == Standing::rival) hashes.push_back(each->hash);
  }
  return hashes;
}

bool Walk::is_by_next_root(const Revision& earlier, const Revision& other) const {
  return other.origin == earlier.origin && !(requires_hybrid_ && other.root.ml_dsa.empty()) &&
         commitment_to(other.root) == earlier.next_root;
}

bool Walk::has_later_root_than_pin(const RevisionHash& hash) const {
  const auto place = places_.find(hash);
  if (place == places_.end()) return false;
  const Revision& pinned = revision(*pin_);
  const Revision& other = revision(place->second);
  return is_by_next_root(pinned, other) || (other.root != pinned.root && !path_to(hash).empty());
}

std::optional<RevisionHash> Walk::unreached_successor() const {
  const Revision& start = revision(start_);
  const Revision* oldest = nullptr;
  for (const auto& [hash, index] : places_) {
    const Revision& other = revision(index);
    if (nodes_[index].standing == Standing::counted || !is_by_next_root(start, other)) continue;
    if (oldest == nullptr || other.seq < oldest->seq) oldest = &other;
  }
  return oldest != nullptr ? std::optional(oldest->hash) : std::nullopt;
}

bool Walk::counts(const RevisionHash& hash) const {
  const auto place = places_.find(hash);
  return place != places_.end() && nodes_[place->second].standing == Standing::counted;
}

std::optional<IgnoredLine> Walk::why_ignored(const Line& line) const {
  using enum IgnoredLine::Cause;
  if (!line.revision) return IgnoredLine{line.number, invalid, line.revision.error()};
  // Without the pin nothing counts, and `fault` has said so.
  if (!pin_) return std::nullopt;

  const Revision& own = **line.revision;
  const Node& node = nodes_[places_.at(own.hash)];
  const auto because = [&](IgnoredLine::Cause cause, Reason reason, std::string_view words) {
    return IgnoredLine{line.number, cause, {reason, fmt::format("{} {}", label(own), words)}};
  };
  switch (node.standing) {
    case Standing::counted:
      return std::nullopt;
    case Standing::abandoned:
      return because(abandoned, Reason::key_log_forked,
                     "is on a branch that a rotation, or the pin, left behind");
    case Standing::rival:
      return because(rival, Reason::key_log_forked,
                     "is a rival rotation, out of a revision that the trusted line has passed");
    case Standing::after_rival:
      return because(rival, Reason::key_log_forked, "follows a rival rotation");
    case Standing::unreached:
      break;
  }
  if (node.fault) return IgnoredLine{line.number, invalid, *node.fault};
  if (const auto same = check_origin(revision(*pin_), own); !same) {
    return IgnoredLine{line.number, invalid, same.error()};
  }
  return because(unconnected, Reason::key_log_chain_broken,
                 "does not descend from the pin through valid revisions");
}

std::vector<IgnoredLine> Walk::ignored_in(const KeyLog& log) const {
  std::vector<IgnoredLine> ignored;
  for (const Line& line : log.impl().lines) {
    if (auto why = why_ignored(line)) ignored.push_back(std::move(*why));
  }
  return ignored;
}

}  // namespace key_log

KeyLogWalk KeyLog::walk(const Anchor& anchor) const {
  const key_log::Walk walk({this}, anchor);
  std::vector<SharedRevision> path;
  for (const key_log::Line* line : walk.path()) path.push_back(*line->revision);
  if (walk.fault()) {
    return {.head = signed_item::unconfirmed(*walk.fault()),
            .path = std::move(path),
            .ignored = walk.ignored_in(*this),
            .trust = key_log::trust_nobody(*walk.fault())};
  }
  const SharedRevision head = path.back();
  return {.head = head,
          .path = std::move(path),
          .ignored = walk.ignored_in(*this),
          .trust = key_log::trust_head(head, anchor.requires_hybrid)};
}

}  // namespace twinseal
