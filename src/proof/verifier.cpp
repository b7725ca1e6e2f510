#include "proof/verifier.hpp"

#include <algorithm>

#include "base/wire.hpp"
#include "merkle/batch.hpp"
#include "proof/queries.hpp"
#include "proof/wiring.hpp"

namespace twinseal::settle::proof {
namespace {

// The responses' polynomials, and then the queries'.
constexpr std::size_t kFirstQuery = std::tuple_size_v<Responses>;
using ExpectedLine = std::array<Element, kFirstQuery + Query::count>;

// Their values at each opened column.
std::vector<ExpectedLine> expect_at(const Shape& shape, const Proof& proof, const Queries& queries,
                                    std::span<const std::size_t> columns) {
  constexpr std::size_t kWidth = std::tuple_size_v<ExpectedLine>;
  const std::size_t size = shape.row_size();
  Elements cells(shape.quadratic_size() * kWidth);
  const Table<Element> coefficients = {cells, kWidth};
  for (std::size_t i = 0; i < proof.code.size(); ++i) coefficients[i][0] = proof.code[i];
  for (std::size_t i = 0; i < proof.linear.size(); ++i) coefficients[i][1] = proof.linear[i];
  // With its first w coefficients zero, y2 vanishes on the message points.
  for (std::size_t i = 0; i < proof.quadratic.size(); ++i) {
    coefficients[size + i][2] = proof.quadratic[i];
  }
  queries.write_polynomials(coefficients, kFirstQuery);

  std::vector<ExpectedLine> expected(columns.size());
  Elements coset_cells(size * kWidth);
  const Table<Element> coset = {coset_cells, kWidth};
  for (std::size_t first = 0; first < shape.columns(); first += size) {
    evaluate(coefficients, size + first, coset);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i] / size == first / size) {
        std::ranges::copy(coset[columns[i] - first], expected[i].begin());
      }
    }
  }
  return expected;
}

Responses responses_from(ByteView column, const Queries& queries, const ExpectedLine& expected) {
  Reader in(column);
  in.bytes(sizeof(Salt));
  std::array<Element, Row::count> rows;
  std::ranges::copy(in.bytes(sizeof rows), memory_of(std::span<Element>(rows)).begin());
  // Two bytes can only be an element of K, as the soundness of the code test needs.
  const ByteView symbols = column.subspan(in.wanted());
  Elements wires(symbols.size() / sizeof(Small));
  for (std::size_t i = 0; i < wires.size(); ++i) {
    wires[i] = embedded_vartime(static_cast<Small>(symbols[2 * i] | symbols[2 * i + 1] << 8));
  }
  return queries.responses(rows, queries.sum_wires(wires),
                           ElementView(expected).subspan(kFirstQuery));
}

Element total_weight(const Weights& weights, std::span<const Wire> wires) {
  Element total;
  for (const Element& weight : weights.of(wires)) total += weight;
  return total;
}

}  // namespace

Checks check(const Statement& statement, const Proof& proof, const Challenges& challenges) {
  const Circuit& circuit = *statement.circuit;
  const Shape& shape = circuit.shape();
  const Weights left(circuit, challenges.left());
  const Weights right(circuit, challenges.right());
  const Queries queries(circuit, proof, challenges,
                        HalfBound(circuit, {circuit, challenges.gates}, left).at(right));
  const std::vector<ExpectedLine> expected = expect_at(shape, proof, queries, challenges.columns);

  merkle::KnownNodes<Digest> leaves;
  std::array<std::size_t, std::tuple_size_v<Responses>> agreeing{};
  Reader columns(proof.columns);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const ByteView column = columns.bytes(column_size(circuit));
    leaves[challenges.columns[i]] = sha256(column);
    const Responses found = responses_from(column, queries, expected[i]);
    for (std::size_t y = 0; y < found.size(); ++y)
      agreeing[y] += found[y] == expected[i][y] ? 1 : 0;
  }

  const std::vector<Wire> ones = statement.circuit->public_ones(statement.input);
  return {.path = leaves.size() == shape.opened &&
                  merkle::batch_root<PairHash>(leaves, shape.column_bits, proof.path) == proof.root,
          // A polynomial's sum over the message points is its coefficient w - 1.
          .sum = proof.linear[shape.row_size() - 1] ==
                 queries.target({total_weight(left, ones), total_weight(right, ones)}),
          .code = agreeing[0] == shape.opened,
          .linear = agreeing[1] == shape.opened,
          .quadratic = agreeing[2] == shape.opened};
}

bool verify(const Statement& statement, ByteView proof) {
  if (statement.input.size() != statement.circuit->layout().input_size) return false;
  const std::optional<Proof> parsed = Proof::parse(*statement.circuit, proof);
  return parsed && check(statement, *parsed, challenges_of(statement, *parsed)).all();
}

}  // namespace twinseal::settle::proof
