// What a ledger asks of private notes, apart from their proofs.
#pragma once

#include <twinseal/settle/ledger/notes.hpp>

#include "ledger/admission.hpp"

namespace twinseal::settle::ledger {

// Null for any other kind.
[[nodiscard]] inline const notes::Bundle* bundle_of(const Transaction& transaction) {
  const Note* const note = std::get_if<Note>(&transaction.body);
  return note != nullptr ? &note->bundle : nullptr;
}

// The `expires_at` of its transaction.
[[nodiscard]] Seconds expiry_of(const notes::Bundle& bundle);

// Fails with `unsupported_suite` if it lists a circuit that this release does not build.
[[nodiscard]] Result<void> check_circuits(const Profile& profile);

// All that is cheap to tell from the state before the block. The bundle has passed its `check`.
[[nodiscard]] Result<void> screen_note(const State& state, const Setting& setting,
                                       const notes::Bundle& bundle, std::span<const Bytes> proofs);

}  // namespace twinseal::settle::ledger
