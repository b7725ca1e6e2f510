#include <array>

#include "ed25519/kernels/curve_kernels.hpp"
#include "ed25519/kernels/lane_algorithms.hpp"

namespace twinseal::ed25519 {
namespace {

struct OneLane {
  using F = Element;
  static constexpr std::size_t kCount = 1;

  static F pack(const std::array<Element, 1>& elements) { return elements[0]; }
  static std::array<Element, 1> unpack(const F& element) { return {element}; }
  static Addend<F> load(const std::array<const TableEntry*, 1>& entries) {
    return entries[0]->addend;
  }
  static const F& choose(unsigned mask, const F& yes, const F& no) { return mask != 0 ? yes : no; }
};

}  // namespace

const CurveKernels& plain_kernels() {
  using Algorithms = LaneAlgorithms<OneLane>;
  static constexpr CurveKernels kKernels = {.name = "64-bit",
                                            .lanes = 1,
                                            .root_powers = Algorithms::root_powers,
                                            .multiply = Algorithms::multiply,
                                            .sum_rows = Algorithms::sum_rows,
                                            .fill_rows = Algorithms::fill_rows};
  return kKernels;
}

const CurveKernels& curve_kernels([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
  static const bool has_ifma = has_avx512_ifma();
  if (isa == Isa::avx512 && has_ifma) return ifma_kernels();
#endif
  return plain_kernels();
}

}  // namespace twinseal::ed25519
