// A proof shows nothing of its witness.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "proof/commitment.hpp"
#include "proof/onlookers.hpp"
#include "proof/prover.hpp"
#include "proof/verifier.hpp"

namespace twinseal::settle::proof::reference {
namespace {

using Names = std::vector<std::string>;

// Commits to zeros, with mask i set to 1 in row i alone. A column's symbols are then its line of
// the map from masks to symbols.
void expect_masks_cover_any_columns(const Shape& shape) {
  const std::size_t t = shape.opened;
  const Circuit circuit({.shape = shape, .slots = t / shape.committed_rows + 1});
  const Wires zeros(shape);
  Blinding blinding(circuit);
  for (std::size_t i = 0; i < t; ++i) blinding.wire_masks.expose()[i * circuit.rows() + i] = 1;
  std::vector<std::size_t> all(shape.columns());
  std::iota(all.begin(), all.end(), std::size_t{0});
  Proof proof;
  Commitment(circuit, zeros, blinding).open(all, proof);

  // The first mask's polynomial vanishes on the message points, and nowhere else.
  for (const std::size_t column : all) {
    ASSERT_NE(opened_symbols(circuit, proof, column)[kFirstWireRow], Element{}) << column;
  }

  const auto is_invertible = [&](std::span<const std::size_t> columns) {
    Matrix map;
    for (const std::size_t column : columns) {
      const Elements symbols = opened_symbols(circuit, proof, column);
      map.emplace_back(&symbols[kFirstWireRow], &symbols[kFirstWireRow + t]);
    }
    return inverted(map).has_value();
  };
  EXPECT_TRUE(is_invertible(std::span(all).first(t)));
  EXPECT_TRUE(is_invertible(std::span(all).last(t)));
  Transcript transcript(bytes_of("columns"));
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(is_invertible(transcript.draw_distinct(all.size(), t)));
  all[1] = 0;
  EXPECT_FALSE(is_invertible(std::span(all).first(t)));
}

TEST(Hiding, MasksMapOntoAnyOpenedSymbolsAndNoColumnIsAMessagePoint) {
  expect_masks_cover_any_columns(kWideShape);
  expect_masks_cover_any_columns(Shape{});
}

TEST(Hiding, ASimulatorThatKnowsOnlyTheChallengesPassesEveryCheck) {
  test::Random random(12);
  for (const Recipe& recipe :
       {Recipe{kSmallShape, 1}, Recipe{kSmallShape, 2}, Recipe{kToyShape, 3}}) {
    const Sample sample = sample_of(recipe);
    const Statement statement = sample.statement();
    for (int i = 0; i < 4; ++i) {
      const Challenges challenges = random_challenges(sample.circuit, random);
      const Proof proof = simulated(statement, challenges, random);
      EXPECT_TRUE(check(statement, proof, challenges).all());
      EXPECT_FALSE(verify(statement, proof.encode()));
    }
  }
}

// So under given challenges, proofs and masks match one to one, whatever the witness.
TEST(Hiding, WhatIsLeftOfAProofWithoutItsWitnessIsExactlyItsMasks) {
  const Sample sample = sample_of({});
  Blinding used = sample.blinding(1);
  const Proof proof = prove(sample.statement(), sample.bits(), used);
  Blinding found = unmasked(sample, proof);

  used.linear_mask.expose()[kSmallShape.row_size() - 1] = {};
  const std::vector<std::size_t> columns = challenges_of(sample.statement(), proof).columns;
  for (std::size_t column = 0; column < kSmallShape.columns(); ++column) {
    if (std::ranges::count(columns, column) == 0) used.salts.expose()[column] = {};
  }
  for (const auto& [name, bytes] : masks_of(used)) {
    EXPECT_TRUE(std::ranges::equal(bytes, masks_of(found).at(name))) << name;
  }
}

TEST(Hiding, AnotherWitnessExplainsAProofEquallyWell) {
  const Sample sample = sample_of({.assertions = 0});
  const Proof proof = prove(sample.statement(), sample.bits(), sample.blinding(1));
  Sample other = sample;
  for (std::size_t wire = 0; wire < kPrivateInputs; ++wire) other.wires[wire] ^= 1;
  other.derive();

  // The hashes depend on salts that are never shown.
  Proof explained =
      Prover(other, unmasked(other, proof), challenges_of(sample.statement(), proof)).finish();
  explained.root = proof.root;
  explained.path = proof.path;
  EXPECT_EQ(explained.encode(), proof.encode());
  EXPECT_EQ(suspects(other, {proof}), Names{});
}

TEST(Hiding, WhoKnowsTheWitnessFindsOnlyFreshUniformBytes) {
  const Sample sample = sample_of({});
  std::vector<Proof> proofs(24);
  for (Proof& proof : proofs) {
    proof = Proof::parse(sample.circuit, prove(sample.statement(), sample.bits())).value();
  }
  EXPECT_EQ(suspects(sample, proofs), Names{});
  EXPECT_EQ(suspects(sample, {proofs[0], proofs[0]}).size(), 8U);
}

TEST(Hiding, WhoKnowsTheWitnessNoticesAnyKindOfMaskThatIsMissing) {
  const Sample sample = sample_of({});
  Blinding listed(sample.circuit);
  for (const auto& [name, unused] : masks_of(listed)) {
    Blinding blinding = sample.blinding(1);
    std::ranges::fill(masks_of(blinding).at(name), 0);
    const Proof proof = prove(sample.statement(), sample.bits(), blinding);
    EXPECT_TRUE(verify(sample.statement(), proof.encode()));
    EXPECT_EQ(suspects(sample, {proof}), Names{name});
    // With no salts, the root itself confirms a guess at the witness.
    EXPECT_EQ(Prover(sample, unmasked(sample, proof)).finish().root == proof.root, name == "salts");
  }
}

TEST(Hiding, WhoKnowsTheWitnessNoticesAStuckBit) {
  const Sample sample = sample_of({});
  std::vector<Proof> proofs;
  for (std::uint8_t seed = 0; seed < 8; ++seed) {
    Blinding blinding = sample.blinding(seed);
    for (Small& mask : blinding.wire_masks.expose()) mask &= 0x7fff;
    proofs.push_back(prove(sample.statement(), sample.bits(), blinding));
  }
  EXPECT_EQ(suspects(sample, proofs), Names{"row masks over K"});
}

TEST(Hiding, AGeneratorThatRepeatsItselfStillMasksEachStatementAfresh) {
  const Sample sample = sample_of({});
  std::vector<Sample> others(3, sample);
  others[0].session.back() ^= 1;
  others[1].wires[kSmallShape.slot_size()] ^= 1;
  Layout layout = sample.circuit.layout();
  std::swap(layout.inputs[0], layout.inputs[1]);
  others[2].circuit = Circuit(layout);

  const Element pad = sample.blinding(1).pads.expose()[0];
  EXPECT_EQ(sample.blinding(1).pads.expose()[0], pad);
  EXPECT_NE(sample.blinding(2).pads.expose()[0], pad);
  for (const Sample& other : others) EXPECT_NE(other.blinding(1).pads.expose()[0], pad);
}

TEST(Hiding, AProofsLengthDependsOnlyOnTheColumnsDrawn) {
  Sample sample = sample_of({.assertions = 0});
  const Heap any_tree{std::vector<Digest>(kSmallShape.columns())};
  // A root, 34 elements of the sumcheck, 40 + 71 + 47 coefficients, and 8 columns.
  constexpr std::size_t kFixed = 32 + 16 * (34 + 40 + 71 + 47) + 8 * (32 + 7 * 16 + 6 * 2);
  for (std::size_t wire = 0; wire < kPrivateInputs; ++wire) {
    sample.wires[wire] ^= 1;
    sample.derive();
    const Proof proof = prove(sample.statement(), sample.bits(), sample.blinding(1));
    const std::vector<std::size_t> columns = challenges_of(sample.statement(), proof).columns;
    EXPECT_EQ(proof.encode().size(), kFixed + 32 * any_tree.path(columns).size());
  }
}

}  // namespace
}  // namespace twinseal::settle::proof::reference
