// Chains: each item names the link hash of the one that its signer issued before it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

#include <twinseal/bytes.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>

#include "hash/blake3.hpp"

namespace twinseal::signed_item {

// An item's place in its signer's chain.
struct Link {
  hash::Blake3Digest hash;
  std::optional<hash::Blake3Digest> parent;
  // A group's, and nothing for a claim.
  std::optional<std::uint64_t> group_id;
};

// The head of every signer's chain, in one family. For one thread at a time.
class Chains {
 public:
  // A head takes 128 bytes.
  static constexpr std::size_t kMaxSigners = std::size_t{1} << 20;

  explicit Chains(std::size_t max_signers = kMaxSigners) : max_signers_(max_signers) {}

  // The last check of an item that passed every other, in input order. `signer` is its Ed25519 key.
  //
  // A signer's first item becomes the head, and is unconfirmed (`parent_unknown`) if it has a
  // parent. A later one is refused (`chain_broken`) unless it continues the head. A group with a
  // greater number becomes the head even then, so that a gap is reported once.
  //
  // Forgetting a head would let a fork pass as a new chain. So once `max_signers` have one, the
  // items of any further signer are unconfirmed (`limit_exceeded`).
  [[nodiscard]] Checked<void> extend(ByteView signer, const Link& link);

 private:
  using SignerKey = std::array<std::uint8_t, kEd25519KeySize>;

  struct Head {
    hash::Blake3Digest hash;
    std::optional<std::uint64_t> group_id;
  };

  [[nodiscard]] Checked<void> begin(const SignerKey& signer, const Link& link);

  // A tree, since strangers choose the keys and could fill one bucket of a hash table.
  std::map<SignerKey, Head> heads_;
  std::size_t max_signers_;
};

}  // namespace twinseal::signed_item
