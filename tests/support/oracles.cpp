#include "support/oracles.hpp"

#include <openssl/evp.h>

#include <array>
#include <memory>
#include <stdexcept>

#include <twinseal/ml_dsa.hpp>

namespace twinseal::test {

Bytes openssl_hash(const char* algorithm, ByteView message, std::size_t size) {
  const EVP_MD* md = EVP_get_digestbyname(algorithm);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  Bytes digest(size);
  if (EVP_DigestInit(context.get(), md) != 1 ||
      EVP_DigestUpdate(context.get(), message.data(), message.size()) != 1 ||
      ((EVP_MD_get_flags(md) & EVP_MD_FLAG_XOF) != 0
           ? EVP_DigestFinalXOF(context.get(), digest.data(), size)
           : EVP_DigestFinal(context.get(), digest.data(), nullptr)) != 1) {
    throw std::runtime_error("OpenSSL could not hash");
  }
  return digest;
}

bool accepts_ml_dsa_65(ByteView key, ByteView message, ByteView context, ByteView signature) {
  if (!OPENSSL_VERSION_PREREQ(3, 5)) {
    const MlDsaPublicKey ours = MlDsaPublicKey::parse(MlDsaSet::ml_dsa_65, key).value();
    return ours.verify(message, signature, context);
  }
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> theirs(
      EVP_PKEY_new_raw_public_key_ex(nullptr, "ML-DSA-65", nullptr, key.data(), key.size()),
      EVP_PKEY_free);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> verifier(EVP_MD_CTX_new(),
                                                                         EVP_MD_CTX_free);
  Bytes label(context.begin(), context.end());
  const std::array settings = {
      OSSL_PARAM_construct_octet_string("context-string", label.data(), label.size()),
      OSSL_PARAM_construct_end()};
  if (EVP_DigestVerifyInit_ex(verifier.get(), nullptr, nullptr, nullptr, nullptr, theirs.get(),
                              label.empty() ? nullptr : settings.data()) != 1) {
    throw std::runtime_error("OpenSSL could not start to verify");
  }
  return EVP_DigestVerify(verifier.get(), signature.data(), signature.size(), message.data(),
                          message.size()) == 1;
}

}  // namespace twinseal::test
