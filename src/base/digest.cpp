#include <openssl/evp.h>

#include <twinseal/digest.hpp>

#include "base/openssl.hpp"

namespace twinseal {
namespace {

// Kept for the life of the process.
const EVP_MD* fetch_digest(const char* name) {
  const openssl::ErrorScope errors;
  return EVP_MD_fetch(nullptr, name, nullptr);
}

}  // namespace

const EVP_MD* openssl::sha256() {
  static const EVP_MD* const digest = fetch_digest("SHA2-256");
  return digest;
}

const EVP_MD* openssl::sha512() {
  static const EVP_MD* const digest = fetch_digest("SHA2-512");
  return digest;
}

Sha256Digest sha256(ByteView bytes) {
  Sha256Digest digest{};
  openssl::require(EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, openssl::sha256(),
                              nullptr) == 1);
  return digest;
}

struct Sha512::Impl {
  openssl::Owned<EVP_MD_CTX, EVP_MD_CTX_free> context{EVP_MD_CTX_new()};

  void restart() const {
    openssl::require(context && EVP_DigestInit_ex2(context.get(), openssl::sha512(), nullptr) == 1);
  }
};

Sha512::Sha512() : impl_(std::make_unique<Impl>()) { impl_->restart(); }
Sha512::Sha512(Sha512&& other) noexcept = default;
Sha512& Sha512::operator=(Sha512&& other) noexcept = default;
Sha512::~Sha512() = default;

void Sha512::update(ByteView bytes) {
  openssl::require(EVP_DigestUpdate(impl_->context.get(), bytes.data(), bytes.size()) == 1);
}

Sha512Digest Sha512::finish() {
  Sha512Digest digest{};
  openssl::require(EVP_DigestFinal_ex(impl_->context.get(), digest.data(), nullptr) == 1);
  impl_->restart();
  return digest;
}

Sha512Digest Sha512::of(ByteView bytes) {
  Sha512Digest digest{};
  openssl::require(EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, openssl::sha512(),
                              nullptr) == 1);
  return digest;
}

}  // namespace twinseal
