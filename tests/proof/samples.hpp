// Random circuits, each with a witness.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "proof/blinding.hpp"

namespace twinseal::settle::proof {

// Up to four slots of one committed row, and so few opened columns that cheating can succeed.
inline constexpr Shape kToyShape = {.row_bits = 5,
                                    .opened = 2,
                                    .column_bits = 8,
                                    .offset_bits = 6,
                                    .slot_bits = 2,
                                    .committed_rows = 1};

// Up to two slots of three committed rows.
inline constexpr Shape kSmallShape = {.row_bits = 5,
                                      .opened = 8,
                                      .column_bits = 8,
                                      .offset_bits = 7,
                                      .slot_bits = 1,
                                      .committed_rows = 3};

// Up to 64 slots.
inline constexpr Shape kWideShape = {.row_bits = 6,
                                     .opened = 11,
                                     .column_bits = 9,
                                     .offset_bits = 8,
                                     .slot_bits = 6,
                                     .committed_rows = 3};

// The first so many wires of each slot are private inputs, and gates define the others.
inline constexpr std::size_t kPrivateInputs = 8;

struct Recipe {
  Shape shape = kSmallShape;
  std::size_t slots = 2;
  std::uint64_t seed = 1;
  // Glue that defines no wire, and that other private inputs are unlikely to satisfy.
  std::size_t assertions = 12;
  bool forces_bits = true;
};

// Every wire's value in K, by its number, as far as the slots in use go.
using Assignment = std::vector<Small>;

struct Sample {
  [[nodiscard]] Statement statement() const { return {&circuit, session, input}; }

  // The lowest bit of each wire.
  [[nodiscard]] Wires bits() const;

  [[nodiscard]] Blinding blinding(std::uint8_t seed) const;

  // Computes again each wire that a gate defines.
  void derive();

  [[nodiscard]] std::size_t broken_gates() const;

  Circuit circuit;
  Bytes session;
  Bytes input;
  Assignment wires;
};

Sample sample_of(const Recipe& recipe);

// A gate of one slot, with the full numbers of its wires.
struct PlacedGate {
  Wire place;
  std::vector<Wire> a;
  std::vector<Wire> b;
  std::vector<Wire> c;
};

// The template in each slot, and then the glue.
std::vector<PlacedGate> gates_of(const Layout& layout);

// With zero for every committed wire.
Assignment public_wires(const Layout& layout, ByteView input);

}  // namespace twinseal::settle::proof
