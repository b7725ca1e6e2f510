// The kernels and the masks, against plain arithmetic and against the portable kernels.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <string>

#include "support/each_isa.hpp"
#include "support/oracles.hpp"
#include "support/random.hpp"
#include "threshold/kernels/slot_kernels.hpp"
#include "threshold/lattice.hpp"
#include "threshold/masks.hpp"

namespace twinseal::settle::threshold {
namespace {

using mldsa::kN;
using mldsa::kQ;

TWINSEAL_SUITE_ON_EACH_ISA(SlotKernel);

constexpr double kSomeRadius = 540378;

// Box and Muller's transform, with the C library's functions in extended precision.
std::array<long double, 2> exact_normals(std::uint64_t first, std::uint64_t second) {
  const auto unit = [](std::uint64_t word) { return ((word >> 11) + 1) * 0x1p-53L; };
  const long double length = std::sqrt(-2 * std::log(unit(first)));
  const long double angle = 2 * std::numbers::pi_v<long double> * unit(second);
  return {length * std::cos(angle), length * std::sin(angle)};
}

RandomWords random_words(test::Random& random) {
  RandomWords words;
  for (std::uint64_t& word : words) word = random.next();
  return words;
}

// Words beside each point where the logarithm changes exponent, or the angle changes axis.
std::vector<std::uint64_t> edge_words() {
  constexpr std::uint64_t kStep = 1 << 11;
  constexpr std::uint64_t kRootOfHalf = 0xb504f333f9de6484;
  std::vector<std::uint64_t> centres;
  for (int bit = 0; bit < 64; ++bit) {
    centres.insert(centres.end(), {1ULL << bit, 0 - (1ULL << bit), kRootOfHalf >> bit});
  }
  for (std::uint64_t eighth = 0; eighth < 8; ++eighth) centres.push_back(eighth << 61);
  std::vector<std::uint64_t> words;
  for (const std::uint64_t at : centres) {
    words.insert(words.end(), {at - 2 * kStep, at - 1, at, at + kStep});
  }
  return words;
}

// Random words, then the edges as radii, as angles and as both.
std::vector<RandomWords> word_cases() {
  test::Random random(1);
  std::vector<RandomWords> cases(4);
  for (RandomWords& words : cases) words = random_words(random);
  const std::vector<std::uint64_t> edges = edge_words();
  for (std::size_t i = 0; i < edges.size(); ++i) {
    cases[1].at(2 * i) = cases[2].at(2 * i + 1) = edges[i];
    cases[3].at(2 * i) = cases[3].at(2 * i + 1) = edges[i];
  }
  return cases;
}

template <class Vector>
Vector random_polys(test::Random& random, std::int32_t least, std::int32_t most) {
  Vector polys;
  for (mldsa::Poly& poly : polys) {
    for (std::int32_t& value : poly) {
      value = least + static_cast<std::int32_t>(random.below(most - least + 1));
    }
  }
  return polys;
}

PackedRows packed_bit_by_bit(const RowVector& rows) {
  PackedRows packed{};
  for (std::size_t bit = 0; bit < 8 * packed.size(); ++bit) {
    const std::int32_t value = rows[bit / 23 / kN][bit / 23 % kN];
    packed[bit / 8] |= static_cast<std::uint8_t>((value >> bit % 23 & 1) << bit % 8);
  }
  return packed;
}

// The format's mask, before it is rounded.
std::vector<long double> exact_mask(const mldsa::Hash& seed, std::uint32_t slot) {
  std::string input = {25, 0, 0, 0};
  input.append("twinseal/tmldsa65/v1/mask");
  input.append({64, 0, 0, 0}).append(text_of(seed)).append({4, 0, 0, 0});
  for (int shift = 0; shift < 32; shift += 8) input += static_cast<char>(slot >> shift);
  const Bytes stream = test::openssl_hash("SHAKE256", bytes_of(input), 22544);
  std::vector<std::uint64_t> words(2818);
  for (std::size_t i = 0; i < stream.size(); ++i) {
    words[i / 8] |= std::uint64_t{stream[i]} << 8 * (i % 8);
  }
  std::vector<long double> x;
  long double squares = 0;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    for (const long double value : exact_normals(words[i], words[i + 1])) {
      x.push_back(value);
      squares += value * value;
    }
  }
  x.resize(2816);
  const long double factor = kSomeRadius / std::sqrt(squares);
  for (long double& value : x) value *= factor;
  return x;
}

TEST_P(SlotKernel, NormalsAreRightToAFewUnitsInTheLastPlace) {
  for (const RandomWords& words : word_cases()) {
    RealVector x;
    x.fill(1);
    slot_kernels().normals(words, x);
    for (std::size_t i = 0; i < kSphereDimension; i += 2) {
      const auto [first, second] = exact_normals(words[i], words[i + 1]);
      ASSERT_LE(std::hypot(x[i] - first, x[i + 1] - second), 0x1p-51L * std::hypot(first, second))
          << std::hex << words[i] << ' ' << words[i + 1];
    }
    for (std::size_t i = kSphereDimension; i < x.size(); ++i) EXPECT_EQ(x[i], 0);
  }
}

TEST_P(SlotKernel, MasksAreThoseOfTheFormat) {
  const mldsa::Hash seed = test::Random(2).array<64>();
  // Past the lanes that are hashed together, and past one byte of the slot's number.
  constexpr std::uint32_t kSlots = 259;
  Masks masks(seed, kSomeRadius, kSlots);
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    const Mask& mask = masks.next();
    if (slot > 8 && slot < kSlots - 1) continue;
    const std::vector<long double> x = exact_mask(seed, slot);
    for (std::size_t i = 0; i < x.size(); ++i) {
      ASSERT_LT(std::abs(mask.x[i] - x[i]), 1e-9) << slot << ' ' << i;
      ASSERT_EQ(mask.rounded[i / kN][i % kN], std::lround(i < 1280 ? 6 * x[i] : x[i]))
          << slot << ' ' << i;
    }
  }
}

