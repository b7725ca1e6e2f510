// Kernels for AVX2 with PCLMULQDQ: one product of F at a time, and K by byte shuffles.
#if defined(__x86_64__)

#include "proof/kernels/x86.hpp"

namespace twinseal::settle::proof {
namespace {

// For each hex digit of the other factor, the low bytes of its 16 products and then the high ones.
struct alignas(32) Shuffles : std::array<std::array<std::uint8_t, 32>, 4> {};

constexpr auto kShuffles = for_each_digit([](Small factor) {
  Shuffles shuffles{};
  for (std::size_t place = 0; place < 4; ++place) {
    for (std::size_t digit = 0; digit < 16; ++digit) {
      const Small product = small_product(factor, static_cast<Small>(digit << 4 * place));
      shuffles[place][digit] = static_cast<std::uint8_t>(product);
      shuffles[place][16 + digit] = static_cast<std::uint8_t>(product >> 8);
    }
  }
  return shuffles;
});

}  // namespace
}  // namespace twinseal::settle::proof

HWY_PUSH_ATTRIBUTES("avx2,pclmul")
namespace twinseal::settle::proof {
namespace {

#include "proof/kernels/carryless-inl.hpp"

__m256i load(const std::uint8_t* from) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
}

void add_into(std::uint8_t* to, __m256i term) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), load(to) ^ term);
}

// The tables are in registers, so the secret digits index no memory.
void scale_add_small(std::span<SmallBlock> out, Small factor, const SmallBlock* in) {
  __m256i lows[4];
  __m256i highs[4];
#pragma GCC unroll 4
  for (std::size_t place = 0; place < 4; ++place) {
    __m256i both{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i)
      both ^= load(kShuffles[i][factor >> 4 * i & 15][place].data());
    lows[place] = _mm256_permute2x128_si256(both, both, 0x00);
    highs[place] = _mm256_permute2x128_si256(both, both, 0x11);
  }
  for (std::size_t block = 0; block < out.size(); ++block) {
#pragma GCC unroll 2
    for (std::size_t i = 0; i < SmallBlock::kSize; i += sizeof(__m256i)) {
      __m256i low{};
      __m256i high{};
#pragma GCC unroll 4
      for (int place = 0; place < 4; ++place) {
        const __m256i bytes = load(place < 2 ? &in[block].low[i] : &in[block].high[i]);
        const __m256i digits = _mm256_srli_epi16(bytes, 4 * (place % 2)) & _mm256_set1_epi8(15);
        low ^= _mm256_shuffle_epi8(lows[place], digits);
        high ^= _mm256_shuffle_epi8(highs[place], digits);
      }
      add_into(&out[block].low[i], low);
      add_into(&out[block].high[i], high);
    }
  }
}

}  // namespace

const Kernels kPclmulKernels = {
    "avx2-pclmul",   Carryless<Narrow>::add,      Carryless<Narrow>::scale_add,
    scale_add_small, Carryless<Narrow>::multiply, Carryless<Narrow>::dot};

}  // namespace twinseal::settle::proof
HWY_POP_ATTRIBUTES

#endif
