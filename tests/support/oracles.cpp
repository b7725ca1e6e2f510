#include "support/oracles.hpp"

#include <openssl/evp.h>

#include <memory>
#include <stdexcept>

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

}  // namespace twinseal::test
