// FILL: a venue trades two reserved notes within both their limits, and cannot hide the proceeds
// from their owners.
#pragma once

#include <twinseal/secret.hpp>

#include "note/circuit/relation.hpp"
#include "note/witness.hpp"

namespace twinseal::settle::notes {

// Built on first use.
const Relation& fill_relation();

Bytes public_input(const Hashes& hashes, const Fill& fill, Seconds not_after);
SecretBytes private_input(const FillWitness& witness);

}  // namespace twinseal::settle::notes
