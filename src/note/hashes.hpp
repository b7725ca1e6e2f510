// The hashes of notes, each SHA-512 after a block that names its use and its ledger. Any input may
// be secret: call `wipe_stack` after.
#pragma once

#include <sodium.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include <twinseal/settle/notes/bundle.hpp>

namespace twinseal::settle::notes {

enum class Tag : std::uint8_t { ak, own, cm, nf, node, lock, fillr, fillm, res, out, tx, asset };

inline constexpr std::size_t kTags = static_cast<std::size_t>(Tag::asset) + 1;

template <std::size_t N = 8>
constexpr std::array<std::uint8_t, N> big_endian(std::uint64_t value) {
  std::array<std::uint8_t, N> bytes{};
  for (std::size_t i = 0; i < N; ++i)
    bytes[i] = static_cast<std::uint8_t>(value >> 8 * (N - 1 - i));
  return bytes;
}

// What a commitment hides.
struct Note {
  Word owner;
  Word asset;
  Word r;
  Amount value;
};

// What an `owner` hides. An ordinary address has no lock and no expiry.
struct Authority {
  Word ak;
  Word nk;
  Word lock;
  Seconds expiry;
};

inline constexpr std::size_t kPriceSize = 6;

// What a lock hides: the venue's key, and at least `numerator` of `want` for each `denominator`
// given, to be paid to `payee`.
struct Terms {
  Word venue;
  Word want;
  Word payee;
  std::uint64_t numerator;
  std::uint64_t denominator;
};

// What follows from a reserved note's key for one fill.
struct FillSecrets {
  // For the proceeds, and for what is left.
  std::array<Word, 2> r;
  Slip mask;
};

using Children = std::array<Word, 4>;

class Hashes {
 public:
  explicit Hashes(const Net& net);

  [[nodiscard]] const Net& net() const { return net_; }

  // The state after the tag's block, which is a public input of the circuits.
  [[nodiscard]] Sha512Digest start(Tag tag) const;

  // H_tag, and its first half.
  [[nodiscard]] Sha512Digest whole(Tag tag, std::initializer_list<ByteView> parts) const;
  [[nodiscard]] Word half(Tag tag, std::initializer_list<ByteView> parts) const;

  // One compression, with no padding.
  [[nodiscard]] Word node(const Children& children) const;

  [[nodiscard]] Word asset(std::string_view name) const {
    return half(Tag::asset, {bytes_of(name)});
  }
  [[nodiscard]] Word public_half(const Word& secret_key) const {
    return half(Tag::ak, {secret_key});
  }
  [[nodiscard]] Word owner(const Authority& authority) const;
  [[nodiscard]] Word lock(const Terms& terms) const;
  [[nodiscard]] Commitment commitment(const Note& note) const;
  // The position makes even equal commitments spend apart.
  [[nodiscard]] Word nullifier(const Word& nk, const Word& leaf, std::uint64_t position) const;
  [[nodiscard]] FillSecrets fill_secrets(const Word& nk, const Word& nullifier,
                                         const Word& nonce) const;

 private:
  Net net_;
  std::array<crypto_hash_sha512_state, kTags> starts_{};
};

Word leaf_of(const Commitment& commitment);

}  // namespace twinseal::settle::notes
