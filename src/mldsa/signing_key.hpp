// ML-DSA key generation (FIPS 204, Algorithm 6), and a secret key ready to sign.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "base/secret.hpp"
#include "mldsa/poly.hpp"
#include "mldsa/prepared_key.hpp"

namespace twinseal::mldsa {

// Everything that is drawn from the seed. The rest of a key follows from it.
struct KeyMaterial {
  Seed rho;
  Seed k;
  // s1 and then s2, in [-eta, eta].
  std::array<Poly, kMaxL + kMaxK> secrets;
};

void expand_seed(const Params& params, std::span<const std::uint8_t, 32> xi, KeyMaterial& material);

// Immutable, and wiped when it is destroyed.
class SigningKey {
 public:
  struct Secrets {
    Seed k;
    // The NTT of s1[i] + 2^kPairShift s2[i], where s1 is zero past its end. c s1 and c s2 are so
    // small that one product gives both.
    std::array<NttPoly, kMaxK> pairs;
    std::array<NttPoly, kMaxK> t0;
  };

  static SigningKey from_seed(const Params& params, std::span<const std::uint8_t, 32> xi);
  static SigningKey from_material(const Params& params, const KeyMaterial& material);

  [[nodiscard]] const PreparedKey& public_key() const { return public_key_; }
  [[nodiscard]] const Secrets& expose() const { return secrets_->expose(); }

 private:
  SigningKey(PreparedKey public_key, std::unique_ptr<const Secret<Secrets>> secrets)
      : public_key_(std::move(public_key)), secrets_(std::move(secrets)) {}

  PreparedKey public_key_;
  std::unique_ptr<const Secret<Secrets>> secrets_;
};

}  // namespace twinseal::mldsa
