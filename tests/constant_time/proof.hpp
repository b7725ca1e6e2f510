// The zero-knowledge prover, with its wires and its fresh bytes marked as secrets.
#pragma once

namespace twinseal::settle::proof {

// On each instruction set. It aborts if a proof does not verify.
void check_prover();

// Branches on a mask, to show that the marks pass through the hash and the cipher that make it.
void leak_blinding();

}  // namespace twinseal::settle::proof
