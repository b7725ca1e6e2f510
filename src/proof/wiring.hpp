// The polynomial that the sumcheck is about. With a random point G,
//
//   Q(l, r) = sum over gates g of eq(G, g) (A[g, l] B[g, r] + C[g, l] [r is the 1 of g's slot]),
//
// and all gates hold just when the sum of Q(l, r) W(l) W(r) is zero. Nothing here is secret.
#pragma once

#include <span>
#include <vector>

#include "proof/circuit.hpp"
#include "proof/field.hpp"

namespace twinseal::settle::proof {

// eq(P, wire), as the product of a factor for the offset and one for the slot.
struct Weights {
  Weights(const Circuit& circuit, ElementView point);

  [[nodiscard]] Elements of(std::span<const Wire> wires) const;

  Elements offsets;
  // Of those in use.
  Elements slots;
};

// Q(L, r), gate by gate: what multiplies each gate's B, and what multiplies its slot's 1.
class HalfBound {
 public:
  // It borrows the circuit.
  HalfBound(const Circuit& circuit, const Weights& gates, const Weights& left);

  // Q(L, R).
  [[nodiscard]] Element at(const Weights& right) const;

  // Adds Q(L, r) to a table that has a line for each offset, and a cell in it for each slot.
  void tabulate(std::span<Element> table) const;

 private:
  const Circuit* circuit_;
  // The template's share is a factor for the slot times one for the offset.
  Elements slot_factors_;
  Elements common_b_;
  Element common_one_;
  Elements glue_b_;
  // By slot.
  Elements glue_ones_;
};

// A wire's place in such a table.
inline std::size_t cell_of(const Circuit& circuit, Wire wire) {
  const Shape& shape = circuit.shape();
  return (wire & (shape.slot_size() - 1)) * circuit.slots() + (wire >> shape.offset_bits);
}

}  // namespace twinseal::settle::proof
