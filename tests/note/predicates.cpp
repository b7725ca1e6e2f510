#include "note/predicates.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace twinseal::settle::notes::model {
namespace {

constexpr std::uint64_t kMostPrice = (std::uint64_t{1} << 48) - 1;

Commitment commit(const Word& owner, const Word& asset, ByteView r, Amount value) {
  return scene_hashes().whole(Tag::cm, {owner, asset, r, big_endian(value)});
}

bool is_spent(const Holding& holding, const Word& owner, const Word& asset, const Word& nk,
              const Word& nullifier, const Word& anchor) {
  const Hashes& hashes = scene_hashes();
  Word node = leaf_of(commit(owner, asset, holding.r, holding.value));
  if (nullifier != hashes.half(Tag::nf, {nk, node, big_endian(holding.position)})) return false;
  if (!holding.real) return holding.value == 0;
  std::uint64_t index = holding.position;
  for (Children children : holding.path) {
    children[index % 4] = node;
    node = hashes.node(children);
    index /= 4;
  }
  return node == anchor;
}

bool side_holds(const FillScene& scene, std::size_t i) {
  const Hashes& hashes = scene_hashes();
  const Fill& fill = scene.action;
  const FillSide& own = scene.witness.sides[i];
  const FillSide& other = scene.witness.sides[1 - i];
  const Word venue = hashes.half(Tag::ak, {scene.witness.venue_secret});
  const Word lock =
      hashes.half(Tag::lock, {venue, other.asset, own.payee, big_endian<6>(own.numerator),
                              big_endian<6>(own.denominator)});
  const Word owner = hashes.half(Tag::own, {own.ak, own.nk, lock, big_endian(own.expiry)});
  const Sha512Digest r = hashes.whole(Tag::fillr, {own.nk, fill.nullifiers[i], fill.nonce});
  const Sha512Digest mask = hashes.whole(Tag::fillm, {own.nk, fill.nullifiers[i], fill.nonce});
  Slip slip{};
  for (std::size_t byte = 0; byte < slip.size(); ++byte) {
    slip[byte] = big_endian(byte < 8 ? other.give : own.rest)[byte % 8] ^ mask[byte];
  }
  return is_spent(own.holding, owner, own.asset, own.nk, fill.nullifiers[i], fill.anchor) &&
         scene.time < own.expiry && Wide{own.give} + own.rest == own.holding.value &&
         Wide{other.give} * own.denominator >= Wide{own.give} * own.numerator &&
         fill.slips[i] == slip &&
         fill.commitments[2 * i] ==
             commit(own.payee, other.asset, ByteView(r).first(32), other.give) &&
         fill.commitments[2 * i + 1] ==
             commit(own.release ? own.payee : owner, own.asset, ByteView(r).last(32), own.rest);
}

bool one_in(Random& random, std::size_t odds) { return random.below(odds) == 0; }

std::uint64_t near_a_border(Random& random) {
  const std::array<std::uint64_t, 8> choices = {
      0, 1, kMost >> 32, kMost / 2, kMost / 2 + 1, kMost, random.next(), random.next() >> 20};
  return choices[random.below(choices.size())];
}

void mutate_holding(Holding& holding, Random& random) {
  holding.real = !one_in(random, 4);
  holding.value = holding.real || one_in(random, 4) ? near_a_border(random) : 0;
}

// The memory of each field, as far as a circuit takes it.
class Fields {
 public:
  template <class... Field>
  void add(Field&... fields) {
    (add_lowest(fields, sizeof fields), ...);
  }
  template <class Field>
  void add_lowest(Field& field, std::size_t bytes) {
    all_.emplace_back(reinterpret_cast<std::uint8_t*>(&field), bytes);
  }
  void add_holding(Holding& holding) {
    add(holding.r, holding.value, holding.path);
    add_lowest(holding.position, 3);
  }

  void change_one(Random& random) const { random.flip_a_bit(all_[random.below(all_.size())]); }

