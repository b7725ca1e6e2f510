// Signing and verifying records.
#include <fmt/core.h>

#include <thread>
#include <type_traits>

#include "record/fixture.hpp"
#include "record/record.hpp"
#include "support/random.hpp"

namespace twinseal::test {
namespace {

using Records = EachPlatform;
TWINSEAL_SUITE_ON_EACH_PLATFORM(Records);

constexpr std::string_view kInput =
    R"({ "to": "Zo\u00eb", "amount": 12.50, "re": {"sig": [1e21, null]} })";
constexpr std::string_view kContent = R"({"amount":12.5,"re":{"sig":[1e+21,null]},"to":"Zoë"})";

Domain domain(std::string_view name) { return Domain::parse(name).value(); }

std::vector<std::string_view> views(const std::vector<std::string>& texts) {
  return {texts.begin(), texts.end()};
}

TEST(Domains, FollowTheRulesForNames) {
  EXPECT_EQ(Domain().name(), "record");
  for (const std::string& name : {std::string(64, 'a'), std::string("0"), std::string("a.b_c-9")}) {
    EXPECT_EQ(domain(name).name(), name);
  }
  for (const char* name : {"", "-a", ".a", "_a", "Audit", "a b", "a:b", "a\x01", "a\n", "é"}) {
    EXPECT_EQ(outcome(Domain::parse(name)), "invalid_argument") << name;
  }
  EXPECT_EQ(outcome(Domain::parse(std::string(65, 'a'))), "invalid_argument");
  for (const char* name : {"file", "key-set", "key-set-link", "twinseal.block"}) {
    EXPECT_TRUE(domain(name).reserved()) << name;
  }
  for (const char* name : {"files", "key", "twinseal", "my.file"}) {
    EXPECT_FALSE(domain(name).reserved()) << name;
  }
}

TEST_P(Records, VerifyingGivesTheCanonicalContentAndTheSigner) {
  for (const SecretKey& key : {hybrid_key(1, 2), classical_key(3)}) {
    const std::string record = sign_record(key, kInput).value();
    EXPECT_EQ(canonical_json(record).value(), record);
    const std::string saved =
        "\xef\xbb\xbf\r\n" + replaced(record, ":12.5,", ": 1.25e1,\r\n") + "\r\n";
    for (const Trust& trust : {trusting(key), Trust::any_signer()}) {
      for (const std::string& text : {record, saved}) {
        const VerifiedRecord verified = verify_record(text, trust, policy()).value();
        EXPECT_EQ(verified.content, kContent);
        EXPECT_EQ(verified.signer, key.public_key());
      }
    }
    EXPECT_EQ(verify_record(sign_record(key, "{}").value(), trusting(key), policy())->content,
              "{}");
  }
}

TEST_P(Records, SigningIsHedgedUnlessAskedOtherwise) {
  const SecretKey key = hybrid_key(1, 2);
  EXPECT_NE(sign_record(key, kInput).value(), sign_record(key, kInput).value());
  const RecordOptions options = {.signing = Signing::deterministic};
  EXPECT_EQ(sign_record(key, kInput, options).value(), sign_record(key, kContent, options).value());
}

TEST_P(Records, SigningRefusesWhatItCannotStandBehind) {
  for (const SecretKey& key : {hybrid_key(1, 2), classical_key(3)}) {
    for (const char* name : {"sig", "signer_pubkey", "pq_sig", "pq_key", "pq_suite"}) {
      const auto result = sign_record(key, fmt::format(R"({{"{}":null}})", name));
      EXPECT_EQ(outcome(result), "already_signed");
      EXPECT_TRUE(message_of(result).contains(fmt::format("\"{}\"", name)));
    }
    EXPECT_EQ(outcome(sign_record(key, R"({"\u0073ig":1})")), "already_signed");
    for (const char* json : {"", "[]", "1", R"({"a":1,"a":1})", R"({"n":9007199254740993})"}) {
      EXPECT_EQ(outcome(sign_record(key, json)), "record_malformed") << json;
    }
    EXPECT_EQ(outcome(sign_record(key, "{}", {.domain = domain("file")})), "reserved_domain");
  }
}

TEST_P(Records, FaultsAreReportedInTheirOrder) {
  const SecretKey key = hybrid_key(1, 2);
  std::string record = sign_record(key, kInput).value();
  const auto change_digit = [&record](std::string_view after) {
    char& digit = record.at(record.find(after) + after.size());
    digit = digit == '0' ? '1' : '0';
  };
  const auto verdict = [&] { return outcome(verify_record(record, Trust::keys({}), policy())); };

  // Each fault is added to those before it, and hides them.
  EXPECT_EQ(verdict(), "unconfirmed:unknown_key");
  change_digit(R"("pq_sig":")");
  EXPECT_EQ(verdict(), "refused:pq_signature_invalid");
  change_digit(R"("sig":")");
  EXPECT_EQ(verdict(), "refused:bad_signature");
  record = replaced(record, to_hex(key.public_key().ed25519()), std::string(64, '0'));
  EXPECT_EQ(verdict(), "refused:bad_key");
  record = replaced(record, R"("sig":")", R"("sig":"0)");
  EXPECT_EQ(verdict(), "refused:record_malformed");
  record = replaced(record, R"("pq_key":")", R"("pq_key":"00)");
  EXPECT_EQ(verdict(), "refused:pq_malformed");
  record = replaced(record, "MLDSA65", "MLDSA87");
  EXPECT_EQ(verdict(), "refused:pq_suite_unknown");
  record = replaced(record, R"("pq_sig")", R"("other")");
  EXPECT_EQ(verdict(), "refused:pq_malformed");
  record = replaced(record, "12.5", "1e999");
  EXPECT_EQ(verdict(), "refused:record_malformed");
}

TEST_P(Records, AnUnsignedObjectIsNamedAsSuch) {
  const auto checked = verify_record(kContent, Trust::any_signer(), policy());
  EXPECT_EQ(outcome(checked), "refused:record_malformed");
  EXPECT_TRUE(message_of(checked).starts_with("it is not signed"));
}

TEST_P(Records, TheDomainOfFilesKeepsItsRulesWithoutTheFile) {
  const SecretKey key = hybrid_key(1, 2);
  const Domain files = domain("file");
  const auto prepared = record::prepare(key.public_key(), kInput, files, kDefaultMaxRecordSize);
  const std::string no_statement =
      prepared->attach(key.sign(bytes_of(prepared->message())).value()).value();
  EXPECT_EQ(outcome(verify_record(no_statement, trusting(key), policy(), files)),
            "refused:record_malformed");
  EXPECT_EQ(outcome(verify_record(sample("notes.txt.sig"), trusting(key), policy(), files)),
            "accepted");
}

TEST_P(Records, DomainAndPolicyAreEnforced) {
  const SecretKey hybrid = hybrid_key(1, 2);
  const Trust anyone = Trust::any_signer();
  Policy strict = policy();
  strict.require_hybrid = true;
  const std::string record = sign_record(hybrid, kInput, {.domain = domain("audit")}).value();
  EXPECT_EQ(outcome(verify_record(record, anyone, strict, domain("audit"))), "accepted");
  EXPECT_EQ(outcome(verify_record(record, anyone, strict)), "refused:bad_signature");

  const SecretKey classical = classical_key(3);
  const std::string weak = sign_record(classical, kInput).value();
  EXPECT_EQ(outcome(verify_record(weak, anyone, strict)), "refused:hybrid_required");
  EXPECT_EQ(outcome(verify_record(replaced(weak, "12.5", "99"), anyone, strict)),
            "refused:hybrid_required");
  const std::string no_key =
      replaced(weak, to_hex(classical.public_key().ed25519()), std::string(64, '0'));
  EXPECT_EQ(outcome(verify_record(no_key, anyone, strict)), "refused:bad_key");
}

TEST_P(Records, TrustMatchesBothHalves) {
  const SecretKey whole = hybrid_key(1, 2);
  const SecretKey half = classical_key(1);
  const SecretKey other_pq = hybrid_key(1, 9);
  const auto verdict = [](const SecretKey& signer, const Trust& trust) {
    const auto checked = verify_record(sign_record(signer, kInput).value(), trust, policy());
    EXPECT_TRUE(!checked || checked->signer == signer.public_key());
    return outcome(checked);
  };
  EXPECT_EQ(verdict(half, trusting(whole)), "refused:hybrid_downgrade");
  EXPECT_EQ(verdict(other_pq, trusting(whole)), "refused:pq_key_mismatch");
  EXPECT_EQ(verdict(whole, trusting(half)), "refused:pq_key_mismatch");
  EXPECT_EQ(verdict(hybrid_key(9, 2), trusting(whole)), "unconfirmed:unknown_key");

  const PublicKey& a = whole.public_key();
  const PublicKey& b = half.public_key();
  const PublicKey& c = other_pq.public_key();
  for (const Trust& trust : {Trust::keys({a, b, c}), Trust::keys({c, a, a, b})}) {
    EXPECT_EQ(verdict(whole, trust), "accepted");
    EXPECT_EQ(verdict(other_pq, trust), "accepted");
    EXPECT_EQ(verdict(half, trust), "refused:hybrid_downgrade");
    EXPECT_EQ(verdict(hybrid_key(1, 7), trust), "refused:pq_key_mismatch");
  }
}

TEST_P(Records, AnUnknownSignerIsShownBesideTheTrustedOnes) {
  const SecretKey stranger = hybrid_key(1, 2);
  const SecretKey known = hybrid_key(3, 4);
  const std::string record = sign_record(stranger, kInput).value();
  EXPECT_EQ(message_of(verify_record(record, trusting(known), policy())),
            fmt::format("the signer is {}, but the trusted key is {}",
                        stranger.public_key().fingerprint(), known.public_key().fingerprint()));
  std::vector<PublicKey> many;
  for (std::uint8_t seed = 10; seed < 30; ++seed) many.push_back(classical_key(seed).public_key());
  EXPECT_TRUE(
      message_of(verify_record(record, Trust::keys(many), policy())).ends_with(" and 17 more"));
}

TEST_P(Records, BatchesKeepTheirOrderAroundFailures) {
  const SecretKey hybrid = hybrid_key(1, 2);
  const SecretKey classical = classical_key(3);
  std::vector<std::string> inputs(2 * signed_item::kBatchSize + 5);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = i % 7 == 0
                    ? "{"
                    : fmt::format(R"({{"n":{},"pad":"{:{}}"}})", i, "", i % 9 == 0 ? 20'000 : 1);
  }
  const auto by_hybrid = sign_records(hybrid, views(inputs));
  const auto by_classical = sign_records(classical, views(inputs));
  ASSERT_EQ(by_hybrid.size(), inputs.size());

  std::vector<std::string> records;
  std::vector<std::string> expected;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    ASSERT_EQ(outcome(by_hybrid[i]), i % 7 == 0 ? "record_malformed" : "done");
    records.push_back((i % 3 == 0 ? by_classical : by_hybrid)[i].value_or("{}"));
    expected.push_back(i % 7 == 0   ? "refused:record_malformed"
                       : i % 5 == 0 ? "refused:bad_signature"
                                    : inputs[i]);
    if (i % 5 == 0 && i % 7 != 0) records[i] = replaced(records[i], "pad", "pod");
  }
  const Trust trust = Trust::keys({hybrid.public_key(), classical.public_key()});
  const auto check = [&] {
    std::vector<std::string> got;
    for (const auto& checked : verify_records(views(records), trust, policy())) {
      got.push_back(checked ? checked->content : outcome(checked));
    }
    EXPECT_TRUE(got == expected);
  };
  const std::jthread beside(check);
  check();
  EXPECT_TRUE(sign_records(hybrid, {}).empty());
  EXPECT_TRUE(verify_records({}, trust, policy()).empty());
}

// Any one byte changed, dropped or inserted, anywhere but deep inside the two long strings.
std::vector<std::string> mutations_of(const std::string& record, Random& random) {
  constexpr std::string_view kBytes = "0123456789abcdefAE \n\"\\,:{}[].-u\xc3";
  std::vector<std::string> mutated;
  for (std::size_t place = 0; place < record.size(); ++place) {
    const std::string_view around =
        std::string_view(record).substr(place - std::min<std::size_t>(place, 70), 140);
    if (!around.contains('"') && random.below(50) != 0) continue;
    const char byte = kBytes[random.below(kBytes.size())];
    mutated.push_back(std::string(record).erase(place, 1));
    mutated.push_back(std::string(record).insert(place, 1, byte));
    mutated.push_back(std::string(record).replace(place, 1, 1, byte));
    mutated.push_back(std::string(record).replace(
        place, 1, 1, static_cast<char>(record[place] ^ (1 << random.below(8)))));
  }
  return mutated;
}

TEST_P(Records, NoMutationIsAcceptedUnlessItIsTheSameRecordRespelt) {
  Random random(5);
  for (const SecretKey& key : {hybrid_key(1, 2), classical_key(3)}) {
    const std::string record =
        sign_record(key, kInput, {.signing = Signing::deterministic}).value();
    const std::vector<std::string> mutated = mutations_of(record, random);
    ASSERT_GT(mutated.size(), 1000U);
    const auto results = verify_records(views(mutated), Trust::any_signer(), policy());
    for (std::size_t i = 0; i < mutated.size(); ++i) {
      ASSERT_EQ(results[i].has_value(), canonical_json(mutated[i]).value_or("") == record)
          << mutated[i];
      ASSERT_TRUE(!results[i] || results[i]->content == kContent);
    }
  }
}

TEST_P(Records, WritersAndReadersShareTheSizeLimit) {
  for (const SecretKey& key : {hybrid_key(1, 2), classical_key(3)}) {
    const std::size_t size = sign_record(key, kInput)->size();
    const std::string record = sign_record(key, kInput, {.max_size = size}).value();
    const auto too_big = sign_record(key, kInput, {.max_size = size - 1});
    EXPECT_EQ(outcome(too_big), "limit_exceeded");
    EXPECT_TRUE(message_of(too_big).contains(fmt::format("limit of {} bytes", size - 1)));

    Policy limited = policy();
    limited.max_size = size;
    EXPECT_EQ(outcome(verify_record(record + "\r\n", trusting(key), limited)), "accepted");
    --limited.max_size;
    const auto unread = verify_record(record, trusting(key), limited);
    EXPECT_EQ(outcome(unread), "refused:limit_exceeded");
    EXPECT_TRUE(message_of(unread).contains(fmt::format("limit of {} bytes", size - 1)));
  }
}

TEST_P(Records, TheDefaultLimitsCanBeReachedAndNotPassed) {
  const SecretKey key = hybrid_key(1, 2);
  const auto padded = [](std::size_t size) { return R"({"a":")" + std::string(size, 'x') + "\"}"; };
  const std::size_t room = kDefaultMaxRecordSize - sign_record(key, padded(0))->size();
  const std::string largest = sign_record(key, padded(room)).value();
  EXPECT_EQ(outcome(verify_record(largest, trusting(key), policy())), "accepted");
  EXPECT_EQ(outcome(sign_record(key, padded(room + 1))), "limit_exceeded");

