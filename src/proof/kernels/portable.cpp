// Kernels in plain C++, with no table that a secret would index.
#include <array>
#include <cstring>

#include "proof/kernels/kernels.hpp"

namespace twinseal::settle::proof {
namespace {

using DoubleWord = __uint128_t;

// Every fifth bit.
constexpr std::uint64_t kComb = 0x1084210842108421;
constexpr DoubleWord kDoubleComb = DoubleWord{kComb << 1} << 64 | kComb;

// An integer product of two combs adds at most 13 ones in each place, so no carry reaches the next.
DoubleWord carryless_product(std::uint64_t a, std::uint64_t b) {
  DoubleWord product = 0;
#pragma GCC unroll 5
  for (unsigned place = 0; place < 5; ++place) {
    DoubleWord sum = 0;
#pragma GCC unroll 5
    for (unsigned i = 0; i < 5; ++i) {
      sum ^= DoubleWord{a & kComb << i} * (b & kComb << (place + 5 - i) % 5);
    }
    product |= sum & kDoubleComb << place;
  }
  return product;
}

// A sum of products, as Karatsuba's three parts.
class Unreduced {
 public:
  Unreduced& add(const Element& a, const Element& b) {
    low_ ^= carryless_product(a.low, b.low);
    high_ ^= carryless_product(a.high, b.high);
    crossed_ ^= carryless_product(a.low ^ a.high, b.low ^ b.high);
    return *this;
  }

  [[nodiscard]] Element reduced() const {
    const DoubleWord middle = crossed_ ^ low_ ^ high_;
    DoubleWord top = high_ ^ middle >> 64;
    // x^128 is x^7 + x^2 + x + 1, and what that pushes past x^127 goes round once more.
    top ^= top >> 127 ^ top >> 126 ^ top >> 121;
    const DoubleWord sum = low_ ^ middle << 64 ^ top ^ top << 1 ^ top << 2 ^ top << 7;
    return {static_cast<std::uint64_t>(sum), static_cast<std::uint64_t>(sum >> 64)};
  }

 private:
  DoubleWord low_ = 0;
  DoubleWord crossed_ = 0;
  DoubleWord high_ = 0;
};

void add(std::span<std::uint8_t> out, const std::uint8_t* in) {
  for (std::size_t i = 0; i < out.size(); i += sizeof(Element)) {
    std::array<Element, 2> terms;
    std::memcpy(terms.data(), &out[i], sizeof(Element));
    std::memcpy(&terms[1], in + i, sizeof(Element));
    terms[0] += terms[1];
    std::memcpy(&out[i], terms.data(), sizeof(Element));
  }
}

void scale_add(std::span<Element> out, const Element& factor, const Element* in) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] += Unreduced().add(factor, in[i]).reduced();
}

void scale_add_small(std::span<SmallBlock> out, Small factor, const SmallBlock* in) {
  for (std::size_t block = 0; block < out.size(); ++block) {
    const SmallBlock terms = in[block];
    SmallBlock sum = out[block];
    Small multiple = factor;
    for (std::size_t bit = 0; bit < kSmallBits; ++bit, multiple = times_generator(multiple)) {
      const auto& bytes = bit < 8 ? terms.low : terms.high;
      const auto selector = static_cast<std::uint8_t>(1U << bit % 8);
      for (std::size_t i = 0; i < SmallBlock::kSize; ++i) {
        const auto mask = static_cast<std::uint8_t>(0 - ((bytes[i] & selector) != 0));
        sum.low[i] ^= static_cast<std::uint8_t>(mask & multiple);
        sum.high[i] ^= static_cast<std::uint8_t>(mask & multiple >> 8);
      }
    }
    out[block] = sum;
  }
}

void multiply(std::span<Element> out, const Element* factors) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = Unreduced().add(out[i], factors[i]).reduced();
  }
}

Element dot(std::span<const Element> a, const Element* b) {
  Unreduced sum;
  for (std::size_t i = 0; i < a.size(); ++i) sum.add(a[i], b[i]);
  return sum.reduced();
}

}  // namespace

const Kernels kPortableKernels = {"portable", add, scale_add, scale_add_small, multiply, dot};

}  // namespace twinseal::settle::proof
