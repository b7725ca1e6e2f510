#include "proof/reference.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace twinseal::settle::proof::reference {
namespace {

void put(Bytes& out, std::uint64_t number, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) out.push_back(static_cast<std::uint8_t>(number >> 8 * i));
}

void put(Bytes& out, ElementView elements) {
  for (const Element& element : elements) {
    put(out, element.low, 8);
    put(out, element.high, 8);
  }
}

void put_bytes(Bytes& out, ByteView bytes) {
  for (const std::uint8_t byte : bytes) out.push_back(byte);
}

Elements copied(ElementView elements) { return {elements.begin(), elements.end()}; }

// Q is the sum of these.
struct Term {
  Wire left;
  Wire right;
  Element weight;
};

std::vector<Term> terms_of(const Layout& layout, ElementView point) {
  const Elements weights = eq(point);
  std::vector<Term> terms;
  for (const PlacedGate& gate : gates_of(layout)) {
    const Element weight = weights[gate.place];
    for (const Wire left : gate.a) {
      for (const Wire right : gate.b) terms.push_back({left, right, weight});
    }
    const Wire one = gate.place | static_cast<Wire>(layout.shape.slot_size() - 1);
    for (const Wire left : gate.c) terms.push_back({left, one, weight});
  }
  return terms;
}

// With zeros for the slots that are not in use.
Elements table_of(const Shape& shape, const Assignment& wires) {
  Elements table(std::size_t{1} << shape.variables());
  std::ranges::transform(wires, table.begin(), embedded_vartime);
  return table;
}

// The number of the wire at position 0 of a row of wires.
std::size_t first_wire_of(const Shape& shape, std::size_t row) {
  return row / shape.committed_rows * shape.slot_size() +
         row % shape.committed_rows * shape.row_size();
}

}  // namespace

Digest circuit_id(const Layout& layout) {
  Bytes listing;
  put_bytes(listing, bytes_of("twinseal/proof/v1/circuit"));
  const auto put_list = [&](std::span<const Wire> wires) {
    put(listing, wires.size(), 4);
    for (const Wire wire : wires) put(listing, wire, 4);
  };
  const Shape& shape = layout.shape;
  for (const std::size_t number :
       {shape.row_bits, shape.opened, shape.column_bits, shape.offset_bits, shape.slot_bits,
        shape.committed_rows, layout.slots}) {
    put(listing, number, 4);
  }
  for (const Gates* gates : {&layout.common, &layout.glue}) {
    put(listing, gates->size(), 4);
    for (std::size_t i = 0; i < gates->size(); ++i) {
      put_list(gates->a[i]);
      put_list(gates->b[i]);
      put_list(gates->c[i]);
    }
  }
  put_list(layout.glue_places);
  put(listing, layout.input_size, 4);
  put(listing, layout.inputs.size(), 4);
  for (const PublicWire& input : layout.inputs) {
    put(listing, input.wire, 4);
    put(listing, input.bit, 4);
  }
  return sha256(listing);
}

Bytes serialised(const Proof& proof) {
  Bytes bytes;
  put_bytes(bytes, proof.root);
  for (const Pair& round : proof.rounds) put(bytes, round);
  put(bytes, proof.values);
  put(bytes, proof.code);
  put(bytes, proof.linear);
  put(bytes, proof.quadratic);
  put_bytes(bytes, proof.columns);
  for (const Digest& digest : proof.path) put_bytes(bytes, digest);
  return bytes;
}

Bytes column_bytes(const Salt& salt, ElementView symbols) {
  Bytes bytes;
  bytes.reserve(salt.size() + symbols.size_bytes());
  put_bytes(bytes, salt);
  put(bytes, symbols.first(kFirstWireRow));
  for (const Element& symbol : symbols.subspan(kFirstWireRow)) put(bytes, narrowed(symbol), 2);
  return bytes;
}

Elements opened_symbols(const Circuit& circuit, const Proof& proof, std::size_t index) {
  const std::uint8_t* next = &proof.columns[index * column_size(circuit) + sizeof(Salt)];
  Elements symbols(kFirstWireRow);
  std::copy_n(next, 16 * kFirstWireRow, memory_of(std::span(symbols)).begin());
  next += 16 * kFirstWireRow;
  for (std::size_t row = 0; row < circuit.rows(); ++row, next += 2) {
    symbols.push_back(embedded_vartime(static_cast<Small>(next[0] | next[1] << 8)));
  }
  return symbols;
}

Heap::Heap(const std::vector<Digest>& leaves) : nodes_(2 * leaves.size()) {
  std::ranges::copy(leaves, &nodes_[leaves.size()]);
  for (std::size_t i = leaves.size() - 1; i > 0; --i) {
    nodes_[i] = sha256(memory_of(std::span(nodes_).subspan(2 * i, 2)));
  }
}

