// Lowercase hex, a vector at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.hpp"

namespace twinseal {

struct HexKernels {
  // Reads 2 * `size` characters. If any is not a lowercase hex digit, `out` is junk.
  bool (*decode)(const char* hex, std::size_t size, std::uint8_t* out);
  // Writes 2 * `size` characters.
  void (*encode)(const std::uint8_t* bytes, std::size_t size, char* out);
};

const HexKernels& hex_kernels(Isa isa = active_isa());

}  // namespace twinseal
