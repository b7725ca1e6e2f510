#include "note/circuit/transfer.hpp"

#include "note/circuit/gadgets.hpp"

namespace twinseal::settle::notes {
namespace {

constexpr std::array kTransferTags = {Tag::ak, Tag::own, Tag::cm, Tag::nf, Tag::node};

// Each input takes 16 compressions, and each output one.
constexpr std::size_t kTransferSlots = 34;

Relation build_transfer() {
  Builder builder(kTransferSlots, kTransferTags);
  const Bits anchor = builder.public_input(kWordBits);
  const std::array nullifiers = {builder.public_input(kWordBits), builder.public_input(kWordBits)};
  const std::array commitments = {builder.public_input(kCommitmentBits),
                                  builder.public_input(kCommitmentBits)};
  const Bits not_before = builder.public_input(kNumberBits);
  Bits total_in = builder.public_input(kNumberBits);
  Bits total_out = builder.public_input(kNumberBits);
  const Bits shown_asset = builder.public_input(kWordBits);
  const Sum show = builder.public_input(1).front();

  const Bits asset = builder.private_input("asset", kWordBits);
  builder.require_equal("the asset is the one shown", asset, shown_asset, show);

  for (const Bits& nullifier : nullifiers) {
    const Bits ak = builder.half_hash(Tag::ak, builder.private_input("sk", kWordBits));
    const Bits nk = builder.private_input("nk", kWordBits);
    const Bits lock = builder.private_input("lock", kWordBits);
    const Bits expiry = builder.private_input("expiry", kNumberBits);
    builder.require("a reserved note has expired", {}, {}, is_greater(builder, expiry, not_before));
    const Bits owner = builder.half_hash(Tag::own, joined({ak, nk, lock, expiry}));
    total_in = add(builder, total_in, spend(builder, {owner, nk, asset, anchor, nullifier}));
  }

  for (const Bits& commitment : commitments) {
    const Bits owner = builder.private_input("owner", kWordBits);
    const Bits r = builder.private_input("r", kWordBits);
    const Bits value = builder.private_input("value", kNumberBits);
    builder.require_equal("an output is as committed", commitment,
                          builder.hash(Tag::cm, joined({owner, asset, r, value})));
    total_out = add(builder, total_out, value);
  }
  builder.require_equal("value is conserved", total_in, total_out);
  return std::move(builder).finish();
}

}  // namespace

const Relation& transfer_relation() {
  static const Relation relation = build_transfer();
  return relation;
}

Bytes public_input(const Hashes& hashes, const Transfer& transfer, Seconds not_before) {
  const Crossing& crossing = transfer.crossing;
  const bool show = crossing.in != 0 || crossing.out != 0;
  const Word asset = show ? hashes.asset(crossing.asset) : Word{};
  std::string input = chaining_values(hashes, kTransferTags);
  Writer out(input);
  out.bytes(transfer.anchor).bytes(transfer.nullifiers[0]).bytes(transfer.nullifiers[1]);
  for (std::size_t i = 0; i < 2; ++i) {
    // Without outputs, the proof shows that nothing was left to put in them.
    out.bytes(transfer.outputs.empty() ? hashes.commitment({.asset = asset})
                                       : transfer.outputs[i].commitment);
  }
  out.number<std::uint64_t>(not_before)
      .number<std::uint64_t>(crossing.in)
      .number<std::uint64_t>(crossing.out)
      .bytes(asset)
      .number<std::uint8_t>(show ? 1 : 0);
  return {input.begin(), input.end()};
}

SecretBytes private_input(const TransferWitness& witness) {
  WitnessWriter out(transfer_relation());
  out.bytes(witness.asset);
  for (const auto& [sk, nk, lock, expiry, holding] : witness.inputs) {
    out.bytes(sk).bytes(nk).bytes(lock).number(expiry).holding(holding);
  }
  for (const auto& [owner, r, value] : witness.outputs) out.bytes(owner).bytes(r).number(value);
  return std::move(out).finish();
}

}  // namespace twinseal::settle::notes
