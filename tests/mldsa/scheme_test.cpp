// ML-DSA as a whole: against OpenSSL, and on the paths that random inputs almost never take.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <vector>

#include <twinseal/ml_dsa.hpp>

#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/sampling.hpp"
#include "mldsa/sign.hpp"
#include "mldsa/signature.hpp"
#include "mldsa/verify.hpp"
#include "support/each_isa.hpp"
#include "support/oracles.hpp"
#include "support/random.hpp"

namespace twinseal::mldsa {
namespace {

TWINSEAL_SUITE_ON_EACH_ISA(MlDsa);

#define TWINSEAL_NEEDS_OPENSSL_BACKEND() \
  if (!runtime().value().has_openssl_backend) GTEST_SKIP() << "needs OpenSSL 3.5"

TEST_P(MlDsa, EqualsOpenSslOnGoodAndMutatedSignatures) {
  TWINSEAL_NEEDS_OPENSSL_BACKEND();
  test::Random random(1);
  for (std::size_t round = 0; round < 30; ++round) {
    const Params& params = kParams[round % 3];
    const Bytes seed = random.bytes(32);
    const auto ours = MlDsaSecretKey::from_seed(params.set, seed, Backend::native).value();
    const auto theirs = MlDsaSecretKey::from_seed(params.set, seed, Backend::openssl).value();
    ASSERT_EQ(to_hex(ours.public_key()), to_hex(theirs.public_key()));
    const auto our_key = MlDsaPublicKey::parse(params.set, ours.public_key(), Backend::native);
    const auto their_key = MlDsaPublicKey::parse(params.set, ours.public_key(), Backend::openssl);

    const Bytes message = random.bytes(random.below(600));
    const Bytes context = random.bytes(round < 3 ? 255 : random.below(3) * random.below(128));
    const Bytes fixed = ours.sign(message, context, Signing::deterministic).value();
    const MlDsaMu mu = our_key->mu(message, context).value();
    EXPECT_EQ(fixed, theirs.sign(message, context, Signing::deterministic).value());
    EXPECT_EQ(fixed, ours.sign_mu(mu, Signing::deterministic).value());
    EXPECT_EQ(mu, their_key->mu(message, context).value());

    const Bytes hedged = ours.sign(message, context).value();
    EXPECT_NE(hedged, fixed);
    EXPECT_NE(hedged, ours.sign(message, context).value());
    EXPECT_TRUE(their_key->verify(message, hedged, context));
    EXPECT_TRUE(our_key->verify(message, theirs.sign(message, context).value(), context));
    EXPECT_TRUE(our_key->verify_mu(mu, hedged));

    for (std::size_t mutation = 0; mutation < 30; ++mutation) {
      Bytes mutated = hedged;
      const std::span whole(mutated);
      const std::array fields = {whole.first(params.commitment_hash_size()), whole,
                                 whole.last(params.omega + params.k)};
      random.flip_a_bit(fields[mutation % fields.size()]);
      EXPECT_FALSE(our_key->verify(message, mutated, context));
      EXPECT_FALSE(their_key->verify(message, mutated, context));
    }
  }
}

// About one ML-DSA-44 signature in ten million has an attempt with c t0 too large. The larger sets
// can have none, since tau 2^12 < gamma2.
TEST_P(MlDsa, RejectsAnAttemptForItsProductWithT0) {
  const Seed seed = {153, 214};
  const ByteView message = bytes_of("4668921");
  Rejections rejections;
  const auto key = SigningKey::from_seed(kParams[0], seed);
  const Bytes signature = sign(key, Message::pure(message, {}), Seed{}, &rejections);
  EXPECT_EQ(rejections.ct0, 1);
  TWINSEAL_NEEDS_OPENSSL_BACKEND();
  const auto theirs = MlDsaSecretKey::from_seed(kParams[0].set, seed, Backend::openssl).value();
  EXPECT_EQ(signature, theirs.sign(message, {}, Signing::deterministic).value());
}

// A few keys in 10,000 have a coefficient of A s1 + s2 outside [0, q). These have -1 and q.
TEST_P(MlDsa, ReducesTBeforeRoundingIt) {
  TWINSEAL_NEEDS_OPENSSL_BACKEND();
  for (const Seed& seed : {Seed{41, 37}, Seed{93, 47}}) {
    const auto ours = SigningKey::from_seed(kParams[1], seed);
    const auto theirs = MlDsaSecretKey::from_seed(kParams[1].set, seed, Backend::openssl).value();
    EXPECT_EQ(to_hex(ours.public_key().encoded()), to_hex(theirs.public_key()));
  }
}

// Under a key with t1 = 0, any z and hints make a signature once c~ is set to match. That reaches
// each check with a signature that fails no other.
class FreeSignatures {
 public:
  explicit FreeSignatures(const Params& params)
      : params_(params), key_(params, Bytes(params.public_key_size())) {}

