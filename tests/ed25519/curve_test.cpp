// Scalars, points and the curve kernels, against libsodium. tests/verifier covers whole signatures.
#include <gtest/gtest.h>
#include <sodium.h>

#include <vector>

#include "ed25519/ed25519.hpp"
#include "ed25519/kernels/curve_kernels.hpp"
#include "support/each_isa.hpp"
#include "support/edwards.hpp"
#include "support/random.hpp"

namespace twinseal::ed25519 {
namespace {

TWINSEAL_SUITE_ON_EACH_ISA(Curve);

Encoding encoded(const Point& point) {
  Encoding encoding;
  encode_points({&point, 1}, {&encoding, 1});
  return encoding;
}

Encoding largest_scalar() {
  Encoding scalar{};
  crypto_core_ed25519_scalar_negate(scalar.data(), Encoding{1}.data());
  return scalar;
}

// The ends of the range, runs of the digits that carry or are largest, and then random ones.
std::vector<Encoding> scalars(test::Random& random) {
  std::vector<Encoding> list = {{}, {1}, largest_scalar()};
  for (const std::uint8_t byte : Bytes{0xff, 0x88, 0x80, 0x7f, 0x78, 0x08}) {
    list.emplace_back().fill(byte);
    list.back().back() &= 0x0f;
  }
  while (list.size() < 19) list.push_back(test::random_scalar(random));
  return list;
}

// [scalar] [factor] B.
Encoding expected_product(const Encoding& scalar, const Encoding& factor) {
  Encoding product{};
  crypto_core_ed25519_scalar_mul(product.data(), scalar.data(), factor.data());
  return test::times_base(product);
}

TEST(Scalar, EndsJustBelowTheGroupOrder) {
  Encoding bytes = largest_scalar();
  EXPECT_TRUE(Scalar::parse(bytes));
  ++bytes[0];
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    Encoding changed = bytes;
    EXPECT_FALSE(Scalar::parse(changed));
    ++changed[i];
    EXPECT_FALSE(Scalar::parse(changed));
    changed[i] -= 2;
    EXPECT_EQ(Scalar::parse(changed).has_value(), bytes[i] != 0);
  }
}

TEST_P(Curve, HasTheStandardBasePoint) { EXPECT_EQ(encoded(base_point()), test::times_base({1})); }

TEST_P(Curve, DecodesJustTheKeysThatAreValid) {
  test::Random random(1);
  std::vector<Encoding> keys = test::edge_encodings();
  for (std::size_t i = 0; i < 301; ++i) keys.push_back(random.array<32>());
  const std::vector<EncodingView> views(keys.begin(), keys.end());
  std::vector<std::optional<Point>> points(keys.size());
  decode_keys(views, points);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    ASSERT_EQ(points[i].has_value(), test::is_strict_key(keys[i])) << to_hex(keys[i]);
    ASSERT_EQ(is_valid_public_key(keys[i]), points[i].has_value());
    ASSERT_TRUE(!points[i] || encoded(*points[i]) == keys[i]);
  }
  for (const Encoding& point : test::small_order_points()) EXPECT_TRUE(has_small_order(point));
  EXPECT_FALSE(is_valid_public_key(Bytes(31, 0x66)));
}

TEST_P(Curve, MultipliesInEveryLane) {
  test::Random random(2);
  const std::vector<Encoding> list = scalars(random);
  for (std::size_t count = 1; count <= list.size(); ++count) {
    std::vector<Point> points;
    std::vector<Scalar> parsed;
    std::vector<Encoding> expected;
    for (std::size_t i = 0; i < count; ++i) {
      const Encoding factor = test::random_scalar(random);
      const Encoding& scalar = list[(i + count) % list.size()];
      points.push_back(decode_key(test::times_base(factor)).value());
      parsed.push_back(Scalar::parse(scalar).value());
      expected.push_back(expected_product(scalar, factor));
    }
    curve_kernels().multiply(points, parsed);
    std::vector<Encoding> encodings(count);
    encode_points(points, encodings);
    ASSERT_EQ(encodings, expected);
  }
}

TEST_P(Curve, AddsAMultipleToAPoint) {
  test::Random random(6);
  for (const Encoding& scalar : scalars(random)) {
    const Encoding start = test::random_scalar(random);
    const Encoding factor = test::random_scalar(random);
    Encoding sum{};
    crypto_core_ed25519_scalar_mul(sum.data(), scalar.data(), factor.data());
    crypto_core_ed25519_scalar_add(sum.data(), sum.data(), start.data());
    EXPECT_EQ(plus_multiple(test::times_base(start), scalar, test::times_base(factor)),
              test::times_base(sum));
  }
  const Encoding base = test::times_base({1});
  Encoding order = largest_scalar();
  ++order[0];
  EXPECT_FALSE(plus_multiple(base, order, base));
  for (const Encoding& small : test::small_order_points()) {
    EXPECT_FALSE(plus_multiple(small, Encoding{1}, base));
    EXPECT_FALSE(plus_multiple(base, Encoding{1}, small));
  }
}

