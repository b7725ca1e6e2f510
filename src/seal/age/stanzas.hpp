// The two ways in which a stanza wraps the file key.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "seal/aead.hpp"
#include "seal/age/header.hpp"
#include "seal/age/x_wing.hpp"

namespace twinseal::settle::age {

// To a recipient, with HPKE.
[[nodiscard]] Result<Stanza> wrap_for(const Recipient& recipient, const FileKey& key);

// Passes over stanzas of other types. `unknown_key` if none is for one of `identities`.
[[nodiscard]] Result<void> unwrap_with(std::span<const x_wing::SecretKey> identities,
                                       const Header& header, FileKey& key);

// To a passphrase, with scrypt and N = 2^work_factor.
[[nodiscard]] Result<Stanza> wrap_under(const SecretBytes& passphrase, unsigned work_factor,
                                        const FileKey& key);

// The passphrase is asked for only if the stanza is well formed, and within the limit.
[[nodiscard]] Result<void> unwrap_under(const PassphraseSource& passphrase, const Stanza& stanza,
                                        FileKey& key);

// Both end alike: the body is the file key under ChaCha20-Poly1305.
struct Wrapping {
  static constexpr std::size_t kBodySize = kFileKeySize + Aead::kTagSize;

  SecretArray<Aead::kKeySize> key;
  std::array<std::uint8_t, Aead::kNonceSize> nonce{};

  [[nodiscard]] Bytes seal(const FileKey& file_key) const {
    Bytes body(kBodySize);
    cipher().seal(nonce, {}, file_key.expose(), std::span(body).first<kFileKeySize>(),
                  std::span(body).last<Aead::kTagSize>());
    return body;
  }

  // `body` has `kBodySize` bytes. A longer one could be made to open under many keys.
  [[nodiscard]] bool open(ByteView body, FileKey& file_key) const {
    return cipher().open(nonce, {}, body.first<kFileKeySize>(), body.last<Aead::kTagSize>(),
                         file_key.expose());
  }

  [[nodiscard]] Aead cipher() const { return {Aead::Cipher::chacha20_poly1305, key.expose()}; }
};

}  // namespace twinseal::settle::age
