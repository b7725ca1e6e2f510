// All of a prover's randomness. It may serve only one proof.
#pragma once

#include "proof/protocol.hpp"

namespace twinseal::settle::proof {

struct Blinding {
  // Zeros, which hide nothing.
  explicit Blinding(const Circuit& circuit);

  // From a hash of fresh random bytes, the wires and the statement, so that a generator that
  // repeats itself never masks two different witnesses alike.
  void draw(const Statement& statement, const Wires& wires,
            std::span<const std::uint8_t, 32> fresh);

  // The coefficients of M0; of M1, in which w - 1 is not used; and of M2 from w on.
  SecretVector<Element> code_mask;
  SecretVector<Element> linear_mask;
  SecretVector<Element> quadratic_mask;
  SecretVector<Element> pads;
  // dl and dr.
  SecretVector<Element> value_pads;
  // Coefficient w + i of each of Pad, X, Y and Z, for each i below t.
  SecretVector<Element> row_masks;
  // The same for each row of wires.
  SecretVector<Small> wire_masks;
  SecretVector<Salt> salts;
};

}  // namespace twinseal::settle::proof
