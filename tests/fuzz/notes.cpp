// Private notes: a bundle, and the tree as it is stored.
#include <algorithm>

#include <twinseal/settle/notes/bundle.hpp>

#include "fuzz/fuzz.hpp"
#include "note/tree.hpp"

namespace twinseal::fuzz {
namespace {

namespace notes = settle::notes;

// That of the samples.
const notes::Hashes& note_hashes() {
  static const notes::Hashes hashes = [] {
    notes::Net net{};
    net.fill(0x6e);
    return notes::Hashes(net);
  }();
  return hashes;
}

std::string stored_form(const notes::Tree& tree) {
  std::string bytes;
  Writer out(bytes);
  tree.write(out);
  return bytes;
}

}  // namespace

void note_bundles(std::string_view input) {
  const Result<notes::Bundle> bundle = notes::Bundle::decode(bytes_of(input));
  if (!bundle) return;
  require(text_of(bundle->encode()) == input, "a bundle has one spelling");
  const Result<void> fit = bundle->check();
  const Result<void> unproved =
      notes::verify(note_hashes().net(), *bundle, std::vector<Bytes>(bundle->actions.size()));
  require(
      !unproved && unproved.error().reason == (fit ? Reason::invalid_proof : fit.error().reason),
      "a bundle is checked first, and does not pass without proofs");
  if (!fit) return;
  const std::vector<notes::Word> spent = bundle->nullifiers();
  require(spent.size() == 2 * bundle->actions.size(), "each action has two nullifiers");
  for (const notes::Word& nullifier : spent) {
    require(std::ranges::count(spent, nullifier) == 1, "no note is spent twice");
  }
}

void note_trees(std::string_view input) {
  Reader in(bytes_of(input));
  std::optional<notes::Tree> tree = notes::Tree::read(note_hashes(), in);
  if (!tree) return;
  require(stored_form(*tree) == input.substr(0, in.wanted()), "a tree has one spelling");
  require(tree->size() <= notes::kTreeCapacity, "no tree is overfull");
  if (tree->size() == notes::kTreeCapacity) return;

  notes::Word node = {1};
  std::uint64_t index = tree->append(node);
  for (const notes::Children& children : tree->last_path()) {
    require(children[index % 4] == node, "a new leaf is on its path");
    node = note_hashes().node(children);
    index /= 4;
  }
  require(node == tree->root(), "the path leads to the root");
}

}  // namespace twinseal::fuzz
