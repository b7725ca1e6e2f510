// The parts that both relations are made of.
#pragma once

#include <span>
#include <string>

#include <twinseal/secret.hpp>

#include "note/circuit/builder.hpp"
#include "note/witness.hpp"

namespace twinseal::settle::notes {

inline constexpr std::size_t kWordBits = 256;
inline constexpr std::size_t kCommitmentBits = 512;
// Of an amount or a time. No range check is needed beyond having no more.
inline constexpr std::size_t kNumberBits = 64;

// With zeros in front.
Bits widened(const Bits& number, std::size_t bits);

// These keep every carry, so nothing wraps.
Bits add(Builder& builder, const Bits& x, const Bits& y);
Bits multiply(Builder& builder, const Bits& x, const Bits& y);

// Of two numbers of one length.
Sum is_greater(Builder& builder, const Bits& x, const Bits& y);

struct SpentBits {
  Bits owner;
  Bits nk;
  Bits asset;
  // Both public.
  Bits anchor;
  Bits nullifier;
};

// Takes a `Holding` as private input, and returns its value. The note has this nullifier, and is
// under the anchor unless it is a dummy, which has no value.
Bits spend(Builder& builder, const SpentBits& spent);

// Writes a private input in the order in which its relation declares it.
class WitnessWriter {
 public:
  explicit WitnessWriter(const Relation& relation);

  WitnessWriter& bytes(ByteView bytes);
  WitnessWriter& number(std::uint64_t value) { return bytes(big_endian(value)); }
  WitnessWriter& bit(bool value) { return bytes(big_endian<1>(value)); }
  WitnessWriter& holding(const Holding& holding);

  SecretBytes finish() &&;

 private:
  SecretBytes bytes_;
  std::size_t written_ = 0;
};

// How a public input opens.
std::string chaining_values(const Hashes& hashes, std::span<const Tag> tags);

}  // namespace twinseal::settle::notes
