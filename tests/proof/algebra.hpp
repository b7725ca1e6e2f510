// The proof's algebra from its definitions, with no FFT. It borrows only the library's products and
// its embedding of K, which the tests compare with `bitwise_product`.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "proof/field.hpp"
#include "support/random.hpp"

namespace twinseal::settle::proof::reference {

Element bitwise_product(Element a, const Element& b);
Element power(const Element& base, __uint128_t exponent);
Element inverse(const Element& a);

// Throws unless it is in K.
Small narrowed(const Element& element);

Element random_element(test::Random& random);
Elements random_elements(test::Random& random, std::size_t count);

// Term by term. They have one size.
Elements sum(ElementView a, ElementView b);

// By rows.
using Matrix = std::vector<Elements>;

// Nothing if it is singular.
std::optional<Matrix> inverted(Matrix matrix);
Elements times(const Matrix& matrix, ElementView vector);

// V_level(point).
Element vanishing(std::size_t level, std::size_t point);

// The first `count` basis polynomials at a point.
Elements basis_at(std::size_t point, std::size_t count);

Element value_at(ElementView coefficients, std::size_t point);

// The coefficients of the polynomial with these values at the points from 0.
Elements interpolated(ElementView values);

// eq(point, i) for each i.
Elements eq(ElementView point);

}  // namespace twinseal::settle::proof::reference
