// One scalar multiplication on the IFMA field, with the point's four coordinates side by side.
#pragma once

#include "ed25519/point.hpp"
#include "ed25519/scalar.hpp"

namespace twinseal::ed25519::ifma {

// Takes and gives tight coordinates. Only where `has_avx512_ifma()`.
Point multiply_single(const Point& point, const Scalar& scalar);

}  // namespace twinseal::ed25519::ifma
