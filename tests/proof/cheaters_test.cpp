// Provers that cheat, and which of the verifier's checks stops each.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "proof/bounds.hpp"
#include "proof/reference.hpp"
#include "proof/verifier.hpp"

namespace twinseal::settle::proof::reference {
namespace {

std::string failures_of(const Checks& checks) {
  std::string names;
  for (const auto& [holds, name] : {std::pair{checks.path, " path"},
                                    {checks.sum, " sum"},
                                    {checks.code, " code"},
                                    {checks.linear, " linear"},
                                    {checks.quadratic, " quadratic"}}) {
    if (!holds) names += name;
  }
  return names.empty() ? "none" : names.substr(1);
}

// Under the transcript's challenges. `verify` must agree.
std::string failures(const Sample& sample, const Proof& proof) {
  const Statement statement = sample.statement();
  std::string names = failures_of(check(statement, proof, challenges_of(statement, proof)));
  EXPECT_EQ(verify(statement, serialised(proof)), names == "none") << names;
  return names;
}

// Had the prover been free to choose the challenges.
std::string failures_if_believed(const Sample& sample, Prover& prover) {
  prover.finish();
  return failures_of(check(sample.statement(), prover.proof, prover.challenges));
}

Sample false_sample(const Recipe& recipe = {}) {
  Sample sample = sample_of(recipe);
  sample.wires[kPrivateInputs] ^= 1;
  EXPECT_GT(sample.broken_gates(), 0U);
  return sample;
}

using Columns = std::vector<std::size_t>;

Columns some_columns(const Shape& shape, std::size_t count) {
  return Transcript(bytes_of("chosen")).draw_distinct(shape.columns(), count);
}

// A polynomial of y1's degree that sums to 1 over the message points, and vanishes on the columns.
Elements patch_for(const Shape& shape, const Columns& columns) {
  Elements values(shape.linear_size(), kOne);
  for (std::size_t point = 0; point < values.size(); ++point) {
    for (const std::size_t column : columns) {
      values[point] =
          values[point] * embedded(static_cast<Small>(point ^ (shape.row_size() + column)));
    }
  }
  Elements patch = interpolated(values);
  EXPECT_NE(patch[shape.row_size() - 1], Element{});
  const Element scale = inverse(patch[shape.row_size() - 1]);
  for (Element& coefficient : patch) coefficient = coefficient * scale;
  return patch;
}

// Makes y1 sum to τ.
void patch_y1(const Elements& patch, Prover& prover) {
  const Element error = prover.run_to(Step::draw_columns).error();
  kernels().scale_add(prover.proof.linear, error, patch.data());
}

// Adds to one position of a row's message.
void add_at(Elements& row, std::size_t position, const Element& value) {
  Elements message(kSmallShape.row_size());
  message[position] = value;
  const Elements change = interpolated(message);
  std::ranges::copy(sum(change, row), row.begin());
}

struct Cheater : testing::Test {
  static constexpr std::size_t kSum = kSmallShape.row_size() - 1;

