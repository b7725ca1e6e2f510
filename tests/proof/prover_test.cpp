// The prover against the reference, and the sizes and the bound that the parameters give.
#include "proof/prover.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "proof/bounds.hpp"
#include "proof/reference.hpp"
#include "proof/verifier.hpp"

namespace twinseal::settle::proof::reference {
namespace {

constexpr Shape kOneSlotShape = {.row_bits = 5,
                                 .opened = 32,
                                 .column_bits = 7,
                                 .offset_bits = 8,
                                 .slot_bits = 0,
                                 .committed_rows = 5};

// Each instruction set gives these bytes, and accepts them.
void expect_on_each_isa(const Sample& sample, const Blinding& blinding, const Bytes& expected) {
  const Isa usual = active_isa();
  for (const Isa isa : supported_isas()) {
    use_isa(isa);
    EXPECT_TRUE(prove(sample.statement(), sample.bits(), blinding).encode() == expected)
        << name_of(isa) << ", " << sample.circuit.slots() << " slots";
    EXPECT_TRUE(verify(sample.statement(), expected))
        << name_of(isa) << ", " << sample.circuit.slots() << " slots";
  }
  use_isa(usual);
}

TEST(ProofProver, GivesTheReferenceBytesOnEachIsa) {
  for (const Recipe& recipe :
       {Recipe{kOneSlotShape, 1, 1}, Recipe{kSmallShape, 1, 2}, Recipe{kSmallShape, 2, 3},
        Recipe{kToyShape, 3, 4}, Recipe{kToyShape, 4, 5}, Recipe{kWideShape, 7, 6},
        Recipe{kWideShape, 43, 7}, Recipe{kWideShape, 64, 8}}) {
    const Sample sample = sample_of(recipe);
    ASSERT_EQ(sample.broken_gates(), 0U);
    EXPECT_EQ(sample.circuit.id(), circuit_id(sample.circuit.layout()));
    const Blinding blinding = sample.blinding(1);
    expect_on_each_isa(sample, blinding, serialised(Prover(sample, blinding).finish()));
  }
}

void expect_equal_at_full_size(std::size_t slots) {
  const Sample sample = sample_of({.shape = {}, .slots = slots});
  const Blinding blinding = sample.blinding(1);
  expect_on_each_isa(sample, blinding, prove(sample.statement(), sample.bits(), blinding).encode());
}

TEST(ProofProver, GivesEqualBytesOnEachIsaInTheDefaultShape) { expect_equal_at_full_size(1); }

TEST(LongProofProver, GivesEqualBytesOnEachIsaWithManySlots) {
  for (const std::size_t slots : {3, 34, 41, 64}) expect_equal_at_full_size(slots);
}

TEST(ProofProver, ProvesACircuitWithNoGatesAndNoInput) {
  const Layout layout = {.shape = kSmallShape, .slots = 1};
  const Sample sample = {Circuit(layout), {}, {}, public_wires(layout, {})};
  const Blinding blinding = sample.blinding(1);
  expect_on_each_isa(sample, blinding, serialised(Prover(sample, blinding).finish()));
}

TEST(ProofProver, AChangedWireIsAcceptedJustWhenEveryGateStillHolds) {
  Sample sample = sample_of({.shape = kToyShape, .slots = 3});
  std::array<std::size_t, 2> verdicts{};
  for (std::size_t wire = 0; wire < sample.wires.size(); ++wire) {
    sample.wires[wire] ^= 1;
    const bool holds =
        wire % kToyShape.slot_size() < kToyShape.first_public() && sample.broken_gates() == 0;
    EXPECT_EQ(verify(sample.statement(), prove(sample.statement(), sample.bits())), holds) << wire;
    ++verdicts[holds ? 1 : 0];
    sample.wires[wire] ^= 1;
  }
  EXPECT_GT(verdicts[0], 100U);
  EXPECT_GT(verdicts[1], 10U);
}

// Glue that asserts 1 = 0, so that no other gate can be what fails.
TEST(ProofProver, AnAssertionCountsWhereverItIsPlaced) {
  for (const Wire place : {0, 31, 32, 63, 64, 100, 191}) {
    Layout layout = {.shape = kToyShape, .slots = 3, .glue_places = {place}};
    layout.glue.a.append({});
    layout.glue.b.append({});
    layout.glue.c.append(std::array<Wire, 1>{127});
    const Sample sample = {Circuit(layout), {}, {}, public_wires(layout, {})};
    EXPECT_FALSE(verify(sample.statement(), prove(sample.statement(), sample.bits()))) << place;
  }
}

TEST(ProofParameters, TheLongestProofsHaveTheirPublishedSizes) {
  EXPECT_EQ(max_proof_size(Circuit({.slots = 34})), 477'824U);
  EXPECT_EQ(max_proof_size(Circuit({.slots = 41})), 536'624U);
}

TEST(ProofParameters, AProofWithTheLongestPathIsRead) {
  const Sample sample = sample_of({});
  Prover prover(sample, sample.blinding(1));
  prover.run_to(Step::open).challenges.columns = {0, 32, 64, 96, 128, 160, 192, 224};
  Bytes bytes = serialised(prover.finish());
  EXPECT_EQ(bytes.size(), max_proof_size(sample.circuit));
  EXPECT_TRUE(
      check(sample.statement(), Proof::parse(sample.circuit, bytes).value(), prover.challenges)
          .all());
  bytes.resize(bytes.size() + sizeof(Digest));
  EXPECT_FALSE(Proof::parse(sample.circuit, bytes));
}

TEST(ProofParameters, TheDefaultShapeGives112Bits) {
  constexpr Shape kShape;
  const auto n = static_cast<double>(kShape.columns());
  const auto k = static_cast<double>(kShape.coefficients());
  EXPECT_EQ(radius_of(kShape), 7098U);
  EXPECT_LT(k / n, 0.17);
  EXPECT_NEAR(std::log2(chance_within(kShape, kShape.columns() - radius_of(kShape))), -115.3, 0.05);
  EXPECT_NEAR(std::log2(chance_within(kShape, 2 * kShape.coefficients() - 2)), -269, 0.5);

  // Johnson's bound on how many polynomials of degree below 2k - 1 match a word in n - e places.
  const double matches = n - static_cast<double>(radius_of(kShape));
  const double shared = 2 * k - 2;
  ASSERT_GT(matches * matches, n * shared);
  EXPECT_EQ(std::floor(n * (matches - shared) / (matches * matches - n * shared)), 5);

  const auto variables = static_cast<double>(kShape.variables());
  const double error =
      std::ldexp(variables + 2 * 2 * variables + 2 * n, -128) + column_error(kShape);
  EXPECT_EQ(std::floor(-std::log2(error)), 112);
}

}  // namespace
}  // namespace twinseal::settle::proof::reference
