#include "proof/onlookers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace twinseal::settle::proof::reference {
namespace {

void unmask_sumcheck(const Proof& bare, const Proof& proof, Blinding& blinding) {
  for (std::size_t i = 0; i < 2 * proof.rounds.size(); ++i) {
    blinding.pads.expose()[i] = proof.rounds[i / 2][i % 2] + bare.rounds[i / 2][i % 2];
  }
  std::ranges::copy(sum(proof.values, bare.values), blinding.value_pads.expose().begin());
}

void unmask_columns(const Circuit& circuit, const Prover& bare, const Proof& proof,
                    Blinding& blinding) {
  const Shape& shape = circuit.shape();
  Matrix from_masks;
  Matrix differences(bare.rows.size());
  for (std::size_t i = 0; i < shape.opened; ++i) {
    const std::size_t column = bare.challenges.columns[i];
    const Elements basis = basis_at(shape.row_size() + column, shape.coefficients());
    from_masks.emplace_back(basis.end() - static_cast<std::ptrdiff_t>(shape.opened), basis.end());
    const Elements symbols = opened_symbols(circuit, proof, i);
    for (std::size_t row = 0; row < symbols.size(); ++row) {
      differences[row].push_back(symbols[row] + bare.symbols[row][column]);
    }
    std::copy_n(&proof.columns[i * column_size(circuit)], sizeof(Salt),
                blinding.salts.expose()[column].begin());
  }
  const Matrix to_masks = inverted(from_masks).value();
  for (std::size_t row = kPad; row < differences.size(); ++row) {
    const Elements masks = times(to_masks, differences[row]);
    for (std::size_t i = 0; i < masks.size(); ++i) {
      if (row < kFirstWireRow) {
        blinding.row_masks.expose()[4 * i + row - kPad] = masks[i];
      } else {
        blinding.wire_masks.expose()[circuit.rows() * i + row - kFirstWireRow] = narrowed(masks[i]);
      }
    }
  }
}

// What a proof shows of each kind of mask.
std::map<std::string, Bytes> shown_masks(const Sample& sample, const Proof& proof) {
  Blinding blinding = unmasked(sample, proof);
  std::map<std::string, Bytes> shown;
  for (const auto& [name, bytes] : masks_of(blinding)) shown[name] = {bytes.begin(), bytes.end()};
  const auto unused = shown["M1"].begin() +
                      static_cast<std::ptrdiff_t>(16 * (sample.circuit.shape().row_size() - 1));
  shown["M1"].erase(unused, unused + 16);
  shown["salts"].clear();
  for (const std::size_t column : challenges_of(sample.statement(), proof).columns) {
    for (const std::uint8_t byte : blinding.salts.expose()[column]) shown["salts"].push_back(byte);
  }
  return shown;
}

// By Hoeffding's bound, a fair bit is eight deviations off with a probability below 2^-45.
bool has_a_biased_bit(std::span<const std::uint64_t> words) {
  const auto count = static_cast<double>(words.size());
  for (std::size_t bit = 0; bit < 64; ++bit) {
    const auto ones =
        std::ranges::count_if(words, [&](std::uint64_t word) { return (word >> bit & 1) != 0; });
    if (std::abs(static_cast<double>(ones) - count / 2) > 4 * std::sqrt(count)) return true;
  }
  return false;
}

}  // namespace

Challenges random_challenges(const Circuit& circuit, test::Random& random) {
  const Shape& shape = circuit.shape();
  return {.gates = random_elements(random, shape.variables()),
          .rounds = random_elements(random, 2 * shape.variables()),
          .u = random_elements(random, kFirstWireRow - kPad + circuit.rows()),
          .alpha = random_elements(random, 3),
          .beta = random_element(random),
          .columns = Transcript(random.bytes(8)).draw_distinct(shape.columns(), shape.opened)};
}