TEST_P(SlotKernel, ShiftedLengthCoversEachDimensionAndNoMore) {
  test::Random random(3);
  RealVector x;
  for (double& value : x) value = static_cast<double>(random.below(1 << 20)) / 32 - 16384;
  const auto v = random_polys<LongVector>(random, -2000, 2000);
  long double expected = 0;
  for (std::size_t i = 0; i < 2816; ++i) {
    const long double value = x[i] + v[i / kN][i % kN] / (i < 1280 ? 6.0L : 1.0L);
    expected += value * value;
  }
  EXPECT_LT(std::abs(slot_kernels().shifted_squared_length(x, v) / expected - 1), 1e-14);
}

TEST_P(SlotKernel, RealsHaveThePortableBits) {
  const SlotKernels& portable = slot_kernels(Isa::portable);
  const auto same_bits = [](const RealVector& a, const RealVector& b) {
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
  };
  test::Random random(4);
  std::vector<RandomWords> cases = word_cases();
  while (cases.size() < 16) cases.push_back(random_words(random));
  for (const RandomWords& words : cases) {
    Mask ours;
    Mask theirs;
    slot_kernels().normals(words, ours.x);
    portable.normals(words, theirs.x);
    ASSERT_TRUE(same_bits(ours.x, theirs.x));
    slot_kernels().scale_and_round(ours.x, kSomeRadius, ours.rounded);
    portable.scale_and_round(theirs.x, kSomeRadius, theirs.rounded);
    ASSERT_TRUE(same_bits(ours.x, theirs.x));
    ASSERT_TRUE(ours.rounded == theirs.rounded);
    const auto v = random_polys<LongVector>(random, -2000, 2000);
    ASSERT_EQ(slot_kernels().shifted_squared_length(ours.x, v),
              portable.shifted_squared_length(ours.x, v));
  }
}

