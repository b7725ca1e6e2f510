// ML-DSA and Ed25519 verification by OpenSSL 3.5 or later.
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/params.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "base/fail.hpp"
#include "base/lifetimes.hpp"
#include "base/openssl_keys.hpp"
#include "base/secret.hpp"
#include "ed25519/ed25519.hpp"
#include "mldsa/params.hpp"
#include "suite/backend.hpp"

namespace twinseal::suite {
namespace {

using openssl::bytes_parameter;
using openssl::failure;
using openssl::flag_parameter;
using openssl::import_public_key;
using openssl::Key;
using openssl::KeyContext;
using openssl::non_null;
using Scheme = openssl::Owned<EVP_SIGNATURE, EVP_SIGNATURE_free>;

// The name of both the key type and the signature scheme.
const char* openssl_name(MlDsaSet set) {
  if (set == MlDsaSet::ml_dsa_44) return "ML-DSA-44";
  return set == MlDsaSet::ml_dsa_65 ? "ML-DSA-65" : "ML-DSA-87";
}

// What is signed, and the parameter that says how to read it.
struct Input {
  ByteView bytes;
  OSSL_PARAM reading;
};

Input message_input(ByteView message, ByteView context) {
  if (context.empty()) return {message, OSSL_PARAM_construct_end()};
  return {message, bytes_parameter(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, context)};
}

Input mu_input(const MlDsaMu& mu) { return {mu, flag_parameter(OSSL_SIGNATURE_PARAM_MU, true)}; }

// Any failure inside OpenSSL, but for lack of memory, counts as a signature that does not hold.
bool holds(const char* scheme_name, const Key& key, const Input& input, ByteView signature) {
  if (!key) return false;
  return openssl::unless_out_of_memory([&] {
    const Scheme scheme(EVP_SIGNATURE_fetch(nullptr, scheme_name, nullptr));
    const KeyContext operation(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
    const std::array parameters = {input.reading, OSSL_PARAM_construct_end()};
    return scheme && operation &&
           EVP_PKEY_verify_message_init(operation.get(), scheme.get(), parameters.data()) == 1 &&
           EVP_PKEY_verify(operation.get(), signature.data(), signature.size(),
                           non_null(input.bytes), input.bytes.size()) == 1;
  });
}

bool shake256(std::initializer_list<ByteView> parts, std::span<std::uint8_t> out) {
  const openssl::Owned<EVP_MD_CTX, EVP_MD_CTX_free> hash(EVP_MD_CTX_new());
  const auto absorb = [&](ByteView part) {
    return EVP_DigestUpdate(hash.get(), part.data(), part.size()) == 1;
  };
  return hash && EVP_DigestInit_ex2(hash.get(), EVP_shake256(), nullptr) == 1 &&
         std::ranges::all_of(parts, absorb) &&
         EVP_DigestFinalXOF(hash.get(), out.data(), out.size()) == 1;
}

class OpensslPublicKey final : public MlDsaPublicKey::Impl {
 public:
  OpensslPublicKey(MlDsaSet set, ByteView encoded, Key key)
      : set_(set), encoded_(encoded.begin(), encoded.end()), key_(std::move(key)) {}

  MlDsaSet set() const noexcept override { return set_; }
  ByteView bytes() const noexcept override { return encoded_; }

  // FIPS 204, Algorithm 3, line 5, and Algorithm 8, lines 6 and 7.
  Result<MlDsaMu> mu(ByteView message, ByteView context) const override {
    const openssl::ErrorScope errors;
    const std::array<std::uint8_t, 2> header = {0, static_cast<std::uint8_t>(context.size())};
    std::array<std::uint8_t, 64> tr{};
    MlDsaMu mu{};
    if (shake256({encoded_}, tr) && shake256({tr, header, context, message}, mu)) return mu;
    return failure("compute SHAKE256");
  }

  bool verify(ByteView message, ByteView context, ByteView signature) const override {
    return holds(openssl_name(set_), key_, message_input(message, context), signature);
  }

  bool verify_mu(const MlDsaMu& mu, ByteView signature) const override {
    return holds(openssl_name(set_), key_, mu_input(mu), signature);
  }

 private:
  MlDsaSet set_;
  Bytes encoded_;
  Key key_;
};

class OpensslSecretKey final : public MlDsaSecretKey::Impl {
 public:
  OpensslSecretKey(MlDsaSet set, Bytes public_key, Key key)
      : set_(set), public_key_(std::move(public_key)), key_(std::move(key)) {}

  ByteView public_key() const noexcept override { return public_key_; }

  Result<Bytes> sign(ByteView message, ByteView context, Signing signing) const override {
    return sign_input(message_input(message, context), signing);
  }

  Result<Bytes> sign_mu(const MlDsaMu& mu, Signing signing) const override {
    return sign_input(mu_input(mu), signing);
  }

 private:
  Result<Bytes> sign_input(const Input& input, Signing signing) const {
    const openssl::ErrorScope errors;
    const Scheme scheme(EVP_SIGNATURE_fetch(nullptr, openssl_name(set_), nullptr));
    const KeyContext operation(EVP_PKEY_CTX_new_from_pkey(nullptr, key_.get(), nullptr));
    const std::array parameters = {
        flag_parameter(OSSL_SIGNATURE_PARAM_DETERMINISTIC, signing == Signing::deterministic),
        input.reading, OSSL_PARAM_construct_end()};
    Bytes signature(mldsa::find_params(set_)->signature_size());
    std::size_t size = signature.size();
    const bool made =
        scheme && operation &&
        EVP_PKEY_sign_message_init(operation.get(), scheme.get(), parameters.data()) == 1 &&
        EVP_PKEY_sign(operation.get(), signature.data(), &size, non_null(input.bytes),
                      input.bytes.size()) == 1;
    wipe_stack();
    if (!made || size != signature.size()) return failure("sign with ML-DSA");
    return signature;
  }

  MlDsaSet set_;
  Bytes public_key_;
  Key key_;
};

// OpenSSL requires S < L and compares R's bytes, without the cofactor. It is laxer than the strict
// rule only in taking any key that decodes, and an R of small order.
SignatureStatus check_ed25519(const SignatureHalf& half) {
  if (!ed25519::is_valid_public_key(half.key)) return SignatureStatus::bad_ed25519_key;
  const bool valid =
      !ed25519::has_small_order(half.signature.first(kEd25519KeySize)) &&
      holds(half.context.empty() ? "ED25519" : "ED25519ctx", import_public_key("ED25519", half.key),
            message_input(half.message, half.context), half.signature);
  return valid ? SignatureStatus::valid : SignatureStatus::bad_ed25519_signature;
}

SignatureStatus check_ml_dsa(MlDsaSet set, const SignatureHalf& half) {
  const bool valid = holds(openssl_name(set), import_public_key(openssl_name(set), half.key),
                           message_input(half.message, half.context), half.signature);
  return valid ? SignatureStatus::valid : SignatureStatus::bad_ml_dsa_signature;
}

SignatureStatus check(const BatchItem& item) {
  const SignatureStatus status =
      item.ed25519 ? check_ed25519(*item.ed25519) : SignatureStatus::valid;
  if (status != SignatureStatus::valid || !item.ml_dsa) return status;
  return check_ml_dsa(item.ml_dsa_set, *item.ml_dsa);
}

// OpenSSL expands a key afresh for each verification, so there is nothing worth keeping.
class OpensslVerifier final : public Verifier::Impl {
 public:
  void verify(std::span<const BatchItem> items, std::span<SignatureStatus> statuses) override {
    std::ranges::transform(items, statuses.begin(), check);
  }
  void prepare(const PublicKey& /*key*/) override {}
  std::size_t cached_bytes() const override { return 0; }
};

Result<std::shared_ptr<const MlDsaPublicKey::Impl>> make_public_key(MlDsaSet set,
                                                                    ByteView encoded) {
  Key key = import_public_key(openssl_name(set), encoded);
  if (!key) return fail(Reason::unavailable, "OpenSSL could not import an ML-DSA key");
  return std::make_shared<OpensslPublicKey>(set, encoded, std::move(key));
}

Result<std::unique_ptr<const MlDsaSecretKey::Impl>> make_secret_key(MlDsaSet set, ByteView seed) {
  const openssl::ErrorScope errors;
  const KeyContext operation(EVP_PKEY_CTX_new_from_name(nullptr, openssl_name(set), nullptr));
  const std::array parameters = {bytes_parameter(OSSL_PKEY_PARAM_ML_DSA_SEED, seed),
                                 OSSL_PARAM_construct_end()};
  EVP_PKEY* generated = nullptr;
  const bool made = operation && EVP_PKEY_keygen_init(operation.get()) == 1 &&
                    EVP_PKEY_CTX_set_params(operation.get(), parameters.data()) == 1 &&
                    EVP_PKEY_generate(operation.get(), &generated) == 1;
  Key key(generated);
  wipe_stack();

  Bytes public_key(mldsa::find_params(set)->public_key_size());
  std::size_t size = public_key.size();
  if (!made || EVP_PKEY_get_raw_public_key(key.get(), public_key.data(), &size) != 1) {
    return failure("expand an ML-DSA seed");
  }
  return std::make_unique<OpensslSecretKey>(set, std::move(public_key), std::move(key));
}

Result<std::shared_ptr<Verifier::Impl>> make_verifier(std::size_t /*cache_bytes*/) {
  return std::make_shared<OpensslVerifier>();
}

// Asked up front, so that a missing algorithm is not taken for a bad signature.
Result<const BackendFactories*> load_backend() {
  const openssl::ErrorScope errors;
  for (const char* name : {"ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "ED25519", "ED25519ctx"}) {
    if (!Scheme(EVP_SIGNATURE_fetch(nullptr, name, nullptr))) {
      return fail(Reason::unavailable, "OpenSSL's configuration loads no provider of {}", name);
    }
  }
  static constexpr BackendFactories kFactories = {.id = Backend::openssl,
                                                  .public_key = make_public_key,
                                                  .secret_key = make_secret_key,
                                                  .verifier = make_verifier};
  return &kFactories;
}

}  // namespace

Result<const BackendFactories*> openssl_backend() {
  static const auto& backend = never_destroyed(load_backend());
  return backend;
}

}  // namespace twinseal::suite
