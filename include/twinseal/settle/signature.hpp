// Checking purpose-bound signatures of every suite, on core's batch verifier.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/suite.hpp>
#include <twinseal/verifier.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

using SignatureContext = std::array<std::uint8_t, 24>;

/// The context string that binds a signature to its purpose and suite. Given it, core's
/// `SecretKey::sign`, or any other signer of the composite, signs as `SigningKey` does.
[[nodiscard]] SignatureContext signature_context(Purpose purpose, Suite suite);

/// Raw bytes that nobody has checked yet.
struct SignatureCheck {
  Suite suite;
  ByteView key;
  Purpose purpose;
  ByteView message;
  ByteView signature;
};

/// A result for each check, in order, each exactly what it would get alone. The refusals are
/// `unsupported_suite`, `invalid_purpose`, `invalid_key` and `invalid_signature`. Neighbours that
/// share one `message` in memory have it hashed once.
[[nodiscard]] std::vector<Result<void>> verify_signatures(const Verifier& verifier,
                                                          std::span<const SignatureCheck> checks);

/// A batch of one, on the process's own verifier.
[[nodiscard]] Result<void> verify_signature(const SignatureCheck& check);
[[nodiscard]] Result<void> verify_signature(const SuiteKey& key, Purpose purpose, ByteView message,
                                            ByteView signature);

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
