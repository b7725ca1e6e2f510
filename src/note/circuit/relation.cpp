#include "note/circuit/relation.hpp"

#include <algorithm>

#include "base/wire.hpp"
#include "note/circuit/sha512_template.hpp"

namespace twinseal::settle::notes {
namespace {

// 0 if it holds.
std::uint64_t glue_error(const proof::Gates& glue, std::size_t gate, const proof::Wires& wires) {
  return (wires.sum(glue.a[gate]) & wires.sum(glue.b[gate])) ^ wires.sum(glue.c[gate]);
}

// In all the slots at once.
void solve_template(const proof::Gates& gates, proof::Wires& wires) {
  for (std::size_t gate = Offset::kDerived; gate < gates.size(); ++gate) {
    wires.words()[gate] ^=
        (wires.sums(gates.a[gate]) & wires.sums(gates.b[gate])) ^ wires.sums(gates.c[gate]);
  }
}

}  // namespace

proof::Wires Relation::solve(ByteView input, ByteView witness) const {
  proof::Wires wires(circuit.shape());
  for (const proof::Wire wire : circuit.public_ones(input)) wires.add(wire, 1);
  Reader in(witness);
  for (const auto& [name, bits] : private_inputs) {
    const ByteView bytes = in.bytes((bits.size() + 7) / 8);
    for (std::size_t i = 0; i < bits.size(); ++i) {
      wires.add(bits[bits.size() - 1 - i], bytes[bytes.size() - 1 - i / 8] >> i % 8 & 1U);
    }
  }
  const proof::Layout& layout = circuit.layout();
  for (const std::vector<Step>& steps : passes) {
    if (&steps != &passes.front()) solve_template(layout.common, wires);
    for (const auto& [gate, wire] : steps) wires.add(wire, glue_error(layout.glue, gate, wires));
  }
  return wires;
}

std::vector<std::string_view> Relation::broken_rules(const proof::Wires& wires) const {
  std::vector<std::string_view> broken;
  for (std::size_t gate = 0; gate < rules.size(); ++gate) {
    // It is 0 for every gate, unless there is to be no proof.
    if (declassified(glue_error(circuit.layout().glue, gate, wires)) != 0 &&
        std::ranges::find(broken, rules[gate]) == broken.end()) {
      broken.push_back(rules[gate]);
    }
  }
  return broken;
}

}  // namespace twinseal::settle::notes
