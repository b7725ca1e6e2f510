#include <utility>

#include <twinseal/ml_dsa.hpp>

#include "base/fail.hpp"
#include "mldsa/params.hpp"
#include "suite/backend.hpp"
#include "suite/context.hpp"

namespace twinseal {
namespace {

Result<const suite::BackendFactories*> backend_for(MlDsaSet set, Backend backend) {
  if (mldsa::find_params(set) == nullptr) {
    return fail(Reason::invalid_argument, "there is no ML-DSA-{}", static_cast<int>(set));
  }
  return suite::find_backend(backend);
}

}  // namespace

Result<MlDsaPublicKey> MlDsaPublicKey::parse(MlDsaSet set, ByteView encoded, Backend backend) {
  const auto factories = backend_for(set, backend);
  if (!factories) return pass_on(factories);
  if (const std::size_t size = mldsa::find_params(set)->public_key_size(); encoded.size() != size) {
    return fail(Reason::key_malformed, "an ML-DSA-{} public key has {} bytes, not {}",
                static_cast<int>(set), size, encoded.size());
  }
  auto impl = (*factories)->public_key(set, encoded);
  if (!impl) return pass_on(impl);
  return MlDsaPublicKey(std::move(*impl));
}

ByteView MlDsaPublicKey::bytes() const noexcept { return impl_->bytes(); }

Result<MlDsaMu> MlDsaPublicKey::mu(ByteView message, ByteView context) const {
  if (const Result<void> fits = suite::check_context(context); !fits) return pass_on(fits);
  return impl_->mu(message, context);
}

bool MlDsaPublicKey::verify(ByteView message, ByteView signature, ByteView context) const {
  return signature.size() == mldsa::find_params(impl_->set())->signature_size() &&
         context.size() <= kMaxContextSize && impl_->verify(message, context, signature);
}

bool MlDsaPublicKey::verify_mu(const MlDsaMu& mu, ByteView signature) const {
  return signature.size() == mldsa::find_params(impl_->set())->signature_size() &&
         impl_->verify_mu(mu, signature);
}

MlDsaSecretKey::MlDsaSecretKey(std::unique_ptr<const Impl> impl) : impl_(std::move(impl)) {}
MlDsaSecretKey::MlDsaSecretKey(MlDsaSecretKey&& other) noexcept = default;
MlDsaSecretKey& MlDsaSecretKey::operator=(MlDsaSecretKey&& other) noexcept = default;
MlDsaSecretKey::~MlDsaSecretKey() = default;

Result<MlDsaSecretKey> MlDsaSecretKey::from_seed(MlDsaSet set, ByteView seed, Backend backend) {
  const auto factories = backend_for(set, backend);
  if (!factories) return pass_on(factories);
  if (seed.size() != kSeedSize) {
    return fail(Reason::key_malformed, "an ML-DSA seed has {} bytes, not {}", kSeedSize,
                seed.size());
  }
  auto impl = (*factories)->secret_key(set, seed);
  if (!impl) return pass_on(impl);
  return MlDsaSecretKey(std::move(*impl));
}

ByteView MlDsaSecretKey::public_key() const noexcept { return impl_->public_key(); }

Result<Bytes> MlDsaSecretKey::sign(ByteView message, ByteView context, Signing signing) const {
  if (const Result<void> fits = suite::check_context(context); !fits) return pass_on(fits);
  return impl_->sign(message, context, signing);
}

Result<Bytes> MlDsaSecretKey::sign_mu(const MlDsaMu& mu, Signing signing) const {
  return impl_->sign_mu(mu, signing);
}

}  // namespace twinseal
