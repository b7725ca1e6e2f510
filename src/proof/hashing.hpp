// SHA-256 and AES-256 as the proof uses them, from OpenSSL.
#pragma once

#include <openssl/evp.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <twinseal/digest.hpp>

#include "base/openssl.hpp"
#include "base/secret_vector.hpp"
#include "merkle/tree.hpp"

namespace twinseal::settle::proof {

using Digest = Sha256Digest;

struct PairHash {
  using Digest = proof::Digest;
  static void parents(std::span<const Digest> children, std::span<Digest> out) {
    for (std::size_t i = 0; i < out.size(); ++i) {
      out[i] = sha256(memory_of(children.subspan(2 * i, 2)));
    }
  }
};

using ColumnTree = merkle::Tree<PairHash>;

// A hash of all that has been added so far, which can go on after it is read.
class RunningHash {
 public:
  RunningHash();
  RunningHash& add(ByteView bytes);
  void read(std::span<std::uint8_t, sizeof(Digest)> out) const;

 private:
  openssl::Owned<EVP_MD_CTX, EVP_MD_CTX_free> context_{EVP_MD_CTX_new()};
};

// AES-256 of the little-endian counters 0, 1 and so on.
class KeyStream {
 public:
  // Keyed with that hash.
  explicit KeyStream(const RunningHash& key);

  void fill(std::span<std::uint8_t> out);

 private:
  void refill();

  openssl::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{EVP_CIPHER_CTX_new()};
  std::uint64_t counter_ = 0;
  Secret<std::array<std::uint64_t, 64>> blocks_;
  std::span<const std::uint8_t> unread_;
};

}  // namespace twinseal::settle::proof
