// The public values that follow from a witness.
#pragma once

#include "note/witness.hpp"

namespace twinseal::settle::notes {

Note note_of(const TransferWitness& witness, std::size_t output);

// Its outputs have their commitments, and nothing else. It has none unless `appends`.
Transfer transfer_of(const Hashes& hashes, const TransferWitness& witness, const Word& anchor,
                     Crossing crossing, bool appends = true);

Fill fill_of(const Hashes& hashes, const FillWitness& witness, const Word& anchor,
             const Word& nonce);

// What a side has got, and what it has left.
struct Filled {
  Amount proceeds;
  Amount rest;
};

Slip write_slip(const Filled& filled, const FillSecrets& secrets);
Filled read_slip(const Slip& slip, const FillSecrets& secrets);

}  // namespace twinseal::settle::notes
