// That signing gives no secret away. Each check also meets a broken variant, and must fail it.
#include <gtest/gtest.h>

#include "threshold_math/measures.hpp"
#include "threshold_math/table.hpp"

namespace twinseal::settle::threshold {
namespace {

testing::AssertionResult holds(const Verdict& verdict) {
  return testing::AssertionResult(verdict.holds())
         << "measured " << verdict.measured << ", where " << verdict.least << " to " << verdict.most
         << " is right";
}

void expect_sound(const Spread& spread) {
  EXPECT_TRUE(holds(spread.lengths));
  EXPECT_TRUE(holds(spread.deviation));
  EXPECT_TRUE(holds(spread.kurtosis));
  EXPECT_TRUE(holds(spread.distinct_values));
  EXPECT_TRUE(holds(spread.repeats));
}

class Leaks : public testing::Test {
 protected:
  KnownCommittee committee_{2, 3};
  Radii radii_ = committee_.radii();
};

TEST_F(Leaks, VariantsDifferFromTheProductOnlyWhereTheyAreBroken) {
  const auto run = [&](const SlotSigner& signer) {
    test::Random random(1);
    return committee_.run(signer, committee_.parts(), {}, 34, random);
  };
  const Rounds product = run({});
  const Rounds unbroken = run(signer_with(product_sampler(), is_within));
  EXPECT_TRUE(product.reveals == unbroken.reveals);
  EXPECT_TRUE(product.answers == unbroken.answers);
}

// Each sees about 4,300 responses.
TEST_F(Leaks, ASignerRejectsAsOftenAsItShouldAndItsResponsesDoNotLean) {
  const Conduct product = conduct_of({}, committee_, 10'200);
  EXPECT_TRUE(holds(product.acceptance));
  EXPECT_TRUE(holds(product.independence));

  const Conduct eager =
      conduct_of(signer_with(product_sampler(), broken::never_rejects), committee_, 4'300);
  EXPECT_FALSE(holds(eager.acceptance));
  EXPECT_FALSE(holds(eager.independence));
}

TEST_F(Leaks, SlotsGiveSignaturesAsOftenAsTheyShould) {
  const double chance = table_row(2, 3).p;
  EXPECT_TRUE(holds(success_rate({}, committee_, chance)));
  EXPECT_FALSE(holds(
      success_rate(signer_with(product_sampler(), broken::never_rejects), committee_, chance)));
}

TEST_F(Leaks, LinearAlgebraDoesNotGiveTheMask) {
  EXPECT_TRUE(holds(solvable_positions({}, committee_)));
  const Verdict bare =
      solvable_positions(signer_with(broken::without_error_term(), is_within), committee_);
  EXPECT_FALSE(holds(bare));
  EXPECT_EQ(bare.measured, 256);
}

TEST_F(Leaks, TheHalfThatIsNeverSentDecidesAcceptanceToo) {
  EXPECT_TRUE(holds(misjudged_rows(is_within, radii_.response)));
  EXPECT_FALSE(holds(misjudged_rows(broken::ignores_s2, radii_.response)));
  EXPECT_FALSE(holds(misjudged_rows(broken::ignores_the_rows, radii_.response)));
}

TEST_F(Leaks, MasksAreUniformInTheBall) {
  expect_sound(spread_of(product_sampler(), radii_.mask));
  EXPECT_FALSE(holds(spread_of(broken::on_the_sphere(), radii_.mask).lengths));
  EXPECT_FALSE(holds(spread_of(broken::too_short(), radii_.mask).deviation));
  EXPECT_FALSE(holds(spread_of(broken::from_a_cube(), radii_.mask).kurtosis));
  EXPECT_FALSE(holds(spread_of(broken::on_a_narrow_grid(), radii_.mask).distinct_values));
  EXPECT_FALSE(holds(spread_of(broken::same_in_each_slot(), radii_.mask).repeats));
  EXPECT_FALSE(holds(spread_of(broken::same_in_each_attempt(), radii_.mask).repeats));
}

using LongLeaks = Leaks;

// Each sees about 10,000 responses.
TEST_F(LongLeaks, RejectingAsOftenAsOneShouldIsNotEnough) {
  constexpr std::size_t kSlots = 24'000;
  EXPECT_TRUE(holds(conduct_of({}, committee_, kSlots).independence));
  for (const auto rule : {broken::ignores_the_secret, broken::ignores_s2}) {
    const Conduct conduct = conduct_of(signer_with(product_sampler(), rule), committee_, kSlots);
    EXPECT_TRUE(holds(conduct.acceptance));
    EXPECT_FALSE(holds(conduct.independence));
  }
}

using LongLeaksByRow = testing::TestWithParam<TableRow>;
INSTANTIATE_TEST_SUITE_P(Table, LongLeaksByRow, testing::ValuesIn(kTable),
                         testing::PrintToStringParamName());

TEST_P(LongLeaksByRow, NoneIsFound) {
  const KnownCommittee committee(GetParam().t, GetParam().n);
  const Conduct conduct = conduct_of({}, committee, 15'000);
  EXPECT_TRUE(holds(conduct.acceptance));
  EXPECT_TRUE(holds(conduct.independence));
  EXPECT_TRUE(holds(solvable_positions({}, committee)));
  EXPECT_TRUE(holds(misjudged_rows(is_within, committee.radii().response)));
  expect_sound(spread_of(product_sampler(), committee.radii().mask));
}

// The largest rows would take many minutes each.
using LongSuccessRate = testing::TestWithParam<TableRow>;
INSTANTIATE_TEST_SUITE_P(Table, LongSuccessRate,
                         testing::Values(table_row(2, 2), table_row(3, 3), table_row(3, 4),
                                         table_row(4, 4), table_row(3, 5), table_row(3, 7),
                                         table_row(2, 8)),
                         testing::PrintToStringParamName());

TEST_P(LongSuccessRate, IsThatOfTheTable) {
  EXPECT_TRUE(holds(success_rate({}, KnownCommittee(GetParam().t, GetParam().n), GetParam().p)));
}

}  // namespace
}  // namespace twinseal::settle::threshold
