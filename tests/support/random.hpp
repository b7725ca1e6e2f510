// Seeded test data, the same on every run and every machine.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>

#include <twinseal/bytes.hpp>

namespace twinseal::test {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t next() { return engine_(); }
  std::size_t below(std::size_t bound) { return next() % bound; }
  void fill(std::span<std::uint8_t> out);
  Bytes bytes(std::size_t size);
  void flip_a_bit(std::span<std::uint8_t> bytes);

  template <std::size_t N>
  std::array<std::uint8_t, N> array() {
    std::array<std::uint8_t, N> out{};
    fill(out);
    return out;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace twinseal::test
