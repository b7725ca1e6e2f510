// One path for several leaves of a tree whose size is a power of two. It holds only the hashes that
// those leaves do not give: level by level from the leaves, and from right to left in each.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "merkle/tree.hpp"

namespace twinseal::merkle {

// By place in their level, from the right.
template <class Digest>
using KnownNodes = std::map<std::size_t, Digest, std::greater<>>;

// The root over at least one leaf. `sibling(level, place)` gives each other node that it needs, in
// the path's order.
template <TreeHash Hash>
typename Hash::Digest climb_together(KnownNodes<typename Hash::Digest> nodes, std::size_t depth,
                                     const auto& sibling) {
  using Digest = typename Hash::Digest;
  for (std::size_t level = 0; level < depth; ++level) {
    std::vector<std::size_t> places;
    std::vector<Digest> children;
    for (const auto& [place, node] : nodes) {
      if (!places.empty() && places.back() == place / 2) continue;
      places.push_back(place / 2);
      const auto found = nodes.find(place ^ 1U);
      const Digest other = found != nodes.end() ? found->second : sibling(level, place ^ 1U);
      children.push_back(place % 2 == 0 ? node : other);
      children.push_back(place % 2 == 0 ? other : node);
    }
    std::vector<Digest> parents(places.size());
    Hash::parents(children, parents);
    nodes.clear();
    for (std::size_t i = 0; i < places.size(); ++i) nodes[places[i]] = parents[i];
  }
  return nodes.begin()->second;
}

// For at least one leaf that the tree has.
template <TreeHash Hash>
std::vector<typename Hash::Digest> batch_path(const Tree<Hash>& tree,
                                              std::span<const std::size_t> places) {
  KnownNodes<typename Hash::Digest> leaves;
  for (const std::size_t place : places) leaves[place] = {};
  std::vector<typename Hash::Digest> path;
  std::vector<typename Hash::Digest> siblings;
  climb_together<Hash>(std::move(leaves), depth_of(tree.leaf_count()),
                       [&](std::size_t level, std::size_t place) {
                         tree.prove((place ^ 1U) << level, siblings);
                         return path.emplace_back(siblings[level]);
                       });
  return path;
}

// Nothing if the path has too few hashes, or any left over. Places are below 2^depth.
template <TreeHash Hash>
std::optional<typename Hash::Digest> batch_root(KnownNodes<typename Hash::Digest> leaves,
                                                std::size_t depth,
                                                std::span<const typename Hash::Digest> path) {
  if (leaves.empty()) return std::nullopt;
  std::size_t used = 0;
  const auto root = climb_together<Hash>(std::move(leaves), depth, [&](std::size_t, std::size_t) {
    return used++ < path.size() ? path[used - 1] : typename Hash::Digest{};
  });
  return used == path.size() ? std::optional(root) : std::nullopt;
}

}  // namespace twinseal::merkle