  [[nodiscard]] Bytes make(const std::vector<Poly>& z, const std::vector<Poly>& hints) const {
    std::vector<NttPoly> z_hat(params_.l);
    for (std::size_t i = 0; i < params_.l; ++i) poly_kernels().ntt(z[i], z_hat[i]);
    const Hash mu = Message::pure({}, {}).mu(key_.tr());
    Bytes hashed(mu.begin(), mu.end());
    for (std::size_t row = 0; row < params_.k; ++row) {
      Poly w;
      Poly high;
      poly_kernels().dot(key_.row(row).first(params_.l), z_hat.data(), w);
      poly_kernels().decompose(w, params_.gamma2, high, w);
      const std::int32_t m = params_.w1_range();
      for (std::size_t j = 0; j < kN; ++j) {
        if (hints[row][j] != 0) high[j] = (high[j] + (w[j] > 0 ? 1 : m - 1)) % m;
      }
      hashed.resize(hashed.size() + packed_size(params_.w1_bits()));
      poly_kernels().pack(high, params_.w1_bits(),
                          &hashed[hashed.size() - packed_size(params_.w1_bits())]);
    }
    return encode_signature(
        params_, test::openssl_hash("SHAKE256", hashed, params_.commitment_hash_size()), z, hints);
  }

  void expect_verdict(ByteView signature, bool valid) const {
    EXPECT_EQ(verify(key_, Message::pure({}, {}), signature), valid);
    if (const auto theirs = MlDsaPublicKey::parse(params_.set, key_.encoded(), Backend::openssl)) {
      EXPECT_EQ(theirs->verify({}, signature), valid);
    }
  }

