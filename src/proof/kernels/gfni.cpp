// Kernels for AVX-512 with VPCLMULQDQ and GFNI: four products of F, or 64 of K, at a time.
#if defined(__x86_64__)

#include "proof/kernels/x86.hpp"

namespace twinseal::settle::proof {
namespace {

// The 8 by 8 matrices of bits that take byte i of the other factor to byte j of the product, at
// 2 j + i. In GFNI's form, byte 7 - r is the row for bit r.
constexpr auto kMatrices = for_each_digit([](Small factor) {
  std::array<std::uint64_t, 4> matrices{};
  for (std::size_t from = 0; from < kSmallBits; ++from, factor = times_generator(factor)) {
    for (std::size_t to = 0; to < kSmallBits; ++to) {
      matrices[to / 8 * 2 + from / 8] |= (std::uint64_t{factor} >> to & 1)
                                         << (8 * (7 - to % 8) + from % 8);
    }
  }
  return matrices;
});

}  // namespace
}  // namespace twinseal::settle::proof

HWY_PUSH_ATTRIBUTES("avx2,pclmul,avx512f,avx512vl,avx512dq,avx512bw,vpclmulqdq,gfni")
namespace twinseal::settle::proof {
namespace {

#include "proof/kernels/carryless-inl.hpp"

struct Quads {
  using Vector = __m512i;
  static constexpr std::size_t kLanes = 4;

  static Vector load(const void* from) { return _mm512_loadu_si512(from); }
  static void store(Vector v, void* to) { _mm512_storeu_si512(to, v); }
  static Vector all(const Element& element) {
    const auto low = static_cast<std::int64_t>(element.low);
    const auto high = static_cast<std::int64_t>(element.high);
    return _mm512_set_epi64(high, low, high, low, high, low, high, low);
  }
  static Vector shifted_up(Vector v) { return _mm512_bslli_epi128(v, 8); }
  template <int kHalves>
  static Vector product(Vector a, Vector b) {
    return _mm512_clmulepi64_epi128(a, b, kHalves);
  }
};

void scale_add_small(std::span<SmallBlock> out, Small factor, const SmallBlock* in) {
  __m512i matrices[4];
#pragma GCC unroll 4
  for (std::size_t part = 0; part < 4; ++part) {
    std::uint64_t matrix = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) matrix ^= kMatrices[i][factor >> 4 * i & 15][part];
    matrices[part] = _mm512_set1_epi64(static_cast<std::int64_t>(matrix));
  }
  for (std::size_t block = 0; block < out.size(); ++block) {
    const __m512i low = Quads::load(in[block].low.data());
    const __m512i high = Quads::load(in[block].high.data());
#pragma GCC unroll 2
    for (std::size_t byte = 0; byte < 2; ++byte) {
      std::uint8_t* const to = byte == 0 ? out[block].low.data() : out[block].high.data();
      Quads::store(Quads::load(to) ^ _mm512_gf2p8affine_epi64_epi8(low, matrices[2 * byte], 0) ^
                       _mm512_gf2p8affine_epi64_epi8(high, matrices[2 * byte + 1], 0),
                   to);
    }
  }
}

}  // namespace

const Kernels kGfniKernels = {
    "avx512-gfni",   Carryless<Quads>::add,      Carryless<Quads>::scale_add,
    scale_add_small, Carryless<Quads>::multiply, Carryless<Quads>::dot};

}  // namespace twinseal::settle::proof
HWY_POP_ATTRIBUTES

#endif
