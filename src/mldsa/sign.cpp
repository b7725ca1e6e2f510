#include "mldsa/sign.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "base/secret.hpp"
#include "hash/shake.hpp"
#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/sampling.hpp"
#include "mldsa/signature.hpp"

namespace twinseal::mldsa {
namespace {

// About five attempts are needed, and each one's hashes are mostly serial. So a few attempts commit
// side by side, to fill the lanes, and then answer in the standard's order.
constexpr std::size_t kMostAttemptsAtOnce = 3;

std::size_t attempts_at_once() {
  const std::size_t lanes = hash::shake_lanes();
  return lanes >= 4 ? kMostAttemptsAtOnce : lanes;
}

struct Attempt {
  std::array<MaskSampler, kMaxL> masks;
  ChallengeSampler challenge;
  std::array<std::uint8_t, kMaxW1Size> packed_w1;
  std::array<std::uint8_t, kMaxCommitmentHashSize> commitment_hash;
  std::array<Poly, kMaxK> w;
};

struct Workspace {
  Hash rho_double_prime;
  std::array<Attempt, kMostAttemptsAtOnce> attempts;
  std::array<NttPoly, kMaxL> y_hat;
  NttPoly c_hat;
  Poly product;
  // Rows of z past l are only somewhere to add zeros.
  std::array<Poly, kMaxK> z;
  std::array<Poly, kMaxK> w1;
};

class Signer {
 public:
  Signer(const SigningKey& key, const Hash& mu, Rejections& rejections)
      : key_(key), mu_(mu), rejections_(rejections) {}

  [[gnu::noinline]] Bytes sign(const Seed& rnd) {
    hash::shake({.input = {key_.expose().k, rnd, mu_}, .output = work_.rho_double_prime});
    const std::span attempts = std::span(work_.attempts).first(attempts_at_once());
    for (std::size_t kappa = 0;; kappa += attempts.size() * params_.l) {
      sample_masks(attempts, kappa);
      commit(attempts);
      start_challenges(attempts);
      for (std::size_t i = 0; i < attempts.size(); ++i) {
        if (respond(attempts[i], jobs_[i]) && make_hints(attempts[i])) return release(attempts[i]);
      }
    }
  }

 private:
  std::span<std::uint8_t> commitment_hash(Attempt& attempt) const {
    return std::span(attempt.commitment_hash).first(params_.commitment_hash_size());
  }

  // Line 11.
  void sample_masks(std::span<Attempt> attempts, std::size_t kappa) {
    jobs_.clear();
    for (Attempt& attempt : attempts) {
      for (std::size_t i = 0; i < params_.l; ++i) {
        jobs_.push_back(attempt.masks[i].start(work_.rho_double_prime, kappa++));
      }
    }
    hash::shake(jobs_);
  }

  // Lines 12 to 15.
  void commit(std::span<Attempt> attempts) {
    jobs_.clear();
    for (Attempt& attempt : attempts) {
      for (std::size_t i = 0; i < params_.l; ++i) {
        attempt.masks[i].finish(params_, work_.product);
        kernels_.ntt(work_.product, work_.y_hat[i]);
      }
      for (std::size_t row = 0; row < params_.k; ++row) {
        kernels_.dot(key_.public_key().row(row).first(params_.l), work_.y_hat.data(),
                     attempt.w[row]);
        kernels_.decompose(attempt.w[row], params_.gamma2, work_.w1[0], work_.product);
        kernels_.pack(work_.w1[0], params_.w1_bits(),
                      &attempt.packed_w1[row * packed_size(params_.w1_bits())]);
      }
      jobs_.push_back({.input = {mu_, ByteView(attempt.packed_w1).first(params_.w1_size())},
                       .output = commitment_hash(attempt)});
    }
    hash::shake(jobs_);
  }

  // Line 16's hashing.
  void start_challenges(std::span<Attempt> attempts) {
    jobs_.clear();
    for (Attempt& attempt : attempts) {
      // c~ hashes mu and w1, which comes from the mask and A, and not from s1, s2 or t0. An
      // accepted attempt publishes it. Of any other it reveals a hash of a value that is never used
      // again.
      declassify(attempt.commitment_hash.data(), params_.commitment_hash_size());
      jobs_.push_back(attempt.challenge.start(commitment_hash(attempt)));
    }
    hash::shake(jobs_);
  }

