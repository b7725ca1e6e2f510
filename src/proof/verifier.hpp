// Verifying a proof.
#pragma once

#include "proof/protocol.hpp"

namespace twinseal::settle::proof {

// Which of the verifier's checks hold.
struct Checks {
  // The path leads from the opened columns to the root, with nothing left over.
  bool path = false;
  // y1 sums to τ over the message points.
  bool sum = false;
  // y0, y1 and y2 each agree with every opened column.
  bool code = false;
  bool linear = false;
  bool quadratic = false;

  [[nodiscard]] bool all() const { return path && sum && code && linear && quadratic; }

  friend bool operator==(const Checks&, const Checks&) = default;
};

// Under any challenges. The input, the proof and the challenges have the circuit's sizes.
[[nodiscard]] Checks check(const Statement& statement, const Proof& proof,
                           const Challenges& challenges);

// Whether its maker knew wires that satisfy the circuit with this input. `proof` may be any bytes.
[[nodiscard]] bool verify(const Statement& statement, ByteView proof);

}  // namespace twinseal::settle::proof
