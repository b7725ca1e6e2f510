// Proving the actions of a bundle. Verifying them is public.
#pragma once

#include <cstddef>

#include <twinseal/secret.hpp>

#include "note/witness.hpp"

namespace twinseal::settle::notes {

// What the proof of the action at `index` starts its transcript from: the bundle's id, and that.
Bytes session_of(const Sha512Digest& bundle, std::size_t index);

// The action at `index` is of the witness's kind. Fails with `invalid_proof`, and names the rule,
// unless the witness satisfies it.
Result<Bytes> prove(const Hashes& hashes, const Bundle& bundle, std::size_t index,
                    const TransferWitness& witness);
Result<Bytes> prove(const Hashes& hashes, const Bundle& bundle, std::size_t index,
                    const FillWitness& witness);

// The same from what `private_input` makes of the witness, which must be of that action's kind.
Result<Bytes> prove(const Hashes& hashes, const Bundle& bundle, std::size_t index,
                    const SecretBytes& witness);

// The bundle has passed its `check`, and `id` is its own.
[[nodiscard]] bool verify_action(const Hashes& hashes, const Bundle& bundle, const Sha512Digest& id,
                                 std::size_t index, ByteView proof);

}  // namespace twinseal::settle::notes
