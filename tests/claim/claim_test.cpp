#include <fmt/core.h>
#include <simdjson.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include <twinseal/claim.hpp>
#include <twinseal/growing_file.hpp>
#include <twinseal/key_log.hpp>
#include <twinseal/text.hpp>

#include "claim/backward_lines.hpp"
#include "claim/format.hpp"
#include "record/fixture.hpp"
#include "signed/chain.hpp"
#include "signed/draft.hpp"
#include "signed/members.hpp"
#include "support/random.hpp"
#include "support/results.hpp"

namespace twinseal::test {
namespace {

using Strings = std::vector<std::string>;

ClaimHash hash_of(std::uint8_t byte) {
  ClaimHash hash{};
  hash.fill(byte);
  return hash;
}

Claim example(std::optional<ClaimHash> parent = {}, int n = 0) {
  return {.subject = hash_of(0xab),
          .statement = fmt::format(R"({{"n":{}}})", n),
          .issued_at = must(parse_time("2026-03-04T05:06:07Z")),
          .signer_id = "studio",
          .parent = parent};
}

Strings chain_of(const SecretKey& key, int length, std::optional<ClaimHash> parent = {}) {
  Strings claims;
  for (int n = 0; n < length; ++n) {
    IssuedClaim issued = must(issue_claim(key, example(parent, n)));
    parent = issued.link_hash;
    claims.push_back(std::move(issued.json));
  }
  return claims;
}

std::vector<std::string_view> views_of(const Strings& texts) {
  return {texts.begin(), texts.end()};
}

Strings lines_of(std::string_view text) {
  Strings lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    if (line.find_first_not_of(" \t\r") != std::string::npos) lines.push_back(line);
  }
  return lines;
}

Strings outcomes(const Strings& jsons, const Trust& trust = Trust::any_signer(),
                 const Policy& policy = {}, bool chained = true) {
  auto claims = verify_claims(views_of(jsons), trust, policy);
  if (chained) ClaimChains().follow(claims);
  Strings all;
  for (const auto& claim : claims) all.push_back(outcome(claim));
  return all;
}

class Claims : public EachPlatform {};
TWINSEAL_SUITE_ON_EACH_PLATFORM(Claims);

TEST_P(Claims, WhatWasIssuedIsWhatIsRead) {
  for (const SecretKey& key : {hybrid_key(1, 2), classical_key(3)}) {
    Claim claim = example(hash_of(7));
    claim.subject_type = SubjectType::group;
    claim.signer_id = "\"Zoë\"\n";
    claim.statement = R"( { "sig": 1.0, "a": [] } )";
    const IssuedClaim issued = must(issue_claim(key, claim));
    EXPECT_EQ(issued.json, must(canonical_json(issued.json)));

    // The link hash is of the canonical form, however the claim is spelt.
    const auto verified = verify_claim(replaced(issued.json, ":", " : "), trusting(key), policy());
    ASSERT_TRUE(verified) << message_of(verified);
    claim.statement = R"({"a":[],"sig":1})";
    EXPECT_EQ(verified->claim, claim);
    EXPECT_EQ(verified->signer, key.public_key());
    EXPECT_EQ(verified->link_hash, issued.link_hash);
    EXPECT_EQ(verified->content, must(claim::write_content(claim, kDefaultMaxRecordSize)));
    EXPECT_EQ(must(read_unverified_claim(issued.json)).link_hash, issued.link_hash);
  }
}

TEST_P(Claims, SamplesVerifyAndAreIssuedAgainByteForByte) {
  const auto read = [](const char* name) {
    return read_file(std::filesystem::path(TWINSEAL_SOURCE_DIR) / "tests/samples/claims" / name);
  };
  const Strings claims = lines_of(read("chains.jsonl"));
  const SecretKey hybrid = hybrid_key(1, 2);
  const SecretKey classical = classical_key(3);
  EXPECT_EQ(outcomes(claims, Trust::keys({hybrid.public_key(), classical.public_key()}), policy()),
            Strings(3, "accepted"));
  for (const std::string& json : claims) {
    const UnverifiedClaim stated = must(read_unverified_claim(json));
    const SecretKey& key = stated.claimed_signer == hybrid.public_key() ? hybrid : classical;
    EXPECT_EQ(must(issue_claim(key, stated.claim, {.signing = Signing::deterministic})).json, json);
  }
  const PreparedClaim prepared = must(PreparedClaim::parse(read("first.prepared")));
  const Bytes signature =
      must(hybrid.sign(bytes_of(prepared.message()), {.signing = Signing::deterministic}));
  EXPECT_EQ(must(prepared.attach(signature)).json, claims.at(0));
}

Trust corpus_trust(simdjson::dom::element options) {
  std::string_view log;
  if (options["key_log"].get(log) != simdjson::SUCCESS) return Trust::any_signer();
  const Anchor anchor = {.pin = must(parse_typed_hash(std::string_view(options["pin"])))};
  return must(KeyLog::parse(log)).walk(anchor).trust;
}

TEST_P(Claims, EachCaseOfTheOutsideCorpusGetsItsVerdicts) {
  TWINSEAL_NEEDS_VECTORS();
  simdjson::dom::parser parser;
  const simdjson::dom::array cases = parser.parse(read_vector_file("records/corpus.json"))["cases"];
  std::size_t count = 0;
  for (const simdjson::dom::element each : cases) {
    if (std::string_view(each["type"]) != "claim") continue;
    const simdjson::dom::element options = each["options"];
    const auto is_set = [&](const char* name) {
      return options[name].error() == simdjson::SUCCESS && bool(options[name]);
    };
    Policy demanded = policy();
    demanded.require_hybrid = is_set("require_hybrid");
    Strings expected;
    for (const auto verdict : simdjson::dom::array(each["expect"])) {
      expected.emplace_back(std::string_view(verdict));
    }
    EXPECT_EQ(outcomes(lines_of(std::string_view(each["input"])), corpus_trust(options), demanded,
                       !is_set("no_chain")),
              expected)
        << std::string_view(each["name"]);
    ++count;
  }
  EXPECT_EQ(count, 16U);
}

class WithKeys : public testing::Test {
 protected:
  const SecretKey key_ = must(SecretKey::generate());
  const SecretKey other_ = must(SecretKey::generate(KeyKind::classical));
};

using ClaimForm = WithKeys;

// Each fault is added to those before it, and belongs to an earlier check, so it takes over.
TEST_F(ClaimForm, TheFirstCheckThatFailsGivesTheReason) {
  struct Fault {
    std::string_view from, to, reason;
  };
  std::string json = must(issue_claim(key_, example(hash_of(1)))).json;
  EXPECT_EQ(outcomes({json}, trusting(key_)), Strings{"unconfirmed:parent_unknown"});
  EXPECT_EQ(outcomes({json}, trusting(other_)), Strings{"unconfirmed:unknown_key"});
  for (const Fault& fault : {
           Fault{R"("n":0)", R"("n":1)", "signature_verify_failed"},
           Fault{"05:06:07Z", "05:06:07+00:00", "malformed"},
           Fault{R"("signer_id":"studio",)", "", "missing_required_field"},
           Fault{R"("subject":)", R"("x":1,"subject":)", "unknown_member"},
           Fault{"id-MLDSA65", "id-MLDSA44", "pq_suite_unknown"},
           Fault{R"("pq_key")", R"("pq_keys")", "pq_malformed"},
           Fault{R"("object")", R"("track")", "subject_type_unknown"},
           Fault{R"("claim")", R"("Claim")", "malformed"},
       }) {
    json = replaced(json, fault.from, fault.to);
    EXPECT_EQ(outcomes({json}, trusting(other_)), Strings{fmt::format("refused:{}", fault.reason)})
        << fault.to;
  }
}

TEST_F(ClaimForm, EachMemberIsRequired) {
  const std::string json = must(issue_claim(other_, example())).json;
  const auto object = must(json::Object::parse(json, json.size(), Reason::malformed));
  ASSERT_EQ(object.members().size(), 9U);
  for (const json::Member& member : object.members()) {
    std::string without;
    object.append_without(without, std::array{member.name});
    const char* const reason = member.name == "kind"           ? "refused:malformed"
                               : member.name == "subject_type" ? "refused:subject_type_unknown"
                                                               : "refused:missing_required_field";
    EXPECT_EQ(outcomes({without}), Strings{reason}) << member.name;
  }
}

// These are validly signed, so only the check of their form can refuse them.
TEST_F(ClaimForm, AMemberOfTheWrongTypeIsNeitherAcceptedNorOfferedForSigning) {
  const std::string good = must(claim::write_content(example(), kDefaultMaxRecordSize));
  for (const auto& [from, to] :
       std::initializer_list<std::pair<const char*, const char*>>{{R"("abab)", R"("ABab)"},
                                                                  {R"("abab)", R"("ab)"},
                                                                  {R"({"n":0})", "[]"},
                                                                  {R"({"n":0})", "null"},
                                                                  {"03-04T", "02-30T"},
                                                                  {"07Z", "07.5Z"},
                                                                  {R"("studio")", "7"},
                                                                  {"null", R"("null")"},
                                                                  {"null", R"("")"},
                                                                  {"null", "false"}}) {
    const auto draft =
        must(signed_item::Draft::prepare(claim::kFamily, claim::kMessagePrefix, key_.public_key(),
                                         replaced(good, from, to), kDefaultMaxRecordSize));
    const std::string json = must(draft.attach(must(key_.sign(bytes_of(draft.message())))));
    EXPECT_EQ(outcomes({json}), Strings{"refused:malformed"}) << to;
    EXPECT_TRUE(fails_with(PreparedClaim::parse(draft.message()), Reason::malformed)) << to;
  }
}

TEST_F(ClaimForm, NoChangeToOneByteIsAccepted) {
  const std::string json = must(issue_claim(other_, example(hash_of(1)))).json;
  Strings altered(json.size(), json);
  Random random(1);
  for (std::size_t i = 0; i < json.size(); ++i) {
    random.flip_a_bit({reinterpret_cast<std::uint8_t*>(&altered[i][i]), 1});
  }
  EXPECT_EQ(std::ranges::count(outcomes(altered, Trust::any_signer(), {}, false), "accepted"), 0);
}

TEST_F(ClaimForm, ClaimsAndRecordsDoNotPassForEachOther) {
  const std::string content = must(claim::write_content(example(), kDefaultMaxRecordSize));
  const Domain domain = must(Domain::parse("claim"));
  EXPECT_EQ(outcomes({must(sign_record(key_, content, {.domain = domain}))}),
            Strings{"refused:signature_verify_failed"});
  EXPECT_EQ(outcome(verify_record(chain_of(key_, 1)[0], trusting(key_), {}, domain)),
            "refused:bad_signature");
}

TEST_F(ClaimForm, NothingIsIssuedThatAReaderWouldRefuse) {
  const auto issue = [&](auto change, std::size_t max_size = kDefaultMaxRecordSize) {
    Claim claim = example();
    change(claim);
    return outcome(issue_claim(key_, claim, {.max_size = max_size}));
  };
  for (const char* statement : {"", "[]", R"({},"kind":"x","y":{})", R"({"a":1,"a":2})"}) {
    EXPECT_EQ(issue([&](Claim& c) { c.statement = statement; }), "malformed") << statement;
  }
  EXPECT_EQ(issue([](Claim& c) { c.signer_id = "\xff"; }), "invalid_argument");
  EXPECT_EQ(issue([](Claim& c) { c.issued_at += std::chrono::years(9000); }), "invalid_argument");

  // The claim itself is one level.
  const auto nested = [](std::size_t depth) {
    return [=](Claim& c) {
      c.statement = R"({"a":)" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + '}';
    };
  };
  EXPECT_EQ(issue(nested(kMaxJsonDepth - 1)), "done");
  EXPECT_EQ(issue(nested(kMaxJsonDepth)), "malformed");

  const std::string json = chain_of(key_, 1)[0];
  EXPECT_EQ(issue([](Claim& /*c*/) {}, json.size()), "done");
  EXPECT_EQ(issue([](Claim& /*c*/) {}, json.size() - 1), "limit_exceeded");
  EXPECT_EQ(outcomes({json}, trusting(key_), {.max_size = json.size() - 1}),
            Strings{"refused:limit_exceeded"});
}

TEST_F(ClaimForm, AttachVerifiesAndParseTakesOnlyWhatPrepareMakes) {
  const PreparedClaim prepared = must(PreparedClaim::prepare(key_.public_key(), example()));
  const std::string message(prepared.message());
  EXPECT_EQ(must(PreparedClaim::parse(message)).claim(), example());
  for (const std::string& other : {message + '\n', replaced(message, ":0}", ":0.0}"),
                                   replaced(message, "moq-jwp:claim", "wai:record")}) {
    EXPECT_TRUE(fails_with(PreparedClaim::parse(other), Reason::malformed));
  }
  EXPECT_TRUE(
      fails_with(PreparedClaim::parse(replaced(message, R"("subject":)", R"("su":1,"subject":)")),
                 Reason::unknown_member));

  Bytes signature = must(key_.sign(bytes_of(message)));
  EXPECT_EQ(outcomes({must(prepared.attach(signature)).json}), Strings{"accepted"});
  signature.front() ^= 1;
  EXPECT_TRUE(fails_with(prepared.attach(signature), Reason::pq_signature_invalid));
  signature.back() ^= 1;
  EXPECT_TRUE(fails_with(prepared.attach(signature), Reason::signature_verify_failed));
}

using Chain = WithKeys;
constexpr const char* kAccepted = "accepted";
constexpr const char* kBroken = "refused:chain_broken";
constexpr const char* kNoParent = "unconfirmed:parent_unknown";

TEST_F(Chain, ShowsWhatWasRemovedRepeatedOrReordered) {
  const Strings a = chain_of(key_, 4);
  const Strings b = chain_of(other_, 2);
  EXPECT_EQ(outcomes({a[0], b[0], a[1], b[1], a[2]}), Strings(5, kAccepted));
  EXPECT_EQ(outcomes({a[0], a[2], a[3]}), (Strings{kAccepted, kBroken, kBroken}));
  EXPECT_EQ(outcomes({a[0], a[2], a[1]}), (Strings{kAccepted, kBroken, kAccepted}));
  EXPECT_EQ(outcomes({a[0], a[0], a[1], a[1]}), (Strings{kAccepted, kBroken, kAccepted, kBroken}));
  EXPECT_EQ(outcomes({a[1], a[2], a[0]}), (Strings{kNoParent, kAccepted, kBroken}));
}

TEST_F(Chain, AForgeryMovesNoHead) {
  const Strings a = chain_of(key_, 2);
  EXPECT_EQ(outcomes({a[0], replaced(a[1], R"("n":1)", R"("n":2)"), a[1]}),
            (Strings{kAccepted, "refused:signature_verify_failed", kAccepted}));
  // Nor can another signer continue the chain.
  const Strings b = chain_of(other_, 1, must(read_unverified_claim(a[0])).link_hash);
  EXPECT_EQ(outcomes({a[0], b[0], a[1]}), (Strings{kAccepted, kNoParent, kAccepted}));
}

TEST_F(Chain, AGroupMustHaveAGreaterNumberAndAGapIsReportedOnce) {
  signed_item::Chains chains;
  const auto add = [&](std::uint8_t hash, std::optional<ClaimHash> parent, std::uint64_t id) {
    return outcome(chains.extend(hash_of(0), {hash_of(hash), parent, id}));
  };
  EXPECT_EQ(add(1, {}, 0), kAccepted);
  EXPECT_EQ(add(2, hash_of(1), 0), kBroken);
  EXPECT_EQ(add(3, hash_of(1), 5), kAccepted);
  EXPECT_EQ(add(5, hash_of(4), 7), kBroken);
  EXPECT_EQ(add(4, hash_of(3), 6), kBroken);
  EXPECT_EQ(add(6, hash_of(5), 8), kAccepted);
}

TEST_F(Chain, AFloodOfSignersPushesNoHeadOut) {
  signed_item::Chains chains(2);
  const auto add = [&](std::uint8_t signer, std::uint8_t hash, std::optional<ClaimHash> parent) {
    return outcome(chains.extend(hash_of(signer), {.hash = hash_of(hash), .parent = parent}));
  };
  EXPECT_EQ(add(1, 10, {}), kAccepted);
  EXPECT_EQ(add(2, 20, {}), kAccepted);
  EXPECT_EQ(add(3, 30, {}), "unconfirmed:limit_exceeded");
  EXPECT_EQ(add(1, 11, {}), kBroken);
  EXPECT_EQ(add(1, 12, hash_of(10)), kAccepted);
}

class ChainFile : public WithKeys {
 protected:
  void SetUp() override {
    std::string folder = testing::TempDir() + "claims-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    path_ = std::filesystem::path(folder) / "claims.jsonl";
  }
  void TearDown() override { std::filesystem::remove_all(path_.parent_path()); }

