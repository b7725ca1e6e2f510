// Checking many proofs of inclusion in one tree.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "merkle/tree.hpp"

namespace twinseal::merkle {

// Any of it may come from a stranger.
template <class Digest>
struct Proof {
  std::uint64_t index;
  std::span<const Digest> siblings;
};

enum class ProofStatus : std::uint8_t { no_such_leaf, wrong_length, wrong_root, valid };

// All the proofs climb together, a level at a time. Once two neighbours have exactly the same bytes
// left to hash, the second stops and takes the status of the first. So each proof gets the status
// that it would get alone, whatever the others are and even if the hash had collisions, and the
// proofs of consecutive leaves cost about one parent each.
//
// It keeps only memory between calls. For one thread at a time.
template <TreeHash Hash>
class ProofChecker {
 public:
  using Digest = typename Hash::Digest;

  // A status for each proof and the leaf in the same place, valid until the next call.
  [[nodiscard]] std::span<const ProofStatus> check(std::span<const Proof<Digest>> proofs,
                                                   std::span<const Digest> leaves,
                                                   std::uint64_t leaf_count, const Digest& root) {
    assert(proofs.size() == leaves.size());
    const std::size_t depth = depth_of(leaf_count);
    statuses_.assign(proofs.size(), ProofStatus::wrong_root);
    leaders_.resize(proofs.size());
    climbers_.clear();
    nodes_.clear();
    for (std::size_t i = 0; i < proofs.size(); ++i) {
      leaders_[i] = i;
      if (proofs[i].index >= leaf_count) {
        statuses_[i] = ProofStatus::no_such_leaf;
      } else if (proofs[i].siblings.size() != depth) {
        statuses_[i] = ProofStatus::wrong_length;
      } else {
        climbers_.push_back(i);
        nodes_.push_back(leaves[i]);
      }
    }

    children_.resize(2 * climbers_.size());
    for (std::size_t level = 0; level < depth; ++level) climb(proofs, level);

    for (std::size_t i = 0; i < climbers_.size(); ++i) {
      if (nodes_[i] == root) statuses_[climbers_[i]] = ProofStatus::valid;
    }
    // A leader comes before those that follow it.
    for (std::size_t i = 0; i < proofs.size(); ++i) statuses_[i] = statuses_[leaders_[i]];
    return statuses_;
  }

 private:
  void climb(std::span<const Proof<Digest>> proofs, std::size_t level) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < climbers_.size(); ++i) {
      const std::size_t place = climbers_[i];
      const Proof<Digest>& proof = proofs[place];
      const std::size_t side = (proof.index >> level) & 1U;
      Digest* pair = &children_[2 * kept];
      pair[side] = nodes_[i];
      pair[1 - side] = proof.siblings[level];
      if (kept > 0 && std::equal(pair, pair + 2, pair - 2) &&
          agree_above(level, proof, proofs[climbers_[kept - 1]])) {
        leaders_[place] = climbers_[kept - 1];
      } else {
        climbers_[kept++] = place;
      }
    }
    climbers_.resize(kept);
    Hash::parents(std::span(children_).first(2 * kept), std::span(nodes_).first(kept));
  }

  static bool agree_above(std::size_t level, const Proof<Digest>& a, const Proof<Digest>& b) {
    return ((a.index ^ b.index) >> level) <= 1 &&
           std::ranges::equal(a.siblings.subspan(level + 1), b.siblings.subspan(level + 1));
  }

  std::vector<ProofStatus> statuses_;
  // For each proof, the one whose status it takes.
  std::vector<std::size_t> leaders_;
  // The proofs that are still climbing, and the node that each has reached.
  std::vector<std::size_t> climbers_;
  std::vector<Digest> nodes_;
  std::vector<Digest> children_;
};

}  // namespace twinseal::merkle
