#include "threshold_math/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "mldsa/kernels/poly_kernels.hpp"
#include "threshold/kernels/slot_kernels.hpp"

namespace twinseal::settle::threshold {
namespace {

constexpr std::size_t kSlotsAtOnce = 64;

double real_of(std::size_t count) { return static_cast<double>(count); }

// Of vectors whose columns have been divided by ν.
double inner_product(const LongVector& a, const LongVector& b) {
  double sum = 0;
  for (std::size_t poly = 0; poly < a.size(); ++poly) {
    std::int64_t terms = 0;
    for (std::size_t i = 0; i < mldsa::kN; ++i) terms += std::int64_t{a[poly][i]} * b[poly][i];
    sum += static_cast<double>(terms) / (poly < kColumns ? 36 : 1);
  }
  return sum;
}

using LinearSystem = std::array<std::array<std::int64_t, kColumns + 1>, kRows>;

// By elimination modulo q. The last column is the right-hand side.
bool has_solution(LinearSystem rows) {
  std::span<LinearSystem::value_type> left(rows);
  for (std::size_t column = 0; column < kColumns; ++column) {
    const auto pivot = std::ranges::find_if(left, [&](auto& row) { return row[column] != 0; });
    if (pivot == left.end()) continue;
    std::swap(*pivot, left.front());
    const auto& top = left.front();
    left = left.subspan(1);
    for (auto& row : left) {
      const std::int64_t factor = row[column];
      for (std::size_t i = 0; i < row.size(); ++i) {
        row[i] = (row[i] * top[column] - top[i] * factor) % mldsa::kQ;
      }
    }
  }
  return std::ranges::all_of(left, [](const auto& row) { return row.back() == 0; });
}

std::size_t count_solvable(const mldsa::PreparedKey& key, const RowVector& w) {
  std::vector<LinearSystem> systems(mldsa::kN);
  for (std::size_t row = 0; row < kRows; ++row) {
    mldsa::NttPoly transform;
    mldsa::poly_kernels().ntt(w[row], transform);
    for (std::size_t i = 0; i < mldsa::kN; ++i) {
      for (std::size_t j = 0; j < kColumns; ++j) systems[i][row][j] = key.row(row)[j][i];
      systems[i][row].back() = transform[i] % mldsa::kQ;
    }
  }
  return std::ranges::count_if(systems, has_solution);
}

double distance_from_uniform(std::vector<double> sample) {
  std::ranges::sort(sample);
  const double step = 1 / real_of(sample.size());
  double most = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    most = std::max({most, sample[i] - real_of(i) * step, real_of(i + 1) * step - sample[i]});
  }
  return most;
}

std::size_t count_distinct_in_y(const Mask& mask) {
  std::vector<std::int32_t> y;
  for (const mldsa::Poly& poly : std::span(mask.rounded).first<kColumns>()) {
    y.insert(y.end(), poly.begin(), poly.end());
  }
  std::ranges::sort(y);
  return std::ranges::unique(y).begin() - y.begin();
}

// Sums of powers of values that should be standard normal.
struct Moments {
  double count = 0;
  double first = 0;
  double second = 0;
  double fourth = 0;

  void add(double value) {
    count += 1;
    first += value;
    second += value * value;
    fourth += value * value * value * value;
  }

  [[nodiscard]] double standard_errors() const {
    return std::max(std::abs(first), std::abs(second - count) / std::sqrt(2)) / std::sqrt(count);
  }
};

}  // namespace

Conduct conduct_of(const SlotSigner& signer, const KnownCommittee& committee, std::size_t slots) {
  test::Random random(1);
  // No signer has more secrets than the first. Alone it gets other challenges, which are as good.
  const Part part = committee.parts().front();
  const ResponseAuditor auditor(committee.key(), part.image);
  double tried = 0;
  double accepted = 0;
  double lean = 0;
  for (std::size_t done = 0; done < slots; done += kSlotsAtOnce) {
    const Rounds rounds = committee.run(signer, {&part, 1}, {}, kSlotsAtOnce, random);
    tried += kSlotsAtOnce;
    for (std::size_t slot = 0; slot < kSlotsAtOnce; ++slot) {
      if (!rounds.responses[0].accepted(slot)) continue;
      LongVector response;
      auditor.complete(rounds.responses[0], rounds.reveals[0], slot, rounds.challenges[slot],
                       response);
      const LongVector v = shift_of(rounds.challenges[slot], part.secret);
      lean += inner_product(response, v) / std::sqrt(inner_product(v, v));
      accepted += 1;
    }
  }
  const auto [r, mask_radius] = committee.radii();
  const double chance = std::pow(r / mask_radius, 2816);
  return {
      .acceptance = {(accepted - tried * chance) / std::sqrt(tried * chance * (1 - chance)), -4, 4},
      .independence = {lean / (r * std::sqrt(accepted / 2818)), -4.5, 4.5}};
}

