#include <optional>
#include <utility>

#include <twinseal/ml_dsa.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/signature.hpp>

#include "authority/ed25519_message.hpp"
#include "authority/encoding.hpp"
#include "authority/scheme.hpp"
#include "authority/slh_dsa.hpp"
#include "base/openssl_keys.hpp"
#include "suite/key_file.hpp"

namespace twinseal::settle {

// A suite's signature is that of each part that it has, in this order.
struct SigningKey::Impl {
  const Scheme* scheme = nullptr;
  std::optional<SecretKey> core;  // The whole composite, or else Ed25519.
  std::optional<MlDsaSecretKey> ml_dsa;
  SecretBytes slh_dsa;
  std::optional<SuiteKey> public_key;

  // Returns the raw public key.
  Result<std::string> expand(ByteView secret) {
    const auto [classical, post_quantum] = scheme->split(secret);
    const bool composite = scheme->suite == Suite::composite;
    std::string raw;
    Writer out(raw);
    if (!classical.empty()) {
      auto key = SecretKey::parse(
          suite::encode_secret_key_info({classical, composite ? post_quantum : ByteView()})
              .expose());
      if (!key) return pass_on(key);
      out.bytes(SuiteKey::from(core.emplace(std::move(*key)).public_key()).bytes());
    }
    if (scheme->ml_dsa && !composite) {
      auto key = MlDsaSecretKey::from_seed(*scheme->ml_dsa, post_quantum);
      if (!key) return pass_on(key);
      out.bytes(ml_dsa.emplace(std::move(*key)).public_key());
    }
    if (scheme->slh_dsa != nullptr) {
      const Result<void> present = openssl::require_post_quantum("SLH-DSA");
      if (!present) return pass_on(present);
      slh_dsa = SecretBytes(post_quantum);
      out.bytes(slh_dsa::public_key_of(post_quantum));
    }
    return raw;
  }
};

SigningKey::SigningKey(std::unique_ptr<const Impl> impl) : impl_(std::move(impl)) {}
SigningKey::SigningKey(SigningKey&& other) noexcept = default;
SigningKey& SigningKey::operator=(SigningKey&& other) noexcept = default;
SigningKey::~SigningKey() = default;

Result<SigningKey> SigningKey::from(const SuiteSecret& secret) {
  const Result<const Scheme*> scheme = signing_scheme_of(secret.suite());
  if (!scheme) return pass_on(scheme);
  auto key = std::make_unique<Impl>();
  key->scheme = *scheme;
  const Result<std::string> raw = key->expand(secret.expose());
  if (!raw) return pass_on(raw);
  Result<SuiteKey> public_key = SuiteKey::from_bytes(secret.suite(), bytes_of(*raw));
  if (!public_key) return pass_on(public_key);
  key->public_key = std::move(*public_key);
  return SigningKey(std::move(key));
}

Result<SigningKey> SigningKey::generate(Suite suite) {
  const Result<SuiteSecret> secret = SuiteSecret::generate(suite);
  if (!secret) return pass_on(secret);
  return from(*secret);
}

Result<SigningKey> SigningKey::load(const std::filesystem::path& path,
                                    const PassphraseSource& passphrase) {
  return suite::load_key_file(path, [&](ByteView file) -> Result<SigningKey> {
    const Result<SuiteSecret> secret = SuiteSecret::parse(file, passphrase);
    if (!secret) return pass_on(secret);
    return from(*secret);
  });
}

const SuiteKey& SigningKey::public_key() const noexcept { return *impl_->public_key; }

Result<Bytes> SigningKey::sign(Purpose purpose, ByteView message, Signing signing) const {
  if (const Result<void> known = check_purpose(purpose); !known) return pass_on(known);
  if (message.size() > kMaxSignedSize) {
    return fail(Reason::invalid_encoding, "a message must be shorter than 4 GiB");
  }
  const Scheme& scheme = *impl_->scheme;
  const SignatureContext context = signature_context(purpose, scheme.suite);
  if (scheme.suite == Suite::composite) return impl_->core->sign(message, {context, signing});
  if (scheme.slh_dsa != nullptr) {
    return slh_dsa::sign(scheme.slh_dsa, impl_->slh_dsa.expose(), message, context, signing);
  }

  Result<Bytes> signature;
  if (impl_->core) signature = impl_->core->sign(bytes_of(ed25519_message(context, message)));
  if (signature && impl_->ml_dsa) {
    const Result<Bytes> half = impl_->ml_dsa->sign(message, context, signing);
    if (!half) return pass_on(half);
    signature->insert(signature->end(), half->begin(), half->end());
  }
  return signature;
}

}  // namespace twinseal::settle
