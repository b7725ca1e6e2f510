#include "proof/hashing.hpp"

#include <algorithm>

namespace twinseal::settle::proof {

RunningHash::RunningHash() {
  openssl::require(context_ && EVP_DigestInit_ex2(context_.get(), openssl::sha256(), nullptr) == 1);
}

RunningHash& RunningHash::add(ByteView bytes) {
  openssl::require(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
  return *this;
}

void RunningHash::read(std::span<std::uint8_t, sizeof(Digest)> out) const {
  const openssl::Owned<EVP_MD_CTX, EVP_MD_CTX_free> copy(EVP_MD_CTX_new());
  openssl::require(copy && EVP_MD_CTX_copy_ex(copy.get(), context_.get()) == 1 &&
                   EVP_DigestFinal_ex(copy.get(), out.data(), nullptr) == 1);
}

KeyStream::KeyStream(const RunningHash& key) {
  // Kept for the life of the process.
  static const EVP_CIPHER* const aes = EVP_CIPHER_fetch(nullptr, "AES-256-ECB", nullptr);
  Secret<Digest> digest;
  key.read(digest.expose());
  openssl::require(context_ && EVP_EncryptInit_ex2(context_.get(), aes, digest.expose().data(),
                                                   nullptr, nullptr) == 1);
}

void KeyStream::fill(std::span<std::uint8_t> out) {
  while (!out.empty()) {
    if (unread_.empty()) refill();
    const std::size_t count = std::min(out.size(), unread_.size());
    std::copy_n(unread_.begin(), count, out.begin());
    out = out.subspan(count);
    unread_ = unread_.subspan(count);
  }
}

void KeyStream::refill() {
  const std::span<std::uint64_t> words = blocks_.expose();
  for (std::size_t i = 0; i < words.size(); i += 2) {
    words[i] = counter_++;
    words[i + 1] = 0;
  }
  const std::span bytes = memory_of(words);
  int written = 0;
  openssl::require(EVP_EncryptUpdate(context_.get(), bytes.data(), &written, bytes.data(),
                                     static_cast<int>(bytes.size())) == 1);
  unread_ = bytes;
}

}  // namespace twinseal::settle::proof
