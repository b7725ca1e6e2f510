#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "precompile/harness.hpp"
#include "support/each_isa.hpp"
#include "support/random.hpp"

namespace twinseal::precompile {
namespace {

TWINSEAL_SUITE_ON_EACH_ISA(Precompile);

Call random_call(test::Random& random, MlDsaSet set, std::size_t context_size = 7,
                 std::size_t message_size = 40) {
  const Bytes seed = random.bytes(MlDsaSecretKey::kSeedSize);
  Bytes context = random.bytes(context_size);
  return signed_call(set, seed, std::move(context), random.bytes(message_size));
}

// The outcome of both forms, which must agree, with the call's key in the state.
Outcome outcome_of(const Node& node, const Call& call) {
  State state;
  state.add(call.key);
  const Outcome outcome = node.verify(Form::with_key, call.input(Form::with_key), state);
  EXPECT_EQ(node.verify(Form::by_hash, call.input(Form::by_hash), state), outcome);
  return outcome;
}

TEST_P(Precompile, AcceptsAnyContextAndMessage) {
  test::Random random(1);
  const Node node;
  for (const MlDsaSet set : kSets) {
    for (const std::size_t context_size : {0, 1, 255}) {
      for (const std::size_t message_size : {0, 1, 256, 65537}) {
        EXPECT_EQ(outcome_of(node, random_call(random, set, context_size, message_size)), kValid);
      }
    }
  }
}

TEST_P(Precompile, RefusesAChangeToAnyField) {
  test::Random random(2);
  const Node node;
  for (const MlDsaSet set : kSets) {
    const Call good = random_call(random, set);
    ASSERT_EQ(outcome_of(node, good), kValid);
    for (const auto field : {&Call::key, &Call::signature, &Call::context, &Call::message}) {
      for (int round = 0; round < 8; ++round) {
        Call call = good;
        random.flip_a_bit(call.*field);
        EXPECT_EQ(outcome_of(node, call), kInvalid);
      }
      Call longer = good;
      (longer.*field).push_back(0);
      EXPECT_EQ(outcome_of(node, longer), kInvalid);
      Call shorter = good;
      (shorter.*field).pop_back();
      EXPECT_EQ(outcome_of(node, shorter), kInvalid);
    }
  }
}

TEST_P(Precompile, CachesOfEverySizeAgree) {
  test::Random random(3);
  std::vector<std::pair<Call, Outcome>> cases;
  for (std::size_t i = 0; i < 9; ++i) {
    Call call = random_call(random, kSets[i % 3]);
    cases.emplace_back(call, kValid);
    // A key that differs only in its last byte must not be taken for the cached one.
    call.key.back() ^= 0x80;
    cases.emplace_back(call, kInvalid);
  }
  // No cache, one too small to expand a key, one that must evict, and one that holds them all.
  for (const std::size_t capacity : {0UZ, 100UZ << 10, 400UZ << 10, kRoomyCache, SIZE_MAX}) {
    const Node node(capacity);
    for (int round = 0; round < 100; ++round) {
      const auto& [call, expected] = cases[random.below(cases.size())];
      ASSERT_EQ(outcome_of(node, call), expected) << capacity;
    }
    EXPECT_LE(node.cached_bytes(), capacity);
    EXPECT_EQ(node.cached_bytes() > 0, capacity > 0);
  }
}

TEST(PrecompileInput, AByteCannotMoveBetweenContextAndMessage) {
  test::Random random(4);
  Call call = random_call(random, MlDsaSet::ml_dsa_44);
  call.message.insert(call.message.begin(), call.context.back());
  call.context.pop_back();
  EXPECT_EQ(outcome_of(Node(), call), kInvalid);
}

// FIPS 204 gives the context's length one byte, where 256 would read as 0.
TEST(PrecompileInput, AContextOf256BytesIsNotTheStartOfAMessage) {
  test::Random random(5);
  Call call = random_call(random, MlDsaSet::ml_dsa_44, 0, 256);
  std::swap(call.context, call.message);
  EXPECT_EQ(outcome_of(Node(), call), kInvalid);
}

// Runs `check` on a valid input of each set and form, with its key in the state.
template <class Check>
void for_each_valid_input(Check check) {
  test::Random random(6);
  const Node node;
  for (const MlDsaSet set : kSets) {
    const Call call = random_call(random, set);
    for (const Form form : kForms) {
      State state;
      state.add(call.key);
      ASSERT_EQ(node.verify(form, call.input(form), state), kValid);
      state.lookups = 0;
      check(node, form, call, state);
    }
  }
}

TEST(PrecompileInput, EveryTruncationAndExtensionIsInvalidAndAsksNoHost) {
  for_each_valid_input([](const Node& node, Form form, const Call& call, State& state) {
    const std::string input = call.input(form);
    const std::string padded = input + std::string(300, '\0');
    for (std::size_t size = 0; size <= padded.size(); ++size) {
      if (size == input.size()) continue;
      // An allocation of its own, so that a sanitizer sees a read past the end.
      const std::vector<char> exact(padded.data(), padded.data() + size);
      ASSERT_EQ(node.verify(form, {exact.data(), size}, state), kInvalid) << size;
    }
    EXPECT_EQ(state.lookups, 0);
  });
}

TEST(PrecompileInput, NoOtherSetLengthOrFormIsRead) {
  for_each_valid_input([](const Node& node, Form form, const Call& call, State& state) {
    const std::string good = call.input(form);
    std::vector<std::size_t> framing = {0};
    std::size_t offset = 1;
    for (const std::size_t size :
         {form == Form::by_hash ? sizeof(KeyHash) : call.key.size(), call.signature.size(),
          call.context.size(), call.message.size()}) {
      framing.insert(framing.end(), {offset, offset + 1, offset + 2, offset + 3});
      ASSERT_EQ(node.verify(form, std::string(good).replace(offset, 4, 4, '\xff'), state),
                kInvalid);
      offset += 4 + size;
    }
    for (const std::size_t place : framing) {
      for (int change = 1; change < 256; ++change) {
        std::string input = good;
        input[place] = static_cast<char>(input[place] ^ change);
        ASSERT_EQ(node.verify(form, input, state), kInvalid) << place << ' ' << change;
      }
    }
    const Form other = form == Form::by_hash ? Form::with_key : Form::by_hash;
    EXPECT_EQ(node.verify(other, good, state), kInvalid);
    EXPECT_EQ(state.lookups, 0);
  });
}

TEST(PrecompileInput, NullIsTheEmptyInput) {
  State state;
  for (const Form form : kForms) EXPECT_EQ(Node().verify(form, {}, state), kInvalid);
}

TEST(PrecompileInput, TheWordMayOverlapIt) {
  test::Random random(7);
  std::string input = random_call(random, MlDsaSet::ml_dsa_44).input(Form::with_key);
  auto* bytes = reinterpret_cast<std::uint8_t*>(input.data());
  ASSERT_EQ(twinseal_precompile_run(Node().get(), bytes, input.size(), bytes),
            TWINSEAL_PRECOMPILE_OK);
  EXPECT_TRUE(input.starts_with(text_of(kValid.word)));
}

class PrecompileHost : public testing::Test {
 protected:
  // Uses the key until the cache holds it expanded.
  void SetUp() override {
    state_.add(call_.key);
    for (int i = 0; i < 3; ++i) ASSERT_EQ(verify(), kValid);
    ASSERT_GT(node_.cached_bytes(), 10 * call_.key.size());
  }

