// The parameter sets of FIPS 204 (Tables 1 and 2), under the standard's names.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <twinseal/ml_dsa.hpp>

namespace twinseal::mldsa {

inline constexpr std::int32_t kQ = 8380417;
inline constexpr std::size_t kN = 256;
inline constexpr unsigned kD = 13;
inline constexpr unsigned kT1Bits = 23 - kD;

// The largest of any set.
inline constexpr std::size_t kMaxK = 8;
inline constexpr std::size_t kMaxL = 7;
inline constexpr std::size_t kMaxCommitmentHashSize = 64;
inline constexpr std::size_t kMaxW1Size = 1024;

using Seed = std::array<std::uint8_t, 32>;  // ξ, ρ, K and rnd.
using Hash = std::array<std::uint8_t, 64>;  // tr, μ, ρ′ and ρ″.

// t1 of Algorithm 35 (Power2Round). Takes [0, q).
constexpr std::int32_t high_bits_of_t(std::int32_t t) { return (t + (1 << (kD - 1)) - 1) >> kD; }

// The bytes of a polynomial with `bits` per coefficient.
constexpr std::size_t packed_size(unsigned bits) { return kN / 8 * bits; }

struct Params {
  MlDsaSet set;
  std::size_t k;
  std::size_t l;
  std::int32_t eta;
  std::int32_t tau;
  std::size_t lambda;
  std::int32_t gamma1;
  std::int32_t gamma2;
  std::size_t omega;

  [[nodiscard]] constexpr std::int32_t beta() const { return tau * eta; }

  // How many values a coefficient of w1 can take.
  [[nodiscard]] constexpr std::int32_t w1_range() const { return (kQ - 1) / (2 * gamma2); }

  [[nodiscard]] constexpr unsigned z_bits() const { return bit_length((2 * gamma1) - 1); }
  [[nodiscard]] constexpr unsigned w1_bits() const { return bit_length(w1_range() - 1); }

  [[nodiscard]] constexpr std::size_t commitment_hash_size() const { return lambda / 4; }
  [[nodiscard]] constexpr std::size_t z_size() const { return l * packed_size(z_bits()); }
  [[nodiscard]] constexpr std::size_t w1_size() const { return k * packed_size(w1_bits()); }

  [[nodiscard]] constexpr std::size_t public_key_size() const {
    return sizeof(Seed) + (k * packed_size(kT1Bits));
  }
  [[nodiscard]] constexpr std::size_t signature_size() const {
    return commitment_hash_size() + z_size() + omega + k;
  }

 private:
  static constexpr unsigned bit_length(std::int32_t value) {
    return static_cast<unsigned>(std::bit_width(static_cast<std::uint32_t>(value)));
  }
};

// clang-format off
inline constexpr std::array<Params, 3> kParams = {{
    {.set = MlDsaSet::ml_dsa_44, .k = 4, .l = 4, .eta = 2, .tau = 39, .lambda = 128,
     .gamma1 = 1 << 17, .gamma2 = (kQ - 1) / 88, .omega = 80},
    {.set = MlDsaSet::ml_dsa_65, .k = 6, .l = 5, .eta = 4, .tau = 49, .lambda = 192,
     .gamma1 = 1 << 19, .gamma2 = (kQ - 1) / 32, .omega = 55},
    {.set = MlDsaSet::ml_dsa_87, .k = 8, .l = 7, .eta = 2, .tau = 60, .lambda = 256,
     .gamma1 = 1 << 19, .gamma2 = (kQ - 1) / 32, .omega = 75},
}};
// clang-format on

// Null for a value that names no set.
constexpr const Params* find_params(MlDsaSet set) {
  for (const Params& params : kParams) {
    if (params.set == set) return &params;
  }
  return nullptr;
}

}  // namespace twinseal::mldsa
