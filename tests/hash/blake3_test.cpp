#include "hash/blake3.hpp"

#include <gtest/gtest.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "hash/kernels/blake3_kernels.hpp"
#include "support/each_isa.hpp"
#include "support/random.hpp"
#include "support/vectors.hpp"

namespace twinseal::hash {
namespace {

TWINSEAL_SUITE_ON_EACH_ISA(Blake3Hash);

Blake3Digest portable_compress(const Blake3Digest& chaining, Bytes block, std::uint32_t counter,
                               std::uint32_t flags) {
  Blake3Lanes state = {.counter_low = {counter},
                       .block_size = {static_cast<std::uint32_t>(block.size())},
                       .flags = {flags}};
  for (std::size_t i = 0; i < 8; ++i) std::memcpy(state.chaining[i].data(), &chaining[4 * i], 4);
  block.resize(64);
  blake3_kernels(Isa::portable).compress(state, 1, {block.data()});
  Blake3Digest out{};
  for (std::size_t i = 0; i < 8; ++i) std::memcpy(&out[4 * i], state.chaining[i].data(), 4);
  return out;
}

// The specification's recursive definition, a block at a time on the portable kernel.
Blake3Digest by_definition(ByteView bytes, std::uint32_t first_chunk = 0, std::uint32_t root = 8) {
  auto value = std::bit_cast<Blake3Digest>(kBlake3Iv);
  if (bytes.size() > 1024) {
    const std::size_t left = std::bit_floor(bytes.size() - 1);
    Bytes block(64);
    std::ranges::copy(by_definition(bytes.first(left), first_chunk, 0), block.data());
    const auto right_chunk = static_cast<std::uint32_t>(first_chunk + left / 1024);
    std::ranges::copy(by_definition(bytes.subspan(left), right_chunk, 0), &block[32]);
    return portable_compress(value, block, 0, 4 | root);
  }
  std::uint32_t start = 1;
  for (; bytes.size() > 64; bytes = bytes.subspan(64), start = 0) {
    value = portable_compress(value, Bytes(bytes.begin(), bytes.begin() + 64), first_chunk, start);
  }
  return portable_compress(value, Bytes(bytes.begin(), bytes.end()), first_chunk, start | 2 | root);
}

TEST_P(Blake3Hash, MatchesThePublishedVectors) {
  TWINSEAL_NEEDS_VECTORS();
  simdjson::dom::parser parser;
  const simdjson::dom::array cases =
      parser.parse(test::read_vector_file("blake3/vectors.json"))["cases"];
  EXPECT_EQ(cases.size(), 35);
  for (const auto test : cases) {
    Bytes input(test["input_len"].get_uint64().value());
    for (std::size_t i = 0; i < input.size(); ++i) input[i] = static_cast<std::uint8_t>(i % 251);
    const std::string_view expected = std::string_view(test["hash"]).substr(0, 64);
    EXPECT_EQ(to_hex(blake3_of({input})), expected) << input.size();
    EXPECT_EQ(to_hex(by_definition(input)), expected) << input.size();
  }
}

TEST_P(Blake3Hash, HashesAnyMixOfJobs) {
  test::Random random(1);
  for (std::size_t count = 1; count <= 50; ++count) {
    std::vector<Bytes> messages(count);
    std::vector<Blake3Digest> digests(count);
    std::vector<Job> jobs;
    for (std::size_t i = 0; i < count; ++i) {
      messages[i] = random.bytes(64 * random.below(19) + random.below(2) * random.below(64));
      const ByteView whole = messages[i];
      const std::size_t cut = random.below(whole.size() + 1);
      jobs.push_back({.input = {whole.first(cut), {}, whole.subspan(cut)}, .output = digests[i]});
    }
    blake3(jobs);
    for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(digests[i], by_definition(messages[i]));
  }
}

TEST_P(Blake3Hash, HashesSlicesOfEverySizeAloneAndTogether) {
  test::Random random(3);
  for (std::size_t size = 1; size <= 128; ++size) {
    for (const std::size_t count : {1, 2, 17, 33}) {
      const Bytes prefix = random.bytes(random.below(size));
      const std::size_t slice = size - prefix.size();
      const Bytes bytes = random.bytes(count * slice);
      std::vector<Blake3Digest> digests(count);
      blake3_slices(prefix, bytes, digests);
      for (std::size_t i = 0; i < count; ++i) {
        Bytes message = prefix;
        std::ranges::copy(ByteView(bytes).subspan(i * slice, slice), std::back_inserter(message));
        ASSERT_EQ(digests[i], by_definition(message)) << size << " bytes, " << i << " of " << count;
      }
    }
  }
}

TEST_P(Blake3Hash, HashesAStreamHoweverItIsCut) {
  test::Random random(2);
  const Bytes bytes = random.bytes((9 << 16) + 1);
  for (std::size_t subtrees = 1; subtrees <= 9; ++subtrees) {
    for (const int extra : {-1, 0, 1}) {
      const ByteView whole = ByteView(bytes).first((subtrees << 16) + extra);
      Blake3 stream;
      for (ByteView rest = whole; !rest.empty();) {
        const std::size_t size = std::min(rest.size(), random.below(150'000));
        stream.update(rest.first(size));
        rest = rest.subspan(size);
      }
      ASSERT_EQ(stream.digest(), by_definition(whole));
      ASSERT_EQ(blake3_of({whole}), stream.digest());
    }
  }
}

}  // namespace
}  // namespace twinseal::hash
