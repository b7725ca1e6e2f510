#include "support/random.hpp"

namespace twinseal::test {

void Random::fill(std::span<std::uint8_t> out) {
  for (std::uint8_t& byte : out) byte = static_cast<std::uint8_t>(next());
}

Bytes Random::bytes(std::size_t size) {
  Bytes out(size);
  fill(out);
  return out;
}

void Random::flip_a_bit(std::span<std::uint8_t> bytes) {
  const std::size_t bit = below(8 * bytes.size());
  bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
}

}  // namespace twinseal::test
