// AES-256-GCM and ChaCha20-Poly1305, from OpenSSL.
#pragma once

#include <openssl/evp.h>

#include <cassert>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <span>

#include <twinseal/bytes.hpp>

#include "base/openssl.hpp"
#include "base/secret.hpp"

namespace twinseal::settle {

// One key, for any number of messages below 2 GiB. A ciphertext is as long as its plaintext, and
// its tag goes apart. For one thread at a time. OpenSSL wipes the key.
class Aead {
 public:
  enum class Cipher : std::uint8_t { aes_256_gcm, chacha20_poly1305 };

  static constexpr std::size_t kKeySize = 32;
  static constexpr std::size_t kNonceSize = 12;
  static constexpr std::size_t kTagSize = 16;

  using NonceView = std::span<const std::uint8_t, kNonceSize>;

  Aead(Cipher cipher, std::span<const std::uint8_t, kKeySize> key) {
    openssl::require(context_ && EVP_EncryptInit_ex2(context_.get(), algorithm(cipher), key.data(),
                                                     nullptr, nullptr) == 1);
  }

  void seal(NonceView nonce, ByteView aad, ByteView plaintext, std::span<std::uint8_t> ciphertext,
            std::span<std::uint8_t, kTagSize> tag) {
    openssl::require(EVP_EncryptInit_ex2(context_.get(), nullptr, nullptr, nonce.data(), nullptr) ==
                     1);
    update(aad, plaintext, ciphertext);
    openssl::require(finish() && EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG,
                                                     kTagSize, tag.data()) == 1);
  }

  // False, with `plaintext` all zeros, unless the tag is right.
  [[nodiscard]] bool open(NonceView nonce, ByteView aad, ByteView ciphertext,
                          std::span<const std::uint8_t, kTagSize> tag,
                          std::span<std::uint8_t> plaintext) {
    const openssl::ErrorScope errors;
    openssl::require(EVP_DecryptInit_ex2(context_.get(), nullptr, nullptr, nonce.data(), nullptr) ==
                         1 &&
                     EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_TAG, kTagSize,
                                         const_cast<std::uint8_t*>(tag.data())) == 1);
    update(aad, ciphertext, plaintext);
    const bool authentic = finish();
    if (!authentic) wipe(plaintext.data(), plaintext.size());
    return authentic;
  }

 private:
  // Kept for the life of the process.
  static const EVP_CIPHER* algorithm(Cipher cipher) {
    if (cipher == Cipher::aes_256_gcm) {
      static const EVP_CIPHER* const aes = EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr);
      return aes;
    }
    static const EVP_CIPHER* const chacha = EVP_CIPHER_fetch(nullptr, "ChaCha20-Poly1305", nullptr);
    return chacha;
  }

  void update(ByteView aad, ByteView in, std::span<std::uint8_t> out) {
    assert(in.size() == out.size() && in.size() <= INT_MAX && aad.size() <= INT_MAX);
    const auto feed = [this](std::uint8_t* to, ByteView from) {
      int written = 0;
      return from.empty() || EVP_CipherUpdate(context_.get(), to, &written, from.data(),
                                              static_cast<int>(from.size())) == 1;
    };
    openssl::require(feed(nullptr, aad) && feed(out.data(), in));
  }

  // Neither cipher holds bytes back, so nothing is written.
  [[nodiscard]] bool finish() {
    std::uint8_t nothing = 0;
    int written = 0;
    return EVP_CipherFinal_ex(context_.get(), &nothing, &written) == 1;
  }

  openssl::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{EVP_CIPHER_CTX_new()};
};

}  // namespace twinseal::settle
