// What an envelope's terms demand of it, and how padding and a sender are bound to it.
#pragma once

#include <twinseal/secret.hpp>
#include <twinseal/settle/envelope.hpp>
#include <twinseal/settle/keys.hpp>

#include "seal/envelope_cipher.hpp"

namespace twinseal::settle {

// zkFMI's checks before sealing and before opening, in its order.
[[nodiscard]] Result<void> check_message(ByteView message, const EnvelopeTerms& terms);
[[nodiscard]] Result<void> check_envelope(const Envelope& envelope, const EnvelopeTerms& terms);

// The context that the tag covers. Without padding or a sender, it is that of the terms.
[[nodiscard]] envelope_cipher::Context bound_context(const EnvelopeTerms& terms,
                                                     const SuiteKey* sender);

// From a message that has been checked to what is encrypted, and back.
[[nodiscard]] SecretBytes plaintext_of(ByteView message, const EnvelopeTerms& terms);
[[nodiscard]] Result<SecretBytes> message_of(SecretBytes plaintext, const EnvelopeTerms& terms);

}  // namespace twinseal::settle
