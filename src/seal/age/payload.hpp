// The payload: a nonce, and then the plaintext in chunks under ChaCha20-Poly1305. Each chunk's
// nonce says where it stands and whether it is the last (the STREAM construction).
#pragma once

#include <cstddef>

#include "seal/age/header.hpp"
#include "seal/age/lookahead.hpp"

namespace twinseal::settle::age {

inline constexpr std::size_t kPayloadNonceSize = 16;
inline constexpr std::size_t kChunkSize = std::size_t{64} << 10;

// Both read their input to its end.
[[nodiscard]] Result<void> encrypt_payload(const FileKey& key, Lookahead& plaintext,
                                           const Sink& ciphertext);
[[nodiscard]] Result<void> decrypt_payload(const FileKey& key, Lookahead& ciphertext,
                                           const Sink& plaintext);

}  // namespace twinseal::settle::age
