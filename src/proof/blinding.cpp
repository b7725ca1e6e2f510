#include "proof/blinding.hpp"

namespace twinseal::settle::proof {

Blinding::Blinding(const Circuit& circuit)
    : code_mask(circuit.shape().coefficients()),
      linear_mask(circuit.shape().linear_size()),
      quadratic_mask(circuit.shape().quadratic_size() - circuit.shape().row_size()),
      pads(circuit.shape().pads()),
      value_pads(2),
      row_masks(circuit.shape().opened * (Row::count - Row::pad)),
      wire_masks(circuit.shape().opened * circuit.rows()),
      salts(circuit.shape().columns()) {}

void Blinding::draw(const Statement& statement, const Wires& wires,
                    std::span<const std::uint8_t, 32> fresh) {
  KeyStream stream(RunningHash()
                       .add(bytes_of("twinseal/proof/v1/blinding"))
                       .add(fresh)
                       .add(statement.circuit->id())
                       .add(memory_of(wires.words()))
                       .add(statement.input)
                       .add(statement.session));
  for (auto* part : {&code_mask, &linear_mask, &quadratic_mask, &pads, &value_pads, &row_masks}) {
    stream.fill(memory_of(part->expose()));
  }
  stream.fill(memory_of(wire_masks.expose()));
  stream.fill(memory_of(salts.expose()));
}

}  // namespace twinseal::settle::proof
