// Arithmetic in F and K on the kernels in use, with no branch or address steered by an element.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/secret_vector.hpp"
#include "proof/kernels/kernels.hpp"

namespace twinseal::settle::proof {

using Elements = std::vector<Element>;
using ElementView = std::span<const Element>;

// `b` has at least as many.
inline Element dot(ElementView a, ElementView b) { return kernels().dot(a, b.data()); }

inline Element operator*(const Element& a, const Element& b) { return dot({&a, 1}, {&b, 1}); }

// K is a subfield of F.
Element embedded(Small value);

// Faster, by tables, for what is public.
Element embedded_vartime(Small value);

// eq(point, i), for each i below 2^point.size(): the product of point[b] where bit b of i is set,
// and of 1 + point[b] where it is clear.
Elements eq_table(ElementView point);

}  // namespace twinseal::settle::proof
