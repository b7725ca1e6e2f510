// One compression of SHA-512 (FIPS 180-4, section 6.4.2), as the gates that every slot has.
#pragma once

#include <cstddef>

#include "proof/circuit.hpp"

namespace twinseal::settle::notes {

inline constexpr proof::Shape kShape;

// Where each part of a slot starts. Offset 64 i + b is the bit of weight 2^b in word i.
struct Offset {
  static constexpr std::size_t kMessage = 0;
  static constexpr std::size_t kDerived = 64 * 16;
  static constexpr std::size_t kOutput = 64 * 928;
  // Wires for the glue.
  static constexpr std::size_t kScratch = 64 * 936;
  // From here on the wires are public, and the gates are the glue's assertions.
  static constexpr std::size_t kChainingValue = 64 * 960;
  static constexpr std::size_t kInputs = 64 * 968;
};

static_assert(Offset::kChainingValue == kShape.first_public());

// The gate at a message wire's offset makes it a bit. Each later one defines its own wire.
proof::Gates sha512_template();

}  // namespace twinseal::settle::notes
