// HKDF-SHA256 (RFC 5869), from OpenSSL.
#pragma once

#include <openssl/core_names.h>
#include <openssl/hmac.h>
#include <openssl/kdf.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <twinseal/bytes.hpp>

#include "base/openssl_keys.hpp"

namespace twinseal::settle::hkdf {

inline constexpr std::size_t kPrkSize = 32;

inline void run(int mode, ByteView salt, ByteView key, ByteView info, std::span<std::uint8_t> out) {
  // Kept for the life of the process.
  static EVP_KDF* const algorithm = EVP_KDF_fetch(nullptr, OSSL_KDF_NAME_HKDF, nullptr);
  const openssl::Owned<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(algorithm));
  const std::array parameters = {
      OSSL_PARAM_construct_int(OSSL_KDF_PARAM_MODE, &mode),
      OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, const_cast<char*>("SHA2-256"), 0),
      openssl::bytes_parameter(OSSL_KDF_PARAM_SALT, salt),
      openssl::bytes_parameter(OSSL_KDF_PARAM_KEY, key),
      openssl::bytes_parameter(OSSL_KDF_PARAM_INFO, info),
      OSSL_PARAM_construct_end()};
  openssl::require(context &&
                   EVP_KDF_derive(context.get(), out.data(), out.size(), parameters.data()) == 1);
}

// This is HMAC-SHA256 of `ikm`, with `salt` as its key. OpenSSL's HKDF would not wipe a secret
// salt.
inline void extract(ByteView salt, ByteView ikm, std::span<std::uint8_t, kPrkSize> prk) {
  openssl::require(HMAC(openssl::sha256(), openssl::non_null(salt), static_cast<int>(salt.size()),
                        openssl::non_null(ikm), ikm.size(), prk.data(), nullptr) != nullptr);
}

inline void expand(ByteView prk, ByteView info, std::span<std::uint8_t> out) {
  run(EVP_KDF_HKDF_MODE_EXPAND_ONLY, {}, prk, info, out);
}

// Extract, with a public salt, then expand.
inline void derive(ByteView salt, ByteView ikm, ByteView info, std::span<std::uint8_t> out) {
  run(EVP_KDF_HKDF_MODE_EXTRACT_AND_EXPAND, salt, ikm, info, out);
}

}  // namespace twinseal::settle::hkdf
