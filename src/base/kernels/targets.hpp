// The Highway targets that every kernel file is compiled for, and the choice among them. Include it
// before <hwy/foreach_target.h>.
#pragma once

#include "base/isa.hpp"

// One target for each `Isa`. The portable one has a single lane, under every compiler.
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_BROKEN_EMU128 1
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLE_F16C
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

// Every 64-bit Arm processor has NEON. Unless this tells Highway that it cannot detect features, it
// compiles that target with the optional crypto extension, and g++ then refuses to put its vectors
// in a std::array.
#if defined(__aarch64__)
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

// Only Highway's headers are used, and its assertions would need its library in a debug or
// sanitizer build.
#define HWY_IS_DEBUG_BUILD 0

// The object called `name` in the namespace of the target for `isa`.
#if defined(__x86_64__)
#define TWINSEAL_FOR_ISA(isa, name) \
  ((isa) == Isa::avx512 ? N_AVX3::name : (isa) == Isa::avx2 ? N_AVX2::name : N_SCALAR::name)
#elif defined(__aarch64__)
#define TWINSEAL_FOR_ISA(isa, name) ((isa) == Isa::neon ? N_NEON::name : N_SCALAR::name)
#else
#define TWINSEAL_FOR_ISA(isa, name) (static_cast<void>(isa), N_SCALAR::name)
#endif
