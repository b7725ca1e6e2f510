#include <sodium.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <twinseal/keys.hpp>

#include "base/fail.hpp"
#include "base/secret.hpp"
#include "suite/backend.hpp"
#include "suite/composite.hpp"
#include "suite/context.hpp"
#include "suite/key_file.hpp"
#include "suite/key_info.hpp"

namespace twinseal {
namespace {

using suite::KeyForm;
using suite::KeyHalves;
using suite::kSeedSize;

class Ed25519Signer {
 public:
  explicit Ed25519Signer(ByteView seed) {
    std::array<std::uint8_t, kEd25519KeySize> copy_of_public_key{};
    crypto_sign_ed25519_seed_keypair(copy_of_public_key.data(), pair_.expose().data(), seed.data());
    wipe_stack();
    // The public key is published.
    declassify(public_key().data(), kEd25519KeySize);
  }

  [[nodiscard]] ByteView seed() const noexcept { return ByteView(pair_.expose()).first(kSeedSize); }
  [[nodiscard]] ByteView public_key() const noexcept {
    return ByteView(pair_.expose()).subspan(kSeedSize);
  }

  void append_signature(Bytes& out, ByteView message) const {
    std::array<std::uint8_t, kEd25519SignatureSize> signature{};
    crypto_sign_ed25519_detached(signature.data(), nullptr, message.data(), message.size(),
                                 pair_.expose().data());
    wipe_stack();
    // A finished signature is published.
    declassify(signature.data(), signature.size());
    out.insert(out.end(), signature.begin(), signature.end());
  }

 private:
  SecretArray<crypto_sign_ed25519_SECRETKEYBYTES> pair_;  // The seed, then the public key.
};

bool same_key(const KeyHalves& stated, const PublicKey& derived) {
  return std::ranges::equal(stated.ed25519, derived.ed25519()) &&
         std::ranges::equal(stated.ml_dsa, derived.ml_dsa());
}

}  // namespace

struct SecretKey::Impl {
  Backend backend;
  Ed25519Signer ed25519;
  SecretBytes ml_dsa_seed;                             // Empty in a classical key.
  std::unique_ptr<const MlDsaSecretKey::Impl> ml_dsa;  // Null in a classical key.
  std::optional<PublicKey> public_key;

  Impl(const KeyHalves& seeds, Backend id)
      : backend(id), ed25519(seeds.ed25519), ml_dsa_seed(seeds.ml_dsa) {}

  static Result<SecretKey> expand(const KeyHalves& seeds, const suite::BackendFactories& backend) {
    auto key = std::make_unique<Impl>(seeds, backend.id);
    ByteView ml_dsa_public_key;
    if (!seeds.ml_dsa.empty()) {
      auto half = backend.secret_key(MlDsaSet::ml_dsa_65, seeds.ml_dsa);
      if (!half) return pass_on(half);
      key->ml_dsa = std::move(*half);
      ml_dsa_public_key = key->ml_dsa->public_key();
    }
    Result<PublicKey> both = PublicKey::from_halves(key->ed25519.public_key(), ml_dsa_public_key);
    if (!both) return pass_on(both);
    key->public_key = std::move(*both);
    return SecretKey(std::move(key));
  }

  [[nodiscard]] SecretBytes key_info() const {
    return suite::encode_secret_key_info(
        {.ed25519 = ed25519.seed(), .ml_dsa = ml_dsa_seed.expose()});
  }
};

SecretKey::SecretKey(std::unique_ptr<const Impl> impl) : impl_(std::move(impl)) {}
SecretKey::SecretKey(SecretKey&& other) noexcept = default;
SecretKey& SecretKey::operator=(SecretKey&& other) noexcept = default;
SecretKey::~SecretKey() = default;

Result<SecretKey> SecretKey::generate(KeyKind kind, Backend backend) {
  const auto factories = suite::find_backend(backend);
  if (!factories) return pass_on(factories);
  SecretBytes ed25519_seed(kSeedSize);
  SecretBytes ml_dsa_seed(kind == KeyKind::classical ? 0 : kSeedSize);
  random_bytes(ed25519_seed.expose());
  if (kind != KeyKind::classical) random_bytes(ml_dsa_seed.expose());
  return Impl::expand({.ed25519 = ed25519_seed.expose(), .ml_dsa = ml_dsa_seed.expose()},
                      **factories);
}

Result<SecretKey> SecretKey::parse(ByteView file_contents, const PassphraseSource& passphrase,
                                   Backend backend) {
  const auto factories = suite::find_backend(backend);
  if (!factories) return pass_on(factories);
  const Result<SecretBytes> der = suite::open_secret_key_file(file_contents, passphrase);
  if (!der) return pass_on(der);
  const Result<suite::SecretKeyInfo> info = suite::decode_secret_key_info(der->expose());
  if (!info) return pass_on(info);

  Result<SecretKey> key = Impl::expand(info->seeds, **factories);
  if (key && info->public_key && !same_key(*info->public_key, key->public_key())) {
    return fail(Reason::key_malformed, "the public key in the file does not match the secret key");
  }
  return key;
}

Result<SecretKey> SecretKey::load(const std::filesystem::path& path,
                                  const PassphraseSource& passphrase, Backend backend) {
  return suite::load_key_file(path,
                              [&](ByteView file) { return parse(file, passphrase, backend); });
}

const PublicKey& SecretKey::public_key() const noexcept { return *impl_->public_key; }

Backend SecretKey::backend() const noexcept { return impl_->backend; }

Result<SecretBytes> SecretKey::encode(KeyEncoding encoding) const {
  return suite::encode_key_file({.form = KeyForm::secret_key, .der = impl_->key_info()}, encoding);
}

Result<SecretBytes> SecretKey::encrypt(const SecretBytes& passphrase, KeyEncoding encoding) const {
  return suite::encrypt_key_file(impl_->key_info(), passphrase, encoding);
}

Result<Bytes> SecretKey::sign(ByteView message, const SignOptions& options) const {
  if (impl_->ml_dsa) return sign_digest(Sha512::of(message), options);
  if (!options.context.empty()) {
    return fail(Reason::invalid_argument,
                "a context needs a hybrid key, and this one is classical");
  }
  Bytes signature;
  impl_->ed25519.append_signature(signature, message);
  return signature;
}

Result<Bytes> SecretKey::sign_digest(const Sha512Digest& digest, const SignOptions& options) const {
  if (!impl_->ml_dsa) {
    return fail(Reason::invalid_argument,
                "signing a digest needs a hybrid key, and this one is classical");
  }
  if (const Result<void> fits = suite::check_context(options.context); !fits) return pass_on(fits);

  const suite::CompositeMessage message(digest, options.context);
  Result<Bytes> signature =
      impl_->ml_dsa->sign(message.bytes(), bytes_of(kCompositeLabel), options.signing);
  if (signature) {
    signature->reserve(kHybridSignatureSize);
    impl_->ed25519.append_signature(*signature, message.bytes());
  }
  return signature;
}

Result<Bytes> composite_message(const Sha512Digest& digest, ByteView context) {
  if (const Result<void> fits = suite::check_context(context); !fits) return pass_on(fits);
  const suite::CompositeMessage message(digest, context);
  return Bytes(message.bytes().begin(), message.bytes().end());
}

}  // namespace twinseal
