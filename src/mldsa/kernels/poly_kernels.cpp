#include "mldsa/kernels/poly_kernels.hpp"

#include "base/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mldsa/kernels/poly_kernels.cpp"
#include <hwy/foreach_target.h>

#include "mldsa/kernels/ntt-inl.hpp"
#include "mldsa/kernels/packing-inl.hpp"
#include "mldsa/kernels/rounding-inl.hpp"

namespace twinseal::mldsa::HWY_NAMESPACE {

constexpr PolyKernels kPolyKernels = {.ntt = ntt,
                                      .dot = dot,
                                      .sample_uniform_vartime = sample_uniform_vartime,
                                      .unpack = unpack,
                                      .pack = pack,
                                      .decompose = decompose,
                                      .centre = centre,
                                      .reaches = reaches,
                                      .apply_pair = apply_pair,
                                      .make_hints = make_hints};

}  // namespace twinseal::mldsa::HWY_NAMESPACE

#if HWY_ONCE
const twinseal::mldsa::PolyKernels& twinseal::mldsa::poly_kernels(Isa isa) {
  return TWINSEAL_FOR_ISA(isa, kPolyKernels);
}
#endif
