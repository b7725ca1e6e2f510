#include "seal/ml_kem.hpp"

#include "base/secret.hpp"

namespace twinseal::settle::ml_kem {
namespace {

constexpr const char* kName = "ML-KEM-768";

// OpenSSL 3.0's headers lack these.
constexpr const char* kSeedParameter = "seed";
constexpr const char* kRandomnessParameter = "ikme";

openssl::KeyContext operation_on(const openssl::Key& key) {
  return openssl::KeyContext(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
}

// Asked before a key is imported, so that a missing algorithm is not taken for a bad key.
Result<void> require_algorithm() {
  if (auto recent = openssl::require_post_quantum(kName); !recent) return recent;
  static const bool offered =
      openssl::unless_out_of_memory([] {
        return openssl::KeyContext(EVP_PKEY_CTX_new_from_name(nullptr, kName, nullptr));
      }) != nullptr;
  if (!offered) return fail(Reason::unavailable, "OpenSSL's configuration offers no {}", kName);
  return {};
}

}  // namespace

Result<PublicKey> PublicKey::parse(ByteView ek) {
  if (const auto available = require_algorithm(); !available) return pass_on(available);
  if (ek.size() != kPublicKeySize) {
    return fail(Reason::invalid_key, "an {} public key has {} bytes, and this has {}", kName,
                kPublicKeySize, ek.size());
  }
  openssl::Key key = openssl::import_public_key(kName, ek);
  if (!key) {
    return fail(Reason::invalid_key, "the {} public key has a coefficient out of range", kName);
  }
  return PublicKey(std::move(key));
}

Result<void> PublicKey::encapsulate(
    std::span<std::uint8_t, kCiphertextSize> ciphertext,
    std::span<std::uint8_t, kSharedSecretSize> shared_secret,
    std::optional<std::span<const std::uint8_t, kRandomnessSize>> m) const {
  const openssl::ErrorScope errors;
  const openssl::KeyContext operation = operation_on(key_);
  const std::array parameters = {
      m ? openssl::bytes_parameter(kRandomnessParameter, *m) : OSSL_PARAM_construct_end(),
      OSSL_PARAM_construct_end()};
  std::size_t ciphertext_size = ciphertext.size();
  std::size_t secret_size = shared_secret.size();
  const bool done = operation &&
                    EVP_PKEY_encapsulate_init(operation.get(), parameters.data()) == 1 &&
                    EVP_PKEY_encapsulate(operation.get(), ciphertext.data(), &ciphertext_size,
                                         shared_secret.data(), &secret_size) == 1;
  wipe_stack();
  if (!done) return openssl::failure("encapsulate with ML-KEM");
  return {};
}

SecretKey::SecretKey(openssl::Key key) : key_(std::move(key)) {
  std::size_t size = ek_.size();
  openssl::require(EVP_PKEY_get_raw_public_key(key_.get(), ek_.data(), &size) == 1);
}

Result<SecretKey> SecretKey::from_seed(std::span<const std::uint8_t, kSeedSize> seed) {
  if (const auto available = require_algorithm(); !available) return pass_on(available);
  const openssl::ErrorScope errors;
  const openssl::KeyContext operation(EVP_PKEY_CTX_new_from_name(nullptr, kName, nullptr));
  const std::array parameters = {openssl::bytes_parameter(kSeedParameter, seed),
                                 OSSL_PARAM_construct_end()};
  EVP_PKEY* generated = nullptr;
  const bool made = operation && EVP_PKEY_keygen_init(operation.get()) == 1 &&
                    EVP_PKEY_CTX_set_params(operation.get(), parameters.data()) == 1 &&
                    EVP_PKEY_generate(operation.get(), &generated) == 1;
  openssl::Key key(generated);
  wipe_stack();
  if (!made) return openssl::failure("expand an ML-KEM seed");
  return SecretKey(std::move(key));
}

Result<SecretKey> SecretKey::from_expanded(ByteView dk) {
  if (const auto available = require_algorithm(); !available) return pass_on(available);
  if (dk.size() != kExpandedKeySize) {
    return fail(Reason::invalid_key, "an expanded {} key has {} bytes, and this has {}", kName,
                kExpandedKeySize, dk.size());
  }
  openssl::Key key = openssl::unless_out_of_memory([&] {
    return openssl::Key(
        EVP_PKEY_new_raw_private_key_ex(nullptr, kName, nullptr, dk.data(), dk.size()));
  });
  wipe_stack();
  if (!key) return fail(Reason::invalid_key, "the parts of the {} key do not agree", kName);
  return SecretKey(std::move(key));
}

Result<void> SecretKey::decapsulate(
    std::span<const std::uint8_t, kCiphertextSize> ciphertext,
    std::span<std::uint8_t, kSharedSecretSize> shared_secret) const {
  const openssl::ErrorScope errors;
  const openssl::KeyContext operation = operation_on(key_);
  std::size_t size = shared_secret.size();
  const bool done = operation && EVP_PKEY_decapsulate_init(operation.get(), nullptr) == 1 &&
                    EVP_PKEY_decapsulate(operation.get(), shared_secret.data(), &size,
                                         ciphertext.data(), ciphertext.size()) == 1;
  wipe_stack();
  if (!done) return openssl::failure("decapsulate with ML-KEM");
  return {};
}

}  // namespace twinseal::settle::ml_kem
