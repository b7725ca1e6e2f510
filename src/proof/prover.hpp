// Making a proof. No wire and no mask steers a branch or an address, and all are wiped.
#pragma once

#include "proof/blinding.hpp"

namespace twinseal::settle::proof {

// `wires` has the public ones too, and zeros in the slots that are not used. Nothing checks that
// they satisfy the circuit: if not, the proof fails, and does not hide by how much.
[[nodiscard]] Bytes prove(const Statement& statement, const Wires& wires);

// The same with given randomness, for tests.
[[nodiscard]] Proof prove(const Statement& statement, const Wires& wires, const Blinding& blinding);

}  // namespace twinseal::settle::proof
