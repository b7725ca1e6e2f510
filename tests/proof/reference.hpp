// A second prover, which follows docs/proof.md in the plainest way. Its wires are in K, and a test
// may stop it between any two steps and change what it holds.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "proof/algebra.hpp"
#include "proof/samples.hpp"

namespace twinseal::settle::proof::reference {

inline constexpr std::size_t kM0 = 0;
inline constexpr std::size_t kM1 = 1;
inline constexpr std::size_t kM2 = 2;
inline constexpr std::size_t kPad = 3;
inline constexpr std::size_t kX = 4;
inline constexpr std::size_t kY = 5;
inline constexpr std::size_t kZ = 6;
inline constexpr std::size_t kFirstWireRow = 7;

Digest circuit_id(const Layout& layout);
Bytes serialised(const Proof& proof);

// From a symbol of each row.
Bytes column_bytes(const Salt& salt, ElementView symbols);

// The other way, for the column that was opened `index`th.
Elements opened_symbols(const Circuit& circuit, const Proof& proof, std::size_t index);

// Node 1 is the root, and node i has the children 2i and 2i + 1.
class Heap {
 public:
  explicit Heap(const std::vector<Digest>& leaves);

  [[nodiscard]] const Digest& root() const { return nodes_[1]; }
  [[nodiscard]] std::vector<Digest> path(std::span<const std::size_t> leaves) const;

 private:
  std::vector<Digest> nodes_;
};

// The three constraints that the sumcheck leaves, added up under the alphas.
struct Constraint {
  // Of the proof, it reads only the sumcheck's messages.
  Constraint(const Statement& statement, const Proof& proof, const Challenges& challenges);

  // A_i, which is zero for the masks.
  Matrix polynomials;
  // τ.
  Element target;
  // Q(L, R).
  Element q;
};

// y0, y1 and y2 at a point, from each row's value there.
std::array<Element, 3> responses_at(std::size_t point, ElementView rows,
                                    const Constraint& constraint, const Challenges& challenges);

// What the proof says that they are.
std::array<Element, 3> claimed_at(std::size_t point, const Shape& shape, const Proof& proof);

enum class Step : std::uint8_t { encode, commit, sumcheck, respond, draw_columns, open, done };

class Prover {
 public:
  // It borrows the sample. With `foreseen` it answers those challenges, and not the transcript's.
  Prover(const Sample& sample, const Blinding& blinding,
         const std::optional<Challenges>& foreseen = std::nullopt);

  // Takes the steps that remain before this one.
  Prover& run_to(Step step);
  const Proof& finish() { return run_to(Step::done).proof; }

  // By how much y1 misses τ, once it has responded.
  [[nodiscard]] Element error() const;

  // Each row's coefficients, and then its symbols.
  Matrix rows;
  Matrix symbols;
  // It is added to the last round's c0.
  Element lie;
  Proof proof;
  Challenges challenges;

 private:
  void encode();
  void commit();
  void sumcheck();
  void respond();
  void draw_columns();
  void open();

  // Half of the sumcheck. Returns what is left of W.
  Element bind(Elements table, Elements wires);
  [[nodiscard]] Bytes column(std::size_t index) const;

  const Sample* sample_;
  Shape shape_;
  Elements pads_;
  Elements value_pads_;
  std::vector<Salt> salts_;
  bool foresees_;
  Step next_ = Step::encode;
  Transcript transcript_;
  std::optional<Heap> tree_;
  Element target_;
};

}  // namespace twinseal::settle::proof::reference