  const auto nested = [](std::size_t arrays) {
    return R"({"a":)" + std::string(arrays, '[') + std::string(arrays, ']') + '}';
  };
  const std::string deepest = sign_record(key, nested(kMaxJsonDepth - 1)).value();
  EXPECT_EQ(outcome(verify_record(deepest, trusting(key), policy())), "accepted");
  EXPECT_EQ(outcome(sign_record(key, nested(kMaxJsonDepth))), "record_malformed");
  const auto deeper = verify_record(replaced(deepest, "[]", "[[]]"), trusting(key), policy());
  EXPECT_EQ(outcome(deeper), "refused:record_malformed");
  EXPECT_TRUE(message_of(deeper).contains("limit of 256 levels"));
}

static_assert(!std::is_constructible_v<PreparedRecord, std::nullptr_t>);

TEST_P(Records, APreparedRecordTravelsAndTakesOnlyItsOwnSignature) {
  const RecordOptions options = {.domain = domain("audit"), .signing = Signing::deterministic};
  for (const SecretKey& key : {hybrid_key(1, 2), classical_key(3)}) {
    const auto prepared = PreparedRecord::prepare(key.public_key(), kInput, options).value();
    const auto offline = PreparedRecord::parse(prepared.message()).value();
    EXPECT_TRUE(offline.message().starts_with("wai:audit\x01{\"amount\":12.5,"));
    EXPECT_EQ(offline.domain().name(), "audit");
    EXPECT_EQ(offline.signer(), key.public_key());
    EXPECT_EQ(offline.content(), kContent);

    Bytes signature = key.sign(bytes_of(offline.message()), {.signing = options.signing}).value();
    EXPECT_EQ(prepared.attach(signature).value(), sign_record(key, kInput, options).value());
    EXPECT_EQ(outcome(prepared.attach({})), "bad_signature");
    EXPECT_EQ(outcome(prepared.attach(ByteView(signature).subspan(1))), "bad_signature");
    EXPECT_EQ(outcome(prepared.attach(key.sign(bytes_of("other")).value())), "bad_signature");
    signature.front() ^= 1;
    EXPECT_EQ(outcome(prepared.attach(signature)), key.public_key().kind() == KeyKind::hybrid
                                                       ? "pq_signature_invalid"
                                                       : "bad_signature");
  }
}

