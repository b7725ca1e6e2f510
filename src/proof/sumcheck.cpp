#include "proof/sumcheck.hpp"

#include <algorithm>
#include <array>

#include "proof/code.hpp"
#include "proof/wiring.hpp"

namespace twinseal::settle::proof {
namespace {

// Each half is a sumcheck of one table times W. Both have a line for each offset, and a cell in it
// for each slot, so that the rounds of the offset's bits work on whole lines.
using Tables = std::array<Table<Element>, 2>;

void tabulate_wires(const Wires& wires, Table<Element> table) {
  for (std::size_t offset = 0; offset < wires.words().size(); ++offset) {
    std::uint64_t word = wires.words()[offset];
    for (Element& cell : table[offset]) {
      cell = {word & 1, 0};
      word >>= 1;
    }
  }
}

// The sum over r of Q(l, r) W(r), added to zeros.
void tabulate_left(const Circuit& circuit, const Weights& gates, const Wires& wires,
                   Table<Element> table) {
  const Layout& layout = circuit.layout();
  const Kernels& kernel = kernels();
  Elements linear(table.lines());
  SecretVector<Element> terms(table.width);
  for (std::size_t gate = 0; gate < layout.common.size(); ++gate) {
    const Element weight = gates.offsets[gate];
    for (const Wire offset : layout.common.c[gate]) linear[offset] += weight;
    std::uint64_t b = wires.sums(layout.common.b[gate]);
    for (Element& term : terms.expose()) {
      term = weight.times_bit(b);
      b >>= 1;
    }
    for (const Wire offset : layout.common.a[gate]) {
      kernel.add(memory_of(table[offset]), memory_of(terms.expose()).data());
    }
  }
  for (std::size_t offset = 0; offset < linear.size(); ++offset) {
    for (Element& cell : table[offset]) cell += linear[offset];
    kernel.multiply(table[offset], gates.slots.data());
  }

  const Elements weights = gates.of(layout.glue_places);
  for (std::size_t gate = 0; gate < weights.size(); ++gate) {
    const Element term = weights[gate].times_bit(wires.sum(layout.glue.b[gate]));
    for (const Wire wire : layout.glue.a[gate]) table.cells[cell_of(circuit, wire)] += term;
    for (const Wire wire : layout.glue.c[gate])
      table.cells[cell_of(circuit, wire)] += weights[gate];
  }
}

class Rounds {
 public:
  Rounds(ElementView pads, Challenger& challenger, Proof& proof)
      : pads_(pads), challenger_(&challenger), proof_(&proof) {}

  // For `scale` times the sum. Binds the offset's bits and then the slot's, and leaves what is left
  // of each table in `ends`.
  void run(const Tables& tables, const Element& scale, std::size_t slot_bits, Pair& ends) {
    bind(tables, scale);
    const std::size_t slots = std::size_t{1} << slot_bits;
    SecretVector<Element> cells(2 * slots);
    const Tables by_slot = {{{cells.expose().first(slots), 1}, {cells.expose().last(slots), 1}}};
    for (std::size_t i = 0; i < 2; ++i) std::ranges::copy(tables[i][0], by_slot[i].cells.begin());
    bind(by_slot, scale);
    ends = {by_slot[0].cells[0], by_slot[1].cells[0]};
  }

 private:
  // Binds the bits of a line's number, lowest first, and leaves the result in line 0. A round turns
  // the second of each pair of lines into their difference. The next adds z times that to the first
  // as it comes to them, so that the tables pass through the cache once a round.
  void bind(const Tables& tables, const Element& scale) {
    const Kernels& kernel = kernels();
    const auto& [factors, wires] = tables;
    const std::size_t lines = factors.lines();
    Element z;
    const auto fold = [&](const Table<Element>& table, std::size_t line, std::size_t gap) {
      if (gap > 0) kernel.scale_add(table[line], z, table[line + gap].data());
    };
    for (std::size_t gap = 1; gap < lines; gap *= 2) {
      Pair message;
      for (std::size_t low = 0; low < lines; low += 2 * gap) {
        for (const Table<Element>& table : tables) {
          fold(table, low, gap / 2);
          fold(table, low + gap, gap / 2);
          kernel.add(memory_of(table[low + gap]), memory_of(table[low]).data());
        }
        message[0] += kernel.dot(factors[low], wires[low].data());
        message[1] += kernel.dot(factors[low + gap], wires[low + gap].data());
      }
      message = {scale * message[0] + pads_[0], scale * message[1] + pads_[1]};
      pads_ = pads_.subspan(2);
      // Its pads hide it.
      z = challenger_->after_round(proof_->rounds.emplace_back(declassified(message)));
    }
    for (const Table<Element>& table : tables) fold(table, 0, lines / 2);
  }

  ElementView pads_;
  Challenger* challenger_;
  Proof* proof_;
};

}  // namespace

Element run_sumcheck(const Circuit& circuit, const Wires& wires, const Blinding& blinding,
                     Challenger& challenger, Proof& proof) {
  const Shape& shape = circuit.shape();
  SecretVector<Element> factor_cells(shape.slot_size() * circuit.slots());
  SecretVector<Element> wire_cells(shape.slot_size() * circuit.slots());
  const Tables tables = {
      {{factor_cells.expose(), circuit.slots()}, {wire_cells.expose(), circuit.slots()}}};
  const Weights gates(circuit, challenger.drawn().gates);
  Rounds rounds(blinding.pads.expose(), challenger, proof);
  Secret<std::array<Pair, 2>> ends;
  auto& [left, right] = ends.expose();

  tabulate_left(circuit, gates, wires, tables[0]);
  tabulate_wires(wires, tables[1]);
  rounds.run(tables, kOne, shape.slot_bits, left);

  std::ranges::fill(tables[0].cells, Element{});
  HalfBound(circuit, gates, {circuit, challenger.drawn().left()}).tabulate(tables[0].cells);
  tabulate_wires(wires, tables[1]);
  rounds.run(tables, left[1], shape.slot_bits, right);

  const ElementView pads = blinding.value_pads.expose();
  // dl and dr hide W(L) and W(R).
  proof.values = declassified(Pair{left[1] + pads[0], right[1] + pads[1]});
  return right[0];
}

}  // namespace twinseal::settle::proof
