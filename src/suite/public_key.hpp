// Making a public key without checking its curve point, which costs more than reading a record.
#pragma once

#include <twinseal/keys.hpp>

namespace twinseal {

class PublicKey::Impl {
 public:
  // Only for halves that are known to be good: those of an item that a verifier found `valid`.
  [[nodiscard]] static PublicKey from_checked_halves(ByteView ed25519, ByteView ml_dsa);
};

}  // namespace twinseal
