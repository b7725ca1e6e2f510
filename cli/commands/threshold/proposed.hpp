// What a proposal asks a group to sign. Only what can be shown to a signer is taken: a prepared
// message, with no context and no annex, or an instruction, whose annex is its unsigned JSON.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include <twinseal/settle/instruction.hpp>

#include "commands/threshold/shared.hpp"

namespace twinseal::cli {

struct Proposed {
  // Everything that a signature would approve.
  Description description;
  // A prepared message names its signer, and an instruction its end.
  std::optional<PublicKey> signer;
  std::optional<settle::Seconds> expires_at;
  // Verifies a signature, and only then gives the signed item as one line of JSON.
  std::function<Result<std::string>(const PublicKey& key, ByteView signature)> attach;

  [[nodiscard]] Result<void> check_unexpired() const;
};

[[nodiscard]] Result<Proposed> read_proposed(const threshold::Proposal& proposal,
                                             std::size_t max_record_size);

// The same, if it is this group's to sign.
[[nodiscard]] Result<Proposed> read_proposed(const threshold::Attempt& attempt,
                                             std::size_t max_record_size);

// Sets the message, context and annex.
void set_instruction(threshold::Proposal& proposal, const settle::Instruction& prepared);

}  // namespace twinseal::cli
