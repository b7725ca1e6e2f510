// Ed25519 keys and signatures that no honest signer would make, built with libsodium alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <twinseal/bytes.hpp>

#include "support/random.hpp"

namespace twinseal::test {

using Bytes32 = std::array<std::uint8_t, 32>;

Bytes32 random_scalar(Random& random);

// [scalar] B + [torsion] T, where T has order 8.
Bytes32 times_base(const Bytes32& scalar, std::size_t torsion = 0);

// [i] T at index i.
const std::array<Bytes32, 8>& small_order_points();

// Those, and each y from 0 to 18 and from p - 1 up, with both signs.
const std::vector<Bytes32>& edge_encodings();

// Whether this is the canonical encoding of a point that is not of small order.
bool is_strict_key(const Bytes32& key);

class EdwardsSigner {
 public:
  EdwardsSigner(const Bytes32& secret, std::size_t torsion)
      : secret_(secret), key_(times_base(secret, torsion)) {}

  [[nodiscard]] const Bytes32& key() const { return key_; }

  // R = [nonce] B + [torsion] T and S = nonce + k secret, with `key` hashed into k.
  [[nodiscard]] std::array<std::uint8_t, 64> sign_as(const Bytes32& key, ByteView message,
                                                     ByteView context, const Bytes32& nonce,
                                                     std::size_t torsion) const;

  // The same with any bytes as R, so that the equation's left side is still [nonce] B.
  [[nodiscard]] std::array<std::uint8_t, 64> sign_with_r(const Bytes32& key, ByteView message,
                                                         ByteView context, const Bytes32& nonce,
                                                         const Bytes32& r) const;

 private:
  Bytes32 secret_;
  Bytes32 key_;
};

}  // namespace twinseal::test
