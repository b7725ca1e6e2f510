// What the x86-64 kernels share before each names its instructions.
#pragma once

#include <hwy/base.h>
#include <immintrin.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "proof/kernels/kernels.hpp"

namespace twinseal::settle::proof {

// Multiplying by an element of K is linear in that element too. So whatever a kernel needs to
// multiply by it is the sum of four such things, one for each of its hex digits.
template <class Make>
constexpr auto for_each_digit(Make make) {
  std::array<std::array<decltype(make(Small{})), 16>, 4> table{};
  for (std::size_t place = 0; place < 4; ++place) {
    for (std::size_t digit = 0; digit < 16; ++digit) {
      table[place][digit] = make(static_cast<Small>(digit << 4 * place));
    }
  }
  return table;
}

}  // namespace twinseal::settle::proof
