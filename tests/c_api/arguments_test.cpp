// A caller's mistakes are refused, and options of another release are understood.
#include <array>
#include <limits>
#include <tuple>
#include <type_traits>

#include "c_api/fixture.hpp"

namespace twinseal::test {
namespace {

using Arguments = WithSamples;

constexpr std::string_view kInvalid = "none invalid_argument";

// A change to any of these breaks programs that are already compiled.
static_assert(sizeof(twinseal_status) == 512 && sizeof(twinseal_raw_item) == 56);
static_assert(offsetof(twinseal_policy, at) == 40);
static_assert(offsetof(twinseal_record_options, max_size) == 24);
static_assert(offsetof(twinseal_verifier_options, cache_bytes) == 16);

// What an argument of each type must not be. Null options are no mistake, and nor is any size.
template <class T>
std::vector<T> mistakes_for() {
  if constexpr (std::is_same_v<T, twinseal_bytes>) {
    return {{nullptr, 1}, {"x", std::numeric_limits<std::size_t>::max()}};
  } else if constexpr (std::is_same_v<T, std::uint32_t>) {
    return {3, 0x100, 0x101, std::numeric_limits<T>::max()};
  } else if constexpr (std::is_pointer_v<T>) {
    return {nullptr};
  } else {
    return {};
  }
}

// The call succeeds, and fails with each argument spoilt in turn.
template <class Handle, class... Args>
void spoil_each(auto function, Args... args) {
  EXPECT_NE(make<Handle>(function, args...), nullptr);
  const auto spoil = [&]<std::size_t kPlace>() {
    auto spoilt = std::tuple(args...);
    auto& argument = std::get<kPlace>(spoilt);
    for (const auto& mistake : mistakes_for<std::remove_reference_t<decltype(argument)>>()) {
      argument = mistake;
      EXPECT_EQ(std::apply([&](auto... all) { return failure<Handle>(function, all...); }, spoilt),
                kInvalid)
          << "argument " << kPlace;
    }
  };
  [&]<std::size_t... kPlaces>(std::index_sequence<kPlaces...>) {
    (spoil.template operator()<kPlaces>(), ...);
  }(std::index_sequence_for<Args...>());
}

#define SPOIL_EACH(Handle, ...)      \
  {                                  \
    SCOPED_TRACE(#__VA_ARGS__);      \
    spoil_each<Handle>(__VA_ARGS__); \
  }

TEST_F(Arguments, OfKeys) {
  constexpr std::uint32_t kZero = 0;
  const std::string secret_path = sample_path("keys/hybrid.key");
  const std::string public_path = sample_path("keys/hybrid.pub");
  const std::string log = sample("key_logs/keys.jsonl");
  const std::string pin = sample("key_logs/pin.txt").substr(0, 64);
  SPOIL_EACH(twinseal_public_key, twinseal_public_key_parse, in(read_file(public_path)));
  SPOIL_EACH(twinseal_public_key, twinseal_public_key_load, public_path.c_str());
  SPOIL_EACH(twinseal_public_key, twinseal_public_key_from_halves,
             twinseal_public_key_ed25519(public_key), kNoBytes);
  SPOIL_EACH(twinseal_public_key, twinseal_public_key_copy, public_key);
  SPOIL_EACH(twinseal_buffer, twinseal_public_key_encode, public_key, kZero);
  SPOIL_EACH(twinseal_buffer, twinseal_public_key_fingerprint, public_key);
  SPOIL_EACH(twinseal_secret_key, twinseal_secret_key_generate,
             twinseal_key_kind{TWINSEAL_KEY_HYBRID}, kZero);
  SPOIL_EACH(twinseal_secret_key, twinseal_secret_key_parse, in(read_file(secret_path)), kNoBytes,
             kZero);
  SPOIL_EACH(twinseal_secret_key, twinseal_secret_key_load, secret_path.c_str(), kNoBytes, kZero);
  SPOIL_EACH(twinseal_buffer, twinseal_secret_key_encode, key.get(), kZero);
  SPOIL_EACH(twinseal_buffer, twinseal_secret_key_encrypt, key.get(), in("passphrase"), kZero);
  SPOIL_EACH(twinseal_trust, twinseal_trust_keys, &public_key, 1UZ);
  SPOIL_EACH(twinseal_trust, twinseal_trust_key_log, in(log), pin.c_str(), kZero);

  const std::array<const twinseal_public_key*, 2> keys = {public_key, nullptr};
  EXPECT_EQ(failure<twinseal_trust>(twinseal_trust_keys, keys.data(), keys.size()), kInvalid);
  EXPECT_EQ(failure<twinseal_secret_key>(twinseal_secret_key_generate, kZero, kZero), kInvalid);
}

TEST_F(Arguments, OfSignatures) {
  constexpr twinseal_signing kHedged = TWINSEAL_SIGNING_HEDGED;
  const auto prepared =
      make<twinseal_prepared_record>(twinseal_prepare_record, public_key, in("{}"), nullptr);
  const std::string answer =
      make_text(twinseal_prepared_record_sign, prepared.get(), key.get(), kHedged);
  SPOIL_EACH(twinseal_buffer, twinseal_sign_raw, key.get(), kNoBytes, kNoBytes, kHedged);
  SPOIL_EACH(twinseal_buffer, twinseal_sign_record, key.get(), in("{}"), nullptr);
  SPOIL_EACH(twinseal_prepared_record, twinseal_prepare_record, public_key, in("{}"), nullptr);
  SPOIL_EACH(twinseal_prepared_record, twinseal_prepared_record_parse,
             twinseal_prepared_record_message(prepared.get()), 0UZ);
  SPOIL_EACH(twinseal_buffer, twinseal_prepared_record_sign, prepared.get(), key.get(), kHedged);
  SPOIL_EACH(twinseal_buffer, twinseal_prepared_record_attach, prepared.get(), in(answer));
  SPOIL_EACH(twinseal_record, twinseal_verify_record, trust.get(), in(record), nullptr);
}

TEST_F(Arguments, OfTheOtherCalls) {
  const auto buffer = make<twinseal_buffer>(twinseal_public_key_fingerprint, public_key);
  std::array<twinseal_status, 9> statuses{};
  statuses.fill(kStale);
  EXPECT_FALSE(twinseal_trust_any_signer(nullptr, statuses.data()));
  EXPECT_FALSE(twinseal_buffer_save(nullptr, "", &statuses[1]));
  EXPECT_FALSE(twinseal_buffer_save(buffer.get(), nullptr, &statuses[2]));
  EXPECT_FALSE(twinseal_verifier_prepare(nullptr, nullptr, &statuses[3]));
  EXPECT_FALSE(twinseal_verify_raw(nullptr, nullptr, &statuses[4]));
  EXPECT_FALSE(twinseal_verify_raw_batch(nullptr, nullptr, 2, &statuses[5]));
  EXPECT_FALSE(
      twinseal_verify_record_batch(trust.get(), nullptr, 2, nullptr, nullptr, &statuses[7]));
  for (const twinseal_status& status : statuses) EXPECT_EQ(brief(status), kInvalid);
  EXPECT_FALSE(twinseal_trust_any_signer(nullptr, nullptr));
}

TEST(Null, GivesAccessorsNothingAndIsNotFreed) {
  for (const twinseal_bytes bytes :
       {twinseal_text(nullptr), twinseal_buffer_bytes(nullptr), twinseal_record_content(nullptr),
        twinseal_public_key_ed25519(nullptr), twinseal_public_key_ml_dsa(nullptr),
        twinseal_prepared_record_message(nullptr), twinseal_prepared_record_content(nullptr)}) {
    EXPECT_TRUE(bytes.data == nullptr && bytes.size == 0);
  }
  EXPECT_EQ(twinseal_public_key_kind(nullptr), 0);
  EXPECT_EQ(twinseal_verifier_cached_bytes(nullptr), 0);
  EXPECT_EQ(twinseal_secret_key_public(nullptr), nullptr);
  EXPECT_EQ(twinseal_record_signer(nullptr), nullptr);
  EXPECT_EQ(twinseal_prepared_record_domain(nullptr), nullptr);
  twinseal_buffer_free(nullptr);
  twinseal_public_key_free(nullptr);
  twinseal_secret_key_free(nullptr);
  twinseal_verifier_free(nullptr);
  twinseal_trust_free(nullptr);
  twinseal_prepared_record_free(nullptr);
  twinseal_record_free(nullptr);
}

// `call` takes options, and says whether it succeeded.
template <class Options>
void check_sizes(const auto& call) {
  struct {
    Options known;
    std::uint64_t added;
  } later = {};
  for (const std::size_t size : {0UZ, sizeof(Options) - 1, 1UZ << 40}) {
    later.known.struct_size = size;
    EXPECT_FALSE(call(&later.known)) << size;
  }
  later.known.struct_size = sizeof later;
  EXPECT_TRUE(call(&later.known));
  later.added = 1ULL << 63;
  EXPECT_FALSE(call(&later.known));
  later.known.struct_size = sizeof(Options);
  EXPECT_TRUE(call(&later.known));
}

TEST_F(Arguments, OptionsOfALaterReleaseWorkUnlessTheyAskForMore) {
  check_sizes<twinseal_policy>([&](const auto* policy) {
    return twinseal_verify_record(trust.get(), in(record), policy, nullptr, nullptr);
  });
  check_sizes<twinseal_record_options>([&](const auto* options) {
    twinseal_buffer* out = nullptr;
    return twinseal_sign_record(key.get(), in("{}"), options, &out, nullptr) &&
           Owned<twinseal_buffer>(out);
  });
  check_sizes<twinseal_verifier_options>([&](const auto* options) {
    twinseal_verifier* out = nullptr;
    return twinseal_verifier_create(options, &out, nullptr) && Owned<twinseal_verifier>(out);
  });
}

TEST_F(Arguments, UnknownConstantsInOptionsAreRefused) {
  const twinseal_record_options signing = {.struct_size = sizeof signing, .signing = 2};
  const twinseal_verifier_options backend = {.struct_size = sizeof backend, .backend = 3};
  EXPECT_EQ(failure<twinseal_buffer>(twinseal_sign_record, key.get(), in("{}"), &signing),
            kInvalid);
  EXPECT_EQ(failure<twinseal_verifier>(twinseal_verifier_create, &backend), kInvalid);
}

}  // namespace
}  // namespace twinseal::test
