// The transcript and the batched Merkle path, also against Longfellow's vectors.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <sstream>

#include "merkle/batch.hpp"
#include "proof/reference.hpp"
#include "support/vectors.hpp"

namespace twinseal::settle::proof::reference {
namespace {

constexpr std::string_view kLongfellow = "longfellow/testvectors.md";

using Places = std::vector<std::size_t>;

std::string between(const std::string& text, std::string_view start, std::string_view end) {
  const std::string rest = text.substr(text.find(start)).substr(start.size());
  return rest.substr(0, rest.find(end));
}

// Each word of 64 hex digits, or of at most as many after "0x".
std::vector<Digest> hex_words(const std::string& text) {
  std::vector<Digest> words;
  std::istringstream in(text);
  for (std::string word; in >> word;) {
    if (word.starts_with("0x")) word = std::string(66 - word.size(), '0') + word.substr(2);
    if (word.size() == 64) std::ranges::copy(test::unhex(word), words.emplace_back().begin());
  }
  return words;
}

// Each list of numbers in brackets.
std::vector<Places> number_lists(std::string text) {
  std::vector<Places> lists;
  std::ranges::replace(text, ',', ' ');
  for (std::size_t at = text.find('['); at != std::string::npos; at = text.find('[', at + 1)) {
    std::istringstream in(text.substr(at + 1));
    lists.emplace_back();
    for (std::size_t number = 0; in >> number;) lists.back().push_back(number);
  }
  return lists;
}

std::optional<Digest> root_from(const std::vector<Digest>& leaves, const Places& places,
                                const std::vector<Digest>& path) {
  merkle::KnownNodes<Digest> known;
  for (const std::size_t place : places) known[place] = leaves[place];
  return merkle::batch_root<PairHash>(known, merkle::depth_of(leaves.size()), path);
}

// Its tree of five leaves is a heap, in which the last two lie a level below the others.
TEST(ProofVectors, LongfellowsMerkleTree) {
  if (!test::has_vector_file(kLongfellow)) GTEST_SKIP() << "no Longfellow vectors";
  const std::string text = test::read_vector_file(kLongfellow);
  const std::vector<Digest> given = hex_words(between(text, "- Leaves:", "- Root:"));
  const Digest root = hex_words(between(text, "- Root:", "- Proof")).at(0);
  ASSERT_EQ(given.size(), 5U);
  const ColumnTree lowest({given[3], given[4]});
  const std::vector<Digest> leaves = {lowest.root(), given[0], given[1], given[2]};
  const ColumnTree tree(leaves);
  EXPECT_EQ(tree.root(), root);

  const std::vector<Digest> first = hex_words(between(text, "leaves (0,1):", "- Proof"));
  EXPECT_EQ(merkle::batch_path(tree, Places{1, 2}), first);
  EXPECT_EQ(root_from(leaves, {1, 2}, first), root);

  std::vector<Digest> second = merkle::batch_path(lowest, Places{0});
  for (const Digest& digest : merkle::batch_path(tree, Places{2, 0})) second.push_back(digest);
  EXPECT_EQ(second, hex_words(between(text, "leaves (1,3):", "##")));
}

// Big-endian, of the field of 2^256 - 2^32 - 977.
std::vector<Digest> draw_prime_elements(Transcript& transcript) {
  const Bytes prime = test::unhex(std::string(55, 'f') + "efffffc2f");
  std::vector<Digest> elements;
  while (elements.size() < 16) {
    Digest element;
    transcript.draw_bytes(element);
    std::ranges::reverse(element);
    if (std::ranges::lexicographical_compare(element, prime)) elements.push_back(element);
  }
  return elements;
}

TEST(ProofVectors, LongfellowsTranscript) {
  if (!test::has_vector_file(kLongfellow)) GTEST_SKIP() << "no Longfellow vectors";
  const std::string text = test::read_vector_file(kLongfellow);
  Transcript transcript(bytes_of("test"));
  Bytes counting(100);
  std::iota(counting.begin(), counting.end(), std::uint8_t{0});
  transcript.write(counting);
  EXPECT_EQ(draw_prime_elements(transcript), hex_words(between(text, "1: WriteBytes", "##")));

  transcript.append(Transcript::Type::element, std::nullopt, Digest{7});
  EXPECT_EQ(draw_prime_elements(transcript), hex_words(between(text, "2: WriteField", "##")));

  const std::array<Digest, 2> array = {{{8}, {9}}};
  transcript.append(Transcript::Type::array, 2, memory_of(std::span<const Digest>(array)));
  EXPECT_EQ(draw_prime_elements(transcript), hex_words(between(text, "3: WriteField", "##")));

  transcript.write(bytes_of("nats"));
  const std::vector<Places> naturals = number_lists(between(text, "4: Nat", "##"));
  Places drawn;
  for (const std::size_t bound : naturals.at(0)) drawn.push_back(transcript.draw_below(bound));
  EXPECT_EQ(drawn.size(), 24U);
  EXPECT_EQ(drawn, naturals.at(1));

  // The page says "choice", but the test that made its numbers writes this.
  transcript.write(bytes_of("choose"));
  std::vector<Places> choices;
  for (const std::size_t bound : {31, 32, 63, 64, 1000, 65535}) {
    choices.push_back(transcript.draw_distinct(bound, 20));
  }
  EXPECT_EQ(choices, number_lists(between(text, "5: Choice", "##")));
}

TEST(ProofTranscript, ChallengesAreCountersEncryptedUnderTheHashOfAllWrites) {
  Transcript transcript(bytes_of("ab"));
  transcript.write(Elements{{1, 2}});
  transcript.draw(3);
  transcript.write_zeros(5000);
  Bytes written = test::unhex(
      "00"
      "0200000000000000"
      "6162"
      "02"
      "0100000000000000"
      "01000000000000000200000000000000"
      "00"
      "8813000000000000");
  written.resize(written.size() + 5000);

  Elements expected(100);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i].low = i;
  const std::span bytes = memory_of(std::span(expected));
  const openssl::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> aes(EVP_CIPHER_CTX_new());
  int size = 0;
  ASSERT_EQ(EVP_EncryptInit(aes.get(), EVP_aes_256_ecb(), sha256(written).data(), nullptr), 1);
  ASSERT_EQ(EVP_EncryptUpdate(aes.get(), bytes.data(), &size, bytes.data(), 1600), 1);

