// Threads share every kind of handle.
#include <array>
#include <functional>
#include <thread>
#include <vector>

#include "c_api/fixture.hpp"

namespace twinseal::test {
namespace {

using Threads = WithSamples;

TEST_F(Threads, ShareHandlesAndKeepTheirOwnStatuses) {
  const auto verifier = make<twinseal_verifier>(twinseal_verifier_create, nullptr);
  const twinseal_policy policy = {.struct_size = sizeof policy, .verifier = verifier.get()};
  const auto prepared =
      make<twinseal_prepared_record>(twinseal_prepare_record, public_key, in("{}"), nullptr);
  const auto verified =
      make<twinseal_record>(twinseal_verify_record, trust.get(), in(record), nullptr);

  const auto work = [&](int round) {
    const std::string answer = make_text(twinseal_prepared_record_sign, prepared.get(), key.get(),
                                         TWINSEAL_SIGNING_HEDGED);
    const std::string attached =
        make_text(twinseal_prepared_record_attach, prepared.get(), in(answer));
    const std::string forged = altered(record, R"("a":)");
    const std::array batch = {in(attached), in(forged), in(record)};
    std::array<twinseal_status, 3> statuses{};
    EXPECT_FALSE(twinseal_verify_record_batch(trust.get(), batch.data(), batch.size(), &policy,
                                              nullptr, statuses.data()));
    EXPECT_EQ(brief(statuses[0]) + ", " + brief(statuses[1]) + ", " + brief(statuses[2]),
              "accepted none, refused bad_signature, accepted none");

    const twinseal_public_key* signer = twinseal_record_signer(verified.get());
    if (round == 4) {
      EXPECT_TRUE(twinseal_verifier_prepare(verifier.get(), signer, nullptr));
    }
    EXPECT_TRUE(twinseal_verify_raw(verifier.get(), &raw, nullptr));
    EXPECT_GT(twinseal_verifier_cached_bytes(verifier.get()), 0);
  };
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 12; ++round) work(round);
    });
  }
}

// As a thread's own log is flushed, after the library has let go of that thread's buffers.
TEST_F(Threads, MayCallAsTheyEnd) {
  int rounds = 0;
  const std::function<void()> sign_and_verify = [&] {
    const std::string made = make_text(twinseal_sign_record, key.get(), in(R"({"a": 1})"), nullptr);
    if (twinseal_verify_record(trust.get(), in(made), nullptr, nullptr, nullptr)) ++rounds;
  };
  struct AtThreadEnd {
    const std::function<void()>& work;
    ~AtThreadEnd() { work(); }
  };
  std::jthread([&] {
    thread_local const AtThreadEnd last{sign_and_verify};
    last.work();
  }).join();
  EXPECT_EQ(rounds, 2);
}

}  // namespace
}  // namespace twinseal::test
