// Each kernel against the standard's own definition, in integers too wide to overflow, at the ends
// of its stated range. Where the representative is ours to choose, also against the portable one.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/sampling.hpp"
#include "support/each_isa.hpp"
#include "support/random.hpp"

namespace twinseal::mldsa {
namespace {

TWINSEAL_SUITE_ON_EACH_ISA(PolyKernel);

using Big = __int128_t;
using Coefficients = std::array<std::int32_t, kN>;

std::int32_t mod_q(Big value) { return static_cast<std::int32_t>((value % kQ + kQ) % kQ); }

// The NTT's definition: the polynomial's value at zeta^(2 BitRev8(i) + 1).
std::int32_t evaluate(const Coefficients& poly, std::size_t i) {
  std::size_t exponent = 1;
  for (std::size_t bit = 0; bit < 8; ++bit) exponent += ((i >> bit) & 1) << (8 - bit);
  std::int64_t point = 1;
  while (exponent-- > 0) point = point * 1753 % kQ;
  std::int64_t value = 0;
  for (std::size_t j = kN; j-- > 0;) value = (value * point + poly[j]) % kQ;
  return mod_q(value);
}

// Constant, alternating in blocks of every size, and random: all of magnitude `most`, then any.
template <class P>
std::vector<P> extremes(std::int32_t most, test::Random& random) {
  std::vector<P> polys(24);
  for (std::size_t j = 0; j < kN; ++j) {
    for (std::size_t bit = 0; bit <= 8; ++bit) {
      polys[2 * bit][j] = ((j >> bit) & 1) != 0 ? most : -most;
      polys[2 * bit + 1][j] = -polys[2 * bit][j];
    }
    for (std::size_t i = 18; i < 21; ++i) {
      polys[i][j] = random.below(2) != 0 ? most : -most;
      polys[i + 3][j] = static_cast<std::int32_t>(random.below(2 * std::size_t(most) + 1) - most);
    }
  }
  return polys;
}

TEST_P(PolyKernel, NttEvaluatesAndStaysInRange) {
  test::Random random(1);
  for (const std::int32_t most : {1, kQ - 1, 1 << 30}) {
    for (const Poly& poly : extremes<Poly>(most, random)) {
      NttPoly ours;
      NttPoly portable;
      poly_kernels().ntt(poly, ours);
      poly_kernels(Isa::portable).ntt(poly, portable);
      ASSERT_EQ(ours, portable);
      for (std::size_t i = 0; i < kN; ++i) {
        ASSERT_EQ(mod_q(ours[i]), evaluate(poly, i));
        ASSERT_LE(std::abs(ours[i]), most + kNttGrowth);
      }
    }
  }
}

void expect_dot_is_right(std::span<const NttPoly> a, std::span<const NttPoly> b) {
  Poly out;
  poly_kernels().dot(a, b.data(), out);
  for (std::size_t i = 0; i < kN; ++i) {
    Big sum = 0;
    for (std::size_t j = 0; j < a.size(); ++j) sum += Big{a[j][i]} * b[j][i];
    ASSERT_EQ(evaluate(out, i), mod_q(sum));
    ASSERT_TRUE(0 <= out[i] && out[i] < kQ);
  }
}

TEST_P(PolyKernel, DotIsExactUpToItsLargestSum) {
  test::Random random(2);
  for (const std::size_t count : {1, 5, 8}) {
    constexpr std::int32_t kMost = 15 * kQ + 1;
    const auto other = static_cast<std::int32_t>(kMaxDotSum / std::int64_t(count) / kMost);
    const std::vector<NttPoly> bs = extremes<NttPoly>(other, random);
    for (const NttPoly& a : extremes<NttPoly>(kMost, random)) {
      expect_dot_is_right(std::vector(count, a), std::vector(count, bs[0]));
      expect_dot_is_right(std::vector(count, a), std::span(bs).last(count));
    }
  }
}

// The inverse NTT's sums grow most when every reduced product is near q, with the same sign.
TEST_P(PolyKernel, DotSurvivesTheLargestReducedProducts) {
  test::Random random(3);
  constexpr std::int32_t kMost = 15 * kQ;
  const NttPoly b = extremes<NttPoly>(17 * kQ - 1, random)[0];
  for (std::int32_t less = 0; less < 200; ++less) {
    const std::vector<NttPoly> as = extremes<NttPoly>(kMost - less, random);
    expect_dot_is_right({&as[16 + less % 2], 1}, {&b, 1});
  }
}

// Algorithm 36.
std::pair<std::int32_t, std::int32_t> decomposed(std::int32_t r, std::int32_t gamma2) {
  std::int32_t r0 = r % (2 * gamma2);
  if (r0 > gamma2) r0 -= 2 * gamma2;
  if (r - r0 == kQ - 1) return {0, r0 - 1};
  return {(r - r0) / (2 * gamma2), r0};
}

TEST_P(PolyKernel, DecomposeAndCentreAreRightForEveryResidue) {
  for (std::int32_t first = 0; first < kQ; first += kN) {
    Poly r;
    for (std::size_t j = 0; j < kN; ++j) r[j] = std::min<std::int32_t>(first + int(j), kQ - 1);
    bool right = true;
    for (const std::int32_t gamma2 : {kParams[0].gamma2, kParams[1].gamma2}) {
      Poly high;
      Poly low;
      poly_kernels().decompose(r, gamma2, high, low);
      for (std::size_t j = 0; j < kN; ++j) {
        right &= std::pair(high[j], low[j]) == decomposed(r[j], gamma2);
      }
    }
    Poly centred = r;
    poly_kernels().centre(centred);
    for (std::size_t j = 0; j < kN; ++j) right &= centred[j] == (r[j] > kQ / 2 ? r[j] - kQ : r[j]);
    ASSERT_TRUE(right) << first;
  }
}

TEST_P(PolyKernel, ReachesSeesEachCoefficientAtItsBound) {
  constexpr std::int32_t kBound = 524092;
  for (std::size_t j = 0; j < kN; ++j) {
    for (const std::int32_t sign : {1, -1}) {
      for (const std::int32_t magnitude : {0, kBound - 1, kBound, 1 << 30}) {
        Poly poly;
        poly.fill(sign * (1 - kBound));
        poly[j] = sign * magnitude;
        ASSERT_EQ(poly_kernels().reaches(poly, kBound), magnitude >= kBound);
      }
    }
  }
}

TEST_P(PolyKernel, PairsComeApart) {
  test::Random random(4);
  const std::vector<Poly> highs = extremes<Poly>(196, random);
  for (const Poly& low : extremes<Poly>((1 << (kPairShift - 1)) - 1, random)) {
    const Poly& high = highs[random.below(highs.size())];
    Poly pair;
    for (std::size_t j = 0; j < kN; ++j) pair[j] = low[j] + high[j] * (1 << kPairShift);
    Poly gains{};
    Poly loses = high;
    poly_kernels().apply_pair(pair, gains, loses);
    EXPECT_EQ(gains, low);
    EXPECT_EQ(loses, Poly{});
  }
}

TEST_P(PolyKernel, HintsMarkEachChangeOfTheHighPart) {
  test::Random random(5);
  for (const Params& params : kParams) {
    const std::int32_t gamma2 = params.gamma2;
    for (int round = 0; round < 50; ++round) {
      Poly high;
      Poly low;
      Poly change;
      Poly expected;
      for (std::size_t j = 0; j < kN; ++j) {
        // Land within two of either edge.
        const std::int32_t sign = random.below(2) != 0 ? 1 : -1;
        high[j] = static_cast<std::int32_t>(random.below(params.w1_range()));
        low[j] = sign * static_cast<std::int32_t>(3 + random.below(gamma2 - 3));
        change[j] = sign * gamma2 - low[j] + static_cast<std::int32_t>(random.below(5)) - 2;
        const std::int32_t moved = mod_q(high[j] * 2 * gamma2 + low[j] + change[j]);
        expected[j] = decomposed(moved, gamma2).first != high[j] ? 1 : 0;
      }
      Poly hints;
      const std::size_t count = poly_kernels().make_hints(high, low, change, gamma2, hints);
      ASSERT_EQ(hints, expected);
      ASSERT_EQ(count, std::ranges::count(expected, 1));
    }
  }
}

std::int32_t field_at(ByteView bytes, std::size_t index, unsigned bits) {
  std::int32_t value = 0;
  for (std::size_t i = 0, bit = index * bits; i < bits; ++i, ++bit) {
    value |= ((bytes[bit / 8] >> (bit % 8)) & 1) << i;
  }
  return value;
}

TEST_P(PolyKernel, PackingIsBitForBit) {
  test::Random random(6);
  for (const unsigned bits : {4, 6, 10, 18, 20}) {
    for (const std::size_t after : {0, 1, 13, 64, 70}) {
      const std::size_t size = packed_size(bits);
      const Bytes bytes = after == 70 ? Bytes(size + after, 0xff) : random.bytes(size + after);
      Poly fields;
      for (std::size_t j = 0; j < kN; ++j) fields[j] = field_at(bytes, j, bits);

      Bytes packed = bytes;
      std::ranges::fill(std::span(packed).first(size), 0x55);
      poly_kernels().pack(fields, bits, packed.data());
      EXPECT_EQ(packed, bytes) << bits;

      if (bits < 10) continue;
      Poly unpacked;
      poly_kernels().unpack(bytes, bits, 77, 3, unpacked);
      for (std::size_t j = 0; j < kN; ++j) ASSERT_EQ(unpacked[j], 77 - 8 * fields[j]) << bits;
    }
  }
}

TEST_P(PolyKernel, UniformSamplingSkipsEveryCandidateFromQUp) {
  test::Random random(7);
  for (int round = 0; round < 400; ++round) {
    Bytes stream = random.bytes(760 + random.below(150));
    for (std::size_t planted = random.below(40); planted > 0; --planted) {
      const std::size_t at = 3 * random.below(stream.size() / 3);
      const auto value = kQ - 1 + random.below(3) + (random.below(2) << 23);
      for (std::size_t i = 0; i < 3; ++i)
        stream[at + i] = static_cast<std::uint8_t>(value >> 8 * i);
    }
    std::vector<std::int32_t> expected;
    for (std::size_t i = 0; i < stream.size() / 3; ++i) {
      const std::int32_t candidate = field_at(stream, i, 24) & 0x7fffff;
      if (candidate < kQ && expected.size() < kN) expected.push_back(candidate);
    }
    NttPoly out;
    ASSERT_EQ(poly_kernels().sample_uniform_vartime(stream, out), expected.size() == kN);
    ASSERT_TRUE(expected.size() < kN || std::ranges::equal(out, expected));
  }
}

// No seed is known for which the usual start of these streams runs out, so cut it short.
TEST_P(PolyKernel, SamplersGoOnWhenTheirStreamRunsOut) {
  const Seed seed = test::Random(8).array<32>();
  const auto run = [](hash::ShakeJob job, std::size_t size) {
    job.output = job.output.first(std::min(size, job.output.size()));
    hash::shake(job);
    return job;
  };
  MatrixEntrySampler entries;
  ChallengeSampler challenges;
  NttPoly usual_entry;
  Poly usual_challenge;
  MatrixEntrySampler::finish_vartime(run(entries.start(seed, 1, 2), 1000), usual_entry);
  ChallengeSampler::finish_vartime(run(challenges.start(seed), 1000), kParams[2], usual_challenge);
  EXPECT_EQ(std::ranges::count(usual_challenge, 0), kN - kParams[2].tau);
  for (const std::size_t size : {1, 7, 8, 60, 767}) {
    NttPoly entry;
    Poly challenge;
    MatrixEntrySampler::finish_vartime(run(entries.start(seed, 1, 2), size), entry);
    ChallengeSampler::finish_vartime(run(challenges.start(seed), size), kParams[2], challenge);
    EXPECT_EQ(entry, usual_entry);
    EXPECT_EQ(challenge, usual_challenge);
  }
}

}  // namespace
}  // namespace twinseal::mldsa