TEST_P(Curve, FindsEveryPartOfSmallOrder) {
  test::Random random(7);
  for (std::size_t i = 0; i < 32; ++i) {
    EXPECT_EQ(has_prime_order(test::times_base(test::random_scalar(random), i % 8)), i % 8 == 0);
  }
  for (const Encoding& small : test::small_order_points()) EXPECT_FALSE(has_prime_order(small));
}

TEST_P(Curve, SumsRowsOfTablesOfAnyWidth) {
  test::Random random(3);
  const Encoding factor = test::random_scalar(random);
  const Point point = decode_key(test::times_base(factor)).value();
  const std::array tables = {Table(point, 4), Table(point, 8), Table(point, 5), Table(point, 6)};
  for (const Encoding& bytes : scalars(random)) {
    const Scalar scalar = Scalar::parse(bytes).value();
    std::vector<TableSum> sums(1 + random.below(19));
    for (TableSum& sum : sums) {
      const Table& table = tables[random.below(tables.size())];
      sum = {.table = &table, .scalar = &scalar, .first_row = 0, .row_count = table.rows()};
    }
    std::vector<Point> points(sums.size());
    curve_kernels().sum_rows(sums, points);
    for (const Point& sum : points) ASSERT_EQ(encoded(sum), expected_product(bytes, factor));
  }
}

TEST_P(Curve, FillsRowsAsThePlainKernelDoes) {
  test::Random random(4);
  std::vector<Point> points(11);
  for (Point& point : points) point = *decode_key(test::times_base(test::random_scalar(random)));
  std::vector<TableEntry> ours(points.size() * 128);
  std::vector<TableEntry> plain(ours.size());
  curve_kernels().fill_rows(points, ours);
  plain_kernels().fill_rows(points, plain);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    for (const auto member :
         {&Addend<Element>::y_plus_x, &Addend<Element>::y_minus_x, &Addend<Element>::xy2d}) {
      ASSERT_EQ(ours[i].addend.*member, plain[i].addend.*member);
    }
  }
}

TEST_P(Curve, IgnoresAPreparedKeyThatIsNotTheItemsOwn) {
  test::Random random(5);
  const test::EdwardsSigner signer(test::random_scalar(random), 0);
  const test::EdwardsSigner other(test::random_scalar(random), 0);
  const auto signer_table = PreparedKey::from(signer.key(), 4).value();
  const auto other_table = PreparedKey::from(other.key(), 4).value();
  // The equation holds for the signer's table, though the hash names the other key.
  const auto forged = signer.sign_as(other.key(), {}, {}, test::random_scalar(random), 0);
  const auto honest = signer.sign_as(signer.key(), {}, {}, test::random_scalar(random), 0);
  const std::array items = {
      Item{.key = other.key(), .signature = forged, .prepared = &signer_table},
      Item{.key = signer.key(), .signature = honest, .prepared = &other_table}};
  std::array<Outcome, 2> outcomes{};
  verify(items, outcomes);
  EXPECT_EQ(outcomes, (std::array{Outcome::bad_signature, Outcome::valid}));
}

// Flipping a bit of a finished signature also changes k, which would hide a partial comparison.
// These are signed after the flip, so that nothing else is wrong with them.
TEST_P(Curve, ComparesEveryBitOfRAndOfAPreparedKey) {
  test::Random random(6);
  const test::EdwardsSigner signer(test::random_scalar(random), 0);
  const auto table = PreparedKey::from(signer.key(), 4).value();
  const Encoding nonce = test::random_scalar(random);
  const Encoding r = test::times_base(nonce);
  const auto holds = [&](const Encoding& named_key, const Encoding& named_r) {
    const auto signature = signer.sign_with_r(named_key, {}, {}, nonce, named_r);
    const Item item = {.key = named_key, .signature = signature, .prepared = &table};
    Outcome outcome{};
    verify({&item, 1}, {&outcome, 1});
    return outcome == Outcome::valid;
  };
  ASSERT_TRUE(holds(signer.key(), r));
  for (std::size_t bit = 0; bit < 256; ++bit) {
    const auto flipped = [bit](Encoding bytes) {
      bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
      return bytes;
    };
    EXPECT_FALSE(holds(signer.key(), flipped(r))) << bit;
    EXPECT_FALSE(holds(flipped(signer.key()), r)) << bit;
  }
}

}  // namespace
}  // namespace twinseal::ed25519