// Modulo X^256 + 1.
mldsa::Poly schoolbook_product(const mldsa::Poly& a, const mldsa::Poly& b) {
  mldsa::Poly product{};
  for (std::size_t i = 0; i < kN; ++i) {
    for (std::size_t j = 0; a[i] != 0 && j < kN; ++j) {
      product[(i + j) % kN] += (i + j < kN ? 1 : -1) * a[i] * b[j];
    }
  }
  return product;
}

TEST_P(SlotKernel, MultipliesByAChallenge) {
  test::Random random(7);
  auto v = random_polys<LongVector>(random, -40, 40);
  v[0].fill(40);
  // Terms at either end, of one sign, give the largest products.
  std::vector<mldsa::Poly> challenges(4);
  for (std::size_t i = 0; i < 4; ++i) {
    std::fill_n(&challenges[i][i < 2 ? 0 : kN - 49], 49, i % 2 == 0 ? 1 : -1);
    challenges.push_back(expand_challenge(random.array<sizeof(Challenge)>()));
  }
  TurnedVector turned;
  turn(v, turned);
  for (const mldsa::Poly& c : challenges) {
    LongVector products;
    slot_kernels().times_challenge(turned, challenge_terms(c), products);
    for (std::size_t poly = 0; poly < v.size(); ++poly) {
      ASSERT_TRUE(products[poly] == schoolbook_product(c, v[poly])) << poly;
    }
  }
}

TEST_P(SlotKernel, AddsModuloQ) {
  test::Random random(5);
  auto terms = random_polys<RowVector>(random, 1 - kQ, kQ - 1);
  auto sums = random_polys<RowVector>(random, 0, kQ - 1);
  std::size_t edges = 0;
  for (const std::int32_t term : {1 - kQ, 2 - kQ, -1, 0, 1, kQ - 2, kQ - 1}) {
    for (const std::int32_t sum : {0, 1, kQ - 2, kQ - 1}) {
      terms[0][edges] = term;
      sums[0][edges++] = sum;
    }
  }
  for (std::size_t row = 0; row < kRows; ++row) {
    mldsa::Poly sum = sums[row];
    slot_kernels().add(terms[row], sum);
    for (std::size_t i = 0; i < kN; ++i) {
      ASSERT_EQ(sum[i], (sums[row][i] + terms[row][i] + kQ) % kQ);
    }
  }
}

TEST_P(SlotKernel, PacksLowBitFirst) {
  test::Random random(6);
  for (const std::int32_t least : {0, kQ - 2}) {
    const auto rows = random_polys<RowVector>(random, least, kQ - 1);
    // On the heap and of the exact size, where a sanitizer sees an overrun.
    Bytes packed(kPackedRowsSize, 0xff);
    slot_kernels().pack(rows, packed.data());
    EXPECT_TRUE(std::ranges::equal(packed, packed_bit_by_bit(rows)));
    RowVector unpacked;
    EXPECT_TRUE(slot_kernels().unpack(packed.data(), unpacked));
    EXPECT_TRUE(unpacked == rows);
  }
}

TEST_P(SlotKernel, RefusesAnUnreducedValueWhereverItIs) {
  constexpr std::size_t kValues = kRows * kN;
  Bytes packed(2 * kPackedRowsSize);
  EXPECT_TRUE(are_packed_rows(packed, 2));
  EXPECT_FALSE(are_packed_rows(packed, 1));
  EXPECT_FALSE(are_packed_rows(ByteView(packed).subspan(1), 2));
  for (std::size_t at = 0; at < 2 * kValues; ++at) {
    for (const std::int32_t value : {kQ - 1, kQ, (1 << 23) - 1}) {
      const auto flip = [&] {
        for (std::size_t bit = 0, to = 23 * at; bit < 23; ++bit, ++to) {
          packed[to / 8] ^= static_cast<std::uint8_t>((value >> bit & 1) << to % 8);
        }
      };
      flip();
      ASSERT_EQ(are_packed_rows(packed, 2), value < kQ) << value << " at " << at;
      flip();
    }
  }
}

}  // namespace
}  // namespace twinseal::settle::threshold
