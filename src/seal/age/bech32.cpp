#include "seal/age/bech32.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/secret.hpp"

namespace twinseal::settle::age::bech32 {
namespace {

constexpr std::size_t kChecksumSymbols = 6;

std::string_view alphabet_for(std::string_view prefix) {
  return prefix.front() >= 'a' ? "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
                               : "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L";
}

// All ones if the lowest bit is set, and otherwise zero. The compiler cannot tell that those are
// the only two values, so it cannot branch on them.
std::uint32_t mask_of(std::uint32_t bit) {
  std::uint32_t mask = 0 - (bit & 1U);
  asm("" : "+r"(mask));
  return mask;
}

std::uint32_t equal_mask(std::uint8_t a, std::uint8_t b) {
  return mask_of((static_cast<std::uint32_t>(a ^ b) - 1) >> 8U);
}

// Both directions read the whole alphabet.
std::uint8_t character_of(std::uint8_t symbol, ByteView alphabet) {
  std::uint32_t character = 0;
  for (std::uint8_t i = 0; i < 32; ++i) character |= equal_mask(symbol, i) & alphabet[i];
  return static_cast<std::uint8_t>(character);
}

// Zero if `character` is not in the alphabet.
std::uint32_t symbol_of(std::uint8_t character, ByteView alphabet) {
  std::uint32_t symbol = 0;
  for (std::uint8_t i = 0; i < 32; ++i) symbol |= equal_mask(character, alphabet[i]) & i;
  return symbol;
}

// One step of BIP 173's polymod.
std::uint32_t absorb(std::uint32_t checksum, std::uint32_t symbol) {
  constexpr std::array<std::uint32_t, 5> kGenerator = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa,
                                                       0x3d4233dd, 0x2a1462b3};
  std::uint32_t next = (checksum & 0x1ffffffU) << 5U ^ symbol;
  for (unsigned i = 0; i < 5; ++i) next ^= mask_of(checksum >> (25 + i)) & kGenerator[i];
  return next;
}

// The checksum always covers the lower-case form.
std::uint32_t checksum_of_prefix(std::string_view prefix) {
  const ByteView name = bytes_of(prefix.substr(0, prefix.size() - 1));
  const auto lower = [](std::uint32_t c) { return c >= 'A' && c <= 'Z' ? c | 0x20U : c; };
  std::uint32_t checksum = 1;
  for (const std::uint8_t c : name) checksum = absorb(checksum, lower(c) >> 5U);
  checksum = absorb(checksum, 0);
  for (const std::uint8_t c : name) checksum = absorb(checksum, c & 31U);
  return checksum;
}

std::size_t encoded_size(std::string_view prefix, std::size_t data_size) {
  return prefix.size() + (8 * data_size + 4) / 5 + kChecksumSymbols;
}

}  // namespace

SecretBytes encode(std::string_view prefix, ByteView data) {
  const ByteView alphabet = bytes_of(alphabet_for(prefix));
  SecretBytes text(encoded_size(prefix, data.size()));
  auto out = std::ranges::copy(bytes_of(prefix), text.expose().begin()).out;
  std::uint32_t checksum = checksum_of_prefix(prefix);
  const auto put = [&](std::uint32_t bits) {
    checksum = absorb(checksum, bits & 31U);
    *out++ = character_of(bits & 31U, alphabet);
  };

  std::uint32_t pending = 0;
  unsigned count = 0;
  for (const std::uint8_t byte : data) {
    pending = pending << 8U | byte;
    for (count += 8; count >= 5; count -= 5) put(pending >> (count - 5));
  }
  if (count > 0) put(pending << (5 - count));

  std::uint32_t remainder = checksum;
  for (std::size_t i = 0; i < kChecksumSymbols; ++i) remainder = absorb(remainder, 0);
  for (std::size_t i = kChecksumSymbols; i-- > 0;) put((remainder ^ 1U) >> 5 * i);
  return text;
}

bool decode(std::string_view prefix, std::string_view text, std::span<std::uint8_t> data) {
  if (text.size() != encoded_size(prefix, data.size())) return false;
  const ByteView alphabet = bytes_of(alphabet_for(prefix));
  const char* in = text.data() + prefix.size();
  std::uint32_t pending = 0;
  unsigned count = 0;
  for (std::uint8_t& byte : data) {
    for (; count < 8; count += 5) pending = pending << 5U | symbol_of(*in++, alphabet);
    count -= 8;
    byte = static_cast<std::uint8_t>(pending >> count);
  }

  // Data has one encoding, so this checks the prefix, the case, the padding and the checksum.
  const SecretBytes expected = encode(prefix, data);
  // Safe to declassify: it is zero for every valid text.
  return declassified(sodium_memcmp(expected.expose().data(), text.data(), text.size())) == 0;
}

}  // namespace twinseal::settle::age::bech32
