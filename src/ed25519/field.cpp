#include "ed25519/field.hpp"

#include <bit>
#include <cstring>

namespace twinseal::ed25519 {

static_assert(std::endian::native == std::endian::little);

Element Element::decode(EncodingView bytes) {
  std::array<std::uint64_t, 4> w;
  std::memcpy(w.data(), bytes.data(), bytes.size());
  return {{w[0] & kLimbMask, (w[0] >> 51 | w[1] << 13) & kLimbMask,
           (w[1] >> 38 | w[2] << 26) & kLimbMask, (w[2] >> 25 | w[3] << 39) & kLimbMask,
           (w[3] >> 12) & kLimbMask}};
}

Encoding Element::encode() const {
  auto h = carried().limbs;
  // A tight value is below 2p, and is at least p just when adding 19 reaches 2^255.
  std::uint64_t excess = 19;
  for (const std::uint64_t limb : h) excess = (limb + excess) >> kLimbBits;

  std::uint64_t carry = 19 * excess;
  for (std::uint64_t& limb : h) {
    limb += carry;
    carry = limb >> kLimbBits;
    limb &= kLimbMask;
  }
  return std::bit_cast<Encoding>(std::array{h[0] | h[1] << 51, h[1] >> 13 | h[2] << 38,
                                            h[2] >> 26 | h[3] << 25, h[3] >> 39 | h[4] << 12});
}

}  // namespace twinseal::ed25519
