#include "note/circuit/fill.hpp"

#include <algorithm>
#include <functional>

#include "note/circuit/gadgets.hpp"

namespace twinseal::settle::notes {
namespace {

constexpr std::array kFillTags = {Tag::ak,   Tag::own,  Tag::cm,    Tag::nf,
                                  Tag::node, Tag::lock, Tag::fillr, Tag::fillm};

// The venue's key takes one compression, and each side 20.
constexpr std::size_t kFillSlots = 41;

constexpr std::size_t kSlipBits = 8 * sizeof(Slip);

// The inputs of one side that are public, or that the other side reads.
struct SideBits {
  explicit SideBits(Builder& builder)
      : nullifier(builder.public_input(kWordBits)),
        proceeds(builder.public_input(kCommitmentBits)),
        remainder(builder.public_input(kCommitmentBits)),
        slip(builder.public_input(kSlipBits)),
        asset(builder.private_input("asset", kWordBits)),
        give(builder.private_input("give", kNumberBits)) {}

  Bits nullifier;
  Bits proceeds;
  Bits remainder;
  Bits slip;
  Bits asset;
  Bits give;
};

struct SharedBits {
  Bits anchor;
  Bits not_after;
  Bits nonce;
  Bits venue;
};

Bits choose(Builder& builder, const Sum& condition, const Bits& if_set, const Bits& if_clear) {
  Bits chosen;
  for (std::size_t i = 0; i < if_set.size(); ++i) {
    chosen.push_back(builder.define(condition, if_set[i] + if_clear[i], if_clear[i]));
  }
  return chosen;
}

void fill_side(Builder& builder, const SharedBits& shared, const SideBits& own,
               const SideBits& other) {
  const Bits ak = builder.private_input("ak", kWordBits);
  const Bits nk = builder.private_input("nk", kWordBits);
  const Bits expiry = builder.private_input("expiry", kNumberBits);
  const Bits payee = builder.private_input("payee", kWordBits);
  const Bits numerator = builder.private_input("numerator", 8 * kPriceSize);
  const Bits denominator = builder.private_input("denominator", 8 * kPriceSize);
  const Bits rest = builder.private_input("rest", kNumberBits);
  const Sum release = builder.private_input("release", 1).front();

  // What this side wants is the very wires of the other's asset.
  const Bits lock = builder.half_hash(
      Tag::lock, joined({shared.venue, other.asset, payee, numerator, denominator}));
  const Bits owner = builder.half_hash(Tag::own, joined({ak, nk, lock, expiry}));
  const Bits value = spend(builder, {owner, nk, own.asset, shared.anchor, own.nullifier});
  builder.require("the reservation has not expired", {}, {},
                  Builder::one() + is_greater(builder, expiry, shared.not_after));
  builder.require_equal("value is conserved", add(builder, own.give, rest),
                        widened(value, kNumberBits + 1));
  const Bits least = multiply(builder, own.give, numerator);
  const Bits paid = multiply(builder, other.give, denominator);
  builder.require("the price is within the limit", {}, {}, is_greater(builder, least, paid));

  const Bits seed = joined({nk, own.nullifier, shared.nonce});
  const Bits r = builder.hash(Tag::fillr, seed);
  Bits slip = slice(builder.hash(Tag::fillm, seed), 0, kSlipBits);
  std::ranges::transform(slip, joined({other.give, rest}), slip.begin(), std::plus());
  builder.require_equal("the slip is true", own.slip, slip);
  builder.require_equal(
      "the proceeds are as committed", own.proceeds,
      builder.hash(Tag::cm, joined({payee, other.asset, slice(r, 0, kWordBits), other.give})));
  const Bits keeper = choose(builder, release, payee, owner);
  builder.require_equal(
      "the rest is as committed", own.remainder,
      builder.hash(Tag::cm, joined({keeper, own.asset, slice(r, kWordBits, kWordBits), rest})));
}

Relation build_fill() {
  Builder builder(kFillSlots, kFillTags);
  const SharedBits shared = {
      builder.public_input(kWordBits), builder.public_input(kNumberBits),
      builder.public_input(kWordBits),
      builder.half_hash(Tag::ak, builder.private_input("venue secret", kWordBits))};
  const SideBits first(builder);
  const SideBits second(builder);
  fill_side(builder, shared, first, second);
  fill_side(builder, shared, second, first);
  return std::move(builder).finish();
}

}  // namespace

const Relation& fill_relation() {
  static const Relation relation = build_fill();
  return relation;
}

Bytes public_input(const Hashes& hashes, const Fill& fill, Seconds not_after) {
  std::string input = chaining_values(hashes, kFillTags);
  Writer out(input);
  out.bytes(fill.anchor).number<std::uint64_t>(not_after).bytes(fill.nonce);
  for (std::size_t side = 0; side < 2; ++side) {
    out.bytes(fill.nullifiers[side])
        .bytes(fill.commitments[2 * side])
        .bytes(fill.commitments[2 * side + 1])
        .bytes(fill.slips[side]);
  }
  return {input.begin(), input.end()};
}

SecretBytes private_input(const FillWitness& witness) {
  WitnessWriter out(fill_relation());
  out.bytes(witness.venue_secret);
  for (const FillSide& side : witness.sides) out.bytes(side.asset).number(side.give);
  for (const FillSide& side : witness.sides) {
    out.bytes(side.ak)
        .bytes(side.nk)
        .number(side.expiry)
        .bytes(side.payee)
        .bytes(big_endian<kPriceSize>(side.numerator))
        .bytes(big_endian<kPriceSize>(side.denominator))
        .number(side.rest)
        .bit(side.release)
        .holding(side.holding);
  }
  return std::move(out).finish();
}

}  // namespace twinseal::settle::notes
