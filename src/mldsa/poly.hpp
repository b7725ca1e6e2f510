// Polynomials of FIPS 204. Each routine says what range of representatives it takes and gives.
#pragma once

#include <array>
#include <cstdint>

#include "mldsa/params.hpp"

namespace twinseal::mldsa {

// An element of R_q.
struct alignas(64) Poly : std::array<std::int32_t, kN> {};

// An element of T_q, in the standard's order.
struct alignas(64) NttPoly : std::array<std::int32_t, kN> {};

}  // namespace twinseal::mldsa
