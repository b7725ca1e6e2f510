// The inside of a key file: SubjectPublicKeyInfo and PKCS#8, for Ed25519 (RFC 8410) and for the
// composite (draft-ietf-lamps-pq-composite-sigs), which puts the ML-DSA half first.
#pragma once

#include <cstddef>
#include <optional>

#include <twinseal/keys.hpp>

namespace twinseal::suite {

inline constexpr std::size_t kSeedSize = 32;

// Two public keys, or two seeds. `ml_dsa` is empty in a classical key.
struct KeyHalves {
  ByteView ed25519;
  ByteView ml_dsa;
};

struct SecretKeyInfo {
  KeyHalves seeds;
  // What a version 2 file says that the seeds give. The caller must check it.
  std::optional<KeyHalves> public_key;
};

// The results point into `der`, and have the right lengths.
[[nodiscard]] Result<KeyHalves> decode_public_key_info(ByteView der);
[[nodiscard]] Result<SecretKeyInfo> decode_secret_key_info(ByteView der);

[[nodiscard]] SecretBytes encode_public_key_info(const KeyHalves& key);
[[nodiscard]] SecretBytes encode_secret_key_info(const KeyHalves& seeds);

}  // namespace twinseal::suite
