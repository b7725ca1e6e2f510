// Kernels for AVX2 with VPCLMULQDQ: two products of F at a time.
#if defined(__x86_64__)

#include "proof/kernels/x86.hpp"

HWY_PUSH_ATTRIBUTES("avx2,pclmul,vpclmulqdq")
namespace twinseal::settle::proof {
namespace {

#include "proof/kernels/carryless-inl.hpp"

struct Pairs {
  using Vector = __m256i;
  static constexpr std::size_t kLanes = 2;

  static Vector load(const void* from) {
    return _mm256_loadu_si256(static_cast<const Vector*>(from));
  }
  static void store(Vector v, void* to) { _mm256_storeu_si256(static_cast<Vector*>(to), v); }
  static Vector all(const Element& element) {
    return _mm256_broadcastsi128_si256(Narrow::all(element));
  }
  static Vector shifted_up(Vector v) { return _mm256_bslli_epi128(v, 8); }
  template <int kHalves>
  static Vector product(Vector a, Vector b) {
    return _mm256_clmulepi64_epi128(a, b, kHalves);
  }
};

void scale_add_small(std::span<SmallBlock> out, Small factor, const SmallBlock* in) {
  kPclmulKernels.scale_add_small(out, factor, in);
}

}  // namespace

const Kernels kVpclmulKernels = {
    "avx2-vpclmul",  Carryless<Pairs>::add,      Carryless<Pairs>::scale_add,
    scale_add_small, Carryless<Pairs>::multiply, Carryless<Pairs>::dot};

}  // namespace twinseal::settle::proof
HWY_POP_ATTRIBUTES

#endif
