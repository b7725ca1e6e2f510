// Batches against single calls, and both against libsodium and OpenSSL, on every instruction set.
#include <gtest/gtest.h>
#include <sodium.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "base/isa.hpp"
#include "verifier/cases.hpp"

namespace twinseal {
namespace {

using enum SignatureStatus;

// Uses none of this library's curve code. libsodium has no Ed25519ctx.
void expect_sodium_agrees(const test::Case& test, SignatureStatus status) {
  if (!test.ed25519 || status == malformed) return;
  const auto& [key, message, context, signature] = *test.ed25519;
  test::Bytes32 encoding{};
  std::ranges::copy(key, encoding.begin());
  EXPECT_EQ(status != bad_ed25519_key, test::is_strict_key(encoding)) << test.kind;
  if (!context.empty()) return;
  EXPECT_EQ(status == valid || status == bad_ml_dsa_signature,
            crypto_sign_verify_detached(signature.data(), message.data(), message.size(),
                                        key.data()) == 0)
      << test.kind;
}

class Comparison {
 public:
  Comparison() {
    for (const Isa isa : supported_isas()) {
      // One cache holds every signer, and the other is always evicting.
      verifiers_.emplace(isa, std::array{native(std::size_t{256} << 20), native(2 << 20)});
    }
  }

  void run(std::uint64_t seed, std::size_t total) {
    test::Cases supply(seed);
    test::Random random(seed);
    for (std::size_t done = 0; done < total && !testing::Test::HasFailure();) {
      std::vector<test::Case> cases(1 + random.below(random.below(4) == 0 ? 150 : 20));
      std::ranges::generate(cases, [&] { return supply.next(); });
      compare(cases, random.below(2));
      done += cases.size();
    }
  }

  // Shows that the cases reached what they were made to reach.
  void expect_coverage() const {
    const std::map<std::string_view, std::set<SignatureStatus>> expected = {
        {"honest", {valid}},
        {"mixed-order key", {valid, bad_ed25519_signature}},
        {"mixed-order R", {valid, bad_ed25519_signature}},
        {"small-order R", {bad_ed25519_signature}},
        {"small-order key", {bad_ed25519_key}},
        {"edge encoding as key", {bad_ed25519_key, bad_ed25519_signature}},
        {"edge encoding as R", {bad_ed25519_signature}},
        {"unreduced S", {bad_ed25519_signature}},
        {"bad hints", {bad_ed25519_signature, bad_ml_dsa_signature}},
        {"flipped bit", {malformed, bad_ed25519_key, bad_ed25519_signature, bad_ml_dsa_signature}},
        {"changed length", {malformed, bad_ed25519_signature, bad_ml_dsa_signature}}};
    EXPECT_EQ(seen_, expected);
    EXPECT_EQ(positions_.size(), 8 * 5);
  }

 private:
  static Verifier native(std::size_t cache_bytes) {
    return Verifier::create({.cache_bytes = cache_bytes, .backend = Backend::native}).value();
  }

  void compare(const std::vector<test::Case>& cases, std::size_t cache) {
    std::vector<BatchItem> items(cases.size());
    std::ranges::transform(cases, items.begin(), &test::Case::item);
    std::vector<SignatureStatus> alone;
    for (std::size_t i = 0; i < items.size(); ++i) {
      alone.push_back(uncached_.verify_batch({&items[i], 1}).front());
      expect_sodium_agrees(cases[i], alone[i]);
      seen_[cases[i].kind].insert(alone[i]);
      positions_.emplace(i % 8, alone[i]);
    }
    if (openssl_) {
      EXPECT_EQ(openssl_->verify_batch(items), alone);
    }

    const Isa usual = active_isa();
    for (const auto& [isa, verifiers] : verifiers_) {
      use_isa(isa);
      EXPECT_EQ(verifiers[cache].verify_batch(items), alone) << name_of(isa);
      EXPECT_EQ(verifiers[cache].verify_batch({items.data(), 1}).front(), alone[0]) << name_of(isa);
    }
    use_isa(usual);
    EXPECT_EQ(uncached_.verify_batch(items), alone);
  }

  Verifier uncached_ = native(0);
  Result<Verifier> openssl_ = Verifier::create({.backend = Backend::openssl});
  std::map<Isa, std::array<Verifier, 2>> verifiers_;
  std::map<std::string_view, std::set<SignatureStatus>> seen_;
  std::set<std::pair<std::size_t, SignatureStatus>> positions_;
};

TEST(Differential, TenThousandCases) {
  Comparison comparison;
  comparison.run(1, 10'000);
  comparison.expect_coverage();
}

TEST(LongDifferential, AMillionCases) {
  Comparison comparison;
  comparison.run(2, 1'000'000);
  comparison.expect_coverage();
}

}  // namespace
}  // namespace twinseal
