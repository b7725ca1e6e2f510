// OpenSSL's keys, and the parameters of operations on them.
#pragma once

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/params.h>

#include <array>
#include <string_view>

#include <twinseal/bytes.hpp>

#include "base/fail.hpp"
#include "base/openssl.hpp"

namespace twinseal::openssl {

using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using KeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

// Code that needs OpenSSL's post-quantum algorithms compiles with 3.0 too, and asks this first.
[[nodiscard]] inline Result<void> require_post_quantum(std::string_view feature) {
  if (OPENSSL_version_major() > 3 || OPENSSL_version_minor() >= 5) return {};
  return fail(Reason::unavailable,
              "{} needs OpenSSL 3.5 or later, and this build has {}: install it, or put "
              "micromamba, mamba or conda on the PATH, and run \"./run build\" again",
              feature, OpenSSL_version(OPENSSL_VERSION_STRING));
}

[[nodiscard]] inline std::unexpected<Error> failure(std::string_view action) {
  const char* cause = ERR_reason_error_string(ERR_peek_last_error());
  return fail(Reason::unavailable, "OpenSSL could not {}: {}", action,
              cause != nullptr ? cause : "it gave no reason");
}

// OpenSSL takes a null pointer for a missing argument, not an empty one.
[[nodiscard]] inline const std::uint8_t* non_null(ByteView bytes) {
  static constexpr std::uint8_t kNothing = 0;
  return bytes.empty() ? &kNothing : bytes.data();
}

// OpenSSL only reads a parameter that is given to it.
[[nodiscard]] inline OSSL_PARAM bytes_parameter(const char* name, ByteView bytes) {
  return OSSL_PARAM_construct_octet_string(name, const_cast<std::uint8_t*>(non_null(bytes)),
                                           bytes.size());
}

[[nodiscard]] inline OSSL_PARAM flag_parameter(const char* name, bool value) {
  static constexpr std::array<int, 2> kValues = {0, 1};
  return OSSL_PARAM_construct_int(name, const_cast<int*>(&kValues[value ? 1 : 0]));
}

[[nodiscard]] inline Key import_public_key(const char* type, ByteView encoded) {
  return openssl::unless_out_of_memory([&] {
    return Key(
        EVP_PKEY_new_raw_public_key_ex(nullptr, type, nullptr, encoded.data(), encoded.size()));
  });
}

}  // namespace twinseal::openssl
