// The two sides of zero knowledge: one who makes a proof without the witness, and one who knows the
// witness and looks for it in a proof.
#pragma once

#include <map>
#include <string>

#include "proof/reference.hpp"

namespace twinseal::settle::proof::reference {

Challenges random_challenges(const Circuit& circuit, test::Random& random);

// All of it is uniform, but for τ and the opened symbols of M0, M1 and M2, which the rest fixes.
Proof simulated(const Statement& statement, const Challenges& challenges, test::Random& random);

// Takes the witness's share from each field of a proof, which leaves the masks that hid it. The
// salts of the columns that were not opened stay zero.
Blinding unmasked(const Sample& sample, const Proof& proof);

// The bytes of each kind of mask, by name.
using Masks = std::map<std::string, std::span<std::uint8_t>>;
Masks masks_of(Blinding& blinding);

// Which kinds of mask are not fresh uniform bytes, in proofs of this sample. It wrongly names one
// with a probability below 2^-30.
std::vector<std::string> suspects(const Sample& sample, const std::vector<Proof>& proofs);

}  // namespace twinseal::settle::proof::reference