  Elements drawn(expected.size());
  const std::span out = memory_of(std::span(drawn));
  transcript.draw_bytes(out.first(7));
  transcript.draw_bytes(out.subspan(7));
  EXPECT_EQ(drawn, expected);
}

TEST(ProofTranscript, DrawsEveryPairOfColumnsEquallyOften) {
  Transcript transcript(bytes_of("columns"));
  std::map<Places, int> counts;
  for (int i = 0; i < 8000; ++i) ++counts[transcript.draw_distinct(5, 2)];
  EXPECT_EQ(counts.size(), 20U);
  for (const auto& [pair, count] : counts) {
    EXPECT_NE(pair[0], pair[1]);
    EXPECT_NEAR(count, 400, 80);
  }
}

// The siblings of the single paths, less those that another path passes through.
std::set<Digest> merged_paths(const ColumnTree& tree, const Places& places) {
  std::set<Digest> merged;
  std::vector<Digest> siblings;
  for (const std::size_t place : places) {
    tree.prove(place, siblings);
    for (std::size_t level = 0; level < siblings.size(); ++level) {
      const auto is_below = [&](std::size_t other) { return (other ^ place) >> level == 1; };
      if (std::ranges::none_of(places, is_below)) merged.insert(siblings[level]);
    }
  }
  return merged;
}

void expect_only_this_path(std::vector<Digest> leaves, const Places& places, test::Random& random) {
  const ColumnTree tree(leaves);
  std::vector<Digest> path = merkle::batch_path(tree, places);
  EXPECT_EQ(path, Heap(leaves).path(places));
  EXPECT_EQ(std::set<Digest>(path.begin(), path.end()), merged_paths(tree, places));
  EXPECT_EQ(root_from(leaves, places, path), tree.root());
  for (std::size_t i = 0; i < path.size(); ++i) {
    std::vector<Digest> changed = path;
    random.flip_a_bit(changed[i]);
    EXPECT_NE(root_from(leaves, places, changed), tree.root());
    changed = path;
    changed.resize(i);
    EXPECT_EQ(root_from(leaves, places, changed), std::nullopt);
  }
  path.emplace_back();
  EXPECT_EQ(root_from(leaves, places, path), std::nullopt);
  path.pop_back();
  random.flip_a_bit(leaves[places.back()]);
  EXPECT_NE(root_from(leaves, places, path), tree.root());
}

TEST(BatchedPath, HoldsWhatSinglePathsNeedAndNothingElseIsAccepted) {
  test::Random random(8);
  for (const std::size_t size : {2, 4, 8, 64}) {
    std::vector<Digest> leaves(size);
    for (Digest& leaf : leaves) random.fill(leaf);
    for (std::size_t count = 1; count <= size; count += 1 + count / 3) {
      expect_only_this_path(leaves, Transcript(random.bytes(8)).draw_distinct(size, count), random);
    }
    expect_only_this_path(leaves, Transcript(random.bytes(8)).draw_distinct(size, size), random);
    EXPECT_EQ(root_from(leaves, {}, {}), std::nullopt);
  }
}

}  // namespace
}  // namespace twinseal::settle::proof::reference
