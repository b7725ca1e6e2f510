#include "mldsa/signing_key.hpp"

#include <algorithm>

#include "hash/shake.hpp"
#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/sampling.hpp"

namespace twinseal::mldsa {
namespace {

struct ExpansionSpace {
  std::array<NttPoly, kMaxL> s1;
  Poly low;
  Poly high;
};

// Algorithm 35 on t = product + s2, in place: `low` comes in as the product, in [0, q).
void add_and_round(const Poly& s2, Poly& low, Poly& high) {
  for (std::size_t j = 0; j < kN; ++j) {
    std::int32_t t = low[j] + s2[j];
    t += kQ & (t >> 31);
    t -= kQ & ((kQ - 1 - t) >> 31);
    high[j] = high_bits_of_t(t);
    low[j] = t - (high[j] << kD);
  }
}

[[gnu::noinline]] void draw_material(const Params& params, std::span<const std::uint8_t, 32> xi,
                                     KeyMaterial& material) {
  struct Seeds {
    Seed rho;
    Hash rho_prime;
    Seed k;
  };
  static_assert(sizeof(Seeds) == 128);
  Secret<Seeds> seeds;
  const std::array dimensions = {static_cast<std::uint8_t>(params.k),
                                 static_cast<std::uint8_t>(params.l)};
  hash::shake({.input = {xi, dimensions},
               .output = {reinterpret_cast<std::uint8_t*>(&seeds.expose()), sizeof(Seeds)}});

  // rho is the start of the public key.
  material.rho = declassified(seeds.expose().rho);
  material.k = seeds.expose().k;
  expand_secrets(params, seeds.expose().rho_prime,
                 std::span(material.secrets).first(params.l + params.k));
}

// Fills `secrets`, and returns the encoded public key.
[[gnu::noinline]] Bytes derive_key(const Params& params, const KeyMaterial& material,
                                   SigningKey::Secrets& secrets) {
  const PolyKernels& kernels = poly_kernels();
  // On the stack, it would put the kernels' spills out of the reach of `wipe_stack`.
  const auto workspace = std::make_unique_for_overwrite<Secret<ExpansionSpace>>();
  auto& [s1, low, high] = workspace->expose();
  secrets.k = material.k;

  // A depends on rho alone, so the key with t1 = 0 has the same one.
  Bytes encoded(params.public_key_size());
  std::ranges::copy(material.rho, encoded.begin());
  const PreparedKey matrix(params, encoded);

  for (std::size_t i = 0; i < params.l; ++i) kernels.ntt(material.secrets[i], s1[i]);
  for (std::size_t row = 0; row < params.k; ++row) {
    const Poly& s2 = material.secrets[params.l + row];
    kernels.dot(matrix.row(row).first(params.l), s1.data(), low);
    add_and_round(s2, low, high);
    kernels.pack(high, kT1Bits, &encoded[sizeof(Seed) + row * packed_size(kT1Bits)]);
    kernels.ntt(low, secrets.t0[row]);

    for (std::size_t j = 0; j < kN; ++j) {
      low[j] = s2[j] * (1 << kPairShift) + (row < params.l ? material.secrets[row][j] : 0);
    }
    kernels.ntt(low, secrets.pairs[row]);
  }

  // This is the public key.
  declassify(encoded.data(), encoded.size());
  return encoded;
}

}  // namespace

void expand_seed(const Params& params, std::span<const std::uint8_t, 32> xi,
                 KeyMaterial& material) {
  draw_material(params, xi, material);
  wipe_stack();
}

SigningKey SigningKey::from_seed(const Params& params, std::span<const std::uint8_t, 32> xi) {
  Secret<KeyMaterial> material;
  expand_seed(params, xi, material.expose());
  return from_material(params, material.expose());
}

SigningKey SigningKey::from_material(const Params& params, const KeyMaterial& material) {
  auto secrets = std::make_unique<Secret<Secrets>>();
  const Bytes encoded = derive_key(params, material, secrets->expose());
  SigningKey key(PreparedKey(params, encoded), std::move(secrets));
  wipe_stack();
  return key;
}

}  // namespace twinseal::mldsa
