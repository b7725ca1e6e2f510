// The prover's side of Ligero (Ames, Hazay, Ishai and Venkitasubramaniam, ePrint 2022/1608): rows
// encoded and hashed by column, the responses to the queries, and the opening.
#pragma once

#include <optional>

#include "proof/blinding.hpp"
#include "proof/queries.hpp"

namespace twinseal::settle::proof {

// It borrows all that it is given, and may be opened only once.
class Commitment {
 public:
  Commitment(const Circuit& circuit, const Wires& wires, const Blinding& blinding);

  [[nodiscard]] const Digest& root() const { return tree_->root(); }

  // Each fills its part of the proof.
  void respond(const Queries& queries, Proof& proof) const;
  void open(std::span<const std::size_t> columns, Proof& proof) const;

 private:
  void make_rows();
  [[nodiscard]] SecretVector<SmallBlock> make_wire_rows() const;
  void sum_wire_rows(const Queries& queries, Table<Element> sums) const;

  const Circuit* circuit_;
  const Wires* wires_;
  const Blinding* blinding_;
  // A line for each coefficient, with a cell for each `Row`.
  SecretVector<Element> rows_;
  SecretVector<std::uint8_t> columns_;
  std::optional<ColumnTree> tree_;
};

}  // namespace twinseal::settle::proof
