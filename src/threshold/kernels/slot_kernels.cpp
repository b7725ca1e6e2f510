#include "threshold/kernels/slot_kernels.hpp"

#include "base/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "threshold/kernels/slot_kernels.cpp"
#include <hwy/foreach_target.h>

#include "threshold/kernels/reals-inl.hpp"
#include "threshold/kernels/rows-inl.hpp"
#include "threshold/kernels/shifts-inl.hpp"

namespace twinseal::settle::threshold::HWY_NAMESPACE {

constexpr SlotKernels kSlotKernels = {.normals = normals,
                                      .scale_and_round = scale_and_round,
                                      .shifted_squared_length = shifted_squared_length,
                                      .times_challenge = times_challenge,
                                      .add = add,
                                      .pack = pack,
                                      .unpack = unpack};

}  // namespace twinseal::settle::threshold::HWY_NAMESPACE

#if HWY_ONCE
namespace twinseal::settle::threshold {

const SlotKernels& slot_kernels(Isa isa) { return TWINSEAL_FOR_ISA(isa, kSlotKernels); }

}  // namespace twinseal::settle::threshold
#endif
