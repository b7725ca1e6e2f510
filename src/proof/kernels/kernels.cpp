#include "proof/kernels/kernels.hpp"

#include <array>
#include <utility>

namespace twinseal::settle::proof {

std::vector<const Kernels*> kernels_within([[maybe_unused]] Isa isa) {
  std::vector<const Kernels*> all = {&kPortableKernels};
#if defined(__x86_64__)
  __builtin_cpu_init();
  if ((isa != Isa::avx2 && isa != Isa::avx512) || !__builtin_cpu_supports("pclmul")) return all;
  all.push_back(&kPclmulKernels);
  if (!__builtin_cpu_supports("vpclmulqdq")) return all;
  all.push_back(&kVpclmulKernels);
  if (isa == Isa::avx512 && __builtin_cpu_supports("gfni")) all.push_back(&kGfniKernels);
#endif
  return all;
}

const Kernels& kernels() {
  static const auto fastest = [] {
    std::array<const Kernels*, std::to_underlying(Isa::neon) + 1> by_isa{};
    for (const Isa isa : supported_isas())
      by_isa[std::to_underlying(isa)] = kernels_within(isa).back();
    return by_isa;
  }();
  return *fastest[std::to_underlying(active_isa())];
}

}  // namespace twinseal::settle::proof
