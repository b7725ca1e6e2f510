// Arithmetic on runs of elements. Every set of kernels gives the same bytes, and in none does an
// element steer a branch or an address, except the public factor of `scale_add_small`.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/isa.hpp"
#include "proof/elements.hpp"

namespace twinseal::settle::proof {

// The span says how many there are of each operand.
struct Kernels {
  std::string_view name;

  // out += in, in either field. The size is a multiple of 16.
  void (*add)(std::span<std::uint8_t> out, const std::uint8_t* in);

  // out += factor in.
  void (*scale_add)(std::span<Element> out, const Element& factor, const Element* in);
  void (*scale_add_small)(std::span<SmallBlock> out, Small factor, const SmallBlock* in);

  // out[i] *= factors[i].
  void (*multiply)(std::span<Element> out, const Element* factors);

  Element (*dot)(std::span<const Element> a, const Element* b);
};

// Those that this processor can run within an instruction set, slowest first.
std::vector<const Kernels*> kernels_within(Isa isa);

// The fastest within the active one.
const Kernels& kernels();

// Each is defined in the file of its name, and all but the first only on x86-64.
extern const Kernels kPortableKernels;
extern const Kernels kPclmulKernels;
extern const Kernels kVpclmulKernels;
extern const Kernels kGfniKernels;

}  // namespace twinseal::settle::proof
