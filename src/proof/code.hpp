// Reed-Solomon encoding in the basis of Lin, Chung and Han (arXiv 1404.3458). Point j is the
// element of K with the bits of j. V_i vanishes on the points below 2^i and is 1 at 2^i, and basis
// polynomial j is the product of the V_i over the set bits of j.
//
// All of it works on many polynomials side by side: a table has a line for each coefficient or
// point, of `width` elements of F or blocks of K.
#pragma once

#include <cstddef>
#include <span>

#include "proof/field.hpp"

namespace twinseal::settle::proof {

// V_level(point).
Small subspace_polynomial(std::size_t level, std::size_t point);

template <class T>
struct Table {
  std::span<T> cells;
  std::size_t width;

  [[nodiscard]] std::size_t lines() const { return cells.size() / width; }
  [[nodiscard]] std::span<T> operator[](std::size_t line) const {
    return cells.subspan(line * width, width);
  }
  [[nodiscard]] Table part(std::size_t first, std::size_t count) const {
    return {cells.subspan(first * width, count * width), width};
  }
};

// Fills `values` from the points `first` and on. Their number is a power of two that divides
// `first`, and there may be any number of coefficients.
template <class T>
void evaluate(Table<T> coefficients, std::size_t first, Table<T> values);

// From the values at the points from 0, of which there are a power of two, to coefficients.
template <class T>
void interpolate(Table<T> table);

}  // namespace twinseal::settle::proof
