#include "seal/age/payload.hpp"

#include <array>
#include <cstdint>

#include "seal/aead.hpp"
#include "seal/hkdf.hpp"

namespace twinseal::settle::age {
namespace {

constexpr std::size_t kSealedChunkSize = kChunkSize + Aead::kTagSize;

Aead payload_cipher(const FileKey& file_key, ByteView nonce) {
  SecretArray<Aead::kKeySize> key;
  hkdf::derive(nonce, file_key.expose(), bytes_of("payload"), key.expose());
  return {Aead::Cipher::chacha20_poly1305, key.expose()};
}

// The counter has 11 bytes, of which no stream can outrun 8.
std::array<std::uint8_t, Aead::kNonceSize> chunk_nonce(std::uint64_t index, bool last) {
  std::array<std::uint8_t, Aead::kNonceSize> nonce{};
  for (std::size_t i = 0; i < 8; ++i) nonce[10 - i] = static_cast<std::uint8_t>(index >> 8 * i);
  nonce[11] = last ? 1 : 0;
  return nonce;
}

std::unexpected<Error> payload_cut_short() {
  return fail(Reason::invalid_ciphertext, "the file was cut short: it ends before its last chunk");
}

// Why a chunk did not open. `misplaced_end` is whether it would have, with the other last-chunk
// flag.
std::unexpected<Error> bad_chunk(std::uint64_t index, bool last, bool misplaced_end) {
  if (misplaced_end && last) return payload_cut_short();
  if (misplaced_end) return fail(Reason::invalid_ciphertext, "other bytes follow the last chunk");
  return fail(Reason::invalid_ciphertext,
              "the chunk at byte {} of the plaintext is not authentic: the file was altered{}",
              index * kChunkSize, last ? ", cut short or extended" : "");
}

}  // namespace

Result<void> encrypt_payload(const FileKey& key, Lookahead& plaintext, const Sink& ciphertext) {
  std::array<std::uint8_t, kPayloadNonceSize> nonce{};
  random_bytes(nonce);
  if (auto written = ciphertext(nonce); !written) return written;
  Aead cipher = payload_cipher(key, nonce);

  Bytes buffer(kSealedChunkSize);
  for (std::uint64_t index = 0;; ++index) {
    // One byte more shows whether this chunk is the last.
    const auto ahead = plaintext.peek(kChunkSize + 1);
    if (!ahead) return pass_on(ahead);
    const bool last = ahead->size() <= kChunkSize;
    const ByteView chunk = last ? *ahead : ahead->first(kChunkSize);
    const auto sealed = std::span(buffer).first(chunk.size() + Aead::kTagSize);
    cipher.seal(chunk_nonce(index, last), {}, chunk, sealed.first(chunk.size()),
                sealed.last<Aead::kTagSize>());
    plaintext.consume(chunk.size());
    if (auto written = ciphertext(sealed); !written || last) return written;
  }
}

Result<void> decrypt_payload(const FileKey& key, Lookahead& ciphertext, const Sink& plaintext) {
  const auto nonce = ciphertext.peek(kPayloadNonceSize);
  if (!nonce) return pass_on(nonce);
  if (nonce->size() < kPayloadNonceSize) return payload_cut_short();
  Aead cipher = payload_cipher(key, *nonce);
  ciphertext.consume(kPayloadNonceSize);

  SecretBytes buffer(kChunkSize);
  for (std::uint64_t index = 0;; ++index) {
    const auto ahead = ciphertext.peek(kSealedChunkSize + 1);
    if (!ahead) return pass_on(ahead);
    if (ahead->size() < Aead::kTagSize) return payload_cut_short();
    const bool last = ahead->size() <= kSealedChunkSize;
    const ByteView sealed = last ? *ahead : ahead->first(kSealedChunkSize);
    const auto chunk = buffer.expose().first(sealed.size() - Aead::kTagSize);
    const auto opens = [&](bool as_last) {
      return cipher.open(chunk_nonce(index, as_last), {}, sealed.first(chunk.size()),
                         sealed.last<Aead::kTagSize>(), chunk);
    };
    if (!opens(last)) return bad_chunk(index, last, opens(!last));
    if (chunk.empty() && index > 0) {
      return fail(Reason::invalid_ciphertext, "the last chunk is empty, though the file is not");
    }
    ciphertext.consume(sealed.size());
    if (auto written = plaintext(chunk); !written || last) return written;
  }
}

}  // namespace twinseal::settle::age
