// The inside of a key file: SubjectPublicKeyInfo and PKCS#8, for Ed25519 (RFC 8410) and for the
// composite (draft-ietf-lamps-pq-composite-sigs), which puts the ML-DSA half first.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include <twinseal/keys.hpp>

namespace twinseal::suite {

inline constexpr std::size_t kSeedSize = 32;

// What either structure holds, whatever its algorithm. It points into the DER.
struct KeyFields {
  ByteView oid;
  bool has_parameters = false;
  ByteView key;
  // What a secret key of version 2 says that its public key is.
  std::optional<ByteView> public_key;

  // No algorithm of ours takes any.
  [[nodiscard]] Result<void> refuse_parameters() const;
};

[[nodiscard]] Result<KeyFields> decode_public_fields(ByteView der);
[[nodiscard]] Result<KeyFields> decode_secret_fields(ByteView der);

[[nodiscard]] SecretBytes encode_public_fields(ByteView oid, ByteView key, ByteView more = {});
[[nodiscard]] SecretBytes encode_secret_fields(ByteView oid, ByteView key, ByteView more = {});

[[nodiscard]] std::string algorithm_name(ByteView oid);

// 1.3.6.1.5.5.7.6.48 and 1.3.101.112.
inline constexpr std::array<std::uint8_t, 8> kCompositeOid = {0x2b, 6, 1, 5, 5, 7, 6, 48};
inline constexpr std::array<std::uint8_t, 3> kEd25519Oid = {0x2b, 101, 112};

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
