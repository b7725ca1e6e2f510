#include "suite/key_cache.hpp"

#include <gtest/gtest.h>
#include <malloc.h>

#include <algorithm>
#include <new>
#include <thread>
#include <vector>

#include <twinseal/verifier.hpp>

#include "support/allocator.hpp"
#include "support/edwards.hpp"
#include "support/random.hpp"

namespace twinseal::suite {
namespace {

constexpr std::size_t kMebibyte = 1 << 20;

struct Key {
  explicit Key(test::Random& random)
      : ed25519(test::times_base(test::random_scalar(random))),
        ml_dsa(random.bytes(kMlDsa65KeySize)) {}

  [[nodiscard]] WholeKey whole() const { return {ed25519, ml_dsa, &mldsa::kParams[1]}; }

  test::Bytes32 ed25519;
  Bytes ml_dsa;
};

Preparation use(KeyCache& cache, const Key& key, std::size_t count = 1) {
  return cache.use(std::array{KeyCache::Use{key.whole(), count}}).front();
}

// Which tier a key is in, as its preparation shows.
std::size_t tier_after(KeyCache& cache, const Key& key, std::size_t count = 1) {
  const Preparation preparation = use(cache, key, count);
  if (preparation.ml_dsa(key.whole()) == nullptr) return 0;
  const ed25519::PreparedKey* table = preparation.ed25519(key.whole());
  return table == nullptr ? 1 : table->table().width() == 4 ? 2 : 3;
}

TEST(KeyCache, AKeyRisesAsItIsUsed) {
  test::Random random(1);
  KeyCache cache(256 * kMebibyte);
  const Key key(random);
  std::vector<std::size_t> tiers(2000);
  for (std::size_t& tier : tiers) tier = tier_after(cache, key);
  EXPECT_TRUE(std::ranges::is_sorted(tiers));
  EXPECT_EQ(tiers[0], 0);
  EXPECT_EQ(tiers[1], 1);
  EXPECT_EQ(tiers[20], 2);
  EXPECT_EQ(tiers.back(), 3);
  EXPECT_EQ(tier_after(cache, Key(random), 64), 2);
}

TEST(KeyCache, MatchesOnEveryByteOfBothHalves) {
  test::Random random(2);
  KeyCache cache(256 * kMebibyte);
  const Key key(random);
  cache.promote(key.whole());
  for (std::size_t i = 0; i < key.ed25519.size() + key.ml_dsa.size(); ++i) {
    Key changed = key;
    (i < key.ml_dsa.size() ? changed.ml_dsa[i] : changed.ed25519[i - key.ml_dsa.size()]) ^= 1;
    ASSERT_EQ(tier_after(cache, changed), 0) << i;
  }
  const WholeKey half = {.ed25519 = key.ed25519};
  EXPECT_EQ(cache.use(std::array{KeyCache::Use{half}}).front().ed25519(half), nullptr);
  EXPECT_EQ(tier_after(cache, Key(key)), 3);
}

TEST(KeyCache, AFloodNeitherFillsMemoryNorEvictsBusySigners) {
  test::Random random(3);
  constexpr std::size_t kCapacity = 8 * kMebibyte;
  const std::size_t heap_before = mallinfo2().uordblks + mallinfo2().hblkhd;
  KeyCache cache(kCapacity);
  const Key busiest(random);
  const Key busy(random);
  ASSERT_EQ(tier_after(cache, busiest, 5000), 3);
  ASSERT_EQ(tier_after(cache, busy, 20), 2);

  // Keys that are seen once or twice, with no sign of the busy ones meanwhile.
  Key stranger(random);
  for (std::size_t i = 0; i < 20'000; ++i) {
    random.fill(std::span(stranger.ml_dsa).last(8));
    i % 50 == 0 ? void(tier_after(cache, stranger, 2)) : void(use(cache, stranger, 1 + i % 2));
    ASSERT_LE(cache.size_in_bytes(), kCapacity);
  }
  EXPECT_EQ(tier_after(cache, busy), 2);

  // Keys that are each used enough to earn a table.
  for (std::size_t i = 0; i < 200; ++i) {
    random.fill(std::span(stranger.ml_dsa).last(8));
    tier_after(cache, stranger, 20);
    ASSERT_LE(cache.size_in_bytes(), kCapacity);
    if (i % 10 == 0) {
      ASSERT_EQ(tier_after(cache, busy), 2);
    }
  }
  EXPECT_EQ(tier_after(cache, busiest), 3);
  EXPECT_LE(mallinfo2().uordblks + mallinfo2().hblkhd, heap_before + kCapacity);
}

TEST(KeyCache, SignersTakingTurnsDoNotEvictEachOther) {
  test::Random random(4);
  KeyCache cache(4 * kMebibyte);
  std::vector<Key> keys;
  while (keys.size() < 60) keys.emplace_back(random);
  const auto take_turns = [&](std::span<const Key> signers, int rounds) {
    std::vector<std::size_t> tiers(signers.size());
    while (rounds-- > 0) {
      std::ranges::transform(signers, tiers.begin(),
                             [&](const Key& key) { return tier_after(cache, key); });
    }
    return tiers;
  };
  const std::vector<std::size_t> settled = take_turns(keys, 30);
  ASSERT_GT(std::ranges::count(settled, 0), 0);
  ASSERT_GT(std::ranges::count(settled, 2), 0);
  for (int round = 0; round < 30; ++round) ASSERT_EQ(take_turns(keys, 1), settled);

  // Those that go quiet do give way.
  EXPECT_EQ(take_turns(std::span(keys).last(5), 40), std::vector<std::size_t>(5, 2));
}

TEST(KeyCache, ASmallCacheHoldsWhatFits) {
  test::Random random(5);
  const Key key(random);
  const std::array<std::size_t, 4> capacities = {0, kMebibyte / 4, kMebibyte / 2, kMebibyte};
  for (std::size_t tier = 0; tier < capacities.size(); ++tier) {
    KeyCache cache(capacities[tier]);
    cache.promote(key.whole());
    EXPECT_EQ(tier_after(cache, key, 5000), tier);
    EXPECT_LE(cache.size_in_bytes(), capacities[tier]);
  }
}

TEST(KeyCache, APreparationOutlivesItsEviction) {
  test::Random random(6);
  const Key key(random);
  const Preparation kept = KeyCache(256 * kMebibyte).promote(key.whole());
  EXPECT_EQ(kept.ed25519(key.whole())->encoding(), key.ed25519);
  EXPECT_EQ(to_hex(kept.ml_dsa(key.whole())->encoded()), to_hex(key.ml_dsa));
}

TEST(KeyCache, CountsAllThatItHoldsAfterRunningOutOfMemory) {
  test::Random random(7);
  const Key key(random);
  bool failed = true;
  for (std::size_t allocations = 1; failed; ++allocations) {
    KeyCache cache(256 * kMebibyte);
    bool threw = false;
    failed = test::fails_at(allocations, [&] {
      try {
        cache.promote(key.whole());
      } catch (const std::bad_alloc&) {
        threw = true;
      }
    });
    EXPECT_TRUE(failed || !threw) << allocations;
    EXPECT_EQ(tier_after(cache, key), failed ? 0 : 3) << allocations;
    EXPECT_EQ(cache.size_in_bytes() < 2 * kMlDsa65KeySize, failed) << allocations;
  }
}

TEST(KeyCache, ThreadsShareAVerifierWhileItPromotesAndEvicts) {
  const Verifier verifier =
      Verifier::create({.cache_bytes = 2 * kMebibyte, .backend = Backend::native}).value();
  std::vector<SecretKey> keys;
  while (keys.size() < 40) keys.push_back(SecretKey::generate().value());

  const auto work = [&](std::uint64_t seed) {
    test::Random random(seed);
    for (int round = 0; round < 200; ++round) {
      const SecretKey& key = keys[random.below(keys.size() >> random.below(6))];
      Bytes message = random.bytes(32);
      const Bytes signature = key.sign(message).value();
      if (round % 50 == 0) verifier.prepare(key.public_key());
      for (std::size_t uses = random.below(8); uses > 0; --uses) {
        EXPECT_EQ(verifier.verify(key.public_key(), message, signature), SignatureStatus::valid);
      }
      random.flip_a_bit(message);
      EXPECT_NE(verifier.verify(key.public_key(), message, signature), SignatureStatus::valid);
      EXPECT_LE(verifier.cached_bytes(), 2 * kMebibyte);
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() < 4) threads.emplace_back(work, threads.size());
}

}  // namespace
}  // namespace twinseal::suite
