// A proof's messages and challenges, and the order in which they meet the transcript. The argument
// is Longfellow's (Frigo and shelat, ePrint 2024/2010): a Ligero commitment to the wires, and a
// sumcheck whose messages are hidden by committed pads. docs/proof.md gives it in full.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "proof/circuit.hpp"
#include "proof/transcript.hpp"

namespace twinseal::settle::proof {

// What is proved. It borrows all of it.
struct Statement {
  const Circuit* circuit;
  // A proof holds for this alone, and so signs it.
  ByteView session;
  ByteView input;
};

// The rows over F, which come before the wires' rows over K.
struct Row {
  enum : std::uint8_t {
    code_mask,       // M0
    linear_mask,     // M1
    quadratic_mask,  // M2
    pad,
    x,  // dl at position 0
    y,  // dr
    z,  // dl dr
    count,
  };
};

using Salt = std::array<std::uint8_t, 32>;

// A column's bytes, whose hash is its leaf: a salt, and its symbol of each row.
inline std::size_t column_size(const Circuit& circuit) {
  return sizeof(Salt) + Row::count * sizeof(Element) + circuit.rows() * sizeof(Small);
}

using Pair = std::array<Element, 2>;

struct Proof {
  // Nothing unless the length fits the circuit, with some whole number of hashes for the path.
  static std::optional<Proof> parse(const Circuit& circuit, ByteView bytes);
  [[nodiscard]] Bytes encode() const;

  Digest root{};
  // Each round's c0 and c2, padded: first those of the left variables, and then of the right.
  std::vector<Pair> rounds;
  // vl and vr.
  Pair values{};
  // y0, y1, and y2 from coefficient w on.
  Elements code;
  Elements linear;
  Elements quadratic;
  // In the order in which they were drawn.
  Bytes columns;
  std::vector<Digest> path;
};

// The longest that a proof can be.
std::size_t max_proof_size(const Circuit& circuit);

struct Challenges {
  // G.
  Elements gates;
  // L, and then R.
  Elements rounds;
  // For each row from `Row::pad` on.
  Elements u;
  Elements alpha;
  Element beta;
  std::vector<std::size_t> columns;

  [[nodiscard]] ElementView left() const { return ElementView(rounds).first(gates.size()); }
  [[nodiscard]] ElementView right() const { return ElementView(rounds).subspan(gates.size()); }
};

// Takes the prover's messages in order, and draws what follows each.
class Challenger {
 public:
  Challenger(const Statement& statement, const Digest& root);

  Element after_round(const Pair& message);
  void after_values(const Pair& values);
  void after_responses(const Proof& proof);

  [[nodiscard]] const Challenges& drawn() const { return drawn_; }

 private:
  const Circuit* circuit_;
  Transcript transcript_;
  Challenges drawn_;
};

Challenges challenges_of(const Statement& statement, const Proof& proof);

}  // namespace twinseal::settle::proof
