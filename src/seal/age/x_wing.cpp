#include "seal/age/x_wing.hpp"

#include <openssl/evp.h>

#include <algorithm>

#include "base/fail.hpp"
#include "hash/shake.hpp"

namespace twinseal::settle::age::x_wing {
namespace {

struct Halves {
  SecretArray<ml_kem::kSharedSecretSize> ss_pq;
  SecretArray<x25519::kSize> ss_t;
};

void combine(const Halves& halves, ByteView ct_t, ByteView ek_t, SharedSecret& secret) {
  const std::array<ByteView, 5> parts = {halves.ss_pq.expose(), halves.ss_t.expose(), ct_t, ek_t,
                                         bytes_of(R"(\.//^\)")};
  const openssl::Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  openssl::require(context && EVP_DigestInit_ex2(context.get(), EVP_sha3_256(), nullptr) == 1);
  for (const ByteView part : parts) {
    openssl::require(EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1);
  }
  openssl::require(EVP_DigestFinal_ex(context.get(), secret.expose().data(), nullptr) == 1);
  wipe_stack();
}

}  // namespace

Result<Ciphertext> encapsulate(std::span<const std::uint8_t, kPublicKeySize> ek,
                               SharedSecret& secret) {
  const auto ek_pq = ml_kem::PublicKey::parse(ek.first<ml_kem::kPublicKeySize>());
  if (!ek_pq) return pass_on(ek_pq);
  const x25519::KeyView ek_t = ek.last<x25519::kSize>();

  Ciphertext ciphertext{};
  Halves halves;
  const auto made = ek_pq->encapsulate(std::span(ciphertext).first<ml_kem::kCiphertextSize>(),
                                       halves.ss_pq.expose());
  if (!made) return pass_on(made);

  SecretArray<x25519::kSize> ephemeral;
  random_bytes(ephemeral.expose());
  if (!x25519::agree(ephemeral.expose(), ek_t, halves.ss_t.expose())) {
    return fail(Reason::invalid_key, "the X25519 public key has small order");
  }
  const auto ct_t = x25519::public_key(ephemeral.expose());
  std::ranges::copy(ct_t, ciphertext.begin() + ml_kem::kCiphertextSize);
  combine(halves, ct_t, ek_t, secret);
  return ciphertext;
}

Result<SecretKey> SecretKey::from_seed(std::span<const std::uint8_t, kSeedSize> seed) {
  SecretArray<ml_kem::kSeedSize + x25519::kSize> storage;
  const std::span expanded(storage.expose());
  hash::shake({.input = {seed}, .output = expanded});
  wipe_stack();
  auto dk_pq = ml_kem::SecretKey::from_seed(expanded.first<ml_kem::kSeedSize>());
  if (!dk_pq) return pass_on(dk_pq);
  return SecretKey(seed, std::move(*dk_pq), expanded.last<x25519::kSize>());
}

Bytes SecretKey::public_key() const {
  Bytes ek(kPublicKeySize);
  std::ranges::copy(ek_t_, std::ranges::copy(dk_pq_.public_key(), ek.begin()).out);
  return ek;
}

Result<void> SecretKey::decapsulate(const Ciphertext& ciphertext, SharedSecret& secret) const {
  const auto ct_pq = std::span(ciphertext).first<ml_kem::kCiphertextSize>();
  const auto ct_t = std::span(ciphertext).last<x25519::kSize>();
  Halves halves;
  if (auto done = dk_pq_.decapsulate(ct_pq, halves.ss_pq.expose()); !done) return done;
  if (!x25519::agree(dk_t_.expose().first<x25519::kSize>(), ct_t, halves.ss_t.expose())) {
    return fail(Reason::invalid_ciphertext, "a recipient's X25519 share has small order");
  }
  combine(halves, ct_t, ek_t_, secret);
  return {};
}

}  // namespace twinseal::settle::age::x_wing