  void write(std::string_view contents) const {
    std::ofstream(path_, std::ios::binary) << contents;
  }
  [[nodiscard]] Result<ClaimFile> open() const { return ClaimFile::open(path_, key_.public_key()); }

  void add(const SecretKey& key, int count) const {
    ClaimFile file = must(ClaimFile::open(path_, key.public_key()));
    must(file.append(views_of(chain_of(key, count, file.head()))));
  }

  std::filesystem::path path_;
};

TEST_F(ChainFile, LinesComeBackwardsWhateverTheirLengths) {
  Random random(2);
  for (int round = 0; round < 20; ++round) {
    Strings lines(1 + random.below(8));
    std::string contents;
    for (std::string& line : lines) {
      line.assign(random.below(std::size_t{1} << random.below(19)), char('a' + random.below(26)));
      contents += line + '\n';
    }
    contents.pop_back();
    write(contents);
    const InputFile file = must(InputFile::open(path_));
    claim::BackwardLines backwards(file, contents.size(), contents.size());
    for (; !lines.empty(); lines.pop_back()) {
      const auto line = must(backwards.previous()).value();
      EXPECT_TRUE(line.text == lines.back());
      EXPECT_TRUE(contents.substr(line.offset, line.text.size() + 1).starts_with(line.text));
    }
    EXPECT_FALSE(must(backwards.previous()));
  }
}

TEST_F(ChainFile, WritersAtOnceMakeOneChainForEachKey) {
  {
    std::vector<std::jthread> writers;
    for (const SecretKey* key : {&key_, &key_, &other_, &other_}) {
      writers.emplace_back([this, key] {
        for (int i = 0; i < 4; ++i) add(*key, 2);
      });
    }
  }
  EXPECT_EQ(outcomes(lines_of(read_file(path_))), Strings(32, kAccepted));
}

TEST_F(ChainFile, TakesAllOfTheClaimsOrNone) {
  const Strings a = chain_of(key_, 3);
  ClaimFile file = must(open());
  const auto append = [&](const Strings& claims) { return outcome(file.append(views_of(claims))); };
  EXPECT_EQ(append({a[0], a[2]}), "chain_broken");
  EXPECT_EQ(append({a[0], replaced(a[1], R"("n":1)", R"("n":2)")}), "signature_verify_failed");
  EXPECT_EQ(append(chain_of(other_, 1)), "unknown_key");
  EXPECT_FALSE(std::filesystem::exists(path_));
  EXPECT_EQ(append({replaced(a[0], "{", "{\n")}), "done");
  EXPECT_EQ(append({a[0]}), "chain_broken");
  EXPECT_EQ(append({a[1]}), "done");
  EXPECT_EQ(read_file(path_), a[0] + '\n' + a[1] + '\n');
  write(a[0] + '\n');
  EXPECT_EQ(append({a[2]}), "io_error");
}

TEST_F(ChainFile, AWriteThatFailsIsTakenBack) {
  add(key_, 1);
  const std::string before = read_file(path_);
  ClaimFile file = must(open());
  const Strings next = chain_of(key_, 1, file.head());
  rlimit limit{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &limit), 0);
  const rlimit lower{.rlim_cur = before.size() + 100, .rlim_max = limit.rlim_max};
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &lower), 0);
  const auto appended = file.append(views_of(next));
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
  EXPECT_TRUE(fails_with(appended, Reason::io_error, "file too large"));
  EXPECT_EQ(read_file(path_), before);
  EXPECT_EQ(outcome(file.append(views_of(next))), "done");
}

