// Running out of memory, and wiping it.
#include <array>
#include <thread>

#include "c_api/fixture.hpp"
#include "support/allocator.hpp"

namespace twinseal::test {
namespace {

using Memory = WithSamples;

constexpr std::string_view kNoMemory = "none unavailable";

// Runs `call` with each of its allocations failing in turn, first alone and then with all that
// follow, and `check` after each run. Every run has a new thread, whose buffers are yet to be made.
void run_short_of_memory(const auto& call, const auto& check) {
  for (const std::size_t following : {0UZ, 1UZ << 40}) {
    std::size_t first = 0;
    bool reached = true;
    while (reached) {
      ++first;
      std::jthread([&] {
        bool result = false;
        reached = fails_at(first, [&] { result = call(); }, following);
        SCOPED_TRACE(first);
        check(result, reached);
      }).join();
    }
    EXPECT_GT(first, 1) << "no allocation failed";
  }
}

template <class Handle, class... Args>
void make_short_of_memory(auto function, const Args&... args) {
  Handle* out = garbage<Handle>();
  twinseal_status status = kStale;
  run_short_of_memory([&] { return function(args..., &out, &status); },
                      [&](bool made, bool short_of_memory) {
                        const Owned<Handle> owned(std::exchange(out, garbage<Handle>()));
                        EXPECT_TRUE(made || short_of_memory);
                        EXPECT_EQ(made, owned != nullptr);
                        EXPECT_EQ(brief(status), made ? "none none" : kNoMemory) << status.message;
                        status = kStale;
                      });
}

TEST_F(Memory, RunsOutWithKeys) {
  constexpr std::uint32_t kDefault = 0;
  const std::string encrypted = sample("keys/classical-pbkdf2-aes.key");
  make_short_of_memory<twinseal_secret_key>(twinseal_secret_key_generate, TWINSEAL_KEY_HYBRID,
                                            kDefault);
  make_short_of_memory<twinseal_secret_key>(twinseal_secret_key_parse, in(encrypted),
                                            in("sample passphrase"), kDefault);
  make_short_of_memory<twinseal_secret_key>(
      twinseal_secret_key_load, sample_path("keys/hybrid.key").c_str(), kNoBytes, kDefault);
  make_short_of_memory<twinseal_buffer>(twinseal_secret_key_encode, key.get(), kDefault);
  make_short_of_memory<twinseal_public_key>(twinseal_public_key_load,
                                            sample_path("keys/hybrid.pub").c_str());
  make_short_of_memory<twinseal_public_key>(twinseal_public_key_copy, public_key);
  make_short_of_memory<twinseal_buffer>(twinseal_public_key_fingerprint, public_key);
  make_short_of_memory<twinseal_verifier>(twinseal_verifier_create, nullptr);
}

TEST_F(Memory, RunsOutWithTrust) {
  make_short_of_memory<twinseal_trust>(twinseal_trust_any_signer);
  make_short_of_memory<twinseal_trust>(twinseal_trust_keys, &public_key, 1UZ);
  make_short_of_memory<twinseal_trust>(twinseal_trust_key_log, in(sample("key_logs/keys.jsonl")),
                                       sample("key_logs/pin.txt").substr(0, 64).c_str(), 0U);
}

TEST_F(Memory, RunsOutWhileSigning) {
  constexpr twinseal_signing kSigning = TWINSEAL_SIGNING_DETERMINISTIC;
  const twinseal_bytes json = in(R"({"b": [1.50, "\u00e9"], "a": {}})");
  const auto prepared =
      make<twinseal_prepared_record>(twinseal_prepare_record, public_key, json, nullptr);
  const std::string answer =
      make_text(twinseal_prepared_record_sign, prepared.get(), key.get(), kSigning);
  make_short_of_memory<twinseal_buffer>(twinseal_sign_raw, key.get(), json, kNoBytes, kSigning);
  make_short_of_memory<twinseal_buffer>(twinseal_sign_record, key.get(), json, nullptr);
  make_short_of_memory<twinseal_prepared_record>(
      twinseal_prepared_record_parse, twinseal_prepared_record_message(prepared.get()), 0UZ);
  make_short_of_memory<twinseal_buffer>(twinseal_prepared_record_attach, prepared.get(),
                                        in(answer));
}

// A batch of a good item, a bad one and a good one, with a verifier that is new to their key.
class ShortBatch : public WithSamples {
 public:
  Owned<twinseal_verifier> verifier = make<twinseal_verifier>(twinseal_verifier_create, nullptr);
  std::array<twinseal_status, 3> statuses = {kStale, kStale, kStale};

