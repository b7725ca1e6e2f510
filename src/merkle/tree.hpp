// A binary Merkle tree in which a level's odd last hash pairs with itself.
//
// A root does not fix the number of leaves, since [a, b, c] and [a, b, c, c] have the same one. So
// whatever vouches for a root must vouch for that number too. Leaves must be hashed apart from
// parents, under another prefix.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace twinseal::merkle {

// `parents(children, out)` hashes children 2i and 2i + 1 into `out[i]`. It is given a whole level,
// so that it can hash many at once.
template <class Hash>
concept TreeHash = std::equality_comparable<typename Hash::Digest> &&
                   requires(std::span<const typename Hash::Digest> children,
                            std::span<typename Hash::Digest> out) { Hash::parents(children, out); };

// The number of siblings in each proof.
[[nodiscard]] constexpr std::size_t depth_of(std::uint64_t leaf_count) {
  return leaf_count < 2 ? 0 : std::bit_width(leaf_count - 1);
}

// It takes two digests of memory for each leaf.
template <TreeHash Hash>
class Tree {
 public:
  using Digest = typename Hash::Digest;

  // There must be at least one leaf.
  explicit Tree(std::vector<Digest> leaves) : leaf_count_(leaves.size()) {
    assert(!leaves.empty());
    std::vector<Digest> level = std::move(leaves);
    while (level.size() > 1) {
      if (level.size() % 2 == 1) level.push_back(level.back());
      std::vector<Digest> parents;
      parents.reserve(level.size() / 2 + 1);
      parents.resize(level.size() / 2);
      Hash::parents(level, parents);
      levels_.push_back(std::exchange(level, std::move(parents)));
    }
    root_ = level.front();
  }

  [[nodiscard]] const Digest& root() const { return root_; }
  [[nodiscard]] std::size_t leaf_count() const { return leaf_count_; }

  // Replaces `siblings` with the proof of a leaf that the tree has, leaf level first.
  void prove(std::size_t index, std::vector<Digest>& siblings) const {
    assert(index < leaf_count_);
    siblings.resize(levels_.size());
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      siblings[level] = levels_[level][(index >> level) ^ 1U];
    }
  }

  // Gives new hashes to the leaves at `places`, which rise, and hashes only what is above them.
  void replace(std::vector<std::size_t> places, std::vector<Digest> hashes) {
    assert(places.size() == hashes.size());
    std::vector<Digest> children;
    std::size_t count = leaf_count_;
    for (std::vector<Digest>& level : levels_) {
      for (std::size_t i = 0; i < places.size(); ++i) level[places[i]] = hashes[i];
      level.back() = level[count - 1];
      count = level.size() / 2;

      for (std::size_t& place : places) place /= 2;
      places.erase(std::unique(places.begin(), places.end()), places.end());
      children.clear();
      for (const std::size_t parent : places) {
        children.insert(children.end(), {level[2 * parent], level[2 * parent + 1]});
      }
      hashes.resize(places.size());
      Hash::parents(children, hashes);
    }
    if (!hashes.empty()) root_ = hashes.front();
  }

 private:
  std::size_t leaf_count_;
  // All but the root's, each of even length.
  std::vector<std::vector<Digest>> levels_;
  Digest root_;
};

}  // namespace twinseal::merkle
