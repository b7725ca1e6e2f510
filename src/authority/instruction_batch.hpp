// The one verifier of instructions, whoever finds their keys.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <twinseal/settle/instruction.hpp>

namespace twinseal::settle {

struct KeyView {
  Suite suite;
  ByteView bytes;  // They must outlive the verification.
};

// The result for an instruction that is accepted is the message that was signed. `key_of` is given
// the index of each that is still in the running.
[[nodiscard]] std::vector<Result<Bytes>> verify_each_instruction(
    std::span<const Instruction> instructions, const Expectation& expected,
    const std::function<Result<KeyView>(std::size_t index)>& key_of);

[[nodiscard]] inline Result<Verifier> or_shared(const std::optional<Verifier>& verifier) {
  return verifier ? *verifier : Verifier::shared();
}

}  // namespace twinseal::settle
