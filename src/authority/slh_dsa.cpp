#include "authority/slh_dsa.hpp"

#include <array>

#include "base/openssl_keys.hpp"

namespace twinseal::settle::slh_dsa {
namespace {

using Operation = openssl::Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

// Spelt out, since OpenSSL 3.0's headers lack the names.
constexpr const char* kSeed = "seed";
constexpr const char* kContext = "context-string";
constexpr const char* kDeterministic = "deterministic";

}  // namespace

Result<void> complete_secret_key(const char* set, std::span<std::uint8_t> key) {
  if (Result<void> present = openssl::require_post_quantum("SLH-DSA"); !present) return present;
  const openssl::ErrorScope errors;
  const openssl::KeyContext generator(EVP_PKEY_CTX_new_from_name(nullptr, set, nullptr));
  const std::array parameters = {openssl::bytes_parameter(kSeed, key.first(key.size() / 4 * 3)),
                                 OSSL_PARAM_construct_end()};
  EVP_PKEY* made = nullptr;
  const bool generated = generator && EVP_PKEY_keygen_init(generator.get()) == 1 &&
                         EVP_PKEY_CTX_set_params(generator.get(), parameters.data()) == 1 &&
                         EVP_PKEY_generate(generator.get(), &made) == 1;
  const openssl::Key pair(made);
  std::size_t size = key.size();
  if (generated && EVP_PKEY_get_raw_private_key(pair.get(), key.data(), &size) == 1) return {};
  return openssl::failure("make an SLH-DSA key");
}

Result<Bytes> sign(const char* set, ByteView secret_key, ByteView message, ByteView context,
                   Signing signing) {
  if (const auto present = openssl::require_post_quantum("SLH-DSA"); !present) {
    return pass_on(present);
  }
  const openssl::ErrorScope errors;
  const openssl::Key key(
      EVP_PKEY_new_raw_private_key_ex(nullptr, set, nullptr, secret_key.data(), secret_key.size()));
  const Operation operation(EVP_MD_CTX_new());
  const std::array parameters = {
      openssl::bytes_parameter(kContext, context),
      openssl::flag_parameter(kDeterministic, signing == Signing::deterministic),
      OSSL_PARAM_construct_end()};
  Bytes signature(key ? EVP_PKEY_get_size(key.get()) : 0);
  std::size_t size = signature.size();
  if (key && operation &&
      EVP_DigestSignInit_ex(operation.get(), nullptr, nullptr, nullptr, nullptr, key.get(),
                            parameters.data()) == 1 &&
      EVP_DigestSign(operation.get(), signature.data(), &size, openssl::non_null(message),
                     message.size()) == 1) {
    return signature;
  }
  return openssl::failure("sign with SLH-DSA");
}

Result<bool> verify(const char* set, ByteView public_key, ByteView message, ByteView context,
                    ByteView signature) {
  if (const auto present = openssl::require_post_quantum("SLH-DSA"); !present) {
    return pass_on(present);
  }
  // Any bytes of the right length are a key.
  const openssl::Key key = openssl::import_public_key(set, public_key);
  if (!key) return fail(Reason::unavailable, "OpenSSL's configuration offers no {}", set);
  return openssl::unless_out_of_memory([&] {
    const Operation operation(EVP_MD_CTX_new());
    const std::array parameters = {openssl::bytes_parameter(kContext, context),
                                   OSSL_PARAM_construct_end()};
    return operation &&
           EVP_DigestVerifyInit_ex(operation.get(), nullptr, nullptr, nullptr, nullptr, key.get(),
                                   parameters.data()) == 1 &&
           EVP_DigestVerify(operation.get(), signature.data(), signature.size(),
                            openssl::non_null(message), message.size()) == 1;
  });
}

}  // namespace twinseal::settle::slh_dsa