 private:
  std::vector<std::span<std::uint8_t>> all_;
};

template <class Scene>
void disturb(Scene& scene, Random& random, const Fields& hidden, const Fields& shown) {
  const std::size_t choice = random.below(8);
  if (choice < 3) hidden.change_one(random);
  if (choice < 2) scene.derive();
  if (choice == 3) shown.change_one(random);
}

// The last output takes what is left, which wraps if that is too much.
void mutate_amounts(TransferScene& scene, Random& random) {
  Crossing& crossing = scene.action.crossing;
  if (one_in(random, 3)) crossing.in = near_a_border(random);
  Wide left = Wide{scene.holding(0).value} + scene.holding(1).value + crossing.in;
  const auto take = [&] {
    const auto part = static_cast<Amount>(std::min<Wide>(left, near_a_border(random)));
    left -= part;
    return part;
  };
  if (one_in(random, 6)) {
    scene.action.outputs.clear();
    scene.witness.outputs = {};
    crossing.out = static_cast<Amount>(left);
  } else {
    if (one_in(random, 2)) crossing.out = take();
    scene.witness.outputs[0].value = take();
    scene.witness.outputs[1].value = static_cast<Amount>(left);
  }
  crossing.asset = one_in(random, 10) ? "bond" : "cash";
}

// To the best limit that the trade meets, or just past it.
void mutate_limit(FillSide& own, Amount gets, Random& random) {
  own.denominator = near_a_border(random) & kMostPrice;
  const Wide best = own.give == 0 ? kMostPrice : Wide{gets} * own.denominator / own.give;
  own.numerator =
      static_cast<std::uint64_t>(std::min<Wide>(best + (one_in(random, 6) ? 1 : 0), kMostPrice));
}

}  // namespace

bool holds(const TransferScene& scene) {
  const Hashes& hashes = scene_hashes();
  const auto& [asset, inputs, outputs] = scene.witness;
  const Transfer& transfer = scene.action;
  Wide in = transfer.crossing.in;
  Wide out = transfer.crossing.out;
  if (in + out != 0 && asset != hashes.asset(transfer.crossing.asset)) return false;
  for (std::size_t i = 0; i < 2; ++i) {
    const auto& [sk, nk, lock, expiry, holding] = inputs[i];
    const Word owner =
        hashes.half(Tag::own, {hashes.half(Tag::ak, {sk}), nk, lock, big_endian(expiry)});
    if (!is_spent(holding, owner, asset, nk, transfer.nullifiers[i], transfer.anchor) ||
        expiry > scene.time) {
      return false;
    }
    in += holding.value;
    out += outputs[i].value;
    // Where there are no outputs, blank notes of the asset that is shown stand for them.
    const Word shown = transfer.crossing.in == 0 && transfer.crossing.out == 0 ? Word{} : asset;
    const Commitment commitment =
        transfer.outputs.empty() ? commit({}, shown, Word{}, 0) : transfer.outputs[i].commitment;
    if (commitment != commit(outputs[i].owner, asset, outputs[i].r, outputs[i].value)) return false;
  }
  return in == out;
}

bool holds(const FillScene& scene) { return side_holds(scene, 0) && side_holds(scene, 1); }

void mutate(TransferScene& scene, Random& random) {
  scene.time = near_a_border(random);
  for (Spend& input : scene.witness.inputs) {
    input.expiry = std::min(scene.time, near_a_border(random)) + (one_in(random, 8) ? 1 : 0);
    mutate_holding(input.holding, random);
  }
  mutate_amounts(scene, random);
  plant(scene);

  Fields hidden;
  hidden.add(scene.witness.asset);
  for (auto& [sk, nk, lock, expiry, holding] : scene.witness.inputs) {
    hidden.add(sk, nk, lock, expiry);
    hidden.add_holding(holding);
  }
  for (auto& [owner, r, value] : scene.witness.outputs) hidden.add(owner, r, value);
  Fields shown;
  Transfer& action = scene.action;
  shown.add(scene.time, action.anchor, action.nullifiers, action.crossing.in, action.crossing.out);
  for (Output& output : action.outputs) shown.add(output.commitment);
  disturb(scene, random, hidden, shown);
}

void mutate(FillScene& scene, Random& random) {
  scene.time = near_a_border(random);
  auto& sides = scene.witness.sides;
  for (FillSide& side : sides) {
    side.expiry = one_in(random, 8) ? near_a_border(random) : scene.time + 1;
    mutate_holding(side.holding, random);
    side.give = near_a_border(random);
    if (!one_in(random, 10)) side.give = std::min(side.give, side.holding.value);
    side.rest = side.holding.value - side.give;
    side.release = one_in(random, 2);
  }
  for (std::size_t i = 0; i < 2; ++i) mutate_limit(sides[i], sides[1 - i].give, random);
  plant(scene);

  Fields hidden;
  hidden.add(scene.witness.venue_secret);
  for (FillSide& side : sides) {
    hidden.add(side.asset, side.ak, side.nk, side.expiry, side.payee, side.give, side.rest);
    hidden.add_lowest(side.numerator, kPriceSize);
    hidden.add_lowest(side.denominator, kPriceSize);
    hidden.add_holding(side.holding);
  }
  Fields shown;
  Fill& action = scene.action;
  shown.add(scene.time, action.anchor, action.nullifiers, action.commitments, action.slips,
            action.nonce);
  disturb(scene, random, hidden, shown);
}

}  // namespace twinseal::settle::notes::model