  Outcome verify() { return node_.verify(Form::by_hash, call_.input(Form::by_hash), state_); }
  Outcome verify(twinseal_precompile_lookup lookup, void* host = nullptr) {
    return node_.verify(Form::by_hash, call_.input(Form::by_hash), lookup, host);
  }

  test::Random random_{8};
  Call call_ = random_call(random_, MlDsaSet::ml_dsa_65);
  State state_;
  Node node_;
};

TEST_F(PrecompileHost, IsAskedOnceForEachCallWhateverTheVerdictOrTheTier) {
  state_.lookups = 0;
  for (int i = 0; i < 300; ++i) ASSERT_EQ(verify(), kValid);
  std::ranges::fill(call_.signature, 0xff);
  EXPECT_EQ(verify(), kInvalid);
  EXPECT_EQ(state_.lookups, 301);
}

TEST_F(PrecompileHost, AKeyThatLeftTheStateDoesNotVerifyFromTheCache) {
  state_.values.clear();
  EXPECT_EQ(verify(), kInvalid);
  state_.add(call_.key);
  EXPECT_EQ(verify(), kValid);
}

TEST_F(PrecompileHost, AKeyWithAnotherHashIsInvalidEvenIfItSigned) {
  const Call forger = signed_call(call_.set, random_.bytes(32), call_.context, call_.message);
  state_.values.at(hash_of(call_.key)) = forger.key;
  EXPECT_EQ(verify(), kInvalid);
  call_.signature = forger.signature;
  EXPECT_EQ(verify(), kInvalid);
}

TEST_F(PrecompileHost, EveryByteOfTheHashIsCompared) {
  for (std::size_t i = 0; i < sizeof(KeyHash); ++i) {
    KeyHash near = hash_of(call_.key);
    near[i] ^= 1;
    state_.values[near] = call_.key;
    const Input input = {call_.set, near, call_.signature, call_.context, call_.message};
    EXPECT_EQ(node_.verify(Form::by_hash, write_input(input), state_), kInvalid);
  }
}

TEST_F(PrecompileHost, FindingAKeyWithoutGivingItIsInvalid) {
  EXPECT_EQ(verify([](void*, const std::uint8_t*, std::uint8_t*, std::size_t) -> int {
              return TWINSEAL_PRECOMPILE_LOOKUP_FOUND;
            }),
            kInvalid);
}

TEST_F(PrecompileHost, OnlyItsAnswerCountsAndAnUnknownOneIsAFault) {
  struct Fickle {
    State* state;
    int answer;
  };
  const auto verify_with_answer = [&](int answer) {
    Fickle fickle = {&state_, answer};
    return verify(
        [](void* host, const std::uint8_t* hash, std::uint8_t* key, std::size_t size) {
          State::lookup(static_cast<Fickle*>(host)->state, hash, key, size);
          return static_cast<Fickle*>(host)->answer;
        },
        &fickle);
  };
  EXPECT_EQ(verify_with_answer(TWINSEAL_PRECOMPILE_LOOKUP_FOUND), kValid);
  EXPECT_EQ(verify_with_answer(TWINSEAL_PRECOMPILE_LOOKUP_ABSENT), kInvalid);
  for (const int answer : {int{TWINSEAL_PRECOMPILE_LOOKUP_FAILED}, -1, 3, 257}) {
    EXPECT_EQ(verify_with_answer(answer), fault(TWINSEAL_PRECOMPILE_HOST_FAILED));
  }
}

TEST_F(PrecompileHost, ItsExceptionIsAFault) {
  EXPECT_EQ(verify([](void*, const std::uint8_t*, std::uint8_t*, std::size_t) -> int {
              throw std::runtime_error("the disk is gone");
            }),
            fault(TWINSEAL_PRECOMPILE_HOST_FAILED));
  EXPECT_EQ(verify(), kValid);
}

TEST_F(PrecompileHost, MayCallThePrecompile) {
  struct Nested {
    const Node* node;
    const Call* call;
  } nested = {&node_, &call_};
  const auto lookup = [](void* host, const std::uint8_t*, std::uint8_t* key, std::size_t) -> int {
    const auto [node, call] = *static_cast<Nested*>(host);
    EXPECT_EQ(outcome_of(*node, *call), kValid);
    std::ranges::copy(call->key, key);
    return TWINSEAL_PRECOMPILE_LOOKUP_FOUND;
  };
  EXPECT_EQ(verify(lookup, &nested), kValid);
}

TEST_F(PrecompileHost, ANullArgumentIsAFault) {
  constexpr auto kNull = TWINSEAL_PRECOMPILE_NULL_ARGUMENT;
  EXPECT_EQ(verify(nullptr), fault(kNull));
  Word word = kValid.word;
  EXPECT_EQ(twinseal_precompile_run(nullptr, nullptr, 0, word.data()), kNull);
  EXPECT_EQ(word, Word{});
  EXPECT_EQ(twinseal_precompile_run(node_.get(), nullptr, 1, word.data()), kNull);
  EXPECT_EQ(twinseal_precompile_run(node_.get(), nullptr, 0, nullptr), kNull);
  EXPECT_EQ(twinseal_precompile_create(0, nullptr), kNull);
  EXPECT_EQ(twinseal_precompile_cached_bytes(nullptr), 0);
  twinseal_precompile_free(nullptr);
}

TEST(PrecompileThreads, ShareOneCacheThatKeepsEvicting) {
  test::Random random(9);
  State state;
  std::vector<Call> calls;
  for (std::size_t i = 0; i < 12; ++i) {
    state.add(calls.emplace_back(random_call(random, kSets[i % 3])).key);
  }
  const Node node(400 << 10);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    threads.emplace_back([&, seed] {
      test::Random own(seed);
      for (int round = 0; round < 150; ++round) {
        Call call = calls[own.below(calls.size())];
        const bool altered = own.below(2) == 0;
        if (altered) own.flip_a_bit(call.message);
        const Form form = kForms[own.below(2)];
        ASSERT_EQ(node.verify(form, call.input(form), state), altered ? kInvalid : kValid);
      }
    });
  }
}

}  // namespace
}  // namespace twinseal::precompile
