#include "note/scenes.hpp"

#include "note/actions.hpp"

namespace twinseal::settle::notes::model {
namespace {

Word any_word(Random& random) { return random.array<sizeof(Word)>(); }

Holding any_holding(Random& random, Amount value) {
  return {any_word(random), value, random.below(kTreeCapacity), {}, true};
}

const Word& empty_node(std::size_t height) {
  static const auto nodes = [] {
    std::array<Word, kTreeDepth + 1> all{};
    for (std::size_t i = 0; i < kTreeDepth; ++i) {
      all[i + 1] = scene_hashes().node({all[i], all[i], all[i], all[i]});
    }
    return all;
  }();
  return nodes[height];
}

}  // namespace

Word filled(std::uint8_t byte) {
  Word word{};
  word.fill(byte);
  return word;
}

const Hashes& scene_hashes() {
  static const Hashes hashes(filled(0x6e));
  return hashes;
}

Word SparseTree::node(std::size_t height, std::uint64_t index) const {
  const auto first = leaves.lower_bound(index << 2 * height);
  if (first == leaves.end() || first->first >> 2 * height != index) return empty_node(height);
  if (height == 0) return first->second;
  Children children{};
  for (std::size_t i = 0; i < 4; ++i) children[i] = node(height - 1, 4 * index + i);
  return scene_hashes().node(children);
}

Path SparseTree::path(std::uint64_t position) const {
  Path path{};
  for (std::size_t height = 0; height < kTreeDepth; ++height, position /= 4) {
    for (std::size_t i = 0; i < 4; ++i) path[height][i] = node(height, position / 4 * 4 + i);
  }
  return path;
}

void surround(SparseTree& tree, std::uint64_t position) {
  for (std::size_t height = 0; height < kTreeDepth; ++height) {
    const std::uint64_t neighbour = position ^ (1 + height % 3) << 2 * height;
    tree.leaves.try_emplace(neighbour, leaf_of_note({.value = neighbour}));
  }
}

TransferScene::TransferScene(Random& random) {
  witness = {
      scene_hashes().asset("cash"),
      {{{any_word(random), any_word(random), any_word(random), time, any_holding(random, 700)},
        {any_word(random), any_word(random), {}, 0, any_holding(random, 300)}}},
      {{{any_word(random), any_word(random), 400}, {any_word(random), any_word(random), 600}}}};
  action.outputs.resize(2);
  plant(*this);
}

Note TransferScene::spent(std::size_t i) const {
  const Hashes& hashes = scene_hashes();
  const Spend& input = witness.inputs[i];
  return {hashes.owner({hashes.public_half(input.sk), input.nk, input.lock, input.expiry}),
          witness.asset, input.holding.r, input.holding.value};
}

Note TransferScene::last_note() const { return note_of(witness, 1); }

void TransferScene::derive() {
  action =
      transfer_of(scene_hashes(), witness, action.anchor, action.crossing, !action.outputs.empty());
}

FillScene::FillScene(Random& random) {
  const auto side = [&](std::string_view asset, Amount give, std::uint64_t numerator,
                        std::uint64_t denominator) {
    return FillSide{scene_hashes().asset(asset),
                    any_word(random),
                    any_word(random),
                    time + 1,
                    any_word(random),
                    numerator,
                    denominator,
                    any_holding(random, 1000),
                    give,
                    1000 - give,
                    false};
  };
  witness = {any_word(random), {side("bond", 100, 3, 1), side("cash", 300, 1, 3)}};
  witness.sides[1].release = true;
  action.nonce = any_word(random);
  plant(*this);
}

Note FillScene::spent(std::size_t i) const {
  const Hashes& hashes = scene_hashes();
  const FillSide& side = witness.sides[i];
  const Word lock =
      hashes.lock({hashes.public_half(witness.venue_secret), witness.sides[1 - i].asset, side.payee,
                   side.numerator, side.denominator});
  return {hashes.owner({side.ak, side.nk, lock, side.expiry}), side.asset, side.holding.r,
          side.holding.value};
}

Note FillScene::last_note() const {
  const FillSide& side = witness.sides[1];
  return {side.release ? side.payee : spent(1).owner, side.asset,
          scene_hashes().fill_secrets(side.nk, action.nullifiers[1], action.nonce).r[1], side.rest};
}

void FillScene::derive() { action = fill_of(scene_hashes(), witness, action.anchor, action.nonce); }

}  // namespace twinseal::settle::notes::model
