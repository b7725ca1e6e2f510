// What the verifier asks of the committed rows once the sumcheck is over. Three linear constraints
// remain, which the alphas add into one:
//
//   claim = Q(L, R) (vl vr + vr dl + vl dr + dl dr),   W(L) + dl = vl,   W(R) + dr = vr.
#pragma once

#include <array>
#include <span>

#include "proof/code.hpp"
#include "proof/protocol.hpp"

namespace twinseal::settle::proof {

// The polynomials that weigh a row's positions, each of degree below w.
struct Query {
  enum : std::uint8_t {
    left,   // eq(L, position), for every row of wires.
    right,  // eq(R, position).
    pad,    // Each pad's weight in the claim.
    first,  // 1 at position 0, and 0 at the others.
    count,
  };
};

// The rows of wires, added up under u, under L's weights and under R's.
using WireSums = std::array<Element, 3>;

// y0, y1 and y2.
using Responses = std::array<Element, 3>;

class Queries {
 public:
  // `q` is Q(L, R). It borrows the challenges.
  Queries(const Circuit& circuit, const Proof& proof, const Challenges& challenges,
          const Element& q);

  // Writes the coefficients of each `Query` to the first w lines, from the cell `first` on.
  void write_polynomials(Table<Element> table, std::size_t first) const;

  // It is linear, so `rows` may be their symbols in a column, their values or their coefficients.
  [[nodiscard]] WireSums sum_wires(ElementView rows) const;

  // At one point, from the values there of each `Row` and each `Query`.
  [[nodiscard]] Responses responses(ElementView rows, const WireSums& wires,
                                    ElementView queries) const;

  // τ, which y1 must sum to over the message points. `known` is the public wires' share of W(L)
  // and W(R).
  [[nodiscard]] Element target(const Pair& known) const;

 private:
  const Challenges* challenges_;
  std::array<Elements, Query::count> on_messages_;
  Elements left_rows_;
  Elements right_rows_;
  // Of X, Y and Z.
  std::array<Element, 3> triple_weights_;
  Element target_;
};

}  // namespace twinseal::settle::proof