Proof simulated(const Statement& statement, const Challenges& challenges, test::Random& random) {
  const Shape& shape = statement.circuit->shape();
  const auto pair = [&] { return Pair{random_element(random), random_element(random)}; };
  Proof proof = {.rounds = std::vector<Pair>(2 * shape.variables()),
                 .values = pair(),
                 .code = random_elements(random, shape.coefficients()),
                 .linear = random_elements(random, shape.linear_size()),
                 .quadratic = random_elements(random, shape.quadratic_size() - shape.row_size())};
  std::ranges::generate(proof.rounds, pair);
  const Constraint constraint(statement, proof, challenges);
  proof.linear[shape.row_size() - 1] = constraint.target;

  std::vector<Digest> leaves(shape.columns());
  for (Digest& leaf : leaves) random.fill(leaf);
  for (const std::size_t column : challenges.columns) {
    Elements symbols(kPad);
    while (symbols.size() < kFirstWireRow) symbols.push_back(random_element(random));
    for (std::size_t row = 0; row < statement.circuit->rows(); ++row) {
      symbols.push_back(embedded(static_cast<Small>(random.next())));
    }
    const std::size_t point = shape.row_size() + column;
    std::ranges::copy(
        sum(claimed_at(point, shape, proof), responses_at(point, symbols, constraint, challenges)),
        symbols.begin());
    const Bytes bytes = column_bytes(random.array<sizeof(Salt)>(), symbols);
    proof.columns.insert(proof.columns.end(), bytes.begin(), bytes.end());
    leaves[column] = sha256(bytes);
  }
  const Heap tree(leaves);
  proof.root = tree.root();
  proof.path = tree.path(challenges.columns);
  return proof;
}

// Each stage proves again with the masks found so far and zeros for the rest, and compares.
Blinding unmasked(const Sample& sample, const Proof& proof) {
  const Challenges challenges = challenges_of(sample.statement(), proof);
  Blinding blinding(sample.circuit);
  unmask_sumcheck(Prover(sample, blinding, challenges).run_to(Step::respond).proof, proof,
                  blinding);
  unmask_columns(sample.circuit, Prover(sample, blinding, challenges).run_to(Step::commit), proof,
                 blinding);
  const Proof bare = Prover(sample, blinding, challenges).finish();
  std::ranges::copy(sum(proof.code, bare.code), blinding.code_mask.expose().begin());
  std::ranges::copy(sum(proof.linear, bare.linear), blinding.linear_mask.expose().begin());
  std::ranges::copy(sum(proof.quadratic, bare.quadratic), blinding.quadratic_mask.expose().begin());
  return blinding;
}

Masks masks_of(Blinding& blinding) {
  return {{"M0", memory_of(blinding.code_mask.expose())},
          {"M1", memory_of(blinding.linear_mask.expose())},
          {"M2", memory_of(blinding.quadratic_mask.expose())},
          {"pads", memory_of(blinding.pads.expose())},
          {"dl and dr", memory_of(blinding.value_pads.expose())},
          {"row masks over F", memory_of(blinding.row_masks.expose())},
          {"row masks over K", memory_of(blinding.wire_masks.expose())},
          {"salts", memory_of(blinding.salts.expose())}};
}

std::vector<std::string> suspects(const Sample& sample, const std::vector<Proof>& proofs) {
  std::map<std::string, std::vector<std::uint64_t>> words;
  std::map<std::uint64_t, std::size_t> sightings;
  for (const Proof& proof : proofs) {
    for (const auto& [name, bytes] : shown_masks(sample, proof)) {
      for (std::size_t i = 0; i + 8 <= bytes.size(); i += 8) {
        std::memcpy(&words[name].emplace_back(), &bytes[i], 8);
        ++sightings[words[name].back()];
      }
    }
  }
  std::vector<std::string> names;
  for (const auto& [name, kind] : words) {
    if (has_a_biased_bit(kind) ||
        std::ranges::any_of(kind, [&](std::uint64_t word) { return sightings[word] > 1; })) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace twinseal::settle::proof::reference
