#include "proof/queries.hpp"

#include <algorithm>

namespace twinseal::settle::proof {
namespace {

// The sumcheck's last claim, as a constant plus a weight times each pad.
struct Claim {
  Element constant;
  Elements pads;
};

// A round's polynomial c0 + c1 X + c2 X^2 has c1 + c2 = claim, and is read at z.
Claim last_claim(const Proof& proof, const Challenges& challenges) {
  Claim claim;
  for (std::size_t round = 0; round < proof.rounds.size(); ++round) {
    const Element z = challenges.rounds[round];
    const Pair weights = {kOne, z + z * z};
    claim.constant = z * claim.constant + dot(weights, proof.rounds[round]);
    for (Element& weight : claim.pads) weight = z * weight;
    claim.pads.insert(claim.pads.end(), weights.begin(), weights.end());
  }
  return claim;
}

// `factor` eq(point, row), over the bits of a wire's number above those of its position.
Elements row_weights(const Circuit& circuit, ElementView point, const Element& factor) {
  const Shape& shape = circuit.shape();
  const Elements all = eq_table(point.subspan(shape.row_bits));
  Elements weights(circuit.rows());
  for (std::size_t slot = 0; slot < circuit.slots(); ++slot) {
    kernels().scale_add(
        std::span(weights).subspan(slot * shape.committed_rows, shape.committed_rows), factor,
        &all[slot << (shape.offset_bits - shape.row_bits)]);
  }
  return weights;
}

}  // namespace

Queries::Queries(const Circuit& circuit, const Proof& proof, const Challenges& challenges,
                 const Element& q)
    : challenges_(&challenges),
      left_rows_(row_weights(circuit, challenges.left(), challenges.alpha[1])),
      right_rows_(row_weights(circuit, challenges.right(), challenges.alpha[2])) {
  const Shape& shape = circuit.shape();
  const Elements& alpha = challenges.alpha;
  const auto& [vl, vr] = proof.values;
  const Claim claim = last_claim(proof, challenges);

  on_messages_ = {eq_table(challenges.left().first(shape.row_bits)),
                  eq_table(challenges.right().first(shape.row_bits)), Elements(shape.row_size()),
                  Elements(shape.row_size())};
  kernels().scale_add(std::span(on_messages_[Query::pad]).first(claim.pads.size()), alpha[0],
                      claim.pads.data());
  on_messages_[Query::first][0] = kOne;

  const Element scaled = alpha[0] * q;
  triple_weights_ = {scaled * vr + alpha[1], scaled * vl + alpha[2], scaled};
  target_ = alpha[0] * claim.constant + scaled * vl * vr + alpha[1] * vl + alpha[2] * vr;
}

void Queries::write_polynomials(Table<Element> table, std::size_t first) const {
  const std::size_t size = on_messages_.front().size();
  Elements cells(size * Query::count);
  const Table<Element> polynomials = {cells, Query::count};
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t query = 0; query < Query::count; ++query) {
      polynomials[i][query] = on_messages_[query][i];
    }
  }
  interpolate(polynomials);
  for (std::size_t i = 0; i < size; ++i) std::ranges::copy(polynomials[i], &table[i][first]);
}

WireSums Queries::sum_wires(ElementView rows) const {
  return {dot(rows, ElementView(challenges_->u).subspan(Row::count - Row::pad)),
          dot(rows, left_rows_), dot(rows, right_rows_)};
}

Responses Queries::responses(ElementView rows, const WireSums& wires, ElementView queries) const {
  const auto& [by_u, by_left, by_right] = wires;
  const std::array<Element, Query::count> asked = {by_left, by_right, rows[Row::pad],
                                                   dot(triple_weights_, rows.subspan(Row::x))};
  return {
      rows[Row::code_mask] + dot(rows.subspan(Row::pad, Row::count - Row::pad), challenges_->u) +
          by_u,
      rows[Row::linear_mask] + dot(asked, queries),
      rows[Row::quadratic_mask] + challenges_->beta * (rows[Row::z] + rows[Row::x] * rows[Row::y])};
}

Element Queries::target(const Pair& known) const {
  return target_ + dot(known, ElementView(challenges_->alpha).subspan(1));
}

}  // namespace twinseal::settle::proof
