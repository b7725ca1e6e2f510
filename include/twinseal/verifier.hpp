// The one signature verifier, which every record family uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/digest.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/ml_dsa.hpp>
#include <twinseal/result.hpp>
#include <twinseal/runtime.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// One algorithm's share of an item, as raw bytes that nobody has checked yet.
struct SignatureHalf {
  ByteView key;
  ByteView message;
  /// Up to 255 bytes. For Ed25519, a context that is not empty selects Ed25519ctx (RFC 8032).
  ByteView context;
  ByteView signature;
};

/// The most general thing to verify: every half that is present must hold.
struct BatchItem {
  std::optional<SignatureHalf> ed25519;
  std::optional<SignatureHalf> ml_dsa;
  MlDsaSet ml_dsa_set = MlDsaSet::ml_dsa_65;
};

/// A message and what `SecretKey::sign` made of it. It is classical if both ML-DSA fields and the
/// context are empty, and composite otherwise.
struct SignedMessage {
  ByteView ed25519_key;
  ByteView ml_dsa_key;
  ByteView message;
  ByteView context;
  ByteView ed25519_signature;
  ByteView ml_dsa_signature;
};

/// The first check that an item fails, in this order. Zero is not `valid`.
enum class SignatureStatus : std::uint8_t {
  /// No half at all, a key, signature or context of the wrong length, or an unknown set.
  malformed,
  /// Not the canonical encoding of a point, or a point of small order.
  bad_ed25519_key,
  bad_ed25519_signature,
  bad_ml_dsa_signature,
  valid,
};

struct VerifierOptions {
  /// The most memory kept for prepared keys. Zero keeps none.
  std::size_t cache_bytes = std::size_t{256} << 20;
  Backend backend = Backend::standard;
};

/// Checks signatures, and prepares the keys that it keeps meeting so that they check faster. It
/// never remembers a verdict. Copies are cheap and share one cache; threads may share a verifier.
class Verifier {
 public:
  [[nodiscard]] static Result<Verifier> create(const VerifierOptions& options = {});

  /// The process's own verifier for a backend, with the default cache.
  [[nodiscard]] static Result<Verifier> shared(Backend backend = Backend::standard);

  /// A status per item, in order, each exactly what the item would get alone. Batches of 32 or more
  /// run at full speed, whatever their mix of signers.
  [[nodiscard]] std::vector<SignatureStatus> verify_batch(std::span<const BatchItem> items) const;
  [[nodiscard]] std::vector<SignatureStatus> verify_batch(
      std::span<const SignedMessage> messages) const;

  /// Checks one signature from `SecretKey::sign`.
  [[nodiscard]] SignatureStatus verify(const PublicKey& key, ByteView message, ByteView signature,
                                       ByteView context = {}) const;

  /// Checks one hybrid signature, given the message's digest.
  [[nodiscard]] SignatureStatus verify_digest(const PublicKey& key, const Sha512Digest& digest,
                                              ByteView signature, ByteView context = {}) const;

  /// Prepares `key` fully now, instead of step by step as it is used.
  void prepare(const PublicKey& key) const;

  /// The memory that prepared keys take now.
  [[nodiscard]] std::size_t cached_bytes() const;

  class Impl;

 private:
  explicit Verifier(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
