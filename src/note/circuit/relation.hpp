// A circuit, with what a prover needs to find its wires. No wire steers a branch or an address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "proof/circuit.hpp"

namespace twinseal::settle::notes {

// It takes whole bytes of the private input, and is their lowest bits, read big-endian.
struct PrivateInput {
  std::string_view name;
  std::vector<proof::Wire> wires;
};

// A glue gate that is made to hold by flipping a wire.
struct Step {
  std::uint32_t gate;
  proof::Wire wire;
};

struct Relation {
  // `input` and `witness` have the right sizes.
  [[nodiscard]] proof::Wires solve(ByteView input, ByteView witness) const;

  // Those of the glue that do not hold, each once. Only a failure shows which.
  [[nodiscard]] std::vector<std::string_view> broken_rules(const proof::Wires& wires) const;

  proof::Circuit circuit;
  std::vector<PrivateInput> private_inputs;
  // Hashes feed hashes, so the template is solved again between one list of steps and the next.
  std::vector<std::vector<Step>> passes;
  // For each glue gate, the rule that it is part of.
  std::vector<std::string_view> rules;
};

}  // namespace twinseal::settle::notes
