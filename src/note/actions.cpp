#include "note/actions.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace twinseal::settle::notes {
namespace {

Word nullifier_of(const Hashes& hashes, const Authority& authority, const Word& asset,
                  const Holding& holding) {
  const Commitment commitment =
      hashes.commitment({hashes.owner(authority), asset, holding.r, holding.value});
  return hashes.nullifier(authority.nk, leaf_of(commitment), holding.position);
}

Slip masked(Slip slip, const FillSecrets& secrets) {
  std::ranges::transform(slip, secrets.mask, slip.begin(), std::bit_xor<std::uint8_t>());
  return slip;
}

}  // namespace

Note note_of(const TransferWitness& witness, std::size_t output) {
  const auto& [owner, r, value] = witness.outputs[output];
  return {owner, witness.asset, r, value};
}

Transfer transfer_of(const Hashes& hashes, const TransferWitness& witness, const Word& anchor,
                     Crossing crossing, bool appends) {
  Transfer transfer = {.anchor = anchor, .crossing = std::move(crossing)};
  for (std::size_t i = 0; i < 2; ++i) {
    const auto& [sk, nk, lock, expiry, holding] = witness.inputs[i];
    transfer.nullifiers[i] =
        nullifier_of(hashes, {hashes.public_half(sk), nk, lock, expiry}, witness.asset, holding);
    if (appends) transfer.outputs.push_back({.commitment = hashes.commitment(note_of(witness, i))});
  }
  return transfer;
}

Fill fill_of(const Hashes& hashes, const FillWitness& witness, const Word& anchor,
             const Word& nonce) {
  Fill fill = {.anchor = anchor, .nonce = nonce};
  const Word venue = hashes.public_half(witness.venue_secret);
  for (std::size_t i = 0; i < 2; ++i) {
    const FillSide& own = witness.sides[i];
    const FillSide& other = witness.sides[1 - i];
    const Authority authority = {
        own.ak, own.nk,
        hashes.lock({venue, other.asset, own.payee, own.numerator, own.denominator}), own.expiry};
    fill.nullifiers[i] = nullifier_of(hashes, authority, own.asset, own.holding);
    const FillSecrets secrets = hashes.fill_secrets(own.nk, fill.nullifiers[i], nonce);
    fill.slips[i] = write_slip({other.give, own.rest}, secrets);
    fill.commitments[2 * i] = hashes.commitment({own.payee, other.asset, secrets.r[0], other.give});
    fill.commitments[2 * i + 1] = hashes.commitment(
        {own.release ? own.payee : hashes.owner(authority), own.asset, secrets.r[1], own.rest});
  }
  return fill;
}

Slip write_slip(const Filled& filled, const FillSecrets& secrets) {
  Slip slip{};
  std::ranges::copy(big_endian(filled.rest),
                    std::ranges::copy(big_endian(filled.proceeds), slip.begin()).out);
  return masked(slip, secrets);
}

Filled read_slip(const Slip& slip, const FillSecrets& secrets) {
  const Slip amounts = masked(slip, secrets);
  Reader in(amounts);
  return {in.number<std::uint64_t>(), in.number<std::uint64_t>()};
}

}  // namespace twinseal::settle::notes
