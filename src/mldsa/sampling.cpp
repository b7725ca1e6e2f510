#include "mldsa/sampling.hpp"

#include <cstring>

#include <twinseal/secret.hpp>

#include "base/secret.hpp"
#include "mldsa/kernels/poly_kernels.hpp"

namespace twinseal::mldsa {
namespace {

// Calls `sample` on the output of `job`, and then on ever longer ones until it succeeds.
template <class Sample>
void sample_from(const hash::ShakeJob& job, Sample sample) {
  if (sample(ByteView(job.output))) return;
  for (std::size_t size = job.output.size() + hash::rate_of(job.xof);; size *= 2) {
    SecretBytes longer(size);
    hash::shake({.input = job.input, .output = longer.expose(), .xof = job.xof});
    if (sample(ByteView(longer.expose()))) return;
  }
}

std::array<std::uint8_t, 2> two_bytes(std::size_t value) {
  return {static_cast<std::uint8_t>(value), static_cast<std::uint8_t>(value >> 8)};
}

bool sample_in_ball_vartime(ByteView stream, std::int32_t tau, Poly& c) {
  std::uint64_t signs = 0;
  if (stream.size() < sizeof signs) return false;
  std::memcpy(&signs, stream.data(), sizeof signs);

  // Accepting is a coin toss, so it moves an index rather than take a branch.
  std::array<std::uint8_t, 64> positions{};
  const std::size_t first = kN - tau;
  std::size_t i = first;
  for (std::size_t used = sizeof signs; i < kN; ++used) {
    if (used == stream.size()) return false;
    positions[i - first] = stream[used];
    i += static_cast<std::size_t>(stream[used] <= i);
  }
  c.fill(0);
  for (i = first; i < kN; ++i, signs >>= 1) {
    const std::size_t j = positions[i - first];
    c[i] = c[j];
    c[j] = 1 - 2 * static_cast<std::int32_t>(signs & 1);
  }
  return true;
}

// Algorithms 15 and 31.
bool sample_bounded(ByteView stream, std::int32_t eta, Poly& s) {
  const std::int32_t values = 2 * eta + 1;
  const std::int32_t limit = 16 / values * values;
  std::size_t count = 0;
  for (std::size_t half = 0; half < 2 * stream.size() && count < kN; ++half) {
    std::int32_t b = (stream[half / 2] >> (half % 2 * 4)) & 15;
    // A rejected half-byte is never used, and says nothing about those that are.
    // The next one overwrites it, which costs less than a branch that cannot be predicted.
    const bool accepted = declassified(b < limit);
    b -= values & ((values - 1 - b) >> 31);
    b -= values & ((values - 1 - b) >> 31);
    s[count] = eta - b;
    count += accepted ? 1 : 0;
  }
  return count == kN;
}

}  // namespace

hash::ShakeJob MatrixEntrySampler::start(ByteView rho, std::size_t row, std::size_t column) {
  indices_ = two_bytes(row << 8 | column);
  return {.input = {rho, indices_}, .output = stream_, .xof = hash::Xof::shake128};
}

void MatrixEntrySampler::finish_vartime(const hash::ShakeJob& job, NttPoly& entry) {
  sample_from(
      job, [&](ByteView stream) { return poly_kernels().sample_uniform_vartime(stream, entry); });
}

hash::ShakeJob ChallengeSampler::start(ByteView commitment_hash) {
  return {.input = {commitment_hash}, .output = stream_};
}

void ChallengeSampler::finish_vartime(const hash::ShakeJob& job, const Params& params, Poly& c) {
  sample_from(job, [&](ByteView stream) { return sample_in_ball_vartime(stream, params.tau, c); });
}

void expand_secrets(const Params& params, const Hash& rho_prime, std::span<Poly> secrets) {
  constexpr std::size_t kMost = kMaxL + kMaxK;
  using Stream = std::array<std::uint8_t, 2 * hash::rate_of(hash::Xof::shake256)>;
  Secret<std::array<Stream, kMost>> streams;
  std::array<std::array<std::uint8_t, 2>, kMost> indices{};
  std::array<hash::ShakeJob, kMost> jobs;
  for (std::size_t r = 0; r < secrets.size(); ++r) {
    indices[r] = two_bytes(r);
    jobs[r] = {.input = {rho_prime, indices[r]}, .output = streams.expose()[r]};
  }
  hash::shake(std::span(jobs).first(secrets.size()));
  for (std::size_t r = 0; r < secrets.size(); ++r) {
    sample_from(jobs[r],
                [&](ByteView stream) { return sample_bounded(stream, params.eta, secrets[r]); });
  }
  wipe_stack();
}

hash::ShakeJob MaskSampler::start(const Hash& rho_double_prime, std::size_t index) {
  index_ = two_bytes(index);
  return {.input = {rho_double_prime, index_}, .output = stream_};
}

void MaskSampler::finish(const Params& params, Poly& y) const {
  poly_kernels().unpack(stream_, params.z_bits(), params.gamma1, 0, y);
}

}  // namespace twinseal::mldsa
