// The tree of commitments: append-only, four children to a node, and twelve levels deep. An empty
// leaf is zeros.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/wire.hpp"
#include "note/hashes.hpp"

namespace twinseal::settle::notes {

inline constexpr std::size_t kTreeDepth = 12;

// From the leaves up: the children of each node above a leaf.
using Path = std::array<Children, kTreeDepth>;

// Which node's children are at `level` of a leaf's path.
constexpr std::uint64_t parent_place(std::uint64_t position, std::size_t level) {
  return position >> 2 * (level + 1);
}

// It keeps only what it needs to go on: the path of its last leaf. It borrows the hashes.
class Tree {
 public:
  explicit Tree(const Hashes& hashes);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const Word& root() const { return root_; }

  // Whoever keeps each of these by `parent_place`, after every leaf, has every leaf's path.
  [[nodiscard]] const Path& last_path() const { return last_path_; }

  // There is room for it. Returns its position.
  std::uint64_t append(const Word& leaf);

  void write(Writer& out) const;
  // Only the length and the size are checked.
  static std::optional<Tree> read(const Hashes& hashes, Reader& in);

 private:
  const Hashes* hashes_;
  Path empty_path_{};
  Path last_path_{};
  std::uint64_t size_ = 0;
  Word root_{};
};

}  // namespace twinseal::settle::notes
