#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <vector>

#include <twinseal/digest.hpp>

#include "merkle/proofs.hpp"
#include "merkle/tree.hpp"
#include "support/random.hpp"

namespace twinseal::merkle {
namespace {

// The first bytes of SHA-512. With one byte, collisions are common.
template <std::size_t N>
struct ShortHash {
  using Digest = std::array<std::uint8_t, N>;

  static Digest parent(const Digest& left, const Digest& right) {
    std::array<std::uint8_t, 2 * N> both{};
    std::ranges::copy(right, std::ranges::copy(left, both.begin()).out);
    Digest digest{};
    std::copy_n(Sha512::of(both).begin(), N, digest.begin());
    ++calls();
    return digest;
  }

  static void parents(std::span<const Digest> children, std::span<Digest> out) {
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = parent(children[2 * i], children[2 * i + 1]);
  }

  static std::size_t& calls() {
    static std::size_t count = 0;
    return count;
  }
};

using Wide = ShortHash<64>;

template <class Hash>
std::vector<typename Hash::Digest> random_leaves(test::Random& random, std::size_t count) {
  std::vector<typename Hash::Digest> leaves(count);
  for (auto& leaf : leaves) random.fill(leaf);
  return leaves;
}

// Proofs, and the memory that they point into.
template <class Hash>
struct Claims {
  using Digest = typename Hash::Digest;
  std::vector<std::uint64_t> indices;
  std::vector<Digest> leaves;
  std::vector<std::vector<Digest>> siblings;

  void add(const Tree<Hash>& tree, std::size_t index, const Digest& leaf) {
    indices.push_back(index);
    leaves.push_back(leaf);
    tree.prove(index, siblings.emplace_back());
  }

  std::vector<ProofStatus> together(ProofChecker<Hash>& checker, const Tree<Hash>& tree) const {
    std::vector<Proof<Digest>> proofs(indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) proofs[i] = {indices[i], siblings[i]};
    const auto statuses = checker.check(proofs, leaves, tree.leaf_count(), tree.root());
    return {statuses.begin(), statuses.end()};
  }

  // By the definition.
  ProofStatus alone(std::size_t i, const Tree<Hash>& tree) const {
    if (indices[i] >= tree.leaf_count()) return ProofStatus::no_such_leaf;
    if (siblings[i].size() != depth_of(tree.leaf_count())) return ProofStatus::wrong_length;
    Digest node = leaves[i];
    std::uint64_t index = indices[i];
    for (const Digest& sibling : siblings[i]) {
      node = index % 2 == 0 ? Hash::parent(node, sibling) : Hash::parent(sibling, node);
      index /= 2;
    }
    return node == tree.root() ? ProofStatus::valid : ProofStatus::wrong_root;
  }

