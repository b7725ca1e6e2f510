// Both fields against big integers, at the ends of the ranges that they state.
#include "ed25519/field.hpp"

#include <gtest/gtest.h>
#include <openssl/bn.h>

#include <algorithm>
#include <memory>
#include <vector>

#include <twinseal/bytes.hpp>

#include "base/isa.hpp"
#include "ed25519/formulas.hpp"
#include "support/random.hpp"

#if defined(__x86_64__)
#include "ed25519/kernels/ifma_field.hpp"
#endif

namespace twinseal::ed25519 {
namespace {

constexpr std::uint64_t kTight = (std::uint64_t{1} << 51) + (1 << 18);
constexpr std::uint64_t kAny = ~std::uint64_t{0};

// A residue modulo p, on OpenSSL's big integers.
class Residue {
 public:
  explicit Residue(const Element& element) {
    for (std::size_t i = 5; i-- > 0;) {
      BN_lshift(get(), get(), 51);
      BN_add_word(get(), element.limbs[i]);
    }
    BN_nnmod(get(), get(), modulus(), context());
  }

  Residue operator+(const Residue& other) const { return apply(BN_mod_add, other); }
  Residue operator-(const Residue& other) const { return apply(BN_mod_sub, other); }
  Residue operator*(const Residue& other) const { return apply(BN_mod_mul, other); }

  [[nodiscard]] Encoding encode() const {
    Encoding bytes{};
    BN_bn2lebinpad(get(), bytes.data(), bytes.size());
    return bytes;
  }

 private:
  Residue() = default;
  [[nodiscard]] BIGNUM* get() const { return value_.get(); }

  template <class Operation>
  Residue apply(Operation operation, const Residue& other) const {
    Residue result;
    operation(result.get(), get(), other.get(), modulus(), context());
    return result;
  }

  static const BIGNUM* modulus() {
    static const Residue p = [] {
      Residue value;
      BN_set_bit(value.get(), 255);
      BN_sub_word(value.get(), 19);
      return value;
    }();
    return p.get();
  }

  static BN_CTX* context() {
    static const std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> shared(BN_CTX_new(), BN_CTX_free);
    return shared.get();
  }

