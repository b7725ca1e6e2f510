#include "ed25519/scalar.hpp"

#include <sodium.h>

#include <algorithm>
#include <bit>
#include <ranges>

namespace twinseal::ed25519 {
namespace {

// L = 2^252 + 27742317777372353535851937790883648493.
constexpr auto kGroupOrder = std::bit_cast<Encoding>(
    std::array<std::uint64_t, 4>{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, 0x1000000000000000});

}  // namespace

std::optional<Scalar> Scalar::parse(EncodingView bytes) {
  if (!std::ranges::lexicographical_compare(std::views::reverse(bytes),
                                            std::views::reverse(kGroupOrder))) {
    return std::nullopt;
  }
  Scalar scalar;
  std::ranges::copy(bytes, &scalar.padded_[1]);
  return scalar;
}

Scalar Scalar::reduce(std::span<const std::uint8_t, 64> bytes) {
  Scalar scalar;
  crypto_core_ed25519_scalar_reduce(&scalar.padded_[1], bytes.data());
  return scalar;
}

}  // namespace twinseal::ed25519
