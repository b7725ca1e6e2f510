#include "proof/samples.hpp"

#include <algorithm>
#include <utility>

#include "support/random.hpp"

namespace twinseal::settle::proof {
namespace {

using test::Random;

Small sum_of(const Assignment& wires, std::span<const Wire> sum) {
  Small total = 0;
  for (const Wire wire : sum) total ^= wires[wire];
  return total;
}

Small error_of(const Assignment& wires, const PlacedGate& gate) {
  return small_product(sum_of(wires, gate.a), sum_of(wires, gate.b)) ^ sum_of(wires, gate.c);
}

void derive_wires(const Layout& layout, Assignment& wires) {
  for (const PlacedGate& gate : gates_of(layout)) {
    const std::size_t offset = gate.place % layout.shape.slot_size();
    if (offset >= kPrivateInputs && offset < layout.shape.first_public()) {
      wires[gate.place] ^= error_of(wires, gate);
    }
  }
}

void append(Gates& gates, const PlacedGate& gate) {
  gates.a.append(gate.a);
  gates.b.append(gate.b);
  gates.c.append(gate.c);
}

// Its sums may be empty, and may name a wire twice.
PlacedGate random_gate(std::size_t place, std::span<const Wire> readable, Random& random) {
  PlacedGate gate = {.place = static_cast<Wire>(place)};
  for (std::vector<Wire>* sum : {&gate.a, &gate.b, &gate.c}) {
    sum->resize(random.below(4));
    for (Wire& wire : *sum) wire = readable[random.below(readable.size())];
  }
  return gate;
}

// Returns the offsets that it has given a meaning.
std::vector<Wire> add_template(Layout& layout, bool forces_bits, Random& random) {
  const Shape& shape = layout.shape;
  std::vector<Wire> readable = {static_cast<Wire>(shape.one())};
  for (Wire i = 0; i < 12; ++i) readable.push_back(static_cast<Wire>(shape.first_public()) + i);
  for (Wire offset = 0; offset < shape.first_public() * 3 / 4; ++offset) {
    PlacedGate gate = {};
    if (offset >= kPrivateInputs) {
      gate = random_gate(offset, readable, random);
      gate.c.push_back(offset);
    } else if (forces_bits) {
      gate = {offset, {offset}, {offset}, {offset}};
    }
    append(layout.common, gate);
    readable.push_back(offset);
  }
  return readable;
}

// Some bits of the input are on several wires, and some public wires are not listed.
void add_inputs(Layout& layout, Random& random) {
  layout.input_size = 3;
  for (std::size_t slot = 0; slot < layout.slots; ++slot) {
    for (std::size_t i = 0; i < 10; ++i) {
      layout.inputs.push_back(
          {static_cast<Wire>(slot * layout.shape.slot_size() + layout.shape.first_public() + i),
           static_cast<std::uint32_t>(random.below(8 * layout.input_size))});
    }
  }
}

void add_glue(Layout& layout, const PlacedGate& gate) {
  append(layout.glue, gate);
  layout.glue_places.push_back(gate.place);
}

// It leaves some committed wires unused. Returns all the wires that have a meaning.
std::vector<Wire> add_definitions(Layout& layout, std::span<const Wire> offsets, Random& random) {
  const std::size_t size = layout.shape.slot_size();
  std::vector<Wire> readable;
  for (std::size_t slot = 0; slot < layout.slots; ++slot) {
    for (const Wire offset : offsets) readable.push_back(static_cast<Wire>(slot * size) + offset);
  }
  for (std::size_t offset = layout.common.size(); offset < layout.shape.first_public(); ++offset) {
    PlacedGate gate = random_gate(random.below(layout.slots) * size + offset, readable, random);
    gate.c.push_back(gate.place);
    add_glue(layout, gate);
    readable.push_back(gate.place);
  }
  return readable;
}

}  // namespace

Wires Sample::bits() const {
  Wires bits(circuit.shape());
  for (Wire wire = 0; wire < wires.size(); ++wire) bits.add(wire, wires[wire] & 1);
  return bits;
}

Blinding Sample::blinding(std::uint8_t seed) const {
  Blinding drawn(circuit);
  drawn.draw(statement(), bits(), std::array<std::uint8_t, 32>{seed});
  return drawn;
}

void Sample::derive() { derive_wires(circuit.layout(), wires); }

std::size_t Sample::broken_gates() const {
  return std::ranges::count_if(gates_of(circuit.layout()),
                               [&](const PlacedGate& gate) { return error_of(wires, gate) != 0; });
}

Sample sample_of(const Recipe& recipe) {
  Random random(recipe.seed);
  const std::size_t size = recipe.shape.slot_size();
  Layout layout = {.shape = recipe.shape, .slots = recipe.slots};
  add_inputs(layout, random);
  const std::vector<Wire> readable =
      add_definitions(layout, add_template(layout, recipe.forces_bits, random), random);

  Bytes input(layout.input_size);
  for (std::uint8_t& byte : input) byte = static_cast<std::uint8_t>(random.next());
  Assignment wires = public_wires(layout, input);
  for (std::size_t slot = 0; slot < layout.slots; ++slot) {
    for (std::size_t i = 0; i < kPrivateInputs; ++i) wires[slot * size + i] = random.next() & 1;
  }
  derive_wires(layout, wires);

  for (std::size_t i = 0; i < recipe.assertions; ++i) {
    PlacedGate gate =
        random_gate((random.below(layout.slots) + 1) * size - 1 - i, readable, random);
    if (error_of(wires, gate) != 0) gate.c.push_back(static_cast<Wire>(recipe.shape.one()));
    add_glue(layout, gate);
  }
  return {Circuit(std::move(layout)), Bytes(65, 0x5e), std::move(input), std::move(wires)};
}

std::vector<PlacedGate> gates_of(const Layout& layout) {
  std::vector<PlacedGate> all;
  const auto add = [&](const Gates& gates, std::size_t gate, std::size_t place, std::size_t base) {
    const auto moved = [&](const Sums& sums) {
      std::vector<Wire> sum(sums[gate].begin(), sums[gate].end());
      for (Wire& wire : sum) wire += static_cast<Wire>(base);
      return sum;
    };
    all.push_back({static_cast<Wire>(place), moved(gates.a), moved(gates.b), moved(gates.c)});
  };
  for (std::size_t slot = 0; slot < layout.slots; ++slot) {
    const std::size_t base = slot * layout.shape.slot_size();
    for (std::size_t i = 0; i < layout.common.size(); ++i) add(layout.common, i, base + i, base);
  }
  for (std::size_t i = 0; i < layout.glue.size(); ++i)
    add(layout.glue, i, layout.glue_places[i], 0);
  return all;
}

Assignment public_wires(const Layout& layout, ByteView input) {
  const std::size_t size = layout.shape.slot_size();
  Assignment wires(layout.slots * size);
  for (std::size_t slot = 1; slot <= layout.slots; ++slot) wires[slot * size - 1] = 1;
  for (const auto& [wire, bit] : layout.inputs) wires[wire] = input[bit / 8] >> (7 - bit % 8) & 1;
  return wires;
}

}  // namespace twinseal::settle::proof
