// Strict Ed25519 verification (RFC 8032, section 5.1.7), of one signature or many.
//
// A key must be the canonical encoding of a point that is not of small order. A signature needs
// S < L, an R that is not of small order, and [S]B - [k]A to encode to R's bytes, with no cofactor.
// Each signature is checked by its own equation, so none can affect another's outcome.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <twinseal/bytes.hpp>

#include "ed25519/table.hpp"

namespace twinseal::ed25519 {

inline constexpr std::size_t kKeySize = 32;
inline constexpr std::size_t kSignatureSize = 64;

// Both are false for anything but 32 bytes.
bool is_valid_public_key(ByteView key);
bool has_small_order(ByteView point);

// The field arithmetic in use.
std::string_view batch_kernels_name();

// A valid key with a table of its multiples, which can only be made from the key itself.
class PreparedKey {
 public:
  // Wider windows take more memory, and fewer additions. Nothing if the key is not valid.
  static std::optional<PreparedKey> from(EncodingView key, unsigned width);

  [[nodiscard]] const Encoding& encoding() const { return encoding_; }

  // Of -A.
  [[nodiscard]] const Table& table() const { return table_; }

 private:
  PreparedKey(EncodingView key, Table table);

  Encoding encoding_{};
  Table table_;
};

struct Item {
  EncodingView key;
  ByteView message;
  // Up to 255 bytes. If it is not empty, the signature is Ed25519ctx.
  ByteView context;
  std::span<const std::uint8_t, kSignatureSize> signature;
  // Optional, and ignored unless it was made from `key`.
  const PreparedKey* prepared = nullptr;
};

enum class Outcome : std::uint8_t { bad_key, bad_signature, valid };

// Sets an outcome for each item. Working memory grows with the batch.
void verify(std::span<const Item> items, std::span<Outcome> outcomes);

}  // namespace twinseal::ed25519
