#include "note/circuit/gadgets.hpp"

#include <algorithm>
#include <cstdlib>

namespace twinseal::settle::notes {
namespace {

constexpr std::size_t kPositionBits = 2 * kTreeDepth;

Bits times_bit(Builder& builder, Bits number, const Sum& factor) {
  for (Sum& bit : number) bit = builder.define(bit, factor, {});
  return number;
}

}  // namespace

Bits widened(const Bits& number, std::size_t bits) {
  return joined({Bits(bits - number.size()), number});
}

Bits add(Builder& builder, const Bits& x, const Bits& y) {
  Bits sum(std::max(x.size(), y.size()) + 1);
  const Bits wide_x = widened(x, sum.size());
  const Bits wide_y = widened(y, sum.size());
  Adder adder;
  for (std::size_t i = sum.size(); i-- > 0;) {
    sum[i] = adder.next(wide_x[i], wide_y[i],
                        [&](const auto&... terms) { return builder.define(terms...); });
  }
  return sum;
}

// Long multiplication. Each row settles one more of the low bits.
Bits multiply(Builder& builder, const Bits& x, const Bits& y) {
  Bits high;
  Bits low(y.size());
  for (std::size_t i = y.size(); i-- > 0;) {
    high = add(builder, high, times_bit(builder, x, y[i]));
    low[i] = high.back();
    high.pop_back();
  }
  return joined({high, low});
}

// x + (2^n - 1 - y) carries just when x > y.
Sum is_greater(Builder& builder, const Bits& x, const Bits& y) {
  Bits complement = y;
  for (Sum& bit : complement) bit = bit + Builder::one();
  return add(builder, x, complement).front();
}

Bits spend(Builder& builder, const SpentBits& spent) {
  const Bits r = builder.private_input("r", kWordBits);
  Bits value = builder.private_input("value", kNumberBits);
  const Bits position = builder.private_input("position", kPositionBits);
  const Sum real = builder.private_input("real", 1).front();

  const Bits leaf = builder.half_hash(Tag::cm, joined({spent.owner, spent.asset, r, value}));
  // The same wires of the position enter the nullifier and steer the path, so a note has only one.
  builder.require_equal(
      "the nullifier is the note's", spent.nullifier,
      builder.half_hash(Tag::nf, joined({spent.nk, leaf, widened(position, kNumberBits)})));
  Bits node = leaf;
  for (std::size_t level = 1; level <= kTreeDepth; ++level) {
    node = builder.parent(node, slice(position, kPositionBits - 2 * level, 2));
  }
  builder.require_equal("the note is under the anchor", node, spent.anchor, real);
  builder.require_equal("a dummy has no value", value, Bits(kNumberBits), Builder::one() + real);
  return value;
}

WitnessWriter::WitnessWriter(const Relation& relation) {
  std::size_t size = 0;
  for (const PrivateInput& input : relation.private_inputs) size += (input.wires.size() + 7) / 8;
  bytes_ = SecretBytes(size);
}

WitnessWriter& WitnessWriter::bytes(ByteView bytes) {
  if (bytes.size() > bytes_.size() - written_) std::abort();
  std::ranges::copy(bytes, bytes_.expose().subspan(written_).begin());
  written_ += bytes.size();
  return *this;
}

WitnessWriter& WitnessWriter::holding(const Holding& holding) {
  bytes(holding.r).number(holding.value).bytes(big_endian<kPositionBits / 8>(holding.position));
  return bit(holding.real).bytes(memory_of(std::span<const Children>(holding.path)));
}

SecretBytes WitnessWriter::finish() && {
  if (written_ != bytes_.size()) std::abort();
  return std::move(bytes_);
}

std::string chaining_values(const Hashes& hashes, std::span<const Tag> tags) {
  std::string values;
  for (const Tag tag : tags) Writer(values).bytes(hashes.start(tag));
  return values;
}

}  // namespace twinseal::settle::notes
