#include "threshold/lattice.hpp"

#include <algorithm>
#include <memory>

#include "base/secret.hpp"
#include "hash/shake.hpp"
#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/sampling.hpp"
#include "threshold/kernels/slot_kernels.hpp"

namespace twinseal::settle::threshold {

mldsa::PreparedKey matrix_of(const mldsa::Seed& rho) { return {kMlDsa, public_key_of(rho, {})}; }

void image(const mldsa::PreparedKey& key, const LongVector& v, Transforms& scratch,
           RowVector& out) {
  const mldsa::PolyKernels& kernels = mldsa::poly_kernels();
  for (std::size_t i = 0; i < kColumns; ++i) kernels.ntt(v[i], scratch[i]);
  for (std::size_t row = 0; row < kRows; ++row) {
    kernels.dot(key.row(row).first(kColumns), scratch.data(), out[row]);
    slot_kernels().add(v[kColumns + row], out[row]);
  }
}

PackedRows public_value(const mldsa::PreparedKey& key, const mldsa::Hash& seed) {
  struct Space {
    LongVector secret;
    Transforms scratch;
    RowVector t;
  };
  const auto space = std::make_unique_for_overwrite<Secret<Space>>();
  auto& [secret, scratch, t] = space->expose();
  mldsa::expand_secrets(kMlDsa, seed, secret);
  image(key, secret, scratch, t);
  PackedRows packed;
  slot_kernels().pack(t, packed.data());
  wipe_stack();
  // This is an MLWE sample, and goes into the group file.
  declassify(packed.data(), packed.size());
  return packed;
}

bool are_packed_rows(ByteView packed, std::size_t count) {
  if (packed.size() != count * kPackedRowsSize) return false;
  RowVector rows;
  for (std::size_t i = 0; i < count; ++i) {
    if (!slot_kernels().unpack(packed_rows_at(packed, i).data(), rows)) return false;
  }
  return true;
}

ByteView packed_rows_at(ByteView packed, std::size_t index) {
  return packed.subspan(index * kPackedRowsSize, kPackedRowsSize);
}

void sum_rows(std::span<const ByteView> lists, std::size_t index, RowVector& sum) {
  const SlotKernels& kernels = slot_kernels();
  sum = {};
  RowVector term;
  for (const ByteView list : lists) {
    kernels.unpack(packed_rows_at(list, index).data(), term);
    for (std::size_t row = 0; row < kRows; ++row) kernels.add(term[row], sum[row]);
  }
}

Bytes public_key_of(const mldsa::Seed& rho, std::span<const ByteView> values) {
  RowVector t;
  sum_rows(values, 0, t);
  Bytes key(kMlDsa.public_key_size());
  std::ranges::copy(rho, key.begin());
  for (std::size_t row = 0; row < kRows; ++row) {
    for (std::int32_t& value : t[row]) value = mldsa::high_bits_of_t(value);
    mldsa::poly_kernels().pack(t[row], mldsa::kT1Bits,
                               &key[rho.size() + row * mldsa::packed_size(mldsa::kT1Bits)]);
  }
  return key;
}

std::vector<Challenge> challenges_of(const mldsa::Hash& mu, std::span<const ByteView> reveals) {
  const mldsa::PolyKernels& kernels = mldsa::poly_kernels();
  std::vector<Challenge> challenges(reveals.front().size() / kPackedRowsSize);
  std::vector<std::array<std::uint8_t, kMlDsa.w1_size()>> packed(challenges.size());
  std::vector<hash::ShakeJob> jobs;
  RowVector w;
  mldsa::Poly high;
  for (std::size_t slot = 0; slot < challenges.size(); ++slot) {
    sum_rows(reveals, slot, w);
    for (std::size_t row = 0; row < kRows; ++row) {
      kernels.decompose(w[row], kMlDsa.gamma2, high, w[row]);
      kernels.pack(high, kMlDsa.w1_bits(),
                   &packed[slot][row * mldsa::packed_size(kMlDsa.w1_bits())]);
    }
    jobs.push_back({.input = {mu, packed[slot]}, .output = challenges[slot]});
  }
  hash::shake(jobs);
  return challenges;
}

mldsa::Poly expand_challenge(const Challenge& challenge) {
  mldsa::ChallengeSampler sampler;
  const hash::ShakeJob job = sampler.start(challenge);
  hash::shake(job);
  mldsa::Poly c;
  mldsa::ChallengeSampler::finish_vartime(job, kMlDsa, c);
  return c;
}

void turn(const LongVector& v, TurnedVector& turned) {
  for (std::size_t poly = 0; poly < v.size(); ++poly) {
    for (std::size_t i = 0; i < mldsa::kN; ++i) {
      turned[poly][i] = turned[poly][2 * mldsa::kN + i] = static_cast<std::int16_t>(v[poly][i]);
      turned[poly][mldsa::kN + i] = static_cast<std::int16_t>(-v[poly][i]);
    }
  }
}

ChallengeTerms challenge_terms(const mldsa::Poly& c) {
  ChallengeTerms terms{};
  for (std::size_t k = 0, count = 0; k < mldsa::kN && count < terms.size(); ++k) {
    // Overwritten unless it is a term, since a branch on that could not be predicted.
    terms[count] = static_cast<std::uint16_t>((c[k] > 0 ? 2 : 1) * mldsa::kN - k);
    count += c[k] != 0 ? 1 : 0;
  }
  return terms;
}

}  // namespace twinseal::settle::threshold
