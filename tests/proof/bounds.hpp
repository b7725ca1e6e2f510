// The soundness bound's term for the opened columns.
#pragma once

#include "proof/shape.hpp"

namespace twinseal::settle::proof::reference {

// e.
constexpr std::size_t radius_of(const Shape& shape) {
  return (shape.columns() - shape.coefficients()) / 2;
}

// That all the opened columns fall among `count` given ones: C(count, t) / C(n, t).
constexpr double chance_within(const Shape& shape, std::size_t count) {
  double chance = 1;
  for (std::size_t i = 0; i < shape.opened; ++i) {
    chance *= static_cast<double>(count - i) / static_cast<double>(shape.columns() - i);
  }
  return chance;
}

constexpr double column_error(const Shape& shape) {
  return chance_within(shape, shape.columns() - radius_of(shape)) +
         chance_within(shape, 2 * shape.coefficients() - 2);
}

}  // namespace twinseal::settle::proof::reference