std::vector<Digest> Heap::path(std::span<const std::size_t> leaves) const {
  std::vector<bool> known(nodes_.size());
  for (const std::size_t leaf : leaves) {
    for (std::size_t i = nodes_.size() / 2 + leaf; i > 0; i /= 2) known[i] = true;
  }
  std::vector<Digest> digests;
  for (std::size_t i = nodes_.size() - 1; i > 1; --i) {
    if (!known[i] && known[i / 2]) digests.push_back(nodes_[i]);
  }
  return digests;
}

Constraint::Constraint(const Statement& statement, const Proof& proof,
                       const Challenges& challenges) {
  const Layout& layout = statement.circuit->layout();
  const Shape& shape = layout.shape;
  const Elements left = eq(challenges.left());
  const Elements right = eq(challenges.right());
  for (const Term& term : terms_of(layout, challenges.gates)) {
    q += term.weight * left[term.left] * right[term.right];
  }

  // From the last round back, `later` is the product of the challenges that follow.
  Matrix weights(kFirstWireRow + statement.circuit->rows(), Elements(shape.row_size()));
  const Elements& alpha = challenges.alpha;
  Element later = alpha[0];
  for (std::size_t i = proof.rounds.size(); i-- > 0;) {
    const Element z = challenges.rounds[i];
    weights[kPad][2 * i] = later;
    weights[kPad][2 * i + 1] = later * (z + z * z);
    target += later * (proof.rounds[i][0] + (z + z * z) * proof.rounds[i][1]);
    later = later * z;
  }
  const auto [vl, vr] = proof.values;
  weights[kX][0] = alpha[0] * q * vr + alpha[1];
  weights[kY][0] = alpha[0] * q * vl + alpha[2];
  weights[kZ][0] = alpha[0] * q;
  for (std::size_t row = 0; row < statement.circuit->rows(); ++row) {
    for (std::size_t i = 0; i < shape.row_size(); ++i) {
      const std::size_t wire = first_wire_of(shape, row) + i;
      weights[kFirstWireRow + row][i] = alpha[1] * left[wire] + alpha[2] * right[wire];
    }
  }
  const Elements known = table_of(shape, public_wires(layout, statement.input));
  target += alpha[0] * q * vl * vr + alpha[1] * (vl + dot(known, left)) +
            alpha[2] * (vr + dot(known, right));
  for (const Elements& row : weights) polynomials.push_back(interpolated(row));
}

std::array<Element, 3> responses_at(std::size_t point, ElementView rows,
                                    const Constraint& constraint, const Challenges& challenges) {
  std::array<Element, 3> y = {rows[kM0], rows[kM1],
                              rows[kM2] + challenges.beta * (rows[kZ] + rows[kX] * rows[kY])};
  for (std::size_t row = kPad; row < rows.size(); ++row) {
    y[0] += challenges.u[row - kPad] * rows[row];
    y[1] += value_at(constraint.polynomials[row], point) * rows[row];
  }
  return y;
}

std::array<Element, 3> claimed_at(std::size_t point, const Shape& shape, const Proof& proof) {
  Elements y2(shape.row_size() + proof.quadratic.size());
  std::ranges::copy(proof.quadratic, &y2[shape.row_size()]);
  return {value_at(proof.code, point), value_at(proof.linear, point), value_at(y2, point)};
}

Prover::Prover(const Sample& sample, const Blinding& blinding,
               const std::optional<Challenges>& foreseen)
    : rows(kFirstWireRow + sample.circuit.rows(), Elements(sample.circuit.shape().row_size())),
      challenges(foreseen.value_or(Challenges{})),
      sample_(&sample),
      shape_(sample.circuit.shape()),
      pads_(copied(blinding.pads.expose())),
      value_pads_(copied(blinding.value_pads.expose())),
      salts_(blinding.salts.expose().begin(), blinding.salts.expose().end()),
      foresees_(foreseen.has_value()),
      transcript_(sample.session) {
  const std::size_t w = shape_.row_size();
  const std::size_t wire_rows = sample.circuit.rows();
  std::ranges::copy(pads_, rows[kPad].begin());
  rows[kX][0] = value_pads_[0];
  rows[kY][0] = value_pads_[1];
  rows[kZ][0] = value_pads_[0] * value_pads_[1];
  for (std::size_t row = 0; row < wire_rows; ++row) {
    std::ranges::transform(std::span(sample.wires).subspan(first_wire_of(shape_, row), w),
                           rows[kFirstWireRow + row].begin(), embedded_vartime);
  }
  for (std::size_t row = kPad; row < rows.size(); ++row) {
    rows[row] = interpolated(rows[row]);
    for (std::size_t i = 0; i < shape_.opened; ++i) {
      rows[row].push_back(
          row < kFirstWireRow
              ? blinding.row_masks.expose()[4 * i + row - kPad]
              : embedded_vartime(
                    blinding.wire_masks.expose()[wire_rows * i + row - kFirstWireRow]));
    }
  }
  rows[kM0] = copied(blinding.code_mask.expose());
  rows[kM1] = copied(blinding.linear_mask.expose());
  rows[kM1][w - 1] = {};
  for (const Element& mask : blinding.quadratic_mask.expose()) rows[kM2].push_back(mask);
}

