#if defined(__x86_64__)

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <span>
#include <vector>

#include "ed25519/kernels/curve_kernels.hpp"
#include "ed25519/kernels/ifma_field.hpp"
#include "ed25519/kernels/ifma_single.hpp"

// These hold only templates, which this file instantiates only for its own types.
TWINSEAL_BEGIN_IFMA
#include "ed25519/formulas.hpp"
#include "ed25519/kernels/lane_algorithms.hpp"

namespace twinseal::ed25519::ifma {
namespace {

using Square = std::array<Limb, kLanes>;

HWY_INLINE Square transposed(Square rows) {
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    const Square in = rows;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kLanes / 2; ++i) {
      rows[2 * i] = __builtin_shufflevector(in[i], in[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      rows[(2 * i) + 1] = __builtin_shufflevector(in[i], in[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
  }
  return rows;
}

struct EightLanes {
  using F = Factor;
  static constexpr std::size_t kCount = kLanes;

  static F pack(const std::array<Element, kLanes>& elements) { return ifma::pack(elements); }
  static std::array<Element, kLanes> unpack(const F& packed) { return ifma::unpack(packed); }

  static HWY_INLINE F choose(unsigned mask, const F& yes, const F& no) {
    return blend(mask, yes, no);
  }

  static HWY_INLINE Addend<F> load(const std::array<const TableEntry*, kLanes>& entries) {
    static_assert(sizeof(TableEntry) == 2 * sizeof(Limb));
    Square front;
    Square back;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const auto* halves = reinterpret_cast<const __m512i*>(entries[lane]);
      front[lane] = Limb(_mm512_load_si512(halves));
      back[lane] = Limb(_mm512_load_si512(halves + 1));
    }
    front = transposed(front);
    back = transposed(back);
    Addend<F> addend;
    addend.y_plus_x.limbs = {front[0], front[1], front[2], front[3], front[4]};
    addend.y_minus_x.limbs = {front[5], front[6], front[7], back[0], back[1]};
    addend.xy2d.limbs = {back[2], back[3], back[4], back[5], back[6]};
    return addend;
  }
};

using Algorithms = LaneAlgorithms<EightLanes>;

// A chain of squarings is all latency, and that is lower in the general registers.
void root_powers(std::span<Element> values) {
  (values.size() == 1 ? plain_kernels().root_powers : Algorithms::root_powers)(values);
}

void multiply(std::span<Point> points, std::span<const Scalar> scalars) {
  // A last group of one or two points would cost as much as one of eight.
  const std::size_t left_over = points.size() % kLanes;
  const std::size_t grouped = points.size() - (left_over <= 2 ? left_over : 0);
  Algorithms::multiply(points.first(grouped), scalars);
  for (std::size_t i = grouped; i < points.size(); ++i) {
    points[i] = multiply_single(points[i], scalars[i]);
  }
}

constexpr CurveKernels kKernels = {.name = "avx512-ifma",
                                   .lanes = kLanes,
                                   .root_powers = root_powers,
                                   .multiply = multiply,
                                   .sum_rows = Algorithms::sum_rows,
                                   .fill_rows = Algorithms::fill_rows};

}  // namespace
}  // namespace twinseal::ed25519::ifma
TWINSEAL_END_IFMA

const twinseal::ed25519::CurveKernels& twinseal::ed25519::ifma_kernels() { return ifma::kKernels; }

#endif
