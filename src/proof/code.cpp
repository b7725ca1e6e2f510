#include "proof/code.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace twinseal::settle::proof {
namespace {

constexpr Small small_inverse(Small a) {
  Small inverse = 1;
  for (std::size_t i = 1; i < kSmallBits; ++i) {
    a = small_product(a, a);
    inverse = small_product(inverse, a);
  }
  return inverse;
}

// V_i at each point 2^b, which is enough since it is linear. V_(i+1) is V_i (V_i + 1), scaled.
constexpr auto kSubspacePolynomials = [] {
  std::array<std::array<Small, kSmallBits>, kSmallBits> v{};
  for (std::size_t b = 0; b < kSmallBits; ++b) v[0][b] = static_cast<Small>(1U << b);
  for (std::size_t i = 1; i < kSmallBits; ++i) {
    for (std::size_t b = 0; b < kSmallBits; ++b) {
      v[i][b] = small_product(v[i - 1][b], v[i - 1][b] ^ 1);
    }
    const Small scale = small_inverse(v[i][i]);
    for (Small& value : v[i]) value = small_product(value, scale);
  }
  return v;
}();

void scale_add(std::span<Element> out, Small factor, const Element* in) {
  kernels().scale_add(out, embedded_vartime(factor), in);
}

void scale_add(std::span<SmallBlock> out, Small factor, const SmallBlock* in) {
  kernels().scale_add_small(out, factor, in);
}

// One level of butterflies between a table's halves, in pieces that stay in the nearest cache.
template <class T>
void butterflies(Table<T> table, std::size_t first, bool inverse) {
  constexpr std::size_t kPiece = 8192 / sizeof(T);
  const Small factor = subspace_polynomial(std::countr_zero(table.lines()) - 1, first);
  const std::size_t half = table.cells.size() / 2;
  for (std::size_t i = 0; i < half; i += kPiece) {
    const std::span<T> a = table.cells.subspan(i, std::min(kPiece, half - i));
    const std::span<T> b = table.cells.subspan(half + i, a.size());
    if (!inverse) scale_add(a, factor, b.data());
    kernels().add(memory_of(b), memory_of(a).data());
    if (inverse) scale_add(a, factor, b.data());
  }
}

template <class T>
void transform(Table<T> table, std::size_t first, bool inverse) {
  const std::size_t half = table.lines() / 2;
  if (half == 0) return;
  if (!inverse) butterflies(table, first, false);
  transform(table.part(0, half), first, inverse);
  transform(table.part(half, half), first + half, inverse);
  if (inverse) butterflies(table, first, true);
}

Small basis_polynomial(std::size_t index, std::size_t point) {
  Small value = 1;
  for (std::size_t level = 0; level < kSmallBits; ++level) {
    if ((index >> level & 1) != 0) value = small_product(value, subspace_polynomial(level, point));
  }
  return value;
}

}  // namespace

Small subspace_polynomial(std::size_t level, std::size_t point) {
  Small value = 0;
  for (; point != 0; point &= point - 1)
    value ^= kSubspacePolynomials[level][std::countr_zero(point)];
  return value;
}

// The V_i above the table's size are constant on its points, so longer polynomials fold into it.
template <class T>
void evaluate(Table<T> coefficients, std::size_t first, Table<T> values) {
  const std::size_t size = values.lines();
  const std::span<T> lowest = coefficients.part(0, std::min(size, coefficients.lines())).cells;
  std::fill(std::copy(lowest.begin(), lowest.end(), values.cells.begin()), values.cells.end(), T{});
  for (std::size_t start = size; start < coefficients.lines(); start += size) {
    const std::size_t count = std::min(size, coefficients.lines() - start);
    scale_add(values.part(0, count).cells, basis_polynomial(start, first),
              coefficients[start].data());
  }
  transform(values, first, false);
}

template <class T>
void interpolate(Table<T> table) {
  transform(table, 0, true);
}

template void evaluate(Table<Element>, std::size_t, Table<Element>);
template void evaluate(Table<SmallBlock>, std::size_t, Table<SmallBlock>);
template void interpolate(Table<Element>);
template void interpolate(Table<SmallBlock>);

}  // namespace twinseal::settle::proof