Prover& Prover::run_to(Step step) {
  constexpr std::array kSteps = {&Prover::encode,  &Prover::commit,       &Prover::sumcheck,
                                 &Prover::respond, &Prover::draw_columns, &Prover::open};
  for (; next_ < step; next_ = static_cast<Step>(std::to_underlying(next_) + 1)) {
    (this->*kSteps[std::to_underlying(next_)])();
  }
  return *this;
}

Element Prover::error() const { return proof.linear[shape_.row_size() - 1] + target_; }

void Prover::encode() {
  for (const Elements& row : rows) {
    Elements& encoded = symbols.emplace_back(shape_.columns());
    for (std::size_t j = 0; j < encoded.size(); ++j) {
      encoded[j] = value_at(row, shape_.row_size() + j);
    }
  }
}

Bytes Prover::column(std::size_t index) const {
  Elements cells(symbols.size());
  for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = symbols[row][index];
  return column_bytes(salts_[index], cells);
}

void Prover::commit() {
  std::vector<Digest> leaves(shape_.columns());
  for (std::size_t j = 0; j < leaves.size(); ++j) leaves[j] = sha256(column(j));
  proof.root = tree_.emplace(leaves).root();
  transcript_.write(proof.root);
  transcript_.write(circuit_id(sample_->circuit.layout()));
  transcript_.write(sample_->input);
  transcript_.write(Bytes(sample_->wires.size()));
  if (!foresees_) challenges.gates = transcript_.draw(shape_.variables());
}

Element Prover::bind(Elements table, Elements wires) {
  for (std::size_t size = table.size() / 2; size > 0; size /= 2) {
    const std::size_t round = proof.rounds.size();
    Pair message = {pads_[2 * round], pads_[2 * round + 1]};
    for (std::size_t i = 0; i < size; ++i) {
      message[0] += table[2 * i] * wires[2 * i];
      message[1] += (table[2 * i] + table[2 * i + 1]) * (wires[2 * i] + wires[2 * i + 1]);
    }
    if (round + 1 == 2 * shape_.variables()) message[0] += lie;
    proof.rounds.push_back(message);
    transcript_.write(message);
    if (!foresees_) challenges.rounds.push_back(transcript_.draw(1)[0]);
    const Element z = challenges.rounds[round];
    for (std::size_t i = 0; i < size; ++i) {
      table[i] = table[2 * i] + z * (table[2 * i] + table[2 * i + 1]);
      wires[i] = wires[2 * i] + z * (wires[2 * i] + wires[2 * i + 1]);
    }
  }
  return wires[0];
}

void Prover::sumcheck() {
  const std::vector<Term> terms = terms_of(sample_->circuit.layout(), challenges.gates);
  const Elements wires = table_of(shape_, sample_->wires);
  Elements table(wires.size());
  for (const Term& term : terms) table[term.left] += term.weight * wires[term.right];
  const Element at_left = bind(table, wires);

  const Elements left = eq(challenges.left());
  table = Elements(wires.size());
  for (const Term& term : terms) table[term.right] += term.weight * left[term.left] * at_left;
  const Element at_right = bind(table, wires);

  proof.values = {at_left + value_pads_[0], at_right + value_pads_[1]};
  transcript_.write(proof.values);
  if (foresees_) return;
  challenges.u = transcript_.draw(rows.size() - kPad);
  challenges.alpha = transcript_.draw(3);
  challenges.beta = transcript_.draw(1)[0];
}

void Prover::respond() {
  const std::size_t w = shape_.row_size();
  const std::size_t k = w + shape_.opened;
  const Constraint constraint(sample_->statement(), proof, challenges);
  target_ = constraint.target;
  Matrix values(3, Elements(2 * k - 1));
  Elements cells(rows.size());
  for (std::size_t point = 0; point < 2 * k - 1; ++point) {
    for (std::size_t row = 0; row < rows.size(); ++row) cells[row] = value_at(rows[row], point);
    const std::array<Element, 3> y = responses_at(point, cells, constraint, challenges);
    for (std::size_t i = 0; i < y.size(); ++i) values[i][point] = y[i];
  }
  proof.code = copied(ElementView(interpolated(values[0])).first(k));
  proof.linear = copied(ElementView(interpolated(values[1])).first(w + k - 1));
  proof.quadratic = copied(ElementView(interpolated(values[2])).subspan(w));
}

void Prover::draw_columns() {
  transcript_.write(proof.code);
  transcript_.write(proof.linear);
  transcript_.write(proof.quadratic);
  if (!foresees_) challenges.columns = transcript_.draw_distinct(shape_.columns(), shape_.opened);
}

void Prover::open() {
  for (const std::size_t j : challenges.columns) put_bytes(proof.columns, column(j));
  proof.path = tree_->path(challenges.columns);
}

}  // namespace twinseal::settle::proof::reference
