// The long computations on the curve, each for any number of independent inputs.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/isa.hpp"
#include "ed25519/point.hpp"
#include "ed25519/scalar.hpp"
#include "ed25519/table.hpp"

namespace twinseal::ed25519 {

// The part of [scalar] point that some rows of the point's table give.
struct TableSum {
  const Table* table;
  const Scalar* scalar;
  std::size_t first_row;
  std::size_t row_count;
};

// Every element that a kernel takes or gives is tight.
struct CurveKernels {
  std::string_view name;
  std::size_t lanes;
  // Raises each value to the power (p - 5) / 8.
  void (*root_powers)(std::span<Element> values);
  // Replaces each point by [scalar] point.
  void (*multiply)(std::span<Point> points, std::span<const Scalar> scalars);
  // Sums of like length run best side by side.
  void (*sum_rows)(std::span<const TableSum> sums, std::span<Point> points);
  // Gives each point an equal share of `entries`, and fills it with the multiples from 1 up.
  void (*fill_rows)(std::span<const Point> points, std::span<TableEntry> entries);
};

const CurveKernels& curve_kernels(Isa isa = active_isa());

// One element at a time, on any 64-bit processor.
const CurveKernels& plain_kernels();

#if defined(__x86_64__)
// Eight at a time. Only where `has_avx512_ifma()`.
const CurveKernels& ifma_kernels();
#endif

}  // namespace twinseal::ed25519
