// Who holds and uses which secret, and the table of committees against its formulas.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/results.hpp"
#include "threshold_math/committee.hpp"
#include "threshold_math/table.hpp"

namespace twinseal::settle::threshold {
namespace {

// ePrint 2026/013, with φ = 8 and ν = 6.
Radii radii_by_formula(const TableRow& row) {
  const double bound =
      1.3 * std::sqrt(49 * 256 * (6 + 5.0 / 36) * static_cast<double>(row.m) * 20 / 3);
  const double repetitions = std::exp2(row.e / static_cast<double>(row.t));
  const double g = std::pow(repetitions, 2.0 / 2816) - 1;
  const double r = bound * (1.0 / 8 + std::sqrt(1.0 / 64 + g)) / g;
  return {.response = r, .mask = r * std::pow(repetitions, 1.0 / 2816)};
}

// That all accept, that z is in range, and that there are at most 55 hints.
double chance_by_formula(const TableRow& row, const Radii& radii) {
  const auto t = static_cast<double>(row.t);
  const double variance = t * radii.response * radii.response / 2818;
  const double z_fits = std::pow(std::erf((524288 - 196) / (6 * std::sqrt(2 * variance))), 1280);
  const double hint =
      std::sqrt((variance + 49 * 0x1p26 / 12) * 2 / std::numbers::pi) / (2 * 261888);
  double hints_fit = 0;
  double term = std::pow(1 - hint, 1536);
  for (int count = 0; count <= 55; ++count) {
    hints_fit += term;
    term *= (1536.0 - count) / (count + 1) * hint / (1 - hint);
  }
  return std::pow(radii.response / radii.mask, 2816 * t) * z_fits * hints_fit;
}

class Structure : public testing::TestWithParam<TableRow> {
 protected:
  TableRow row_ = GetParam();
  Size size_ = test::must(find_size(row_.t, row_.n));
  std::vector<Set> secrets_ = sets_of_size(row_.n - row_.t + 1, row_.n);
};

INSTANTIATE_TEST_SUITE_P(Table, Structure, testing::ValuesIn(kTable),
                         testing::PrintToStringParamName());

TEST_P(Structure, SignersUseEachSecretOnceAndNoneUsesTooMany) {
  ASSERT_EQ(secret_sets(size_), secrets_);
  ASSERT_EQ(row_.m, (secrets_.size() + row_.t - 1) / row_.t);
  for (const Set signers : sets_of_size(row_.t, row_.n)) {
    std::vector<Set> used;
    for (const Seat seat : seats_in(signers)) {
      const std::vector<Set> sets = sets_used(size_, signers, seat);
      EXPECT_LE(sets.size(), row_.m) << signers;
      for (const Set set : sets) EXPECT_TRUE(contains(set, seat)) << signers;
      used.insert(used.end(), sets.begin(), sets.end());
    }
    std::ranges::sort(used);
    EXPECT_EQ(used, secrets_) << signers;
  }
}

TEST_P(Structure, OneFewerThanTheThresholdLackExactlyOneSecret) {
  for (const Set coalition : sets_of_size(row_.t - 1, row_.n)) {
    std::vector<Set> lacking = secrets_;
    for (const Seat seat : seats_in(coalition)) {
      for (const Set set : sets_held(size_, seat)) std::erase(lacking, set);
    }
    EXPECT_EQ(lacking, std::vector<Set>{((Set{1} << row_.n) - 1) ^ coalition});
  }
}

TEST_P(Structure, EachSecretComesFromItsLowestHolder) {
  for (Seat member = 0; member < row_.n; ++member) {
    std::vector<Set> received;
    for (Seat leader = 0; leader < row_.n; ++leader) {
      for (const Set set : sets_led(size_, leader, member)) {
        EXPECT_EQ(seats_in(set).front(), leader);
        received.push_back(set);
      }
    }
    std::ranges::sort(received);
    EXPECT_EQ(received, sets_held(size_, member));
  }
}

TEST_P(Structure, RadiiFollowFromTheFormulas) {
  const Radii radii = radii_of(size_);
  const Radii expected = radii_by_formula(row_);
  EXPECT_LT(radii.response, radii.mask);
  EXPECT_NEAR(radii.response, expected.response, 1);
  EXPECT_NEAR(radii.mask, expected.mask, 1);
  // The rows that are not published are rounded to the safe side.
  if (row_.n > 6) {
    EXPECT_EQ(radii.response, std::floor(expected.response));
    EXPECT_EQ(radii.mask, std::ceil(expected.mask));
  }
}

TEST_P(Structure, SlotsGiveTheChancesThatTheyPromise) {
  const double p = chance_by_formula(row_, radii_of(size_));
  const auto chance_with = [&](std::uint32_t slots) { return 1 - std::pow(1 - p, slots); };
  EXPECT_NEAR(p / row_.p, 1, 0.005);
  EXPECT_GE(chance_with(size_.even_slots), 0.48);
  // The published rows may have a slot to spare.
  EXPECT_LT(chance_with(size_.even_slots - 2), 0.5);
  EXPECT_GE(chance_with(size_.most_slots), 0.99);
  EXPECT_LT(chance_with(size_.most_slots - 1), 0.99);
}

using SetsBySigner = std::vector<std::vector<Set>>;

SetsBySigner partition_of(std::size_t threshold, std::size_t parties, Set signers) {
  SetsBySigner partition;
  for (const Seat seat : seats_in(signers)) {
    partition.push_back(sets_used(test::must(find_size(threshold, parties)), signers, seat));
    std::ranges::sort(partition.back());
  }
  return partition;
}

// Signers on different releases must agree on it.
TEST(SecretSets, ArePartitionedAsTheFormatSays) {
  EXPECT_EQ(partition_of(2, 3, 0b11), (SetsBySigner{{3, 5}, {6}}));
  EXPECT_EQ(partition_of(3, 5, 0b111), (SetsBySigner{{11, 13, 19, 25}, {7, 14, 22, 26}, {21, 28}}));
  EXPECT_EQ(partition_of(3, 7, 0b111), (SetsBySigner{{47, 55, 59, 61, 79, 87, 121},
                                                     {91, 94, 103, 107, 110, 115, 122},
                                                     {31, 62, 93, 109, 117, 118, 124}}));
  // The same 3-of-5, where seats 1, 3, 4, 0 and 2 stand for 0 to 4.
  EXPECT_EQ(partition_of(3, 5, 0b11010),
            (SetsBySigner{{7, 11, 14, 19}, {13, 25, 26, 28}, {21, 22}}));
}

TEST(CommitteeSizes, OutsideTheTableAreRefusedWithAnAlternative) {
  EXPECT_EQ(sizes().size(), kTable.size());
  constexpr std::array<std::size_t, 14> kCounts = {
      0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 64, 258, (1ULL << 32) + 3, ~0ULL};
  for (const std::size_t n : kCounts) {
    for (const std::size_t t : kCounts) {
      if (table_row(t, n).t != 0) continue;
      EXPECT_TRUE(test::fails_with(find_size(t, n), Reason::invalid_argument, "quorum certificate"))
          << t << "-of-" << n;
    }
  }
}

}  // namespace
}  // namespace twinseal::settle::threshold