  const Sample truth = sample_of({});
  const Sample falsehood = false_sample();
  const Blinding blinding = truth.blinding(1);
};

TEST_F(Cheater, UnlikeAnHonestProver) {
  EXPECT_EQ(failures(truth, Prover(truth, blinding).finish()), "none");
}

TEST_F(Cheater, WithAFalseWitness) {
  EXPECT_EQ(failures(falsehood, Prover(falsehood, blinding).finish()), "sum");
}

TEST_F(Cheater, WithTheWitnessOfAnotherInput) {
  for (const PublicWire& input : truth.circuit.layout().inputs) {
    Sample other = truth;
    other.input[input.bit / 8] ^= static_cast<std::uint8_t>(0x80 >> input.bit % 8);
    EXPECT_EQ(failures(other, Prover(other, blinding).finish()), "sum") << input.bit;
  }
}

TEST_F(Cheater, PatchingTheSumOfY1) {
  Prover prover(falsehood, blinding);
  const Element error = prover.run_to(Step::draw_columns).error();
  prover.proof.linear[kSum] += error;
  EXPECT_EQ(failures(falsehood, prover.finish()), "linear");
}

TEST_F(Cheater, PatchingY1AndThenTheOpenedSymbolsOfM1) {
  Prover prover(falsehood, blinding);
  const Elements before = prover.run_to(Step::draw_columns).proof.linear;
  prover.proof.linear[kSum] += prover.error();
  const Elements change = sum(before, prover.proof.linear);
  for (const std::size_t column : prover.run_to(Step::open).challenges.columns) {
    prover.symbols[kM1][column] += value_at(change, kSmallShape.row_size() + column);
  }
  EXPECT_EQ(failures(falsehood, prover.finish()), "path");
}

// Committing to the fitted value changes the challenges, and with them the claim.
TEST_F(Cheater, FittingZToAGuessedClaim) {
  Prover trial(falsehood, blinding);
  trial.finish();
  const Element q = Constraint(falsehood.statement(), trial.proof, trial.challenges).q;
  const Element change = trial.error() * inverse(trial.challenges.alpha[0] * q);

  Prover lucky(falsehood, blinding, trial.challenges);
  add_at(lucky.rows[kZ], 0, change);
  EXPECT_EQ(failures_if_believed(falsehood, lucky), "quadratic");

  Prover prover(falsehood, blinding);
  add_at(prover.rows[kZ], 0, change);
  EXPECT_EQ(failures(falsehood, prover.finish()), "sum quadratic");
}

TEST_F(Cheater, WithAFalseProductThatNoLinearConstraintReads) {
  Prover prover(truth, blinding);
  add_at(prover.rows[kZ], 1, kOne);
  EXPECT_EQ(failures(truth, prover.finish()), "quadratic");
}

TEST_F(Cheater, CancellingAFalseProductWithM2WouldNeedBetaToBeOne) {
  Prover prover(truth, blinding);
  for (const std::size_t row : {kZ, kM2}) add_at(prover.rows[row], 1, kOne);
  EXPECT_EQ(failures(truth, prover.finish()), "quadratic");

  Challenges fixed = prover.challenges;
  fixed.beta = kOne;
  Prover lucky(truth, blinding, fixed);
  lucky.rows = prover.rows;
  EXPECT_EQ(failures_if_believed(truth, lucky), "none");
}

TEST_F(Cheater, WithM1SummingToAGuessedError) {
  Prover trial(falsehood, blinding);
  trial.finish();

  Prover lucky(falsehood, blinding, trial.challenges);
  lucky.rows[kM1][kSum] = trial.error();
  EXPECT_EQ(failures_if_believed(falsehood, lucky), "none");

  Prover prover(falsehood, blinding);
  prover.rows[kM1][kSum] = trial.error();
  EXPECT_EQ(failures(falsehood, prover.finish()), "sum");
}

TEST_F(Cheater, WithARowOfNoise) {
  const std::vector<std::string> expected = {"code",
                                             "linear",
                                             "quadratic",
                                             "code linear",
                                             "code linear quadratic",
                                             "code linear quadratic",
                                             "code linear quadratic"};
  test::Random random(9);
  for (std::size_t row = 0; row < kFirstWireRow + truth.circuit.rows(); ++row) {
    Prover prover(truth, blinding);
    for (Element& symbol : prover.run_to(Step::commit).symbols[row]) {
      symbol = embedded(static_cast<Small>(random.next()));
    }
    EXPECT_EQ(failures(truth, prover.finish()), row < kFirstWireRow ? expected[row] : "code linear")
        << row;
  }
}

TEST_F(Cheater, WithAnyOneOpenedColumnWrong) {
  for (std::size_t i = 0; i < kSmallShape.opened; ++i) {
    Prover prover(truth, blinding);
    const std::size_t column = prover.run_to(Step::open).challenges.columns[i];
    prover.symbols[kZ][column] += kOne;
    EXPECT_EQ(failures(truth, prover.finish()), "path code linear quadratic") << i;
  }
}

TEST_F(Cheater, ChangingASumcheckMessageAfterItsChallenge) {
  Prover late(falsehood, blinding);
  late.finish();
  const Element lie = late.error() * inverse(late.challenges.alpha[0]);
  late.proof.rounds.back()[0] += lie;
  EXPECT_EQ(failures_if_believed(falsehood, late), "none");
  EXPECT_EQ(failures(falsehood, late.proof), "path sum code linear quadratic");

  // It does no better to go back, and answer the challenges that the changed message draws.
  Prover again(falsehood, blinding);
  again.lie = lie;
  EXPECT_EQ(failures(falsehood, again.finish()), "sum");
}

TEST_F(Cheater, ChoosingItsOwnColumns) {
  Prover prover(falsehood, blinding);
  Columns columns = some_columns(kSmallShape, kSmallShape.linear_size() - 1);
  patch_y1(patch_for(kSmallShape, columns), prover);
  columns.resize(kSmallShape.opened);
  prover.run_to(Step::open).challenges.columns = columns;
  EXPECT_EQ(failures_if_believed(falsehood, prover), "none");
  EXPECT_EQ(failures(falsehood, prover.proof), "path code linear quadratic");
}

TEST_F(Cheater, RepeatingAColumn) {
  Prover prover(falsehood, blinding);
  Columns columns = some_columns(kSmallShape, kSmallShape.linear_size() - 1);
  patch_y1(patch_for(kSmallShape, columns), prover);
  columns.resize(kSmallShape.opened);
  columns.back() = columns.front();
  prover.run_to(Step::open).challenges.columns = columns;
  EXPECT_EQ(failures_if_believed(falsehood, prover), "path");
  EXPECT_EQ(failures(falsehood, prover.proof), "path code linear quadratic");
}

// Zeros satisfy every gate, so only the verifier's own share of W stands in the way.
TEST_F(Cheater, WithTheConstantWireZero) {
  Sample zeros = truth;
  std::ranges::fill(zeros.input, 0);
  std::ranges::fill(zeros.wires, 0);
  ASSERT_EQ(zeros.broken_gates(), 0U);
  EXPECT_EQ(failures(zeros, Prover(zeros, blinding).finish()), "sum");
}

// The commitment admits all of K. It is the gate m m + m = 0 that admits only bits.
TEST_F(Cheater, WithAWireThatIsNoBit) {
  for (const bool forces_bits : {true, false}) {
    for (const Small value : std::to_array<Small>({2, 3, 0x100, 0xffff})) {
      Sample sample = sample_of({.assertions = 0, .forces_bits = forces_bits});
      sample.wires[kSmallShape.slot_size() + 3] = value;
      sample.derive();
      ASSERT_EQ(sample.broken_gates(), forces_bits ? 1U : 0U);
      EXPECT_EQ(failures(sample, Prover(sample, blinding).finish()), forces_bits ? "sum" : "none");
    }
  }
}

// Tries a cheat in many sessions. It should succeed when the opened columns fall among `good` ones.
void expect_success_rate(Sample sample, const Columns& good, std::size_t trials,
                         const auto& cheat) {
  const Shape& shape = sample.circuit.shape();
  const Blinding blinding = sample.blinding(1);
  test::Random random(10);
  double successes = 0;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    sample.session = random.bytes(8);
    Prover prover(sample, blinding);
    cheat(prover);
    const bool accepted = verify(sample.statement(), serialised(prover.finish()));
    ASSERT_EQ(accepted, std::ranges::all_of(prover.challenges.columns, [&](std::size_t column) {
                return std::ranges::count(good, column) == 1;
              }));
    successes += accepted ? 1 : 0;
  }
  const double expected = chance_within(shape, good.size()) * static_cast<double>(trials);
  const double bound = column_error(shape) * static_cast<double>(trials);
  EXPECT_GT(successes, 0);
  EXPECT_NEAR(successes, expected, 4 * std::sqrt(expected));
  EXPECT_LE(successes, bound + 3 * std::sqrt(bound));
}

Recipe toy_recipe(std::size_t opened) {
  Recipe recipe = {.shape = kToyShape, .slots = 1};
  recipe.shape.opened = opened;
  recipe.shape.slot_bits = 0;
  return recipe;
}

// A false witness, with a y1 that is right in as many columns as its degree allows.
void expect_forgeries(std::size_t opened, std::size_t trials) {
  const Recipe recipe = toy_recipe(opened);
  const Columns good = some_columns(recipe.shape, recipe.shape.linear_size() - 1);
  const Elements patch = patch_for(recipe.shape, good);
  expect_success_rate(false_sample(recipe), good, trials,
                      [&](Prover& prover) { patch_y1(patch, prover); });
}

TEST(ToyProof, IsSometimesForgedButWithinTheBound) {
  expect_forgeries(2, 150);
  expect_forgeries(3, 500);
}

// With four columns a forgery takes about 230 tries.
TEST(LongToyProof, IsSometimesForgedButWithinTheBound) {
  for (const std::size_t opened : {2, 3, 4}) expect_forgeries(opened, 3000);
}

// This meets the bound's larger term.
TEST(ToyProof, PassesWithRowsFarFromTheCodeAsOftenAsTheBoundAllows) {
  for (const std::size_t opened : {2, 3, 4}) {
    const Recipe recipe = toy_recipe(opened);
    Columns good(recipe.shape.columns() - radius_of(recipe.shape) - 1);
    std::iota(good.begin(), good.end(), std::size_t{0});
    expect_success_rate(sample_of(recipe), good, 100, [&](Prover& prover) {
      Elements& row = prover.run_to(Step::commit).symbols[kFirstWireRow];
      for (Element& symbol : std::span(row).subspan(good.size())) symbol += kOne;
    });
  }
}

}  // namespace
}  // namespace twinseal::settle::proof::reference
