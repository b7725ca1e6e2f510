#include "note/tree.hpp"

#include <cstdlib>

namespace twinseal::settle::notes {

static_assert(kTreeCapacity == std::uint64_t{1} << 2 * kTreeDepth);

Tree::Tree(const Hashes& hashes) : hashes_(&hashes) {
  for (Children& children : empty_path_) {
    children.fill(root_);
    root_ = hashes.node(children);
  }
  last_path_ = empty_path_;
}

std::uint64_t Tree::append(const Word& leaf) {
  // Callers check for room. Going on would start the tree again, and lose every note.
  if (size_ == kTreeCapacity) std::abort();
  const std::uint64_t position = size_++;
  root_ = leaf;
  for (std::size_t level = 0; level < kTreeDepth; ++level) {
    Children& children = last_path_[level];
    if (parent_place(position, level) != parent_place(position - 1, level)) {
      children = empty_path_[level];
    }
    children[position >> 2 * level & 3] = root_;
    root_ = hashes_->node(children);
  }
  return position;
}

void Tree::write(Writer& out) const {
  out.number<std::uint64_t>(size_);
  for (const Children& children : last_path_) {
    for (const Word& child : children) out.bytes(child);
  }
}

std::optional<Tree> Tree::read(const Hashes& hashes, Reader& in) {
  Tree tree(hashes);
  tree.size_ = in.number<std::uint64_t>();
  for (Children& children : tree.last_path_) {
    for (Word& child : children) child = in.array<sizeof(Word)>();
  }
  if (!in.ok() || tree.size_ > kTreeCapacity) return std::nullopt;
  tree.root_ = hashes.node(tree.last_path_.back());
  return tree;
}

}  // namespace twinseal::settle::notes
