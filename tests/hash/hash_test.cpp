#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "hash/kernels/hash_kernels.hpp"
#include "hash/sha512.hpp"
#include "hash/shake.hpp"
#include "support/each_isa.hpp"
#include "support/oracles.hpp"
#include "support/random.hpp"

namespace twinseal::hash {
namespace {

TWINSEAL_SUITE_ON_EACH_ISA(Hash);

// Cuts a message anywhere, so that some pieces are empty.
Pieces cut(ByteView message, test::Random& random) {
  Pieces pieces;
  for (ByteView& piece : pieces) {
    const bool last = &piece == &pieces.back();
    piece = message.first(last ? message.size() : random.below(message.size() + 1));
    message = message.subspan(piece.size());
  }
  return pieces;
}

// Every length across several blocks, in an order that makes lanes finish at different times.
std::vector<Bytes> messages_of_every_length(test::Random& random) {
  std::vector<Bytes> messages(701);
  for (std::size_t i = 0; i < messages.size(); ++i) messages[i] = random.bytes(i * 263 % 701);
  return messages;
}

// Calls `run` on batches of 1 to 19 jobs.
template <class AnyJob>
void in_batches(const std::vector<AnyJob>& jobs, void (*run)(std::span<const AnyJob>)) {
  std::span<const AnyJob> rest = jobs;
  for (std::size_t turn = 0; !rest.empty(); ++turn) {
    const std::size_t count = std::min(1 + turn % 19, rest.size());
    run(rest.first(count));
    rest = rest.subspan(count);
  }
}

TEST_P(Hash, ShakeEqualsOpenSslForAnyMixOfJobs) {
  test::Random random(1);
  const std::vector<Bytes> messages = messages_of_every_length(random);
  std::vector<Bytes> outputs;
  std::vector<ShakeJob> jobs;
  outputs.reserve(2 * messages.size());
  for (const Bytes& message : messages) {
    for (const Xof xof : {Xof::shake128, Xof::shake256}) {
      outputs.emplace_back(1 + message.size() * 37 % 701);
      jobs.push_back({.input = cut(message, random), .output = outputs.back(), .xof = xof});
    }
  }
  in_batches<ShakeJob>(jobs, shake);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const char* name = jobs[i].xof == Xof::shake128 ? "SHAKE128" : "SHAKE256";
    ASSERT_EQ(outputs[i], test::openssl_hash(name, messages[i / 2], outputs[i].size())) << i;
  }
}

TEST_P(Hash, Sha512EqualsOpenSslForAnyMixOfJobs) {
  for (const auto run : {sha512, sha512_on_lanes}) {
    test::Random random(2);
    const std::vector<Bytes> messages = messages_of_every_length(random);
    std::vector<Bytes> outputs(messages.size(), Bytes(64));
    std::vector<Job> jobs(messages.size());
    for (std::size_t i = 0; i < messages.size(); ++i) {
      jobs[i] = {.input = cut(messages[i], random), .output = outputs[i]};
    }
    in_batches<Job>(jobs, run);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      ASSERT_EQ(outputs[i], test::openssl_hash("SHA512", messages[i], 64)) << messages[i].size();
    }
  }
}

template <std::size_t N>
LaneWords<N> random_words(test::Random& random) {
  LaneWords<N> words{};
  for (auto& word : words.words) std::ranges::generate(word, [&] { return random.next(); });
  return words;
}

template <std::size_t N>
LaneWords<N> lane_alone(const LaneWords<N>& all, std::size_t lane) {
  LaneWords<N> words = all;
  for (auto& word : words.words) word = {word[lane]};
  return words;
}

TEST_P(Hash, EachLaneEqualsThePortableKernel) {
  const HashKernels& kernels = hash_kernels();
  const HashKernels& portable = hash_kernels(Isa::portable);
  test::Random random(3);
  for (std::size_t busy = 1; busy <= kernels.lanes; ++busy) {
    const auto states = random_words<25>(random);
    const auto hashes = random_words<8>(random);
    const Bytes blocks = random.bytes(kMaxLanes * kMovedSize);
    Sources sources{};
    for (std::size_t lane = 0; lane < kMaxLanes; ++lane) sources[lane] = &blocks[lane * kMovedSize];
    auto permuted = states;
    auto compressed = hashes;
    kernels.keccak(permuted, busy, &sources, nullptr);
    kernels.sha512(compressed, sources);
    for (std::size_t lane = 0; lane < busy; ++lane) {
      auto state = lane_alone(states, lane);
      auto hash = lane_alone(hashes, lane);
      const Sources source = {sources[lane]};
      portable.keccak(state, 1, &source, nullptr);
      portable.sha512(hash, source);
      EXPECT_EQ(lane_alone(permuted, lane).words, state.words);
      EXPECT_EQ(lane_alone(compressed, lane).words, hash.words);
    }
  }
}

}  // namespace
}  // namespace twinseal::hash