  std::shared_ptr<BIGNUM> value_{BN_new(), BN_free};
};

// Every mix of limbs at 0 and at `most`, values around p and 2p, and random limbs up to `most`.
std::vector<Element> extremes(std::uint64_t most) {
  test::Random random(most);
  std::vector<Element> elements(80);
  for (std::size_t n = 0; n < elements.size(); ++n) {
    for (std::size_t i = 0; i < 5; ++i) {
      const std::uint64_t near_multiple =
          modulus_limb(i) * (1 + n % 2) + (i == 0 ? n / 2 % 4 - 1 : 0);
      elements[n].limbs[i] = n < 32   ? ((n >> i) & 1) * most
                             : n < 40 ? std::min(near_multiple, most)
                                      : random.next() % most;
    }
  }
  return elements;
}

testing::AssertionResult is(const Element& got, const Residue& expected, std::uint64_t most) {
  if (Residue(got).encode() == expected.encode() && std::ranges::max(got.limbs) <= most) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << testing::PrintToString(got.limbs);
}

TEST(Field, CarriesAndEncodesAnyLimbs) {
  for (const std::uint64_t most : {kLimbMask, kTight - 1, kAny}) {
    for (const Element& a : extremes(most)) {
      ASSERT_TRUE(is(a.carried(), Residue(a), kTight - 1));
      ASSERT_EQ(a.encode(), Residue(a).encode());
      Encoding with_top_bit = a.encode();
      with_top_bit.back() |= 0x80;
      ASSERT_TRUE(is(Element::decode(with_top_bit), Residue(a), kLimbMask));
    }
  }
}

TEST(Field, MultipliesAndSubtractsItsLargestOperands) {
  constexpr std::uint64_t kMost = (std::uint64_t{1} << 54) - 1;
  for (const Element& a : extremes(kMost)) {
    ASSERT_TRUE(is(square(a), Residue(a) * Residue(a), kTight - 1));
    for (const Element& b : extremes(kMost)) {
      ASSERT_TRUE(is(a * b, Residue(a) * Residue(b), kTight - 1));
    }
    for (const Element& b : extremes(kTight - 1)) {
      ASSERT_TRUE(is(a - b, Residue(a) - Residue(b), std::ranges::max(a.limbs) + (1ULL << 52)));
    }
  }
}

TEST(Field, InvertsOneOrMany) {
  std::vector<Element> values = extremes(kTight - 1);
  std::erase(values, kZero);
  std::vector<Element> inverses = values;
  invert_all<Element>(inverses);
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_TRUE(is(kOne, Residue(values[i]) * Residue(inverses[i]), 1));
    ASSERT_EQ(inverse(values[i]), inverses[i]);
  }
}

TEST(Field, HasTheCurvesConstant) {
  EXPECT_TRUE(
      is(kZero, Residue(kCurveD) * Residue(Element{{121666}}) + Residue(Element{{121665}}), 0));
}

#if defined(__x86_64__)
using Eight = std::array<Element, ifma::kLanes>;

struct EightResults {
  Eight product, square, difference, negative, carried;
};

TWINSEAL_BEGIN_IFMA
EightResults on_ifma(const Eight& a, const Eight& b) {
  const ifma::Factor x = ifma::pack(a);
  const ifma::Factor y = ifma::pack(b);
  return {.product = ifma::unpack(x * y),
          .square = ifma::unpack(square(x)),
          .difference = ifma::unpack(x - y),
          .negative = ifma::unpack(-x),
          .carried = ifma::unpack(x.carried())};
}
TWINSEAL_END_IFMA

// Calls `check` with each pair of extremes, and the results from its lane.
template <class Check>
void for_each_pair(std::uint64_t most_a, std::uint64_t most_b, Check check) {
  const std::vector<Element> as = extremes(most_a);
  const std::vector<Element> bs = extremes(most_b);
  for (std::size_t i = 0; i < as.size(); ++i) {
    for (std::size_t j = 0; j < bs.size(); j += ifma::kLanes) {
      Eight a;
      Eight b;
      for (std::size_t lane = 0; lane < ifma::kLanes; ++lane) {
        a[lane] = as[(i + lane) % as.size()];
        b[lane] = bs[j + lane];
      }
      const EightResults results = on_ifma(a, b);
      for (std::size_t lane = 0; lane < ifma::kLanes; ++lane) {
        check(Residue(a[lane]), Residue(b[lane]), results, lane);
      }
    }
  }
}

TEST(IfmaField, KeepsToItsRanges) {
  if (!has_avx512_ifma()) GTEST_SKIP() << "needs AVX-512 IFMA";
  constexpr std::uint64_t kFactor = (std::uint64_t{1} << 52) - 1;
  constexpr std::uint64_t kProduct = 267 * (kFactor + 1);
  for_each_pair(kFactor, kFactor,
                [](const auto& a, const auto& b, const auto& got, std::size_t lane) {
                  ASSERT_TRUE(is(got.product[lane], a * b, kProduct));
                  ASSERT_TRUE(is(got.square[lane], a * a, kProduct));
                });
  for (const std::uint64_t most : {kTight - 1, 4 * kProduct}) {
    for_each_pair(most, kProduct,
                  [&](const auto& a, const auto& b, const auto& got, std::size_t lane) {
                    ASSERT_TRUE(is(got.difference[lane], a - b, most + (1ULL << 61)));
                  });
  }
  for_each_pair(kTight - 1, 1, [](const auto& a, const auto&, const auto& got, std::size_t lane) {
    ASSERT_TRUE(is(got.negative[lane], Residue(kZero) - a, kFactor));
  });
  for_each_pair(kAny, 1, [](const auto& a, const auto&, const auto& got, std::size_t lane) {
    ASSERT_TRUE(is(got.carried[lane], a, kTight - 1));
  });
}
#endif

}  // namespace
}  // namespace twinseal::ed25519