  // There are right verdicts or none, and the verifier still works.
  void check(bool all_accepted, bool short_of_memory) {
    EXPECT_FALSE(all_accepted);
    const bool gave_up = short_of_memory && brief(statuses[0]) == kNoMemory;
    EXPECT_EQ(brief(statuses[0]), gave_up ? kNoMemory : "accepted none");
    EXPECT_EQ(brief(statuses[1]), gave_up ? kNoMemory : "refused bad_signature");
    EXPECT_EQ(brief(statuses[2]), brief(statuses[0]));
    EXPECT_TRUE(twinseal_verify_raw(verifier.get(), &raw, nullptr));
    statuses.fill(kStale);
    verifier = make<twinseal_verifier>(twinseal_verifier_create, nullptr);
  }
};

TEST_F(ShortBatch, OfRecords) {
  const std::string forged = altered(record, R"("a":)");
  const std::array batch = {in(record), in(forged), in(record)};
  std::array<twinseal_record*, 3> found{};
  run_short_of_memory(
      [&] {
        const twinseal_policy policy = {.struct_size = sizeof policy, .verifier = verifier.get()};
        found.fill(garbage<twinseal_record>());
        return twinseal_verify_record_batch(trust.get(), batch.data(), batch.size(), &policy,
                                            found.data(), statuses.data());
      },
      [&](bool all_accepted, bool short_of_memory) {
        for (std::size_t i = 0; i < found.size(); ++i) {
          EXPECT_EQ(Owned<twinseal_record>(found[i]) != nullptr,
                    statuses[i].verdict == TWINSEAL_VERDICT_ACCEPTED);
        }
        check(all_accepted, short_of_memory);
        // This thread's buffers are as the failure left them.
        EXPECT_TRUE(twinseal_verify_record(trust.get(), in(record), nullptr, nullptr, nullptr));
      });
}

TEST_F(ShortBatch, OfRawSignatures) {
  std::array batch = {raw, raw, raw};
  batch[1].message = in("another");
  run_short_of_memory(
      [&] {
        // Whether or not the key gets prepared, the verdicts must be the same.
        std::ignore = twinseal_verifier_prepare(verifier.get(), public_key, nullptr);
        return twinseal_verify_raw_batch(verifier.get(), batch.data(), batch.size(),
                                         statuses.data());
      },
      [&](bool all_accepted, bool short_of_memory) { check(all_accepted, short_of_memory); });
}

TEST(Secrets, AreWipedBeforeTheyAreFreed) {
  const std::string der = sample("keys/hybrid.key.der");
  const std::string pem = sample("keys/hybrid.key");
  const std::string_view seeds = std::string_view(der).substr(der.size() - 64);
  for (const std::string_view secret :
       {seeds.substr(0, 32), seeds.substr(32), std::string_view(pem).substr(70, 20)}) {
    AllocatorState& allocator = allocator_state() = {.watched_secret = secret};
    for (const twinseal_encoding encoding : {TWINSEAL_ENCODING_PEM, TWINSEAL_ENCODING_DER}) {
      make<twinseal_buffer>(twinseal_secret_key_encode, secret_sample().get(), encoding);
    }
    EXPECT_EQ(allocator.blocks_freed_with_secret, 0);
    // A copy that is not wiped is noticed.
    EXPECT_EQ(std::string(secret), secret);
    EXPECT_EQ(std::exchange(allocator, {}).blocks_freed_with_secret, 1);
  }
}

}  // namespace
}  // namespace twinseal::test