Verdict success_rate(const SlotSigner& signer, const KnownCommittee& committee, double chance) {
  constexpr double kWanted = 500;
  test::Random random(2);
  const std::vector<Part> parts = committee.parts();
  double tried = 0;
  double signatures = 0;
  while (signatures < kWanted && tried * chance < 2 * kWanted) {
    const Rounds rounds = committee.run(signer, parts, {}, kSlotsAtOnce, random);
    tried += kSlotsAtOnce;
    signatures += real_of(committee.combine(rounds).size());
  }
  return {signatures / tried / chance, 0.75, 1.25};
}

Verdict solvable_positions(const SlotSigner& signer, const KnownCommittee& committee) {
  constexpr std::size_t kSlots = 10;
  const Bytes reveal =
      signer.commit(committee.key(), committee.radii(), test::Random(3).array<64>(), kSlots);
  std::size_t most = 0;
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    RowVector w;
    slot_kernels().unpack(packed_rows_at(reveal, slot).data(), w);
    most = std::max(most, count_solvable(committee.key(), w));
  }
  return {real_of(most), 0, 2};
}

Verdict misjudged_rows(const AcceptanceRule& rule, double radius) {
  struct Case {
    double beyond;
    std::int32_t shift;
    bool within;
  };
  // Rounding x first would misjudge the last two.
  constexpr std::array<Case, 4> kCases = {
      {{-2, 3, false}, {2, -3, true}, {-0.75, 1, false}, {0.75, -1, true}}};
  RealVector x{};
  LongVector v{};
  x[0] = 0.6 * radius;
  double wrong = 0;
  for (std::size_t i = kColumns * mldsa::kN; i < kDimension; ++i) {
    std::int32_t& moved = v[i / mldsa::kN][i % mldsa::kN];
    for (const auto [beyond, shift, within] : kCases) {
      x[i] = 0.8 * radius + beyond;
      moved = shift;
      if (rule(x, v, radius) != within) wrong += 1;
    }
    x[i] = 0;
    moved = 0;
  }
  return {wrong, 0, 0};
}

Spread spread_of(const Sampler& sampler, double radius) {
  constexpr std::size_t kSlots = 150;
  const double deviation = radius / std::sqrt(2818);
  std::vector<double> volumes;
  std::array<Moments, kColumns + kRows> polys{};
  Moments all;
  std::size_t fewest = kDimension;
  std::set<double> first_values;
  const MaskVisitor visit = [&](const Mask& mask) {
    double squares = 0;
    for (std::size_t i = 0; i < kDimension; ++i) {
      const std::size_t poly = i / mldsa::kN;
      squares += mask.x[i] * mask.x[i];
      polys[poly].add(mask.rounded[poly][i % mldsa::kN] / deviation / (poly < kColumns ? 6 : 1));
      all.add(mask.x[i] / deviation);
    }
    volumes.push_back(std::pow(std::sqrt(squares) / radius, 2816));
    fewest = std::min(fewest, count_distinct_in_y(mask));
    first_values.insert(mask.x[0]);
  };
  test::Random random(4);
  for (int attempt = 0; attempt < 2; ++attempt) sampler(random.array<64>(), radius, kSlots, visit);

  const Moments worst = std::ranges::max(polys, {}, &Moments::standard_errors);
  return {.lengths = {distance_from_uniform(volumes) * std::sqrt(real_of(volumes.size())), 0, 2.3},
          .deviation = {worst.standard_errors(), 0, 5},
          .kurtosis = {all.fourth * all.count / (all.second * all.second), 2.97, 3.03},
          .distinct_values = {real_of(fewest), 1250, 1280},
          .repeats = {real_of(volumes.size() - first_values.size()), 0, 0}};
}

}  // namespace twinseal::settle::threshold