  void damage_last(test::Random& random) {
    const std::size_t kind = random.below(12);
    auto& proof = siblings.back();
    if (kind == 0) random.flip_a_bit(leaves.back());
    if (kind == 1) indices.back() ^= std::uint64_t{1} << random.below(7);
    if (kind == 2) indices.back() |= std::uint64_t{1} << 63;
    if (kind == 3) proof.push_back(leaves.back());
    if (kind == 4 && !proof.empty()) proof.pop_back();
    if (kind == 5 && !proof.empty()) random.flip_a_bit(proof[random.below(proof.size())]);
    if (kind == 6 && !proof.empty()) std::swap(proof.front(), leaves.back());
  }
};

TEST(Trees, ReplacingLeavesGivesTheTreeOfTheNewOnes) {
  test::Random random(5);
  for (std::size_t count = 1; count <= 20; ++count) {
    auto leaves = random_leaves<Wide>(random, count);
    Tree<Wide> tree(leaves);
    for (int round = 0; round < 8; ++round) {
      std::vector<std::size_t> places;
      std::vector<Wide::Digest> hashes;
      for (std::size_t place = 0; place < count; ++place) {
        if (random.below(3) != 0) continue;
        random.fill(leaves[place]);
        places.push_back(place);
        hashes.push_back(leaves[place]);
      }
      tree.replace(places, hashes);
      ASSERT_EQ(tree.root(), Tree<Wide>(leaves).root()) << count;
    }
  }
}

TEST(MerkleTree, DepthIsTheLogarithmRoundedUp) {
  for (const auto& [count, depth] :
       std::vector<std::pair<std::uint64_t, std::size_t>>{{0, 0},
                                                          {1, 0},
                                                          {2, 1},
                                                          {3, 2},
                                                          {4, 2},
                                                          {5, 3},
                                                          {4096, 12},
                                                          {4097, 13},
                                                          {UINT64_MAX, 64}}) {
    EXPECT_EQ(depth_of(count), depth) << count;
  }
}

TEST(MerkleTree, AnOddLastHashPairsWithItselfAtEveryLevel) {
  test::Random random(1);
  const auto l = random_leaves<Wide>(random, 5);
  EXPECT_EQ(Tree<Wide>({l[0]}).root(), l[0]);
  const auto last = Wide::parent(l[4], l[4]);
  EXPECT_EQ(Tree<Wide>(l).root(),
            Wide::parent(Wide::parent(Wide::parent(l[0], l[1]), Wide::parent(l[2], l[3])),
                         Wide::parent(last, last)));
}

TEST(MerkleProofs, EveryLeafIsProvedForAboutOneParentEach) {
  test::Random random(2);
  ProofChecker<Wide> checker;
  for (std::size_t count = 1; count <= 70; ++count) {
    const auto leaves = random_leaves<Wide>(random, count);
    const Tree<Wide> tree(leaves);
    Claims<Wide> claims;
    for (std::size_t i = 0; i < count; ++i) {
      claims.add(tree, i, leaves[i]);
      ASSERT_EQ(claims.alone(i, tree), ProofStatus::valid);
    }
    Wide::calls() = 0;
    ASSERT_EQ(claims.together(checker, tree), std::vector(count, ProofStatus::valid));
    ASSERT_LE(Wide::calls(), count + depth_of(count));
  }
}

TEST(MerkleProofs, TheRepeatedLastLeafIsNoLeaf) {
  test::Random random(3);
  auto leaves = random_leaves<Wide>(random, 3);
  const Tree<Wide> three(leaves);
  leaves.push_back(leaves.back());
  const Tree<Wide> four(leaves);
  ASSERT_EQ(three.root(), four.root());
  Claims<Wide> claims;
  claims.add(four, 2, leaves[2]);
  claims.add(four, 3, leaves[3]);
  ProofChecker<Wide> checker;
  EXPECT_EQ(claims.together(checker, three),
            (std::vector{ProofStatus::valid, ProofStatus::no_such_leaf}));
}

template <class Hash>
void compare_with_the_definition(std::uint64_t seed) {
  test::Random random(seed);
  ProofChecker<Hash> checker;
  std::array<std::size_t, 4> seen{};
  for (int round = 0; round < 300; ++round) {
    const auto leaves = random_leaves<Hash>(random, 1 + random.below(40));
    const Tree<Hash> tree(leaves);
    Claims<Hash> claims;
    // Mostly in order, with repeats and gaps.
    for (std::size_t i = 0, index = 0; i < 60;
         ++i, index = (index + random.below(3)) % leaves.size()) {
      claims.add(tree, index, leaves[index]);
      claims.damage_last(random);
    }
    const std::vector<ProofStatus> statuses = claims.together(checker, tree);
    for (std::size_t i = 0; i < statuses.size(); ++i) {
      ASSERT_EQ(statuses[i], claims.alone(i, tree)) << "round " << round << ", proof " << i;
      ++seen.at(std::to_underlying(statuses[i]));
    }
  }
  EXPECT_GT(std::ranges::min(seen), 500U);
}

TEST(MerkleProofs, EachGetsTheStatusThatItWouldGetAlone) { compare_with_the_definition<Wide>(4); }

TEST(MerkleProofs, EvenUnderAHashFullOfCollisions) { compare_with_the_definition<ShortHash<1>>(5); }

}  // namespace
}  // namespace twinseal::merkle
