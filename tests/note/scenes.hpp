// Actions with their witnesses, for tests to spoil, and a plain tree to keep their notes in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "note/circuit/fill.hpp"
#include "note/circuit/transfer.hpp"
#include "support/random.hpp"

namespace twinseal::settle::notes::model {

using test::Random;

inline constexpr Amount kMost = ~Amount{0};
inline constexpr Seconds kSceneTime = 1'800'000'000;

Word filled(std::uint8_t byte);

// Those of the ledger that every scene is on.
const Hashes& scene_hashes();

// The tree by its definition, computed afresh for each question.
struct SparseTree {
  [[nodiscard]] Word root() const { return node(kTreeDepth, 0); }
  [[nodiscard]] Path path(std::uint64_t position) const;
  [[nodiscard]] Word node(std::size_t height, std::uint64_t index) const;

  std::map<std::uint64_t, Word> leaves;
};

// It pays 400 and 600 of cash from notes of 700 and 300. The first has only just expired.
struct TransferScene {
  explicit TransferScene(Random& random);

  static const Relation& relation() { return transfer_relation(); }
  [[nodiscard]] Bytes input() const { return public_input(scene_hashes(), action, time); }
  [[nodiscard]] Bundle bundle() const { return {time, kMost, "", {action}}; }
  [[nodiscard]] Note spent(std::size_t i) const;
  // What the last compression commits to, and the public value that it must give.
  [[nodiscard]] Note last_note() const;
  Commitment& last_commitment() { return action.outputs[1].commitment; }
  Holding& holding(std::size_t i) { return witness.inputs[i].holding; }
  Word& nk(std::size_t i) { return witness.inputs[i].nk; }

  // Makes the nullifiers and commitments follow the witness again.
  void derive();

  TransferWitness witness{};
  Transfer action;
  Seconds time = kSceneTime;
};

// It trades 100 of a bond for 300 of cash, from notes of 1,000. That is just at both limits, and
// in the last second of both. The second side is released.
struct FillScene {
  explicit FillScene(Random& random);

  static const Relation& relation() { return fill_relation(); }
  [[nodiscard]] Bytes input() const { return public_input(scene_hashes(), action, time); }
  [[nodiscard]] Bundle bundle() const { return {0, time, "", {action}}; }
  [[nodiscard]] Note spent(std::size_t i) const;
  [[nodiscard]] Note last_note() const;
  Commitment& last_commitment() { return action.commitments[3]; }
  Holding& holding(std::size_t i) { return witness.sides[i].holding; }
  Word& nk(std::size_t i) { return witness.sides[i].nk; }

  void derive();

  FillWitness witness{};
  Fill action;
  Seconds time = kSceneTime;
};

inline Word leaf_of_note(const Note& note) { return leaf_of(scene_hashes().commitment(note)); }

// Gives a leaf a neighbour at every level, where there is none yet.
void surround(SparseTree& tree, std::uint64_t position);

// Puts the real notes where they claim to be, unless the tree has something there already. Then
// the paths, the anchor and all else that is public follow.
template <class Scene>
void plant(Scene& scene, SparseTree tree = {}) {
  for (std::size_t i = 0; i < 2; ++i) {
    if (!scene.holding(i).real) continue;
    tree.leaves.try_emplace(scene.holding(i).position, leaf_of_note(scene.spent(i)));
  }
  for (std::size_t i = 0; i < 2; ++i) surround(tree, scene.holding(i).position);
  for (std::size_t i = 0; i < 2; ++i) scene.holding(i).path = tree.path(scene.holding(i).position);
  scene.action.anchor = tree.root();
  scene.derive();
}

}  // namespace twinseal::settle::notes::model