TEST_P(Records, OnlyWhatPrepareMakesParsesAsPrepared) {
  const SecretKey key = hybrid_key(1, 2);
  const std::string message(PreparedRecord::prepare(key.public_key(), kInput)->message());
  for (const std::string& altered :
       {std::string(), std::string("wai:"), std::string(kInput), message + "\n",
        replaced(message, "\x01", ""), replaced(message, "record", "Record"),
        replaced(message, "record", "file"), replaced(message, "12.5", "12.50"),
        replaced(message, "MLDSA65", "MLDSA44"), replaced(message, "signer_pubkey", "signer"),
        replaced(message, R"("signer_pubkey")", R"("sig":"","signer_pubkey")")}) {
    EXPECT_EQ(outcome(PreparedRecord::parse(altered)), "record_malformed") << altered.substr(0, 40);
  }
  EXPECT_EQ(outcome(PreparedRecord::parse(replaced(message, "record", "key-set"))),
            "reserved_domain");
  EXPECT_EQ(outcome(PreparedRecord::parse(message, message.size())), "limit_exceeded");
}

TEST_P(Records, AnUnverifiedReadingChecksOnlyTheForm) {
  const SecretKey key = hybrid_key(1, 2);
  const std::string record = sign_record(key, kInput).value();
  const auto forged = read_unverified_record(replaced(record, "12.5", "99")).value();
  EXPECT_EQ(forged.content, replaced(std::string(kContent), "12.5", "99"));
  EXPECT_EQ(forged.claimed_signer, key.public_key());
  EXPECT_EQ(outcome(read_unverified_record(kContent)), "record_malformed");
  EXPECT_EQ(outcome(read_unverified_record(replaced(record, "pq_sig", "x"))), "pq_malformed");
  EXPECT_EQ(outcome(read_unverified_record(
                replaced(record, to_hex(key.public_key().ed25519()), std::string(64, '0')))),
            "bad_key");
}

TEST_P(Records, StoredSamplesStillVerifyAndAreStillMadeTheSame) {
  for (const SecretKey& key : {hybrid_key(1, 2), classical_key(3)}) {
    const std::string kind = key.public_key().kind() == KeyKind::hybrid ? "hybrid" : "classical";
    const std::string stored = sample(kind + ".json");
    const Trust trust = Trust::keys({PublicKey::load(sample_path(kind + ".pub")).value()});
    EXPECT_EQ(verify_record(stored, trust, policy()).value().content, kContent);
    EXPECT_EQ(sign_record(key, kInput, {.signing = Signing::deterministic}).value() + '\n', stored);
  }
  EXPECT_EQ(PreparedRecord::parse(sample("hybrid.prepared")).value().content(), kContent);
}

}  // namespace
}  // namespace twinseal::test
