// The signature steps of every family (WAI hybrid signatures, sections 4.2 and 5).
#pragma once

#include <array>
#include <cstdint>

#include <twinseal/keys.hpp>
#include <twinseal/verifier.hpp>

#include "signed/family.hpp"

namespace twinseal::signed_item {

// The keys of an item that a verifier found `valid`, so nothing checks them again. `ml_dsa` is
// empty for a classical item.
struct Signer {
  ByteView ed25519;
  ByteView ml_dsa;
};

// An item's keys and signatures, decoded and not yet checked.
struct Signatures {
  bool hybrid = false;
  std::array<std::uint8_t, kEd25519KeySize> ed25519_key;
  std::array<std::uint8_t, kEd25519SignatureSize> ed25519_signature;
  std::array<std::uint8_t, kMlDsa65KeySize> ml_dsa_key;
  std::array<std::uint8_t, kMlDsa65SignatureSize> ml_dsa_signature;

  // What to give the verifier. It points into this object.
  [[nodiscard]] SignedMessage over(ByteView message) const;
};

// The same for a signature from `SecretKey::sign`, which is refused if its length is not the key's.
[[nodiscard]] Result<SignedMessage> split_signature(const PublicKey& key, ByteView message,
                                                    ByteView signature, const Family& family);

// Turns the verifier's status into the family's reason, with the policy in its place in the order.
[[nodiscard]] Result<void> judge(SignatureStatus status, bool hybrid, const Family& family,
                                 bool require_hybrid = false);

}  // namespace twinseal::signed_item
