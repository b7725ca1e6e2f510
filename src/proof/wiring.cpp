#include "proof/wiring.hpp"

#include <algorithm>

namespace twinseal::settle::proof {
namespace {

// For each gate of the template, the weight of its sum within a slot.
Elements weigh_offsets(const Sums& sums, const Weights& weights) {
  Elements totals(sums.size());
  for (std::size_t gate = 0; gate < sums.size(); ++gate) {
    Element total;
    for (const Wire offset : sums[gate]) total += weights.offsets[offset];
    totals[gate] = total;
  }
  return totals;
}

// For each glue gate, the weight of its sum.
Elements weigh_wires(const Sums& sums, const Weights& weights) {
  const Elements terms = weights.of(sums.wires());
  Elements totals(sums.size());
  auto term = terms.begin();
  for (std::size_t gate = 0; gate < sums.size(); ++gate) {
    for (std::size_t i = 0; i < sums[gate].size(); ++i) totals[gate] += *term++;
  }
  return totals;
}

Elements times_each(Elements elements, const Elements& factors) {
  kernels().multiply(elements, factors.data());
  return elements;
}

}  // namespace

Weights::Weights(const Circuit& circuit, ElementView point)
    : offsets(eq_table(point.first(circuit.shape().offset_bits))),
      slots(eq_table(point.subspan(circuit.shape().offset_bits))) {
  slots.resize(circuit.slots());
}

Elements Weights::of(std::span<const Wire> wires) const {
  const int offset_bits = std::countr_zero(offsets.size());
  Elements by_offset(wires.size());
  Elements by_slot(wires.size());
  for (std::size_t i = 0; i < wires.size(); ++i) {
    by_offset[i] = offsets[wires[i] & (offsets.size() - 1)];
    by_slot[i] = slots[wires[i] >> offset_bits];
  }
  return times_each(std::move(by_offset), by_slot);
}

HalfBound::HalfBound(const Circuit& circuit, const Weights& gates, const Weights& left)
    : circuit_(&circuit),
      slot_factors_(times_each(gates.slots, left.slots)),
      common_b_(times_each(weigh_offsets(circuit.layout().common.a, left), gates.offsets)),
      common_one_(dot(weigh_offsets(circuit.layout().common.c, left), gates.offsets)),
      glue_ones_(circuit.slots()) {
  const Layout& layout = circuit.layout();
  const Elements places = gates.of(layout.glue_places);
  glue_b_ = times_each(weigh_wires(layout.glue.a, left), places);
  const Elements linear = times_each(weigh_wires(layout.glue.c, left), places);
  for (std::size_t gate = 0; gate < linear.size(); ++gate) {
    glue_ones_[layout.glue_places[gate] >> layout.shape.offset_bits] += linear[gate];
  }
}

Element HalfBound::at(const Weights& right) const {
  const Layout& layout = circuit_->layout();
  const Element one = right.offsets[layout.shape.one()];
  const Element in_a_slot =
      dot(common_b_, weigh_offsets(layout.common.b, right)) + common_one_ * one;
  return in_a_slot * dot(slot_factors_, right.slots) +
         dot(glue_b_, weigh_wires(layout.glue.b, right)) + dot(glue_ones_, right.slots) * one;
}

void HalfBound::tabulate(std::span<Element> table) const {
  const Layout& layout = circuit_->layout();
  const std::size_t slots = layout.slots;
  Elements by_offset(layout.shape.slot_size());
  by_offset[layout.shape.one()] = common_one_;
  for (std::size_t gate = 0; gate < common_b_.size(); ++gate) {
    for (const Wire offset : layout.common.b[gate]) by_offset[offset] += common_b_[gate];
  }
  for (std::size_t offset = 0; offset < by_offset.size(); ++offset) {
    kernels().scale_add(table.subspan(offset * slots, slots), by_offset[offset],
                        slot_factors_.data());
  }
  for (std::size_t gate = 0; gate < glue_b_.size(); ++gate) {
    for (const Wire wire : layout.glue.b[gate]) table[cell_of(*circuit_, wire)] += glue_b_[gate];
  }
  for (std::size_t slot = 0; slot < slots; ++slot) {
    table[layout.shape.one() * slots + slot] += glue_ones_[slot];
  }
}

}  // namespace twinseal::settle::proof
