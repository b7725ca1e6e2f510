#include "seal/hybrid_kem.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "authority/encoding.hpp"
#include "seal/hkdf.hpp"

namespace twinseal::settle::hybrid_kem {

void combine(const Halves& halves, CiphertextView ciphertext, SharedKey& key) {
  std::string suite;
  Writer out(suite);
  write_suite(out, Suite::x25519_ml_kem_768);

  SecretArray<sizeof halves + kCiphertextSize + 4> ikm;
  auto* end = ikm.expose().data();
  for (const ByteView part : std::array<ByteView, 4>{halves.ss_x.expose(), halves.ss_m.expose(),
                                                     ciphertext, bytes_of(suite)}) {
    end = std::ranges::copy(part, end).out;
  }
  hkdf::derive(bytes_of("ZKFMI:HYBRID-KEM:v1"), ikm.expose(),
               bytes_of("ZKFMI:HYBRID-KEM:SESSION:v1"), key.expose());
  wipe_stack();
}

Result<PublicKey> PublicKey::parse(ByteView bytes) {
  if (bytes.size() != kPublicKeySize) {
    return fail(Reason::invalid_key, "a sealing key has {} bytes, not {}", kPublicKeySize,
                bytes.size());
  }
  Result<ml_kem::PublicKey> ek = ml_kem::PublicKey::parse(bytes.subspan(x25519::kSize));
  if (!ek) return pass_on(ek);
  return PublicKey(bytes, std::move(*ek));
}

Result<Bytes> PublicKey::encapsulate(SharedKey& key, const Coins* fixed) const {
  SecretArray<x25519::kSize> e;
  std::optional<std::span<const std::uint8_t, ml_kem::kRandomnessSize>> m;
  if (fixed == nullptr) {
    random_bytes(e.expose());
  } else {
    e.expose() = fixed->e;
    m = fixed->m;
  }

  Halves halves;
  if (!x25519::agree(e.expose(), bytes().first<x25519::kSize>(), halves.ss_x.expose())) {
    return fail(Reason::invalid_key, "the X25519 public key has small order");
  }
  Bytes ciphertext(kCiphertextSize);
  std::ranges::copy(x25519::public_key(e.expose()), ciphertext.begin());
  const Result<void> made = ek_.encapsulate(std::span(ciphertext).last<ml_kem::kCiphertextSize>(),
                                            halves.ss_m.expose(), m);
  if (!made) return pass_on(made);
  combine(halves, CiphertextView(ciphertext), key);
  return ciphertext;
}

SecretKey::SecretKey(x25519::KeyView x_sk, ml_kem::SecretKey dk)
    : x_sk_(x_sk), dk_(std::move(dk)), public_key_(kPublicKeySize) {
  std::ranges::copy(dk_.public_key(),
                    std::ranges::copy(x25519::public_key(x_sk), public_key_.begin()).out);
}

Result<SecretKey> SecretKey::expand(std::span<const std::uint8_t, kSecretKeySize> secret) {
  Result<ml_kem::SecretKey> dk = ml_kem::SecretKey::from_seed(secret.last<ml_kem::kSeedSize>());
  if (!dk) return pass_on(dk);
  return SecretKey(secret.first<x25519::kSize>(), std::move(*dk));
}

Result<void> SecretKey::decapsulate(ByteView ciphertext, SharedKey& key) const {
  if (ciphertext.size() != kCiphertextSize) {
    return fail(Reason::invalid_ciphertext, "a KEM ciphertext has {} bytes, not {}",
                kCiphertextSize, ciphertext.size());
  }
  Halves halves;
  if (!x25519::agree(x_sk_.expose().first<x25519::kSize>(), ciphertext.first<x25519::kSize>(),
                     halves.ss_x.expose())) {
    return fail(Reason::invalid_ciphertext, "the X25519 share has small order");
  }
  Result<void> done =
      dk_.decapsulate(ciphertext.last<ml_kem::kCiphertextSize>(), halves.ss_m.expose());
  if (done) combine(halves, CiphertextView(ciphertext), key);
  return done;
}

}  // namespace twinseal::settle::hybrid_kem
