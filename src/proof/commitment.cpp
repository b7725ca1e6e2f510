#include "proof/commitment.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "merkle/batch.hpp"

namespace twinseal::settle::proof {
namespace {

constexpr std::size_t kEncodedRows = Row::count - Row::pad;

std::size_t blocks_for(std::size_t rows) {
  return (rows + SmallBlock::kSize - 1) / SmallBlock::kSize;
}

// Calls `take(row, bit)` for the wire at `position` of each row.
void for_each_row(const Circuit& circuit, const Wires& wires, std::size_t position,
                  const auto& take) {
  const Shape& shape = circuit.shape();
  for (std::size_t row = 0; row < shape.committed_rows; ++row) {
    const std::uint64_t word = wires.words()[row << shape.row_bits | position];
    for (std::size_t slot = 0; slot < circuit.slots(); ++slot) {
      take(slot * shape.committed_rows + row, word >> slot & 1);
    }
  }
}

void write_symbols(std::span<const SmallBlock> blocks, std::span<std::uint8_t> out) {
  std::array<Small, SmallBlock::kSize> symbols;
  for (const SmallBlock& block : blocks) {
    for (std::size_t i = 0; i < symbols.size(); ++i) symbols[i] = block.get(i);
    const std::size_t size = std::min(sizeof symbols, out.size());
    std::memcpy(out.data(), symbols.data(), size);
    out = out.subspan(size);
  }
}

}  // namespace

Commitment::Commitment(const Circuit& circuit, const Wires& wires, const Blinding& blinding)
    : circuit_(&circuit),
      wires_(&wires),
      blinding_(&blinding),
      rows_(circuit.shape().quadratic_size() * Row::count),
      columns_(circuit.shape().columns() * column_size(circuit)) {
  make_rows();
  SecretVector<SmallBlock> wire_rows = make_wire_rows();

  // Column j is at the point w + j, and a coset of the message points is encoded at a time.
  const std::size_t size = circuit.shape().row_size();
  const std::size_t blocks = blocks_for(circuit.rows());
  SecretVector<Element> large_cells(size * Row::count);
  SecretVector<SmallBlock> small_cells(size * blocks);
  const Table<Element> large = {large_cells.expose(), Row::count};
  const Table<SmallBlock> small = {small_cells.expose(), blocks};
  const Table<std::uint8_t> columns = {columns_.expose(), column_size(circuit)};
  std::vector<Digest> leaves(columns.lines());
  for (std::size_t first = 0; first < columns.lines(); first += size) {
    evaluate({rows_.expose(), Row::count}, size + first, large);
    evaluate({wire_rows.expose(), blocks}, size + first, small);
    for (std::size_t i = 0; i < size; ++i) {
      const std::span column = columns[first + i];
      auto next = std::ranges::copy(blinding.salts.expose()[first + i], column.begin()).out;
      next = std::ranges::copy(memory_of(large[i]), next).out;
      write_symbols(small[i], {next, column.end()});
      // Its salt hides the column.
      leaves[first + i] = declassified(sha256(column));
    }
  }
  tree_.emplace(std::move(leaves));
}

void Commitment::make_rows() {
  const Shape& shape = circuit_->shape();
  const Table<Element> rows = {rows_.expose(), Row::count};
  const auto place = [&](std::size_t row, std::size_t first, ElementView values) {
    for (std::size_t i = 0; i < values.size(); ++i) rows[first + i][row] = values[i];
  };
  const ElementView value_pads = blinding_->value_pads.expose();
  place(Row::pad, 0, blinding_->pads.expose());
  rows[0][Row::x] = value_pads[0];
  rows[0][Row::y] = value_pads[1];
  rows[0][Row::z] = value_pads[0] * value_pads[1];
  interpolate(rows.part(0, shape.row_size()));
  for (std::size_t i = 0; i < shape.opened; ++i) {
    std::ranges::copy(blinding_->row_masks.expose().subspan(i * kEncodedRows, kEncodedRows),
                      &rows[shape.row_size() + i][Row::pad]);
  }

  place(Row::code_mask, 0, blinding_->code_mask.expose());
  // M1 sums to zero over the message points, and M2 vanishes on them.
  place(Row::linear_mask, 0, blinding_->linear_mask.expose());
  rows[shape.row_size() - 1][Row::linear_mask] = {};
  place(Row::quadratic_mask, shape.row_size(), blinding_->quadratic_mask.expose());
}

SecretVector<SmallBlock> Commitment::make_wire_rows() const {
  const Shape& shape = circuit_->shape();
  const std::size_t count = circuit_->rows();
  SecretVector<SmallBlock> cells(shape.coefficients() * blocks_for(count));
  const Table<SmallBlock> rows = {cells.expose(), blocks_for(count)};
  for (std::size_t i = 0; i < shape.row_size(); ++i) {
    for_each_row(*circuit_, *wires_, i, [line = rows[i]](std::size_t row, std::uint64_t bit) {
      line[row / SmallBlock::kSize].low[row % SmallBlock::kSize] = static_cast<std::uint8_t>(bit);
    });
  }
  interpolate(rows.part(0, shape.row_size()));
  for (std::size_t i = 0; i < shape.opened; ++i) {
    for (std::size_t row = 0; row < count; ++row) {
      rows[shape.row_size() + i][row / SmallBlock::kSize].set(
          row % SmallBlock::kSize, blinding_->wire_masks.expose()[i * count + row]);
    }
  }
  return cells;
}

// The k coefficients of each of `WireSums`. Adding the rows up first leaves three to interpolate.
void Commitment::sum_wire_rows(const Queries& queries, Table<Element> sums) const {
  const Shape& shape = circuit_->shape();
  SecretVector<Element> cells(circuit_->rows());
  const std::span line = cells.expose();
  for (std::size_t i = 0; i < shape.row_size(); ++i) {
    for_each_row(*circuit_, *wires_, i,
                 [&](std::size_t row, std::uint64_t bit) { line[row].low = bit; });
    std::ranges::copy(queries.sum_wires(line), sums[i].begin());
  }
  interpolate(sums.part(0, shape.row_size()));
  for (std::size_t i = 0; i < shape.opened; ++i) {
    std::ranges::transform(blinding_->wire_masks.expose().subspan(i * line.size(), line.size()),
                           line.begin(), embedded);
    std::ranges::copy(queries.sum_wires(line), sums[shape.row_size() + i].begin());
  }
}

// The responses multiply polynomials, so they are made from values at enough points.
void Commitment::respond(const Queries& queries, Proof& proof) const {
  constexpr std::size_t kSums = std::tuple_size_v<WireSums>;
  constexpr std::size_t kFirstQuery = Row::count + kSums;
  constexpr std::size_t kWidth = kFirstQuery + Query::count;
  const Shape& shape = circuit_->shape();
  const std::size_t points = std::bit_ceil(shape.quadratic_size());

  SecretVector<Element> sum_cells(shape.quadratic_size() * kSums);
  const Table<Element> sums = {sum_cells.expose(), kSums};
  sum_wire_rows(queries, sums);
  SecretVector<Element> coefficient_cells(shape.quadratic_size() * kWidth);
  const Table<Element> coefficients = {coefficient_cells.expose(), kWidth};
  for (std::size_t i = 0; i < coefficients.lines(); ++i) {
    std::ranges::copy(rows_.expose().subspan(i * Row::count, Row::count), coefficients[i].begin());
    std::ranges::copy(sums[i], &coefficients[i][Row::count]);
  }
  queries.write_polynomials(coefficients, kFirstQuery);

  SecretVector<Element> value_cells(points * kWidth);
  const Table<Element> values = {value_cells.expose(), kWidth};
  evaluate(coefficients, 0, values);
  SecretVector<Element> response_cells(points * std::tuple_size_v<Responses>);
  const Table<Element> responses = {response_cells.expose(), std::tuple_size_v<Responses>};
  for (std::size_t i = 0; i < points; ++i) {
    const ElementView line = values[i];
    const WireSums wires = {line[Row::count], line[Row::count + 1], line[Row::count + 2]};
    std::ranges::copy(queries.responses(line, wires, line.subspan(kFirstQuery)),
                      responses[i].begin());
  }
  interpolate(responses);

  const auto release = [&](std::size_t y, std::size_t first, std::size_t end) {
    Elements part(end - first);
    for (std::size_t i = first; i < end; ++i) part[i - first] = responses[i][y];
    // M0, M1 and M2 hide them.
    declassify(part.data(), part.size() * sizeof(Element));
    return part;
  };
  proof.code = release(0, 0, shape.coefficients());
  proof.linear = release(1, 0, shape.linear_size());
  proof.quadratic = release(2, shape.row_size(), shape.quadratic_size());
}

void Commitment::open(std::span<const std::size_t> columns, Proof& proof) const {
  const std::size_t size = column_size(*circuit_);
  for (const std::size_t column : columns) {
    const ByteView bytes = columns_.expose().subspan(column * size, size);
    proof.columns.insert(proof.columns.end(), bytes.begin(), bytes.end());
  }
  // A row's t random coefficients make any t of its symbols uniform.
  declassify(proof.columns.data(), proof.columns.size());
  proof.path = merkle::batch_path(*tree_, columns);
}

}  // namespace twinseal::settle::proof