  // Each coefficient of z and of r0 is out of range with the same chance whatever the secret is,
  // since the mask is uniform. So it is safe to tell which polynomial failed, though not its
  // values.
  bool rejected_for(const Poly& poly, std::int32_t bound, std::size_t& count) const {
    const bool rejected = declassified(kernels_.reaches(poly, bound));
    count += static_cast<std::size_t>(rejected);
    return rejected;
  }

  void multiply_by_challenge(const NttPoly& secret) {
    kernels_.dot({&secret, 1}, &work_.c_hat, work_.product);
    kernels_.centre(work_.product);
  }

  // Lines 17 to 23, a row at a time so that most rejections come early. Leaves r0 in `attempt.w`.
  // LowBits(w - c s2) is in range just when w0 - c s2 is, and then the two are equal.
  bool respond(Attempt& attempt, const hash::ShakeJob& challenge) {
    ChallengeSampler::finish_vartime(challenge, params_, work_.product);
    kernels_.ntt(work_.product, work_.c_hat);
    for (std::size_t row = 0; row < params_.k; ++row) {
      Poly& z = work_.z[row];
      Poly& r0 = attempt.w[row];
      attempt.masks[std::min(row, params_.l - 1)].finish(params_, z);
      kernels_.decompose(r0, params_.gamma2, work_.w1[row], r0);
      multiply_by_challenge(key_.expose().pairs[row]);
      kernels_.apply_pair(work_.product, z, r0);
      if (rejected_for(r0, params_.gamma2 - params_.beta(), rejections_.r0)) return false;
      if (row < params_.l && rejected_for(z, params_.gamma1 - params_.beta(), rejections_.z)) {
        return false;
      }
    }
    return true;
  }

  // Lines 25 to 28, which rarely reject. Leaves the hints in `attempt.w`.
  bool make_hints(Attempt& attempt) {
    std::size_t count = 0;
    for (std::size_t row = 0; row < params_.k; ++row) {
      multiply_by_challenge(key_.expose().t0[row]);
      // t0 is left out of the public key only to save space (FIPS 204, section 6.1).
      if (rejected_for(work_.product, params_.gamma2, rejections_.ct0)) return false;
      count += kernels_.make_hints(work_.w1[row], attempt.w[row], work_.product, params_.gamma2,
                                   attempt.w[row]);
    }
    // z has passed its checks, and the hints follow from it, c and t, which need not be secret.
    const bool rejected = declassified(count > params_.omega);
    rejections_.hints += static_cast<std::size_t>(rejected);
    return !rejected;
  }

  Bytes release(Attempt& attempt) {
    const std::span z = std::span(work_.z).first(params_.l);
    const std::span hints = std::span(attempt.w).first(params_.k);
    // These are the signature.
    declassify(z.data(), z.size_bytes());
    declassify(hints.data(), hints.size_bytes());
    return encode_signature(params_, commitment_hash(attempt), z, hints);
  }

  const SigningKey& key_;
  const Params& params_ = key_.public_key().params();
  const PolyKernels& kernels_ = poly_kernels();
  const Hash& mu_;
  Rejections& rejections_;
  // Too large for a small thread's stack.
  std::unique_ptr<Secret<Workspace>> workspace_ =
      std::make_unique_for_overwrite<Secret<Workspace>>();
  Workspace& work_ = workspace_->expose();
  std::vector<hash::ShakeJob> jobs_;
};

}  // namespace

Bytes sign(const SigningKey& key, const Message& message, const Seed& rnd, Rejections* rejections) {
  Rejections ignored;
  const Hash mu = message.mu(key.public_key().tr());
  Bytes signature = Signer(key, mu, rejections != nullptr ? *rejections : ignored).sign(rnd);
  wipe_stack();
  return signature;
}

}  // namespace twinseal::mldsa
