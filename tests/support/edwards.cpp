#include "support/edwards.hpp"

#include <sodium.h>

#include <algorithm>
#include <optional>

namespace twinseal::test {
namespace {

constexpr Bytes32 kIdentity = {1};

// Nothing unless both are on the curve.
std::optional<Bytes32> sum(const Bytes32& a, const Bytes32& b) {
  Bytes32 out{};
  if (crypto_core_ed25519_add(out.data(), a.data(), b.data()) != 0) return std::nullopt;
  return out;
}

Bytes32 reduced(const std::array<std::uint8_t, 64>& wide) {
  Bytes32 scalar{};
  crypto_core_ed25519_scalar_reduce(scalar.data(), wide.data());
  return scalar;
}

// [L] point, by doubling and adding.
Bytes32 times_group_order(const Bytes32& point) {
  Bytes32 order{};
  crypto_core_ed25519_scalar_negate(order.data(), Bytes32{1}.data());
  ++order[0];
  Bytes32 total = kIdentity;
  for (std::size_t bit = 256; bit-- > 0;) {
    total = sum(total, total).value();
    if (((order[bit / 8] >> (bit % 8)) & 1) != 0) total = sum(total, point).value();
  }
  return total;
}

}  // namespace

Bytes32 random_scalar(Random& random) { return reduced(random.array<64>()); }

Bytes32 times_base(const Bytes32& scalar, std::size_t torsion) {
  Bytes32 point{};
  // libsodium fails only where the product is the identity.
  if (crypto_scalarmult_ed25519_base_noclamp(point.data(), scalar.data()) != 0) point = kIdentity;
  return torsion == 0 ? point : sum(point, small_order_points()[torsion]).value();
}

const std::array<Bytes32, 8>& small_order_points() {
  static const std::array<Bytes32, 8> points = [] {
    for (Bytes32 candidate = {2};; ++candidate[0]) {
      if (!sum(candidate, kIdentity)) continue;
      std::array<Bytes32, 8> multiples = {kIdentity, times_group_order(candidate)};
      for (std::size_t i = 2; i < 8; ++i) multiples[i] = *sum(multiples[i - 1], multiples[1]);
      if (multiples[4] != kIdentity) return multiples;
    }
  }();
  return points;
}

const std::vector<Bytes32>& edge_encodings() {
  static const std::vector<Bytes32> encodings = [] {
    std::vector<Bytes32> list(small_order_points().begin(), small_order_points().end());
    for (std::uint8_t low = 0; low < 20; ++low) {
      Bytes32 small = {low};
      Bytes32 large{};
      large.fill(0xff);
      large[0] -= low;
      list.insert(list.end(), {small, large});
      small.back() ^= 0x80;
      large.back() ^= 0x80;
      list.insert(list.end(), {small, large});
    }
    return list;
  }();
  return encodings;
}

bool is_strict_key(const Bytes32& key) {
  return sum(key, kIdentity) == key && std::ranges::count(small_order_points(), key) == 0;
}

std::array<std::uint8_t, 64> EdwardsSigner::sign_as(const Bytes32& key, ByteView message,
                                                    ByteView context, const Bytes32& nonce,
                                                    std::size_t torsion) const {
  return sign_with_r(key, message, context, nonce, times_base(nonce, torsion));
}

std::array<std::uint8_t, 64> EdwardsSigner::sign_with_r(const Bytes32& key, ByteView message,
                                                        ByteView context, const Bytes32& nonce,
                                                        const Bytes32& r) const {
  Bytes hashed;
  const auto append = [&](ByteView part) { std::ranges::copy(part, std::back_inserter(hashed)); };
  if (!context.empty()) {
    append(bytes_of("SigEd25519 no Ed25519 collisions"));
    append(Bytes{0, static_cast<std::uint8_t>(context.size())});
  }
  for (const ByteView part : {context, ByteView(r), ByteView(key), message}) append(part);
  std::array<std::uint8_t, 64> digest{};
  crypto_hash_sha512(digest.data(), hashed.data(), hashed.size());

  Bytes32 product{};
  crypto_core_ed25519_scalar_mul(product.data(), reduced(digest).data(), secret_.data());
  std::array<std::uint8_t, 64> signature{};
  std::ranges::copy(r, signature.begin());
  crypto_core_ed25519_scalar_add(&signature[32], nonce.data(), product.data());
  return signature;
}

}  // namespace twinseal::test
