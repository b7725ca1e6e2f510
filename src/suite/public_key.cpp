#include "suite/public_key.hpp"

#include <utility>

#include "base/fail.hpp"
#include "ed25519/ed25519.hpp"
#include "suite/backend.hpp"
#include "suite/key_file.hpp"
#include "suite/key_info.hpp"

namespace twinseal {

PublicKey PublicKey::Impl::from_checked_halves(ByteView ed25519, ByteView ml_dsa) {
  Bytes raw;
  raw.reserve(ml_dsa.size() + ed25519.size());
  raw.insert(raw.end(), ml_dsa.begin(), ml_dsa.end());
  raw.insert(raw.end(), ed25519.begin(), ed25519.end());
  return PublicKey(std::move(raw));
}

Result<PublicKey> PublicKey::parse(ByteView file_contents) {
  const Result<SecretBytes> der = suite::open_public_key_file(file_contents);
  if (!der) return pass_on(der);
  const Result<suite::KeyHalves> halves = suite::decode_public_key_info(der->expose());
  if (!halves) return pass_on(halves);
  return from_halves(halves->ed25519, halves->ml_dsa);
}

Result<PublicKey> PublicKey::load(const std::filesystem::path& path) {
  return suite::load_key_file(path, parse);
}

Result<PublicKey> PublicKey::from_halves(ByteView ed25519, ByteView ml_dsa) {
  if (const auto usable = suite::find_backend(Backend::standard); !usable) return pass_on(usable);
  if (ed25519.size() != kEd25519KeySize) {
    return fail(Reason::key_malformed, "an Ed25519 public key has {} bytes, not {}",
                kEd25519KeySize, ed25519.size());
  }
  if (!ml_dsa.empty() && ml_dsa.size() != kMlDsa65KeySize) {
    return fail(Reason::key_malformed, "an ML-DSA-65 public key has {} bytes, not {}",
                kMlDsa65KeySize, ml_dsa.size());
  }
  if (!ed25519::is_valid_public_key(ed25519)) {
    return fail(Reason::bad_key,
                "the Ed25519 key is not the canonical encoding of a point, or has small order");
  }
  return Impl::from_checked_halves(ed25519, ml_dsa);
}

KeyKind PublicKey::kind() const noexcept {
  return ml_dsa().empty() ? KeyKind::classical : KeyKind::hybrid;
}

ByteView PublicKey::ed25519() const noexcept { return ByteView(raw_).last(kEd25519KeySize); }

ByteView PublicKey::ml_dsa() const noexcept {
  return ByteView(raw_).first(raw_.size() - kEd25519KeySize);
}

Bytes PublicKey::encode(KeyEncoding encoding) const {
  const SecretBytes file = suite::encode_key_file(
      {.form = suite::KeyForm::public_key,
       .der = suite::encode_public_key_info({.ed25519 = ed25519(), .ml_dsa = ml_dsa()})},
      encoding);
  return {file.expose().begin(), file.expose().end()};
}

std::string PublicKey::fingerprint() const {
  return suite::fingerprint_of(encode(KeyEncoding::der));
}

}  // namespace twinseal
