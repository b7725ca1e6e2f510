// The fields, their kernels and the code.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "proof/algebra.hpp"
#include "proof/code.hpp"
#include "support/each_isa.hpp"

namespace twinseal::settle::proof::reference {
namespace {

constexpr std::uint64_t kAllBits = ~std::uint64_t{0};
constexpr std::uint64_t kTopBit = std::uint64_t{1} << 63;
constexpr auto kEdges = std::to_array<Element>({{0, 0},
                                                {1, 0},
                                                {2, 0},
                                                {0x87, 0},
                                                {kTopBit, 0},
                                                {0, 1},
                                                {0, kTopBit},
                                                {kAllBits, 0},
                                                {0, kAllBits},
                                                {kAllBits, kAllBits}});
constexpr auto kSmallEdges = std::to_array<Small>({0, 1, 0xff, 0x100, 0x8000, 0xffff});
constexpr auto kLengths = std::to_array<std::size_t>({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 31, 67});

// One more than a kernel is to touch, and half of them edges.
Elements operands(test::Random& random, std::size_t length) {
  Elements elements = random_elements(random, length + 1);
  for (Element& element : elements) {
    if (random.below(2) == 0) element = kEdges[random.below(kEdges.size())];
  }
  return elements;
}

std::set<const Kernels*> offered_kernels() {
  std::set<const Kernels*> all;
  for (const Isa isa : supported_isas()) {
    for (const Kernels* each : kernels_within(isa)) all.insert(each);
  }
  return all;
}

void expect_bitwise(const Kernels& kernel, const Elements& a, const Elements& b,
                    const Element& factor) {
  const std::size_t length = a.size() - 1;
  Matrix expected(3, a);
  Element total;
  for (std::size_t i = 0; i < length; ++i) {
    expected[0][i] += b[i];
    expected[1][i] += bitwise_product(factor, b[i]);
    expected[2][i] = bitwise_product(a[i], b[i]);
    total += expected[2][i];
  }
  Matrix found(3, a);
  kernel.add(memory_of(std::span(found[0]).first(length)), memory_of(std::span(b)).data());
  kernel.scale_add(std::span(found[1]).first(length), factor, b.data());
  kernel.multiply(std::span(found[2]).first(length), b.data());
  ASSERT_EQ(found, expected) << kernel.name << ", " << length;
  ASSERT_EQ(kernel.dot(std::span(a).first(length), b.data()), total)
      << kernel.name << ", " << length;
}

TEST(ProofKernels, ThePortableSetIsAlwaysOffered) {
  EXPECT_EQ(kernels_within(Isa::portable), std::vector{&kPortableKernels});
  for (const Isa isa : supported_isas()) EXPECT_EQ(kernels_within(isa)[0], &kPortableKernels);
}

TEST(ProofKernels, EachSetComputesInFAsShiftingAndAddingDoes) {
  for (const Kernels* kernel : offered_kernels()) {
    test::Random random(1);
    for (const std::size_t length : kLengths) {
      for (const Element& factor : operands(random, 8)) {
        expect_bitwise(*kernel, operands(random, length), operands(random, length), factor);
      }
    }
    for (const Element& a : kEdges) {
      for (const Element& b : kEdges) expect_bitwise(*kernel, Elements(8, a), Elements(8, b), a);
    }
  }
}

std::vector<SmallBlock> random_blocks(test::Random& random, std::size_t count) {
  std::vector<SmallBlock> blocks(count);
  random.fill(memory_of(std::span(blocks)));
  for (SmallBlock& block : blocks) {
    for (const Small edge : kSmallEdges) {
      block.set(random.below(SmallBlock::kSize), edge);
    }
  }
  return blocks;
}

void expect_small_products(test::Random& random, std::size_t length, Small factor) {
  const std::vector<SmallBlock> start = random_blocks(random, length + 1);
  const std::vector<SmallBlock> in = random_blocks(random, length + 1);
  std::vector<SmallBlock> expected = start;
  for (std::size_t block = 0; block < length; ++block) {
    for (std::size_t i = 0; i < SmallBlock::kSize; ++i) {
      expected[block].set(i, start[block].get(i) ^ small_product(factor, in[block].get(i)));
    }
  }
  for (const Kernels* kernel : offered_kernels()) {
    std::vector<SmallBlock> found = start;
    kernel->scale_add_small(std::span(found).first(length), factor, in.data());
    ASSERT_TRUE(std::ranges::equal(memory_of(std::span(found)), memory_of(std::span(expected))))
        << kernel->name << ", " << length << " blocks times " << factor;
  }
}

TEST(ProofKernels, EachSetComputesInKAsShiftingAndAddingDoes) {
  test::Random random(2);
  for (const std::size_t length : kLengths) {
    for (const Small factor : kSmallEdges) expect_small_products(random, length, factor);
    expect_small_products(random, length, static_cast<Small>(random.next()));
  }
  // Kernels have a table for each hex digit of the factor.
  for (std::size_t i = 0; i < 64; ++i) {
    expect_small_products(random, 1, static_cast<Small>(i % 16 << i / 16 * 4));
  }
}

TEST(ProofField, TheGeneratorHasItsOrderAndMinimalPolynomial) {
  EXPECT_EQ(power({2, 0}, ~__uint128_t{0} / 65535), kGenerator);
  EXPECT_EQ(power(kGenerator, 65535), kOne);
  for (const unsigned prime : {3, 5, 17, 257}) EXPECT_NE(power(kGenerator, 65535 / prime), kOne);
  // An element of that order has degree 16, so no other polynomial of that degree has it as a root.
  Element value;
  for (unsigned i = 0; i <= 16; ++i) value += power(kGenerator, i).times_bit(kSmallModulus >> i);
  EXPECT_EQ(value, Element{});
  EXPECT_EQ(kSmallModulus >> 16, 1U);
}

TEST(ProofField, EmbeddingIsAHomomorphism) {
  for (unsigned i = 0; i < kSmallBits; ++i) {
    EXPECT_EQ(embedded(static_cast<Small>(1U << i)), power(kGenerator, i));
  }
  test::Random random(3);
  for (int i = 0; i < 2000; ++i) {
    const auto a = static_cast<Small>(random.next());
    const auto b = static_cast<Small>(random.next());
    ASSERT_EQ(embedded(a ^ b), embedded(a) + embedded(b));
    ASSERT_EQ(embedded(small_product(a, b)), bitwise_product(embedded(a), embedded(b)));
    ASSERT_EQ(embedded_vartime(a), embedded(a));
  }
}

TEST(ProofField, SubspacePolynomialsAreTheProductsOfTheirRoots) {
  test::Random random(4);
  for (std::size_t level = 0; level < kSmallBits; ++level) {
    const std::size_t size = std::size_t{1} << level;
    for (const std::size_t point : {size - 1, size, random.below(65536), std::size_t{65535}}) {
      EXPECT_EQ(embedded(subspace_polynomial(level, point)), vanishing(level, point)) << level;
    }
  }
}

TWINSEAL_SUITE_ON_EACH_ISA(ProofCode);

TEST_P(ProofCode, UsesTheFastestKernels) {
  EXPECT_EQ(&kernels(), kernels_within(GetParam()).back());
}

TEST_P(ProofCode, EqTableIsAProductOverBits) {
  test::Random random(5);
  for (std::size_t size = 0; size <= 7; ++size) {
    const Elements point = random_elements(random, size);
    EXPECT_EQ(eq_table(point), eq(point));
  }
}

// One of the polynomials that lie side by side.
Elements lane_of(Table<Element> table, std::size_t lane) {
  Elements cells(table.lines());
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = table[i][lane % table.width];
  return cells;
}

Elements lane_of(Table<SmallBlock> table, std::size_t lane) {
  Elements cells(table.lines());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = embedded(table[i][lane % table.width].get(lane % SmallBlock::kSize));
  }
  return cells;
}

struct Evaluation {
  std::size_t points;
  std::size_t coefficients;
  std::size_t first;
  std::size_t width;
};

constexpr auto kEvaluations = std::to_array<Evaluation>({{1, 1, 0, 1},
                                                         {1, 5, 77, 2},
                                                         {2, 1, 6, 3},
                                                         {4, 4, 0, 1},
                                                         {8, 5, 8, 5},
                                                         {8, 9, 65528, 7},
                                                         {16, 71, 48, 4},
                                                         {32, 32, 0, 9},
                                                         {64, 139, 192, 21},
                                                         {2048, 2188, 2048, 1},
                                                         {2048, 4375, 16384, 2}});

template <class T>
void expect_direct_values(const Evaluation& size, test::Random& random) {
  std::vector<T> coefficient_cells(size.coefficients * size.width);
  std::vector<T> value_cells(size.points * size.width);
  random.fill(memory_of(std::span(coefficient_cells)));
  random.fill(memory_of(std::span(value_cells)));
  const Table<T> coefficients = {coefficient_cells, size.width};
  const Table<T> values = {value_cells, size.width};
  evaluate(coefficients, size.first, values);
  for (const std::size_t lane : {std::size_t{0}, 64 * size.width - 1, random.below(1000)}) {
    const Elements polynomial = lane_of(coefficients, lane);
    const Elements found = lane_of(values, lane);
    for (std::size_t i = 0; i < size.points; i += size.points > 64 ? 409 : 1) {
      ASSERT_EQ(found[i], value_at(polynomial, size.first + i))
          << size.coefficients << " coefficients at " << size.first + i;
    }
  }
}

template <class T>
void expect_inverse(const Evaluation& size, test::Random& random) {
  std::vector<T> start(size.points * size.width);
  random.fill(memory_of(std::span(start)));
  std::vector<T> cells(start.size());
  evaluate<T>({start, size.width}, 0, {cells, size.width});
  interpolate<T>({cells, size.width});
  EXPECT_TRUE(std::ranges::equal(memory_of(std::span(cells)), memory_of(std::span(start))));
}

TEST_P(ProofCode, TheFftGivesDirectValuesAndItsInverseUndoesIt) {
  test::Random random(6);
  for (const Evaluation& size : kEvaluations) {
    expect_direct_values<Element>(size, random);
    expect_direct_values<SmallBlock>(size, random);
    expect_inverse<Element>(size, random);
    expect_inverse<SmallBlock>(size, random);
  }
}

TEST_P(ProofCode, TheSumOverTheMessagePointsIsTheirLastCoefficient) {
  test::Random random(7);
  for (std::size_t w = 1; w <= 2048; w *= 2) {
    Elements polynomial = random_elements(random, 2 * w + 3);
    Elements values(w);
    evaluate<Element>({polynomial, 1}, 0, {values, 1});
    EXPECT_EQ(dot(values, Elements(w, kOne)), polynomial[w - 1]) << w;

    std::fill_n(polynomial.begin(), w, Element{});
    evaluate<Element>({polynomial, 1}, 0, {values, 1});
    EXPECT_EQ(values, Elements(w)) << w;
  }
}

}  // namespace
}  // namespace twinseal::settle::proof::reference
