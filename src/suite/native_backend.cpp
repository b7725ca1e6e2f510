#include <memory>

#include "base/secret.hpp"
#include "mldsa/sign.hpp"
#include "mldsa/verify.hpp"
#include "suite/backend.hpp"
#include "suite/native_verifier.hpp"

namespace twinseal::suite {
namespace {

using mldsa::Message;

class NativePublicKey final : public MlDsaPublicKey::Impl {
 public:
  NativePublicKey(MlDsaSet set, ByteView encoded) : key_(*mldsa::find_params(set), encoded) {}

  [[nodiscard]] MlDsaSet set() const noexcept override { return key_.params().set; }
  [[nodiscard]] ByteView bytes() const noexcept override { return key_.encoded(); }

  [[nodiscard]] Result<MlDsaMu> mu(ByteView message, ByteView context) const override {
    return Message::pure(message, context).mu(key_.tr());
  }

  [[nodiscard]] bool verify(ByteView message, ByteView context, ByteView signature) const override {
    return mldsa::verify(key_, Message::pure(message, context), signature);
  }

  [[nodiscard]] bool verify_mu(const MlDsaMu& mu, ByteView signature) const override {
    return mldsa::verify(key_, Message::external_mu(mu), signature);
  }

 private:
  mldsa::PreparedKey key_;
};

class NativeSecretKey final : public MlDsaSecretKey::Impl {
 public:
  NativeSecretKey(MlDsaSet set, ByteView seed)
      : key_(mldsa::SigningKey::from_seed(*mldsa::find_params(set),
                                          seed.first<MlDsaSecretKey::kSeedSize>())) {}

  [[nodiscard]] ByteView public_key() const noexcept override {
    return key_.public_key().encoded();
  }

  [[nodiscard]] Result<Bytes> sign(ByteView message, ByteView context,
                                   Signing signing) const override {
    return signature_of(Message::pure(message, context), signing);
  }

  [[nodiscard]] Result<Bytes> sign_mu(const MlDsaMu& mu, Signing signing) const override {
    return signature_of(Message::external_mu(mu), signing);
  }

 private:
  [[nodiscard]] Bytes signature_of(const Message& message, Signing signing) const {
    Secret<mldsa::Seed> rnd;
    rnd.expose().fill(0);
    if (signing != Signing::deterministic) random_bytes(rnd.expose());
    return mldsa::sign(key_, message, rnd.expose());
  }

  mldsa::SigningKey key_;
};

Result<std::shared_ptr<const MlDsaPublicKey::Impl>> public_key(MlDsaSet set, ByteView encoded) {
  return std::make_shared<const NativePublicKey>(set, encoded);
}

Result<std::unique_ptr<const MlDsaSecretKey::Impl>> secret_key(MlDsaSet set, ByteView seed) {
  return std::make_unique<const NativeSecretKey>(set, seed);
}

Result<std::shared_ptr<Verifier::Impl>> verifier(std::size_t cache_bytes) {
  return std::make_shared<NativeVerifier>(cache_bytes);
}

}  // namespace

const BackendFactories& native_backend() {
  static constexpr BackendFactories kFactories = {.id = Backend::native,
                                                  .public_key = public_key,
                                                  .secret_key = secret_key,
                                                  .verifier = verifier};
  return kFactories;
}

}  // namespace twinseal::suite