TEST_F(ChainFile, GrowsOnlyAtItsEndAndLosesNothingThatWasThere) {
  write("head ta");
  GrowingFile file = must(GrowingFile::open(path_, 5));
  must(file.write(bytes_of("tail")));
  EXPECT_EQ(read_file(path_), "head tail");
  must(file.take_back());
  EXPECT_EQ(read_file(path_), "head ta");
  must(file.write(bytes_of("p")));
  must(file.flush());
  must(file.take_back());
  for (const std::uint64_t offset : {5, 9}) {
    GrowingFile stale = must(GrowingFile::open(path_, offset));
    EXPECT_EQ(outcome(stale.write(bytes_of("tail"))), "content_mismatch");
    must(stale.take_back());
  }
  EXPECT_EQ(read_file(path_), "head tap");
}

TEST_F(ChainFile, NoHeadIsGuessed) {
  const Strings a = chain_of(key_, 2);
  const std::string first = a[0] + '\n';
  for (const std::size_t cut : {std::size_t{1}, std::size_t{500}, a[1].size() - 1}) {
    write(first + a[1].substr(0, cut));
    EXPECT_TRUE(fails_with(open(), Reason::malformed,
                           fmt::format("truncate it to {} bytes", first.size())));
  }
  write(first + a[1].substr(1) + '\n' + chain_of(other_, 1)[0] + '\n');
  EXPECT_TRUE(fails_with(open(), Reason::malformed, fmt::format("byte {} does not", first.size())));
  write(a[0] + a[1]);
  EXPECT_TRUE(fails_with(open(), Reason::malformed, "byte 0 does not"));
  write(a[0] + '\r' + a[1] + '\r');
  EXPECT_TRUE(fails_with(open(), Reason::malformed, "not CR alone"));
  write(first + replaced(a[1], R"("n":1)", R"("n":2)") + '\n');
  EXPECT_TRUE(fails_with(open(), Reason::signature_verify_failed));
  write(first + std::string(5000, 'x'));
  EXPECT_TRUE(fails_with(ClaimFile::open(path_, key_.public_key(), 100), Reason::limit_exceeded));
}

}  // namespace
}  // namespace twinseal::test
