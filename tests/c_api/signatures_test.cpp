// Records and raw signatures through the C API, against the C++ one and the stored samples.
#include <algorithm>
#include <set>
#include <vector>

#include <twinseal/key_log.hpp>
#include <twinseal/record.hpp>

#include "c_api/fixture.hpp"
#include "support/results.hpp"

namespace twinseal::test {
namespace {

using Records = WithSamples;
using Raw = WithSamples;

constexpr twinseal_signing kDeterministic = TWINSEAL_SIGNING_DETERMINISTIC;
constexpr std::string_view kAccepted = "accepted none";

std::string verdict_on(const twinseal_trust* trust, std::string_view json,
                       twinseal_policy policy = {}) {
  policy.struct_size = sizeof policy;
  twinseal_record* found = garbage<twinseal_record>();
  twinseal_status status = kStale;
  const bool accepted = twinseal_verify_record(trust, in(json), &policy, &found, &status);
  EXPECT_EQ(accepted, status.verdict == TWINSEAL_VERDICT_ACCEPTED);
  EXPECT_EQ(accepted, found != nullptr);
  EXPECT_EQ(accepted, twinseal_verify_record(trust, in(json), &policy, nullptr, nullptr));
  twinseal_record_free(found);
  return brief(status);
}

std::string verdict_on(const twinseal_raw_item& item, const twinseal_verifier* verifier = nullptr) {
  twinseal_status status = kStale;
  const bool accepted = twinseal_verify_raw(verifier, &item, &status);
  EXPECT_EQ(accepted, status.verdict == TWINSEAL_VERDICT_ACCEPTED);
  return brief(status);
}

void expect_same(const Checked<VerifiedRecord>& expected, const twinseal_status& status,
                 const twinseal_record* record) {
  if (!expected) {
    const Rejection& rejection = expected.error();
    EXPECT_EQ(twinseal_verdict_name(status.verdict), name_of(rejection.verdict));
    EXPECT_EQ(status.reason, std::to_underlying(rejection.reason));
    EXPECT_EQ(status.message, rejection.message);
    EXPECT_EQ(record, nullptr);
    return;
  }
  EXPECT_EQ(brief(status), kAccepted);
  EXPECT_EQ(text(twinseal_record_content(record)), expected->content);
  EXPECT_EQ(make_text(twinseal_public_key_fingerprint, twinseal_record_signer(record)),
            expected->signer.fingerprint());
}

TEST_F(Records, SigningGivesWhatTheLibraryGives) {
  const twinseal_record_options options = {sizeof options, "audit", kDeterministic};
  const std::string_view json = R"({"to": "Zoë"})";
  EXPECT_EQ(make_text(twinseal_sign_record, key.get(), in(json), &options),
            must(sign_record(
                must(SecretKey::load(sample_path("keys/hybrid.key"))), json,
                {.domain = must(Domain::parse("audit")), .signing = Signing::deterministic})));
  EXPECT_NE(make_text(twinseal_sign_record, key.get(), in(json), nullptr),
            make_text(twinseal_sign_record, key.get(), in(json), nullptr));
}

TEST_F(Records, SigningRefusesWhatTheLibraryRefuses) {
  const auto refusal = [&](std::string_view json, twinseal_record_options options = {}) {
    options.struct_size = sizeof options;
    return failure<twinseal_buffer>(twinseal_sign_record, key.get(), in(json), &options);
  };
  EXPECT_EQ(refusal("[]"), "none record_malformed");
  EXPECT_EQ(refusal(record), "none already_signed");
  EXPECT_EQ(refusal("{}", {.domain = "file"}), "none reserved_domain");
  EXPECT_EQ(refusal("{}", {.domain = ""}), "none invalid_argument");
  EXPECT_EQ(refusal("{}", {.max_size = 10'000}), "none limit_exceeded");
}

TEST_F(Records, EachMemberOfThePolicyCounts) {
  const auto anyone = make<twinseal_trust>(twinseal_trust_any_signer);
  const std::string classical = sample("records/classical.json");
  EXPECT_EQ(verdict_on(anyone.get(), classical), kAccepted);
  EXPECT_EQ(verdict_on(anyone.get(), classical, {.require_hybrid = 0x100}),
            "refused hybrid_required");
  EXPECT_EQ(verdict_on(trust.get(), record, {.domain = "record"}), kAccepted);
  EXPECT_EQ(verdict_on(trust.get(), record, {.domain = "audit"}), "refused bad_signature");
  EXPECT_EQ(verdict_on(trust.get(), record, {.domain = "Audit"}), "none invalid_argument");
  EXPECT_EQ(verdict_on(trust.get(), record, {.max_size = record.size()}), kAccepted);
  EXPECT_EQ(verdict_on(trust.get(), record, {.max_size = record.size() - 1}),
            "refused limit_exceeded");

  const auto verifier = make<twinseal_verifier>(twinseal_verifier_create, nullptr);
  EXPECT_EQ(verdict_on(trust.get(), record, {.verifier = verifier.get()}), kAccepted);
  EXPECT_GT(twinseal_verifier_cached_bytes(verifier.get()), 0);
}

TEST_F(Records, NobodyIsTrustedByAnEmptyList) {
  const auto nobody = make<twinseal_trust>(twinseal_trust_keys, nullptr, 0UZ);
  EXPECT_EQ(verdict_on(nobody.get(), record), "unconfirmed unknown_key");
}

TEST_F(Records, ABatchGivesEachItemWhatTheLibraryGivesItAlone) {
  const std::vector<std::string> kinds = {record,
                                          altered(record, R"("a":)"),
                                          sample("records/hybrid.json"),
                                          altered(record, R"("pq_sig":")"),
                                          sample("records/classical.json"),
                                          "",
                                          "{"};
  std::vector<twinseal_bytes> batch(150);
  for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = in(kinds[i % kinds.size()]);
  constexpr std::size_t kMistake = 3;
  batch[kMistake].data = nullptr;

  const auto second = public_sample("records/hybrid.pub");
  const std::array<const twinseal_public_key*, 2> keys = {public_key, second.get()};
  const auto both = make<twinseal_trust>(twinseal_trust_keys, keys.data(), keys.size());
  const Trust same = Trust::keys({must(PublicKey::load(sample_path("keys/hybrid.pub"))),
                                  must(PublicKey::load(sample_path("records/hybrid.pub")))});

  std::vector<twinseal_status> statuses(batch.size(), kStale);
  std::vector<twinseal_record*> found(batch.size(), garbage<twinseal_record>());
  EXPECT_FALSE(twinseal_verify_record_batch(both.get(), batch.data(), batch.size(), nullptr,
                                            found.data(), statuses.data()));
  std::set<std::string> seen;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const Owned<twinseal_record> owned(found[i]);
    seen.insert(brief(statuses[i]));
    if (i != kMistake) expect_same(verify_record(text(batch[i]), same), statuses[i], owned.get());
  }
  EXPECT_EQ(brief(statuses[kMistake]), "none invalid_argument");
  EXPECT_EQ(found[kMistake], nullptr);
  EXPECT_EQ(seen, (std::set<std::string>{"accepted none", "none invalid_argument",
                                         "refused bad_signature", "refused pq_signature_invalid",
                                         "refused record_malformed", "unconfirmed unknown_key"}));
}

TEST_F(Records, ABatchIsTrueOnlyIfItHasItemsAndAcceptsThemAll) {
  const auto accepts = [&](std::vector<twinseal_bytes> batch) {
    return twinseal_verify_record_batch(trust.get(), batch.data(), batch.size(), nullptr, nullptr,
                                        nullptr);
  };
  EXPECT_TRUE(accepts({in(record), in(record)}));
  EXPECT_FALSE(accepts({in(record), in("{}")}));
  EXPECT_FALSE(accepts({{nullptr, 1}, in(record)}));
  EXPECT_FALSE(accepts({}));
}

TEST_F(Records, TheStoredKeyLogConfirmsItsCurrentKeys) {
  const std::string log = sample("key_logs/keys.jsonl");
  const std::string pin = sample("key_logs/pin.txt").substr(0, 64);
  const std::string lines = sample("key_logs/records.jsonl");
  const std::string revoked = lines.substr(0, lines.find('\n'));
  const std::string current = lines.substr(revoked.size());
  const auto logged = make<twinseal_trust>(twinseal_trust_key_log, in(log), pin.c_str(), 0U);
  EXPECT_EQ(verdict_on(logged.get(), current), kAccepted);
  EXPECT_EQ(verdict_on(logged.get(), revoked), "refused key_revoked");
  EXPECT_EQ(verdict_on(logged.get(), record), "unconfirmed unknown_key");

  // The revision that lists the current key has a classical root.
  const auto strict = make<twinseal_trust>(twinseal_trust_key_log, in(log), pin.c_str(),
                                           TWINSEAL_ANCHOR_REQUIRES_HYBRID);
  EXPECT_EQ(verdict_on(strict.get(), current), "unconfirmed unknown_key");

  const auto refusal = [&](const std::string& hash, std::uint32_t flags) {
    return failure<twinseal_trust>(twinseal_trust_key_log, in(log), hash.c_str(), flags);
  };
  EXPECT_EQ(refusal(std::string(64, '0'), 0), "none anchor_not_found");
  EXPECT_EQ(refusal(pin, 2), "none invalid_argument");
  EXPECT_EQ(refusal("abc", 0), "none invalid_argument");
}

TEST_F(Records, AKeyLogJudgesARecordWithoutATimeAtThePolicys) {
  const auto new_key = [] { return must(SecretKey::generate()); };
  const SecretKey root = new_key();
  const NewKey listed = {.key = must(PublicKey::load(sample_path("keys/hybrid.pub"))),
                         .not_before = Time(std::chrono::seconds(1000))};
  const auto first = must(PreparedRevision::first(
      "example.org", {root.public_key(), new_key().public_key()}, {listed}));
  const std::string log = must(first.attach(must(root.sign(bytes_of(first.message())))));
  const std::string pin = to_hex(must(KeyLog::parse(log)).revisions().front()->hash);
  const auto logged = make<twinseal_trust>(twinseal_trust_key_log, in(log), pin.c_str(), 0U);

  const auto verdict_at = [&](std::int64_t seconds) {
    return verdict_on(logged.get(), record, {.at = &seconds});
  };
  EXPECT_EQ(verdict_on(logged.get(), record), kAccepted);
  EXPECT_EQ(verdict_at(1000), kAccepted);
  EXPECT_EQ(verdict_at(999), "refused key_not_yet_valid");
  EXPECT_EQ(verdict_at(0), "refused key_not_yet_valid");
  EXPECT_EQ(verdict_at(1'800'000'000'000), "none invalid_argument");
}

TEST_F(Records, PreparingSigningAndAttachingEqualsSigning) {
  const twinseal_record_options options = {sizeof options, "audit", kDeterministic};
  const twinseal_bytes json = in(R"({"pay": 5})");
  const auto prepared =
      make<twinseal_prepared_record>(twinseal_prepare_record, public_key, json, &options);
  const twinseal_bytes message = twinseal_prepared_record_message(prepared.get());

  const auto request = make<twinseal_prepared_record>(twinseal_prepared_record_parse, message, 0UZ);
  EXPECT_STREQ(twinseal_prepared_record_domain(request.get()), "audit");
  EXPECT_EQ(text(twinseal_prepared_record_content(request.get())), R"({"pay":5})");
  const std::string answer =
      make_text(twinseal_prepared_record_sign, request.get(), key.get(), kDeterministic);
  EXPECT_EQ(make_text(twinseal_prepared_record_attach, prepared.get(), in(answer)),
            make_text(twinseal_sign_record, key.get(), json, &options));

  EXPECT_EQ(
      failure<twinseal_buffer>(twinseal_prepared_record_attach, prepared.get(), in(signature)),
      "none bad_signature");
  EXPECT_EQ(failure<twinseal_buffer>(twinseal_prepared_record_sign, request.get(),
                                     secret_sample("keys/classical.key").get(), kDeterministic),
            "none invalid_argument");
  EXPECT_EQ(failure<twinseal_prepared_record>(twinseal_prepared_record_parse, message, 100UZ),
            "none limit_exceeded");
}

TEST_F(Raw, SigningGivesTheStoredSignatureUnlessItIsHedged) {
  EXPECT_EQ(make_text(twinseal_sign_raw, key.get(), raw.message, raw.context, kDeterministic),
            signature);
  const std::string hedged =
      make_text(twinseal_sign_raw, key.get(), raw.message, raw.context, TWINSEAL_SIGNING_HEDGED);
  EXPECT_NE(hedged, signature);
  EXPECT_EQ(verdict_on({public_key, raw.message, in(hedged), raw.context}), kAccepted);
}

TEST_F(Raw, AStoredSignatureOfAFileVerifies) {
  EXPECT_EQ(verdict_on({public_sample("records/hybrid.pub").get(), in(sample("records/notes.txt")),
                        in(sample("records/notes.txt.raw")), in("sample")}),
            kAccepted);
}

TEST_F(Raw, ABatchGivesEachItemItsOwnVerdict) {
  const auto classical_key = secret_sample("keys/classical.key");
  const twinseal_public_key* classical = twinseal_secret_key_public(classical_key.get());
  const std::string plain =
      make_text(twinseal_sign_raw, classical_key.get(), kNoBytes, kNoBytes, kDeterministic);
  const std::string bad_ml_dsa = altered(signature, "");
  const std::string longer = signature + "x";
  const std::string long_context(256, 'c');
  const std::string_view ed25519_half = std::string_view(signature).substr(kMlDsa65SignatureSize);
  const std::vector<std::pair<twinseal_raw_item, std::string_view>> cases = {
      {raw, kAccepted},
      {{nullptr, raw.message, raw.signature, raw.context}, "none invalid_argument"},
      {{public_key, {nullptr, 1}, raw.signature, raw.context}, "none invalid_argument"},
      {{public_key, raw.message, {nullptr, 1}, raw.context}, "none invalid_argument"},
      {{public_key, raw.message, raw.signature, {nullptr, 1}}, "none invalid_argument"},
      {{public_key, in("another"), raw.signature, raw.context}, "refused bad_signature"},
      {{public_key, raw.message, raw.signature, kNoBytes}, "refused bad_signature"},
      {{public_key, raw.message, in(bad_ml_dsa), raw.context}, "refused pq_signature_invalid"},
      {{public_key, raw.message, in(longer), raw.context}, "refused malformed"},
      {{public_key, raw.message, in(ed25519_half), raw.context}, "refused malformed"},
      {{public_key, raw.message, kNoBytes, raw.context}, "refused malformed"},
      {{public_key, raw.message, raw.signature, in(long_context)}, "none invalid_argument"},
      {{classical, kNoBytes, in(plain), kNoBytes}, kAccepted},
      {{classical, kNoBytes, in(plain), raw.context}, "refused malformed"},
      {{classical, raw.message, in(plain), kNoBytes}, "refused bad_signature"},
  };
  std::vector<twinseal_raw_item> batch(200);
  for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = cases[i % cases.size()].first;
  std::vector<twinseal_status> statuses(batch.size(), kStale);
  EXPECT_FALSE(twinseal_verify_raw_batch(nullptr, batch.data(), batch.size(), statuses.data()));
  for (std::size_t i = 0; i < batch.size(); ++i) {
    EXPECT_EQ(brief(statuses[i]), cases[i % cases.size()].second) << i;
    EXPECT_EQ(brief(statuses[i]), verdict_on(batch[i])) << i;
  }

  std::ranges::fill(batch, raw);
  EXPECT_TRUE(twinseal_verify_raw_batch(nullptr, batch.data(), batch.size(), nullptr));
  EXPECT_FALSE(twinseal_verify_raw_batch(nullptr, batch.data(), 0, nullptr));
}

TEST_F(Raw, ASignatureIsNeverAlsoARecords) {
  const auto prepared =
      make<twinseal_prepared_record>(twinseal_prepare_record, public_key, in("{}"), nullptr);
  const twinseal_bytes message = twinseal_prepared_record_message(prepared.get());
  const std::string of_record =
      make_text(twinseal_prepared_record_sign, prepared.get(), key.get(), kDeterministic);
  EXPECT_EQ(verdict_on({public_key, message, in(of_record), kNoBytes}), "refused reserved_prefix");
  EXPECT_EQ(
      failure<twinseal_buffer>(twinseal_sign_raw, key.get(), message, kNoBytes, kDeterministic),
      "none reserved_prefix");

  const std::string in_context =
      make_text(twinseal_sign_raw, key.get(), message, raw.context, kDeterministic);
  EXPECT_EQ(verdict_on({public_key, message, in(in_context), raw.context}), kAccepted);
}

TEST_F(Raw, AVerifierHoldsPreparedKeysWithinItsCache) {
  const auto cached_after_preparing = [&](const std::size_t* cache_bytes) {
    const twinseal_verifier_options options = {sizeof options, TWINSEAL_BACKEND_NATIVE,
                                               cache_bytes};
    const auto verifier = make<twinseal_verifier>(twinseal_verifier_create, &options);
    EXPECT_TRUE(twinseal_verifier_prepare(verifier.get(), public_key, nullptr));
    const std::size_t cached = twinseal_verifier_cached_bytes(verifier.get());
    EXPECT_EQ(verdict_on(raw, verifier.get()), kAccepted);
    return cached;
  };
  const Verifier same = must(Verifier::create({.backend = Backend::native}));
  same.prepare(must(PublicKey::load(sample_path("keys/hybrid.pub"))));
  EXPECT_EQ(cached_after_preparing(nullptr), same.cached_bytes());
  constexpr std::size_t kNone = 0;
  EXPECT_EQ(cached_after_preparing(&kNone), 0);
}

TEST_F(Raw, TheSecondBackendAgreesOrIsUnavailable) {
  const twinseal_verifier_options options = {sizeof options, TWINSEAL_BACKEND_OPENSSL};
  if (must(runtime()).has_openssl_backend) {
    EXPECT_EQ(verdict_on(raw, make<twinseal_verifier>(twinseal_verifier_create, &options).get()),
              kAccepted);
  } else {
    EXPECT_EQ(failure<twinseal_verifier>(twinseal_verifier_create, &options), "none unavailable");
  }
}

}  // namespace
}  // namespace twinseal::test
