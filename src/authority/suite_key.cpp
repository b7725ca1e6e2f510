#include <sodium.h>

#include <algorithm>
#include <array>

#include <twinseal/settle/keys.hpp>

#include "authority/encoding.hpp"
#include "authority/scheme.hpp"
#include "ed25519/ed25519.hpp"
#include "suite/key_file.hpp"

namespace twinseal::settle {
namespace {

// Little-endian, below 2^255 - 19, and not of small order, which any clamped scalar shows.
bool is_valid_x25519_key(ByteView key) {
  std::array<std::uint8_t, 32> prime{};
  prime.fill(0xff);
  prime.front() = 0xed;
  prime.back() = 0x7f;
  std::array<std::uint8_t, 32> product{};
  return sodium_compare(key.data(), prime.data(), prime.size()) < 0 &&
         crypto_scalarmult_curve25519(product.data(), prime.data(), key.data()) == 0;
}

// FIPS 203, section 7.2: each 12-bit coefficient before the final seed is below q.
bool is_valid_ml_kem_key(ByteView key) {
  constexpr int kQ = 3329;
  for (std::size_t i = 0; i + 32 < key.size(); i += 3) {
    if ((key[i] | (key[i + 1] & 0xf) << 8) >= kQ || (key[i + 1] >> 4 | key[i + 2] << 4) >= kQ) {
      return false;
    }
  }
  return true;
}

}  // namespace

Result<SuiteKey> SuiteKey::from_bytes(Suite suite, ByteView bytes) {
  if (const Result<Runtime> usable = runtime(); !usable) return pass_on(usable);
  const Result<const Scheme*> found = scheme_of(suite);
  if (!found) return pass_on(found);
  if (const std::size_t size = find_suite(suite)->key_size; bytes.size() != size) {
    return fail(Reason::invalid_key, "a key of the suite {} has {} bytes, not {}", name_of(suite),
                size, bytes.size());
  }

  const Scheme& scheme = **found;
  const auto [point, post_quantum] = scheme.split(bytes);
  if ((scheme.curve == Curve::ed25519 && !ed25519::is_valid_public_key(point)) ||
      (scheme.curve == Curve::x25519 && !is_valid_x25519_key(point))) {
    return fail(Reason::invalid_key,
                "the {} key is not the canonical encoding of a point, or has small order",
                scheme.curve == Curve::ed25519 ? "Ed25519" : "X25519");
  }
  if (scheme.ml_kem && !is_valid_ml_kem_key(post_quantum)) {
    return fail(Reason::invalid_key, "the ML-KEM key has a coefficient that is not below q");
  }
  return SuiteKey(suite, copy_of(bytes));
}

SuiteKey SuiteKey::from(const PublicKey& key) {
  std::string bytes;
  Writer(bytes).bytes(key.ml_dsa()).bytes(key.ed25519());
  return {key.kind() == KeyKind::hybrid ? Suite::composite : Suite::ed25519, copy_of(bytes)};
}

Result<SuiteKey> SuiteKey::parse(ByteView file_contents) {
  const Result<SecretBytes> der = suite::open_public_key_file(file_contents);
  if (!der) return pass_on(der);
  const Result<suite::KeyFields> fields = suite::decode_public_fields(der->expose());
  const Result<const Scheme*> scheme = scheme_named_by(fields);
  if (!scheme) return pass_on(scheme);
  return from_bytes((*scheme)->suite, fields->key);
}

Result<SuiteKey> SuiteKey::load(const std::filesystem::path& path) {
  return suite::load_key_file(path, parse);
}

Bytes SuiteKey::encode(KeyEncoding encoding) const {
  const SecretBytes file = suite::encode_key_file(
      {.form = suite::KeyForm::public_key,
       .der = suite::encode_public_fields(bytes_of((*scheme_of(suite_))->oid), bytes_)},
      encoding);
  return copy_of(file.expose());
}

std::string SuiteKey::fingerprint() const {
  return suite::fingerprint_of(encode(KeyEncoding::der));
}

}  // namespace twinseal::settle
