// The encryption inside zkFMI's envelope: the hybrid KEM's output is an AES-256-GCM key. Callers
// have checked the purpose, the context and the lengths.
#pragma once

#include <array>
#include <cstdint>

#include <twinseal/secret.hpp>
#include <twinseal/settle/envelope.hpp>

#include "seal/hybrid_kem.hpp"

namespace twinseal::settle::envelope_cipher {

using Context = std::array<std::uint8_t, 32>;

// Fills in the ciphertext and the tag of an envelope that has its purpose and its nonce.
void encrypt(const hybrid_kem::SharedKey& key, const Context& context, ByteView recipient_key,
             ByteView plaintext, Envelope& envelope);

[[nodiscard]] Result<Envelope> seal(const hybrid_kem::PublicKey& recipient, SealingPurpose purpose,
                                    const Context& context, ByteView plaintext);

[[nodiscard]] Result<SecretBytes> open(const hybrid_kem::SecretKey& recipient,
                                       const Context& context, const Envelope& envelope);

}  // namespace twinseal::settle::envelope_cipher
