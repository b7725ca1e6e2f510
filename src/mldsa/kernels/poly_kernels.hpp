// Everything that ML-DSA does to whole polynomials. Every instruction set gives the same integers.
// No coefficient steers a branch or an address, except in `sample_uniform_vartime`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <twinseal/bytes.hpp>

#include "base/isa.hpp"
#include "mldsa/poly.hpp"

namespace twinseal::mldsa {

// The most that an NTT adds to a coefficient's magnitude: 5q/4 in each of 8 layers.
inline constexpr std::int32_t kNttGrowth = 10 * kQ;

// The bound on a sum of products in `dot`: 255 q^2, just under 2^31 q.
inline constexpr std::int64_t kMaxDotSum = std::int64_t{255} * kQ * kQ;

// One polynomial can carry two small ones, as low + 2^kPairShift high.
inline constexpr int kPairShift = 10;

struct PolyKernels {
  // Algorithm 41. Takes magnitudes up to 2^30, and adds at most `kNttGrowth` to them.
  void (*ntt)(const Poly& in, NttPoly& out);

  // The inverse NTT (Algorithm 42) of the sum of a[i] * b[i], over all of `a`. Takes operands whose
  // products' magnitudes sum to at most `kMaxDotSum`, and gives [0, q).
  void (*dot)(std::span<const NttPoly> a, const NttPoly* b, Poly& out);

  // Algorithm 30's loop, on a prefix of its stream. Gives [0, q), or false if that was too short.
  bool (*sample_uniform_vartime)(ByteView stream, NttPoly& out);

  // Algorithms 18 and 19: `top` minus each field of 10, 18 or 20 bits, shifted left by `shift`.
  // Bytes after the polynomial are ignored, and let more of it be read a vector at a time.
  void (*unpack)(ByteView bytes, unsigned bits, std::int32_t top, int shift, Poly& out);

  // Algorithm 16, for 4, 6, 10, 18 or 20 bits. Takes [0, 2^bits), and writes `packed_size(bits)`.
  void (*pack)(const Poly& in, unsigned bits, std::uint8_t* out);

  // Algorithm 36. Takes [0, q). `low` may be `in`.
  void (*decompose)(const Poly& in, std::int32_t gamma2, Poly& high, Poly& low);

  // From [0, q) to [-(q - 1) / 2, (q - 1) / 2].
  void (*centre)(Poly& poly);

  // Whether any magnitude is at least `bound`. Takes magnitudes up to 2^30.
  bool (*reaches)(const Poly& poly, std::int32_t bound);

  // Adds the low half of `pair` to `gains`, and takes its high half from `loses`. The low half's
  // magnitudes must be below 2^(kPairShift - 1).
  void (*apply_pair)(const Poly& pair, Poly& gains, Poly& loses);

  // Algorithm 39, as 1 wherever `low` + `change` leaves the range of low parts for `high`. Takes
  // |low| < gamma2 and |change| < gamma2, and returns how many hints are 1.
  std::size_t (*make_hints)(const Poly& high, const Poly& low, const Poly& change,
                            std::int32_t gamma2, Poly& hints);
};

const PolyKernels& poly_kernels(Isa isa = active_isa());

}  // namespace twinseal::mldsa