 private:
  const Params& params_;
  PreparedKey key_;
};

TEST_P(MlDsa, EnforcesTheBoundOnZExactly) {
  test::Random random(2);
  for (const Params& params : kParams) {
    const FreeSignatures signatures(params);
    const std::int32_t bound = params.gamma1 - params.beta();
    for (std::size_t i = 0; i < params.l; ++i) {
      for (const std::int32_t value : {bound - 1, 1 - bound, bound, -bound, params.gamma1}) {
        std::vector<Poly> z(params.l);
        z[i][random.below(kN)] = value;
        signatures.expect_verdict(signatures.make(z, std::vector<Poly>(params.k)),
                                  std::abs(value) < bound);
      }
    }
  }
}

// Under any other key a changed c~ also changes w1, which would hide a partial comparison.
TEST_P(MlDsa, ComparesEveryByteOfTheCommitmentHash) {
  for (const Params& params : kParams) {
    const FreeSignatures signatures(params);
    const Bytes good = signatures.make(std::vector<Poly>(params.l), std::vector<Poly>(params.k));
    signatures.expect_verdict(good, true);
    for (std::size_t i = 0; i < params.commitment_hash_size(); ++i) {
      Bytes changed = good;
      changed[i] ^= 1;
      signatures.expect_verdict(changed, false);
    }
  }
}

TEST_P(MlDsa, TakesUpToOmegaHintsAnywhere) {
  test::Random random(3);
  for (const Params& params : kParams) {
    const FreeSignatures signatures(params);
    for (std::size_t row = 0; row < params.k; ++row) {
      // With z = 0 every low part is 0, the edge case of UseHint.
      std::vector<Poly> z(params.l);
      z[0][0] = static_cast<std::int32_t>(row % 2 * random.below(1000));
      std::vector<Poly> hints(params.k);
      for (std::size_t j = 1; j < params.omega; ++j) hints[row][kN - j] = 1;
      hints[random.below(params.k)][0] = 1;
      signatures.expect_verdict(signatures.make(z, hints), true);
    }
  }
}

TEST_P(MlDsa, RefusesEveryOtherEncodingOfTheSameHints) {
  for (const Params& params : kParams) {
    const FreeSignatures signatures(params);
    std::vector<Poly> hints(params.k);
    hints[0][3] = hints[0][9] = 1;
    const Bytes good = signatures.make(std::vector<Poly>(params.l), hints);
    signatures.expect_verdict(good, true);

    const auto with_hints = [&](Bytes positions, const Bytes& first_ends) {
      positions.resize(params.omega + params.k, 0);
      std::ranges::fill(std::span(positions).last(params.k), first_ends.back());
      std::ranges::copy(first_ends, &positions[params.omega]);
      Bytes changed = good;
      std::ranges::copy_backward(positions, changed.end());
      return changed;
    };
    ASSERT_EQ(with_hints({3, 9}, {2}), good);
    for (const Bytes& changed :
         {with_hints({9, 3}, {2}), with_hints({3, 9, 9}, {3}), with_hints({3, 9, 1}, {2}),
          with_hints({3, 9}, {2, 1, 2}), with_hints({3, 9}, {2, 255}),
          with_hints({3, 9}, {2, static_cast<std::uint8_t>(params.omega + 1)})}) {
      EXPECT_FALSE(SignatureView::parse(params, changed));
      signatures.expect_verdict(changed, false);
    }
  }
}

TEST_P(MlDsa, IgnoresAPreparedKeyThatIsNotTheItemsOwn) {
  const auto signer = SigningKey::from_seed(kParams[1], Seed{1});
  const auto other = SigningKey::from_seed(kParams[1], Seed{2});
  const Message message = Message::pure(bytes_of("message"), {});
  const Bytes signature = sign(signer, message, Seed{});
  const auto item = [&](const SigningKey& named, const SigningKey& prepared) {
    return Item{&kParams[1], named.public_key().encoded(), message, signature,
                &prepared.public_key()};
  };
  EXPECT_EQ(verify(std::array{item(other, signer), item(signer, other), item(other, signer)}),
            std::vector({false, true, false}));

  const ByteView key = signer.public_key().encoded();
  for (const std::size_t at : {0UZ, sizeof(Seed), key.size() - 1}) {
    Bytes changed(key.begin(), key.end());
    changed[at] ^= 1;
    Item nearly = item(signer, signer);
    nearly.key = changed;
    EXPECT_EQ(verify(std::array{item(signer, other), nearly}), std::vector({true, false})) << at;
  }
}

// About one polynomial in 100,000 needs more than the two blocks that are drawn for it at first.
TEST_P(MlDsa, ExpandsASecretThatNeedsAThirdBlock) {
  const Hash rho_prime = {0x5a, 0xdc};
  Bytes input(rho_prime.begin(), rho_prime.end());
  input.resize(input.size() + 2);
  const Bytes stream = test::openssl_hash("SHAKE256", input, 3 * 136);
  std::vector<std::int32_t> expected;
  std::size_t half = 0;
  for (; expected.size() < kN; ++half) {
    const int b = (stream[half / 2] >> (half % 2 * 4)) & 15;
    if (b < 9) expected.push_back(4 - b);
  }
  ASSERT_GT(half, 2 * 2 * 136);
  Poly s;
  expand_secrets(kParams[1], rho_prime, {&s, 1});
  EXPECT_TRUE(std::ranges::equal(s, expected));
}

// What `work` leaves on a stack of its own, for each of two seeds. Each run is a copy of this
// process, so that addresses on the heap are the same in both.
std::array<Bytes, 2> stacks_after(const std::function<void(const Seed&)>& work,
                                  const std::array<Seed, 2>& seeds) {
  constexpr std::size_t kSize = 256 << 10;
  static const std::function<void(const Seed&)>* current_work = nullptr;
  static Seed current_seed;
  static ucontext_t context;
  current_work = &work;
  getcontext(&context);

  std::array stacks = {Bytes(kSize), Bytes(kSize)};
  void* shared = mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    std::memset(shared, 0, kSize);
    current_seed = seeds[i];
    const pid_t child = fork();
    if (child == 0) {
      ucontext_t caller{};
      context.uc_stack = {.ss_sp = shared, .ss_size = kSize};
      context.uc_link = &caller;
      makecontext(&context, +[] { (*current_work)(current_seed); }, 0);
      _exit(swapcontext(&caller, &context));
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    std::memcpy(stacks[i].data(), shared, kSize);
  }
  munmap(shared, kSize);
  return stacks;
}

// Zeroes each word of what anyone can compute from the public key of `xi`.
void erase_public_values(const Seed& xi, Bytes& stack) {
  const auto key = SigningKey::from_seed(kParams[1], xi);
  const ByteView rho = key.public_key().encoded().first(sizeof(Seed));
  Bytes rho_alone(rho.begin(), rho.end());
  rho_alone.resize(kParams[1].public_key_size());
  const PreparedKey matrix(kParams[1], rho_alone);
  for (const ByteView value : {rho, ByteView(key.public_key().tr()), ByteView(matrix.tr())}) {
    for (std::size_t at = 0; at < value.size(); at += 8) {
      const ByteView word = value.subspan(at, 8);
      while (const auto copy = std::ranges::search(stack, word)) std::ranges::fill(copy, 0);
    }
  }
}

// How many bytes of the stack tell one seed from another.
std::size_t traces_left_by(const std::function<void(const Seed&)>& work) {
  work({0});  // The first calls also run the dynamic linker.
  const std::array<Seed, 2> seeds = {Seed{1}, Seed{2}};
  auto [first, second] = stacks_after(work, seeds);
  erase_public_values(seeds[0], first);
  erase_public_values(seeds[1], second);
  return std::inner_product(first.begin(), first.end(), second.begin(), 0UZ, std::plus(),
                            std::not_equal_to());
}

TEST_P(MlDsa, LeavesNoSecretOnTheStack) {
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
  GTEST_SKIP() << "AddressSanitizer lays out the stack in its own way";
#endif
#endif
  const Params& params = kParams[1];
  const auto key = SigningKey::from_seed(params, Seed{});
  const Message message = Message::pure({}, {});
  KeyMaterial material{};
  Rejections rejections;
  EXPECT_EQ(traces_left_by([&](const Seed& xi) { expand_seed(params, xi, material); }), 0);
  EXPECT_EQ(traces_left_by([&](const Seed& xi) { SigningKey::from_seed(params, xi); }), 0);
  EXPECT_EQ(traces_left_by([&](const Seed& rnd) { sign(key, message, rnd, &rejections); }), 0);

  const auto careless = [](const Seed& seed) {
    std::array<std::uint8_t, 8> output{};
    hash::shake({.input = {seed}, .output = output});
  };
  EXPECT_GT(traces_left_by(careless), 0);
}

}  // namespace
}  // namespace twinseal::mldsa
