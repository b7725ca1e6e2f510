// TRANSFER: two notes of one asset are spent, two are made, and no value appears or vanishes.
#pragma once

#include <twinseal/secret.hpp>

#include "note/circuit/relation.hpp"
#include "note/witness.hpp"

namespace twinseal::settle::notes {

// Built on first use.
const Relation& transfer_relation();

// The transfer has two outputs, or none.
Bytes public_input(const Hashes& hashes, const Transfer& transfer, Seconds not_before);
SecretBytes private_input(const TransferWitness& witness);

}  // namespace twinseal::settle::notes
