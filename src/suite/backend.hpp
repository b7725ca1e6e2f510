// The seam between the library and whoever implements ML-DSA and Ed25519 verification. Lengths are
// checked above it, so an implementation only ever sees keys, signatures and contexts that fit.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <twinseal/ml_dsa.hpp>
#include <twinseal/verifier.hpp>

namespace twinseal {

class MlDsaPublicKey::Impl {
 public:
  virtual ~Impl() = default;
  [[nodiscard]] virtual MlDsaSet set() const noexcept = 0;
  [[nodiscard]] virtual ByteView bytes() const noexcept = 0;
  [[nodiscard]] virtual Result<MlDsaMu> mu(ByteView message, ByteView context) const = 0;
  [[nodiscard]] virtual bool verify(ByteView message, ByteView context,
                                    ByteView signature) const = 0;
  [[nodiscard]] virtual bool verify_mu(const MlDsaMu& mu, ByteView signature) const = 0;
};

class MlDsaSecretKey::Impl {
 public:
  virtual ~Impl() = default;
  [[nodiscard]] virtual ByteView public_key() const noexcept = 0;
  [[nodiscard]] virtual Result<Bytes> sign(ByteView message, ByteView context,
                                           Signing signing) const = 0;
  [[nodiscard]] virtual Result<Bytes> sign_mu(const MlDsaMu& mu, Signing signing) const = 0;
};

class Verifier::Impl {
 public:
  virtual ~Impl() = default;
  // Sets a status for each item. Every item has at least one half.
  virtual void verify(std::span<const BatchItem> items, std::span<SignatureStatus> statuses) = 0;
  virtual void prepare(const PublicKey& key) = 0;
  [[nodiscard]] virtual std::size_t cached_bytes() const = 0;
};

namespace suite {

struct BackendFactories {
  Backend id;
  Result<std::shared_ptr<const MlDsaPublicKey::Impl>> (*public_key)(MlDsaSet set, ByteView encoded);
  Result<std::unique_ptr<const MlDsaSecretKey::Impl>> (*secret_key)(MlDsaSet set, ByteView seed);
  Result<std::shared_ptr<Verifier::Impl>> (*verifier)(std::size_t cache_bytes);
};

const BackendFactories& native_backend();

// Fails with `unavailable` in a build whose OpenSSL is older than 3.5.
Result<const BackendFactories*> openssl_backend();

// Resolves `Backend::standard`, and fails if the environment asks for anything that is missing.
Result<const BackendFactories*> find_backend(Backend backend);

}  // namespace suite
}  // namespace twinseal
