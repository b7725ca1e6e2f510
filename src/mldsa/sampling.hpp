// Polynomials from seeds (FIPS 204, section 7.3).
//
// A sampler that rejects has no bound on what it reads. Each is given the start of its stream, made
// beside other hashes, and makes a longer one itself in the rare case that the start runs out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hash/shake.hpp"
#include "mldsa/poly.hpp"

namespace twinseal::mldsa {

// Algorithm 32, for the entry of A at `row` and `column`: its seed, its stream, and the entry.
class MatrixEntrySampler {
 public:
  // Five blocks run out about once in 2^130.
  static constexpr std::size_t kUsualSize = 5 * hash::rate_of(hash::Xof::shake128);

  hash::ShakeJob start(ByteView rho, std::size_t row, std::size_t column);

  // `job` has been run, perhaps with a shorter output. Gives [0, q).
  static void finish_vartime(const hash::ShakeJob& job, NttPoly& entry);

 private:
  alignas(64) std::array<std::uint8_t, kUsualSize> stream_;
  std::array<std::uint8_t, 2> indices_;
};

// Algorithm 29.
class ChallengeSampler {
 public:
  hash::ShakeJob start(ByteView commitment_hash);

  // `job` has been run, perhaps with a shorter output.
  static void finish_vartime(const hash::ShakeJob& job, const Params& params, Poly& c);

 private:
  std::array<std::uint8_t, hash::rate_of(hash::Xof::shake256)> stream_;
};

// Algorithm 33: s1 and then s2, l + k polynomials in [-eta, eta].
void expand_secrets(const Params& params, const Hash& rho_prime, std::span<Poly> secrets);

// Algorithm 34, for the polynomial with the counter `index`.
class MaskSampler {
 public:
  hash::ShakeJob start(const Hash& rho_double_prime, std::size_t index);

  // Gives (-gamma1, gamma1].
  void finish(const Params& params, Poly& y) const;

 private:
  // Whole blocks, which are the fastest to squeeze and leave room for whole vectors to be read.
  std::array<std::uint8_t, 5 * hash::rate_of(hash::Xof::shake256)> stream_;
  std::array<std::uint8_t, 2> index_;
};

}  // namespace twinseal::mldsa
