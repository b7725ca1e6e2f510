// The prover's side of the sumcheck of Q(l, r) W(l) W(r): first over l, and then over r.
#pragma once

#include "proof/blinding.hpp"

namespace twinseal::settle::proof {

// Fills the proof's rounds and values, and returns Q(L, R).
Element run_sumcheck(const Circuit& circuit, const Wires& wires, const Blinding& blinding,
                     Challenger& challenger, Proof& proof);

}  // namespace twinseal::settle::proof
