#include <simdjson.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

#include <twinseal/file_signature.hpp>
#include <twinseal/text.hpp>
#include <twinseal/trust_store.hpp>

#include "json/elements.hpp"
#include "keylog/fixture.hpp"
#include "support/random.hpp"

namespace twinseal::test {
namespace {

using Strings = std::vector<std::string>;
using Cause = IgnoredLine::Cause;

// Roots have seeds from 1, and signing keys from 101.
const SecretKey& alice() { return hybrid(101); }
const SecretKey& bob() { return key(102); }
const SecretKey& thief() { return hybrid(166); }
Rev genesis() { return {&hybrid(1), &hybrid(2), {{&alice()}, {&bob()}}}; }
Rev classical_genesis() { return {&key(1), &key(2), {{&key(101)}, {&bob()}}}; }

Strings verdicts_in_order(const KeyLog& log) {
  Strings all;
  for (const LineVerdict& line : log.check_in_order()) all.push_back(outcome(line.revision));
  return all;
}

Strings verdicts_in_order(std::string_view text) {
  return verdicts_in_order(must(KeyLog::parse(text)));
}

std::vector<std::pair<std::uint64_t, Cause>> causes(const std::vector<IgnoredLine>& ignored) {
  std::vector<std::pair<std::uint64_t, Cause>> all;
  all.reserve(ignored.size());
  for (const IgnoredLine& line : ignored) all.emplace_back(line.line, line.cause);
  return all;
}

Trust trust_of(const std::vector<Rev>& revisions, const Rev& pinned, bool requires_hybrid = false) {
  return log_of(revisions).walk({pinned.hash(), requires_hybrid}).trust;
}

// The cases that a separate implementation made.

class Corpus : public EachPlatform {
 protected:
  template <class Check>
  std::size_t for_each_case(std::string_view type, Check check) {
    std::size_t count = 0;
    for (const simdjson::dom::element each :
         simdjson::dom::array(parser_.parse(read_vector_file("records/corpus.json"))["cases"])) {
      const bool has_log = each["options"]["key_log"].error() == simdjson::SUCCESS;
      if (std::string_view(each["type"]) != type || (type == "record" && !has_log)) continue;
      Strings expected;
      for (const auto verdict : simdjson::dom::array(each["expect"])) {
        expected.emplace_back(std::string_view(verdict));
      }
      EXPECT_EQ(check(std::string(std::string_view(each["input"])), each["options"].value()),
                expected)
          << std::string_view(each["name"]);
      ++count;
    }
    return count;
  }

  static KeyLog parse(std::string_view text) {
    return must(KeyLog::parse(text, {.verifier = policy().verifier}));
  }

 private:
  simdjson::dom::parser parser_;
};
TWINSEAL_SUITE_ON_EACH_PLATFORM(Corpus);

TEST_P(Corpus, EachRevisionGetsItsVerdict) {
  TWINSEAL_NEEDS_VECTORS();
  const auto check = [](const std::string& input, simdjson::dom::element /*options*/) {
    return verdicts_in_order(parse(input));
  };
  EXPECT_EQ(for_each_case("keylog", check), 34U);
}

TEST_P(Corpus, EachRecordIsConfirmedAgainstItsLog) {
  TWINSEAL_NEEDS_VECTORS();
  const auto check = [](const std::string& input, simdjson::dom::element options) {
    const Anchor anchor = {must(parse_typed_hash(options["pin"])),
                           options["anchor_requires_hybrid"].error() == simdjson::SUCCESS};
    const Trust trust = parse(options["key_log"]).walk(anchor).trust;
    Policy chosen = policy();
    chosen.at = at(options["at"]);
    Strings all;
    std::istringstream lines(input);
    for (std::string line; std::getline(lines, line);) {
      all.push_back(outcome(verify_record(line, trust, chosen)));
    }
    return all;
  };
  EXPECT_EQ(for_each_case("record", check), 19U);
}

// Single revisions.

TEST(Elements, SplitAnArrayOnlyAtItsOwnCommas) {
  json::Elements elements(R"([1,"a,]\"","\\",{"b":[2,3],"}":"["},[],""])");
  Strings found;
  while (const auto element = elements.next()) found.emplace_back(*element);
  EXPECT_EQ(found,
            (Strings{"1", R"("a,]\"")", R"("\\")", R"({"b":[2,3],"}":"["})", "[]", R"("")"}));
  EXPECT_FALSE(json::Elements("[]").next());
  EXPECT_FALSE(json::Elements(R"("[1]")").next());
}

TEST(Revision, IsReadAsItWasWritten) {
  Rev second = genesis().revoking(1);
  second.origin = R"(é \"x\"\n)";
  second.keys[0].not_after = R"("2027-01-01T00:00:00Z")";
  const SharedRevision read = log_of({second}).revisions().at(0);
  EXPECT_EQ(read->hash, second.hash());
  EXPECT_EQ(read->origin, "é \"x\"\n");
  EXPECT_EQ(read->seq, 1U);
  EXPECT_EQ(read->parent, genesis().hash());
  EXPECT_EQ(read->next_root, root_commitment(hybrid(2).public_key()));
  ASSERT_EQ(read->keys.size(), 2U);
  EXPECT_EQ(read->keys[0].not_after, at("2027-01-01"));
  EXPECT_EQ(text_of(read->keys[0].key.ml_dsa), text_of(alice().public_key().ml_dsa()));
  EXPECT_TRUE(!read->keys[0].revoked && read->keys[1].revoked);
}

TEST(Revision, AnyOtherFormIsMalformedThoughItsRootSignedIt) {
  const std::vector<std::pair<std::string_view, std::string_view>> changes = {
      {R"("key-set")", R"("key-sets")"},
      {R"("kind":"key-set",)", ""},
      {R"("example.org")", R"("")"},
      {R"("example.org")", "7"},
      {R"("seq":0)", R"("seq":"0")"},
      {R"("seq":0)", R"("seq":-1)"},
      {R"("seq":0)", R"("seq":0.5)"},
      {R"("seq":0)", R"("seq":1e21)"},
      {R"("seq":0)", R"("seq":1)"},
      {R"("seq":0,)", ""},
      {R"("parent":null,)", ""},
      {R"("parent":null)", R"("parent":"00")"},
      {R"(00Z","next_root")", R"(00+00:00","next_root")"},
      {R"("next_root":")", R"("next_root":"00)"},
      {R"("keys":[)", R"("pq_key":"","keys":[)"},
      {R"("keys":[)", R"("keys":[7,)"},
      {R"("keys":[)", R"("keys":[{},)"},
      {R"({"pubkey":")", R"({"pubkey":"00)"},
      {R"({"pubkey")", R"({"pq_sig":"","pubkey")"},
      {R"("not_before":"2026-01-01T00:00:00Z")", R"("not_before":null)"},
      {R"("not_after":null,)", ""},
      {R"("not_after":null)", R"("not_after":"2025-01-01T00:00:00Z")"},
      {R"(,"revoked":false)", ""},
      {R"("revoked":false)", R"("revoked":0)"}};
  for (const auto& [from, to] : changes) {
    EXPECT_EQ(verdicts_in_order(classical_genesis().line(from, to)),
              Strings{"refused:key_log_malformed"})
        << from << " to " << to;
  }
  const Rev keyless = {&key(1), &key(2), {}};
  EXPECT_EQ(verdicts_in_order(keyless.line()), Strings{"accepted"});
  EXPECT_EQ(verdicts_in_order(keyless.line("[]", "{}")), Strings{"refused:key_log_malformed"});
  EXPECT_EQ(verdicts_in_order(keyless.line(R"("seq":0)", R"("seq":0.0)")), Strings{"accepted"});
}

TEST(Revision, NoHalfServesTwice) {
  for (const Rev& revision :
       {Rev{&hybrid(1), &hybrid(2), {{&key(1)}}}, Rev{&hybrid(1), &hybrid(2), {{&key(9, 1)}}},
        Rev{&hybrid(1), &hybrid(2), {{&key(8, 7)}, {&key(9, 7)}}},
        Rev{&hybrid(1), &key(2), {{&hybrid(2)}}},
        Rev{&hybrid(1), &hybrid(2), {{&bob()}, {&hybrid(2)}}}}) {
    EXPECT_EQ(verdicts_in_order(revision.line()), Strings{"refused:key_log_malformed"});
  }
}

TEST(Revision, TheFirstRuleBrokenGivesTheReason) {
  // The form of the revision and of its first entry are wrong, and so is a later hybrid member.
  EXPECT_EQ(verdicts_in_order(genesis().line(R"("keys":[)", R"("x":1,"keys":[{},{"pq_key":""},)")),
            Strings{"refused:pq_malformed"});
  EXPECT_EQ(verdicts_in_order(genesis().line(R"(SHA512","not)", R"(SHA256","x":1,"not)")),
            Strings{"refused:pq_suite_unknown"});
  const std::string moved = replaced(genesis().child().line(), "example.org", "example.com");
  EXPECT_EQ(verdicts_in_order(genesis().line() + '\n' + moved),
            (Strings{"accepted", "refused:key_log_wrong_origin"}));
  EXPECT_EQ(verdicts_in_order(moved), Strings{"refused:key_log_signature_invalid"});
  EXPECT_EQ(verdicts_in_order(log_of({genesis(), genesis()})),
            (Strings{"accepted", "refused:key_log_chain_broken"}));
}

TEST(Revision, MayListAKeyThatCanNeverSign) {
  const std::string line =
      genesis().line(to_hex(alice().public_key().ed25519()), "01" + std::string(62, '0'));
  const KeyLog log = must(KeyLog::parse(line));
  const Trust trust = log.walk({log.revisions().at(0)->hash}).trust;
  EXPECT_EQ(verdict(trust, bob()), "accepted");
  EXPECT_EQ(verdict(trust, alice()), "unconfirmed:unknown_key");
}

TEST(Hash, IsReadAsPeoplePasteIt) {
  const RevisionHash hash = must(parse_typed_hash(std::string(64, 'a')));
  EXPECT_EQ(must(parse_typed_hash(' ' + std::string(64, 'A') + "\r\n")), hash);
  for (const std::string& text : {std::string(), std::string(63, 'a'), std::string(64, 'g')}) {
    EXPECT_TRUE(fails_with(parse_typed_hash(text), Reason::invalid_argument, "64 hex"));
  }
}

// Limits.

TEST(Limits, AreNamedAndRepeatsAreFree) {
  const std::string text = text_of_log({classical_genesis(), classical_genesis().child()});
  EXPECT_TRUE(KeyLog::parse(text, {.max_size = text.size(), .max_revisions = 2}));
  EXPECT_TRUE(KeyLog::parse(text + "\n \r\n" + text, {.max_revisions = 2}));
  const auto refuses = [](const std::string& log, const KeyLogOptions& options, const char* words) {
    return fails_with(KeyLog::parse(log, options), Reason::limit_exceeded, words);
  };
  EXPECT_TRUE(refuses(text, {.max_size = text.size() - 1}, "bytes"));
  EXPECT_TRUE(refuses(text, {.max_revisions = 1}, "1 revisions"));
  EXPECT_TRUE(refuses(text, {.max_revision_size = 300}, "line 1"));
  EXPECT_TRUE(refuses(text + "{}\n{}\n", {.max_revisions = 3}, "3 revisions"));
}

// The head.

TEST(Walk, ReportsEachLineThatItIgnores) {
  const Rev zero = genesis();
  const Rev one = zero.child();
  const Rev rotation = one.rotating(hybrid(3));
  const Rev head = rotation.revoking(0);
  const Rev rival = one.rotating(hybrid(4));
  Rev rewritten = head.child();
  rewritten.keys[0].revoked = false;
  Rev foreign = zero;
  foreign.origin = "example.com";

  const std::string text =
      text_of_log({zero, one, rotation, head, one.adding(thief()), rival, rival.child(), rewritten,
                   rewritten.child(), foreign, head}) +
      "\nnonsense\n";
  const KeyLogWalk walk = must(KeyLog::parse(text)).walk({rotation.hash()});
  EXPECT_EQ(walk.head.value()->hash, head.hash());
  EXPECT_EQ(walk.path.size(), 2U);
  EXPECT_EQ(causes(walk.ignored), (decltype(causes({})){{5, Cause::abandoned},
                                                        {6, Cause::rival},
                                                        {7, Cause::rival},
                                                        {8, Cause::invalid},
                                                        {9, Cause::unconnected},
                                                        {10, Cause::invalid},
                                                        {13, Cause::invalid}}));
  EXPECT_EQ(walk.ignored.at(3).error.reason, Reason::key_log_rewrites_history);
  EXPECT_EQ(walk.ignored.at(5).error.reason, Reason::key_log_wrong_origin);
}

// A random tree of revisions, some of which rotate, revoke or break a rule.
class Tree {
 public:
  Tree(Random& random, std::uint8_t size) {
    for (std::uint8_t i = 1; i < size; ++i) {
      const std::size_t parent = random.below(4) == 0 ? random.below(i) : i - 1;
      const Rev& before = nodes_[parent].revision;
      const std::size_t kind = random.below(10);
      Rev revision = kind < 2   ? before.rotating(key(10 + i))
                     : kind < 4 ? before.revoking(0)
                                : before.adding(key(110 + i));
      revision.issued_at = fmt::format("20{}-01-01T00:00:00Z", kind == 9 ? 10 : 30 + i);
      const bool valid = revision.issued_at >= before.issued_at;
      nodes_.push_back({revision, revision.line(), revision.hash(), parent, kind < 2, valid});
    }
  }

  struct Node {
    Rev revision;
    std::string line = revision.line();
    RevisionHash hash = revision.hash();
    std::size_t parent = 0;
    bool rotates = false;
    bool valid = false;
  };

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

  // The definition, as slowly as it reads: the head of those `present`, and the last start.
  [[nodiscard]] std::pair<std::optional<std::size_t>, std::size_t> head(
      std::size_t start, const std::set<std::size_t>& present) const {
    std::set<std::size_t> reached = {start};
    std::vector<std::size_t> rotations;
    std::multiset<std::size_t> parents;
    for (const std::size_t i : present) {
      if (!nodes_[i].valid || !reached.contains(nodes_[i].parent)) continue;
      if (nodes_[i].rotates) {
        rotations.push_back(i);
      } else {
        reached.insert(i);
        parents.insert(nodes_[i].parent);
      }
    }
    if (rotations.size() == 1) return head(rotations.front(), present);
    if (!rotations.empty() || std::ranges::adjacent_find(parents) != parents.end()) {
      return {std::nullopt, start};
    }
    return {*reached.rbegin(), start};
  }

  // Whether the root that `start` commits to has signed node `i`, which does not descend from it.
  [[nodiscard]] bool bypasses(std::size_t i, std::size_t start) const {
    if (nodes_[i].revision.root != nodes_[start].revision.next) return false;
    while (i != start && nodes_[i].valid) i = nodes_[i].parent;
    return i != start;
  }

  // In any order, and some of them twice.
  [[nodiscard]] KeyLog log(const std::set<std::size_t>& present, Random& random) const {
    Strings lines;
    for (const std::size_t i : present) {
      for (std::size_t copies = 1 + random.below(2); copies > 0; --copies) {
        const auto place = static_cast<std::ptrdiff_t>(random.below(lines.size() + 1));
        lines.insert(lines.begin() + place,
                     copies == 2 ? must(canonical_json(nodes_[i].line)) : nodes_[i].line);
      }
    }
    return must(KeyLog::parse(fmt::format("{}", fmt::join(lines, "\n"))));
  }

 private:
  std::vector<Node> nodes_ = {{classical_genesis()}};
};

TEST(Walk, FindsTheHeadThatTheDefinitionGivesInAnyOrder) {
  Random random(1);
  std::map<std::string, int> seen;
  for (int round = 0; round < 150; ++round) {
    const Tree tree(random, 9);
    const std::set<std::size_t> all = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    const KeyLog log = tree.log(all, random);
    for (const std::size_t pin : all) {
      const auto [head, start] = tree.head(pin, all);
      const KeyLogWalk walk = log.walk({tree.nodes()[pin].hash});
      ASSERT_EQ(outcome(walk.head), head ? "accepted" : "unconfirmed:key_log_forked") << round;
      ASSERT_EQ(walk.path.back()->hash, tree.nodes()[head.value_or(start)].hash) << round;
      ++seen[fmt::format("{} {}", head.has_value(), start != pin)];
    }
  }
  EXPECT_EQ(seen.size(), 4U);
}

TEST(Walk, AnAnchorThatRequiresHybridFollowsOnlyHybridRoots) {
  const Rev zero = {&key(1), &hybrid(2), {{&alice()}, {&bob()}}};
  const Rev rotation = zero.rotating(hybrid(3));
  const Rev forged = zero.adding(thief());
  EXPECT_EQ(verdict(trust_of({zero, forged}, zero), thief()), "accepted");
  EXPECT_EQ(verdict(trust_of({zero, forged}, zero, true), thief()), "unconfirmed:unknown_key");
  const Trust trust = trust_of({zero, forged, rotation, rotation.adding(hybrid(103))}, zero, true);
  EXPECT_EQ(verdict(trust, hybrid(103)), "accepted");
  EXPECT_EQ(verdict(trust, bob()), "unconfirmed:hybrid_required");
  EXPECT_EQ(verdict(trust, key(101)), "refused:hybrid_downgrade");
}

// Confirmation.

TEST(Confirmation, TakesTheRecordsTimeOnlyIfItIsOne) {
  Rev retired = genesis();
  retired.keys[0].not_after = R"("2026-03-01T00:00:00Z")";
  const Trust trust = trust_of({retired}, retired);
  for (const auto& [time, expected] : std::vector<std::pair<std::string, std::string>>{
           {R"("2025-12-31T23:59:59Z")", "refused:key_not_yet_valid"},
           {R"("2026-01-01T00:00:00Z")", "accepted"},
           {R"("2026-02-28T23:59:59\u005a")", "accepted"},
           {R"("2026-03-01T00:00:00Z")", "refused:key_expired"},
           {R"("2026-02-01")", "refused:key_expired"},
           {R"("2026-02-01T00:00:00.5Z")", "refused:key_expired"},
           {R"("2026-02-30T00:00:00Z")", "refused:key_expired"},
           {"1769904000", "refused:key_expired"}}) {
    EXPECT_EQ(verdict(trust, alice(), R"({"issued_at":)" + time + '}'), expected) << time;
  }
  const std::string undated = must(sign_record(alice(), "{}"));
  EXPECT_EQ(outcome(verify_record(undated, trust, {.at = at("2026-02-01")})), "accepted");
}

TEST(Confirmation, UsesTheClockByDefault) {
  const auto valid_from = [](Time start) {
    const auto prepared = must(PreparedRevision::first(
        "example.org", {key(1).public_key(), key(2).public_key()}, {{bob().public_key(), start}}));
    const KeyLog log = must(KeyLog::parse(signed_line(prepared, key(1))));
    const Trust trust = log.walk({log.revisions().at(0)->hash}).trust;
    return outcome(verify_record(must(sign_record(bob(), "{}")), trust));
  };
  EXPECT_EQ(valid_from(now() - std::chrono::hours(1)), "accepted");
  EXPECT_EQ(valid_from(now() + std::chrono::hours(1)), "refused:key_not_yet_valid");
}

TEST(Confirmation, CoversFilesInBothForms) {
  const Folder folder;
  std::ofstream(folder / "file") << "contents";
  std::optional<InputFile> file;
  const auto input = [&]() -> InputFile& {
    return file.emplace(must(InputFile::open(folder / "file")));
  };
  const std::string record =
      must(sign_file(alice(), input(), "file", {.issued_at = at("2026-02-01")}));
  const Bytes raw = must(sign_raw(alice(), input()));
  const auto both = [&](const Trust& trust, std::string_view time) {
    const Policy policy = {.at = at(time)};
    const std::string first = outcome(verify_file(input(), record, trust, policy));
    return Strings{first, outcome(verify_raw(input(), raw, trust, policy))};
  };

  const Rev zero = genesis();
  Rev retired = zero.adding(hybrid(103));
  retired.keys[0].not_after = R"("2026-03-01T00:00:00Z")";
  EXPECT_EQ(both(trust_of({zero, retired}, zero), "2026-02-02"), Strings(2, "accepted"));
  EXPECT_EQ(both(trust_of({zero, retired}, zero), "2026-06-01"),
            (Strings{"accepted", "refused:key_expired"}));
  EXPECT_EQ(both(trust_of({zero, zero.revoking(0)}, zero), "2026-02-02"),
            Strings(2, "refused:key_revoked"));
  EXPECT_EQ(both(trust_of({zero, retired, zero.child()}, zero), "2026-02-02"),
            Strings(2, "unconfirmed:key_log_forked"));
  EXPECT_EQ(both(trust_of({retired}, zero), "2026-02-02"),
            Strings(2, "unconfirmed:anchor_not_found"));
}

// Theft.

TEST(Theft, OfASigningKeyOutlastsRetirementButNotRevocation) {
  constexpr std::string_view kBackdated = R"({"issued_at":"2026-01-02T00:00:00Z"})";
  const Rev zero = genesis();
  Rev retired = zero.child();
  retired.keys[0].not_after = R"("2026-03-01T00:00:00Z")";
  EXPECT_EQ(verdict(trust_of({zero, retired}, zero), alice(), kBackdated), "accepted");

  const Rev revoked = retired.revoking(0);
  const Rev rotation = revoked.rotating(hybrid(3));
  Rev restored = rotation.child();
  restored.keys[0].revoked = false;
  for (const Trust& trust : {trust_of({zero, retired, revoked}, zero),
                             trust_of({zero, retired, revoked, rotation, restored}, zero),
                             trust_of({rotation}, rotation)}) {
    EXPECT_EQ(verdict(trust, alice(), kBackdated), "refused:key_revoked");
    EXPECT_EQ(verdict(trust, bob()), "accepted");
  }

  // Nor can the thief sign a revision with it.
  Rev usurped = zero.child();
  usurped.root = &alice();
  usurped.keys[0] = {&thief()};
  EXPECT_EQ(verdict(trust_of({zero, usurped}, zero), thief()), "unconfirmed:unknown_key");
}

TEST(Theft, OfARootEndsWithARotation) {
  const Rev zero = genesis();
  const Rev stolen = zero.adding(thief());
  EXPECT_EQ(verdict(trust_of({zero, stolen}, zero), thief()), "accepted");
  EXPECT_EQ(verdict(trust_of({zero, stolen, zero.revoking(1)}, zero), thief()),
            "unconfirmed:key_log_forked");

  Rev takeover = stolen.child();
  takeover.root = &hybrid(66);
  const Trust trust = trust_of(
      {zero, stolen, takeover, stolen.revoking(0), zero.child(), zero.rotating(hybrid(3))}, zero);
  EXPECT_EQ(verdict(trust, thief()), "unconfirmed:unknown_key");
  EXPECT_EQ(verdict(trust, alice()), "accepted");
}

TEST(Theft, OfARootThatARotationInstalledNeedsTheNewerPin) {
  const Rev zero = genesis();
  const Rev installed = zero.rotating(hybrid(3));
  Rev rival = zero.rotating(hybrid(66));
  rival.keys.push_back({&thief()});
  const std::vector<Rev> all = {zero, installed, rival, installed.rotating(hybrid(4))};
  EXPECT_EQ(verdict(trust_of(all, zero), alice()), "unconfirmed:key_log_forked");
  EXPECT_EQ(verdict(trust_of({zero, rival}, zero), thief()), "accepted");
  EXPECT_EQ(verdict(trust_of(all, installed), alice()), "accepted");
  EXPECT_EQ(verdict(trust_of(all, installed), thief()), "unconfirmed:unknown_key");
  EXPECT_EQ(verdict(trust_of({zero, rival}, installed), thief()), "unconfirmed:anchor_not_found");
}

// Publishing.

Roots roots(const SecretKey& root, const SecretKey& next) {
  return {root.public_key(), next.public_key()};
}

KeyLogChange adding(const SecretKey& added) {
  return {.add = {{added.public_key(), at("2026-01-01")}}};
}
KeyLogChange revoking(const SecretKey& revoked) { return {.revoke = {revoked.public_key()}}; }

Result<KeyLog> changed(const KeyLog& log, const KeyLogChange& change, const SecretKey& root) {
  const auto prepared = PreparedRevision::next(log, change);
  if (!prepared) return std::unexpected(prepared.error());
  // What may be prepared must be appended.
  return must(log.append(signed_line(*prepared, root), change.rewind));
}

TEST(Publishing, WritesTheBytesThatTheFormatGives) {
  const Time start = at("2026-01-01");
  const auto first = must(
      PreparedRevision::first("example.org", roots(hybrid(1), hybrid(2)),
                              {{alice().public_key(), start}, {bob().public_key(), start}}, start));
  const Bytes signature =
      must(hybrid(1).sign(bytes_of(first.message()), {.signing = Signing::deterministic}));
  EXPECT_EQ(must(first.attach(signature)), must(canonical_json(genesis().line())));
  EXPECT_EQ(must(must(PreparedRevision::parse(first.message())).attach(signature)),
            must(first.attach(signature)));
  EXPECT_EQ(first.revision().hash, RevisionHash{});

  EXPECT_TRUE(fails_with(first.attach(must(hybrid(2).sign(bytes_of(first.message())))),
                         Reason::key_log_signature_invalid));
  const std::string message(first.message());
  for (const std::string& altered :
       {replaced(message, ":", ": "), replaced(message, "\"seq\":", "\"seq\": "),
        replaced(message, "\"seq\":0", "\"seq\":1")}) {
    EXPECT_TRUE(fails_with(PreparedRevision::parse(altered), Reason::key_log_malformed));
  }
  EXPECT_TRUE(fails_with(PreparedRecord::parse(message), Reason::reserved_domain));
}

TEST(Publishing, MovesFromAClassicalRootToAHybridOne) {
  KeyLog log = log_of({classical_genesis()});
  log = must(changed(log, {.rotate = roots(key(2), hybrid(3))}, key(2)));
  log = must(changed(log, {.rotate = roots(hybrid(3), hybrid(4))}, hybrid(3)));
  log = must(changed(log, adding(hybrid(103)), hybrid(3)));
  EXPECT_EQ(verdicts_in_order(log.text()), Strings(4, "accepted"));
  EXPECT_EQ(verdict(log.walk({classical_genesis().hash()}).trust, hybrid(103)), "accepted");
  EXPECT_EQ(verdict(log.walk({log.revisions().at(1)->hash, true}).trust, hybrid(103)), "accepted");
}

TEST(Publishing, RefusesWhatAVerifierWouldAndWhatWouldStrandTheLog) {
  Rev one = genesis().rotating(hybrid(3));
  one.keys[1].revoked = true;
  one.keys[0].not_after = R"("2027-01-01T00:00:00Z")";
  const KeyLog log = log_of({genesis(), one});
  const auto refuses = [&](const KeyLogChange& change, Reason reason, std::string_view words) {
    return fails_with(PreparedRevision::next(log, change), reason, words);
  };
  using enum Reason;
  const PublicKey& listed = alice().public_key();
  EXPECT_TRUE(refuses({}, invalid_argument, "nothing would change"));
  EXPECT_TRUE(refuses(revoking(bob()), invalid_argument, "nothing would change"));
  EXPECT_TRUE(refuses(revoking(thief()), invalid_argument, "not listed"));
  EXPECT_TRUE(refuses(revoking(hybrid(2)), invalid_argument, "the root"));
  EXPECT_TRUE(refuses(adding(bob()), invalid_argument, "already listed"));
  EXPECT_TRUE(refuses(adding(key(9, 101)), invalid_argument, "already listed"));
  EXPECT_TRUE(refuses(adding(key(1)), invalid_argument, "was a root"));
  EXPECT_TRUE(refuses(adding(hybrid(3)), key_log_malformed, "next root"));
  EXPECT_TRUE(refuses({.retire = {{listed, at("2028-01-01")}}}, key_log_rewrites_history, "later"));
  EXPECT_TRUE(refuses({.retire = {{listed, at("2026-01-01")}}}, key_log_malformed, "not after"));
  EXPECT_TRUE(
      refuses({.revoke = {listed}, .issued_at = at("2025-01-01")}, key_log_chain_broken, ""));
  EXPECT_TRUE(refuses({.revoke = {listed}, .issued_at = Time::max()}, invalid_argument, "9999"));

  EXPECT_TRUE(
      refuses({.rotate = roots(hybrid(2), hybrid(4))}, key_log_root_not_committed, "present"));
  EXPECT_TRUE(refuses({.rotate = roots(hybrid(5), hybrid(4))}, key_log_root_not_committed, ""));
  EXPECT_TRUE(refuses({.rotate = roots(key(3), hybrid(4))}, key_log_root_not_committed, ""));
  EXPECT_TRUE(refuses({.rotate = roots(hybrid(3), hybrid(1))}, invalid_argument, "was a root"));
  EXPECT_TRUE(refuses({.rotate = roots(hybrid(3), key(4, 3))}, invalid_argument, "half"));
  EXPECT_TRUE(refuses({.rotate = roots(hybrid(3), key(102, 4))}, invalid_argument, "half"));
  EXPECT_TRUE(refuses({.rotate = roots(hybrid(3), key(4))}, invalid_argument, "classical"));
  EXPECT_TRUE(refuses({.rotate = roots(hybrid(2), hybrid(4)), .rewind = Rewind{genesis().hash()}},
                      key_log_forked, "must start from revision 1"));
  EXPECT_TRUE(refuses({.rewind = Rewind{one.hash()}, .revoke = {listed}}, key_log_forked,
                      "only a rotation"));

  EXPECT_TRUE(
      fails_with(PreparedRevision::first("", roots(key(1), key(2)), {}), key_log_malformed));
  EXPECT_TRUE(
      fails_with(PreparedRevision::first("\xff", roots(key(1), key(2)), {}), invalid_argument));
  EXPECT_TRUE(
      fails_with(PreparedRevision::first("a", roots(key(1), hybrid(1)), {}), invalid_argument));
}

TEST(Publishing, ASlowClockHoldsUpNoRevocation) {
  Rev future = genesis();
  future.issued_at = "9000-01-01T00:00:00Z";
  EXPECT_EQ(must(PreparedRevision::next(log_of({future}), revoking(bob()))).revision().issued_at,
            at("9000-01-01"));
}

TEST(Publishing, NeverForksItsOwnLog) {
  const Rev zero = classical_genesis();
  const Rev one = zero.adding(key(103));
  const Rev two = one.revoking(0);
  const KeyLog log = log_of({zero, one});
  for (const Rev& stale : {zero.revoking(0), zero.rotating(key(3)), two.child()}) {
    EXPECT_TRUE(fails_with(log.append(stale.line()), Reason::key_log_forked));
  }
  EXPECT_TRUE(fails_with(log.append(genesis().line()), Reason::file_exists));
  EXPECT_TRUE(fails_with(log.append(text_of_log({two, two.child()})), Reason::key_log_malformed));
  EXPECT_TRUE(fails_with(log.append(replaced(two.line(), "true", "false")),
                         Reason::key_log_signature_invalid));
  EXPECT_TRUE(fails_with(log_of({}).append(one.line()), Reason::key_log_chain_broken));
  EXPECT_EQ(must(log.append(one.line())).text(), log.text());
  EXPECT_EQ(must(log_of({one, zero, one}).append(two.line())).text(),
            text_of_log({zero, one, two}));
  EXPECT_EQ(must(log_of({one}).append(two.line())).text(), text_of_log({one, two}));

  // In each of these, a revision that the next one would rival may be published already.
  const std::string damaged = replaced(one.line(), "example", "Example");
  for (const std::string& text :
       {text_of_log({zero, two}), zero.line() + '\n' + damaged,
        text_of_log({zero, one, zero.child()}),
        text_of_log({zero, zero.rotating(key(3)), zero.rotating(key(4))})}) {
    const KeyLog unsound = must(KeyLog::parse(text));
    EXPECT_FALSE(PreparedRevision::next(unsound, revoking(bob())));
    EXPECT_FALSE(unsound.append(zero.revoking(1).line()));
  }
}

TEST(Publishing, ARotationFromAnEarlierRevisionCarriesOverRevocations) {
  const Rev zero = genesis();
  const Rev added = zero.adding(hybrid(103));
  const Rev revoked = added.revoking(2);
  // On another branch: the thief's key, a key that rule 1 will not let the rotation list, and Bob's
  // revocation.
  Rev stolen = zero.adding(thief()).revoking(1);
  stolen.keys.push_back({&key(2), true});
  const KeyLog log = log_of({zero, added, revoked, zero.adding(thief()), stolen});

  KeyLogChange change = {.rotate = roots(hybrid(2), hybrid(3))};
  EXPECT_TRUE(fails_with(PreparedRevision::next(log, change), Reason::key_log_forked));
  change.rewind = Rewind{zero.hash()};
  const KeyLog carried = must(changed(log, change, hybrid(2)));
  EXPECT_EQ(verdicts_in_order(carried), Strings(2, "accepted"));
  const Trust trust = must(KeyLog::parse(log.text() + carried.text())).walk({zero.hash()}).trust;
  EXPECT_EQ(verdict(trust, alice()), "accepted");
  EXPECT_EQ(verdict(trust, bob()), "refused:key_revoked");
  EXPECT_EQ(verdict(trust, hybrid(103)), "refused:key_revoked");
  EXPECT_EQ(verdict(trust, thief()), "unconfirmed:unknown_key");

  change.rewind->carry_revocations = false;
  const KeyLog dropped = must(changed(log, change, hybrid(2)));
  EXPECT_EQ(verdict(dropped.walk({zero.hash()}).trust, bob()), "accepted");
  // A rotation that was prepared before a revocation does not lose it by coming late.
  EXPECT_TRUE(fails_with(log.append(zero.rotating(hybrid(3)).line(), Rewind{zero.hash()}),
                         Reason::key_log_rewrites_history, "carry over"));
  change.rotate = roots(hybrid(2), hybrid(103));
  EXPECT_TRUE(fails_with(PreparedRevision::next(log, change), Reason::invalid_argument));
}

TEST(Publishing, AThiefsRivalRotationDoesNotHoldUpRecovery) {
  const Rev zero = genesis();
  const Rev installed = zero.rotating(hybrid(3));
  const Rev revoked = installed.revoking(1);
  const Rev rival = zero.rotating(hybrid(66));
  const KeyLog log = log_of({zero, installed, revoked, rival, rival.adding(thief())});

  KeyLogChange change = {.rotate = roots(hybrid(2), hybrid(4)), .rewind = Rewind{zero.hash()}};
  EXPECT_TRUE(fails_with(PreparedRevision::next(log, change), Reason::key_log_forked, "yours"));
  change = {.rotate = roots(hybrid(3), hybrid(4)), .rewind = Rewind{}};
  EXPECT_TRUE(fails_with(PreparedRevision::next(log, change), Reason::key_log_forked, "has no"));
  change.rewind = Rewind{installed.hash()};
  const KeyLog recovered = must(changed(log, change, hybrid(3)));
  EXPECT_EQ(verdicts_in_order(recovered), Strings(3, "accepted"));
  const Trust trust = recovered.walk({zero.hash()}).trust;
  EXPECT_EQ(verdict(trust, bob()), "refused:key_revoked");
  EXPECT_EQ(verdict(trust, thief()), "unconfirmed:unknown_key");

  // Nor does the rival excuse a second rotation to the same root.
  const KeyLog all = must(KeyLog::parse(log.text() + recovered.text()));
  EXPECT_TRUE(
      fails_with(PreparedRevision::next(all, change), Reason::key_log_forked, "must start"));
}

// Adds keys until the log is full, and then revokes one and rotates to a hybrid root.
KeyLog fill(const KeyLogOptions& limits) {
  KeyLog log = log_of({{&key(1), &hybrid(2), {{&bob()}}}}, limits);
  for (std::uint8_t seed = 110;; ++seed) {
    auto longer = changed(log, adding(key(seed)), key(1));
    if (!longer) {
      EXPECT_TRUE(fails_with(longer, Reason::limit_exceeded, "last revocation and rotation"));
      break;
    }
    log = std::move(*longer);
  }
  log = must(changed(log, revoking(bob()), key(1)));
  log = must(changed(log, {.rotate = roots(hybrid(2), hybrid(3))}, hybrid(2)));
  return must(KeyLog::parse(log.text(), limits));
}

TEST(Publishing, KeepsRoomForALastRevocationAndRotation) {
  const KeyLog full = fill({.max_revisions = 6});
  EXPECT_EQ(verdicts_in_order(full), Strings(6, "accepted"));
  EXPECT_TRUE(fails_with(changed(full, revoking(key(110)), hybrid(2)), Reason::limit_exceeded));
  for (std::size_t extra = 0; extra < 1500; extra += 97) {
    EXPECT_GT(fill({.max_size = 27'000 + extra}).revisions().size(), 3U);
    EXPECT_GT(fill({.max_revision_size = 12'000 + (extra / 4)}).revisions().size(), 3U);
  }
}

TEST(Publishing, ARotationKeepsRoomToRevokeTheKeysThatItAdds) {
  KeyLogChange change = adding(hybrid(103));
  change.rotate = roots(hybrid(2), hybrid(3));
  const std::string line =
      signed_line(must(PreparedRevision::next(log_of({genesis()}), change)), hybrid(2));
  EXPECT_TRUE(fails_with(log_of({genesis()}, {.max_revision_size = line.size()}).append(line),
                         Reason::limit_exceeded, "last revocation"));
}

TEST(LogFile, WritersTakeTurns) {
  constexpr std::uint8_t kWriters = 6;
  const Folder folder;
  must(must(KeyLogFile::open(folder / "log")).append(classical_genesis().line()));
  std::filesystem::create_symlink("log", folder / "link");
  std::vector<std::jthread> writers;
  writers.reserve(kWriters);
  for (std::uint8_t i = 0; i < kWriters; ++i) {
    writers.emplace_back([path = folder / (i % 2 == 0 ? "log" : "link"), root = &key(1),
                          change = adding(key(110 + i))] {
      KeyLogFile file = must(KeyLogFile::open(path));
      must(file.append(signed_line(must(PreparedRevision::next(file.log(), change)), *root)));
    });
  }
  writers.clear();
  EXPECT_EQ(verdicts_in_order(read_file(folder / "log")), Strings(kWriters + 1, "accepted"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / ""), {}), 2);

  const KeyLogFile holder = must(KeyLogFile::open(folder / "log"));
  EXPECT_TRUE(fails_with(FileLock::try_acquire(folder / "link"), Reason::unavailable, "in use"));
  EXPECT_TRUE(FileLock::try_acquire(folder / "other"));
  EXPECT_TRUE(fails_with(KeyLogFile::open("/dev/null"), Reason::io_error, "regular"));
}

// The trust store.

class Store : public testing::Test {
 protected:
  static constexpr std::string_view kOrigin = "example.org";

  Result<StoreUpdate> pin(const std::vector<Rev>& revisions, const Rev& pinned,
                          bool hybrid = false) {
    return store_.pin(kOrigin, log_of(revisions), {pinned.hash(), hybrid});
  }
  StoreUpdate update(const std::vector<Rev>& revisions) {
    return must(store_.update(kOrigin, log_of(revisions)));
  }
  StoredOrigin stored() { return must(store_.load(kOrigin)); }

  Folder folder_;
  TrustStore store_{folder_ / "a/b"};
  Rev zero_ = genesis();
};

TEST_F(Store, AnOlderLogRollsNothingBack) {
  const Rev revoked = zero_.revoking(0);
  must(pin({zero_}, zero_));
  EXPECT_EQ(verdict(stored().trust, alice()), "accepted");
  EXPECT_FALSE(update({revoked}).log_is_behind);
  EXPECT_TRUE(update({zero_}).log_is_behind);
  must(pin({zero_}, zero_));
  EXPECT_EQ(verdict(stored().trust, alice()), "refused:key_revoked");
  EXPECT_EQ(stored().revisions_kept, 2U);

  must(store_.remove(kOrigin));
  EXPECT_TRUE(fails_with(store_.load(kOrigin), Reason::anchor_not_found));
  EXPECT_TRUE(fails_with(store_.remove(kOrigin), Reason::anchor_not_found));
  EXPECT_TRUE(fails_with(store_.update(kOrigin, log_of({zero_})), Reason::anchor_not_found));
}

TEST_F(Store, PinsNothingThatLeadsNowhere) {
  EXPECT_TRUE(fails_with(pin({zero_.child()}, zero_), Reason::anchor_not_found));
  EXPECT_TRUE(
      fails_with(pin({zero_, zero_.child(), zero_.revoking(0)}, zero_), Reason::key_log_forked));
  EXPECT_TRUE(fails_with(store_.pin("example.com", log_of({zero_}), {zero_.hash()}),
                         Reason::key_log_wrong_origin));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "a"));
  EXPECT_TRUE(must(store_.list()).empty());
}

TEST_F(Store, AForkStopsConfirmationUntilARotation) {
  const Rev revoked = zero_.revoking(1);
  const Rev stolen = zero_.adding(thief());
  must(pin({zero_, revoked}, zero_));
  EXPECT_TRUE(update({zero_, stolen}).stored.fork);
  update({zero_, revoked, revoked.child()});
  EXPECT_EQ(stored().head->hash, revoked.hash());
  EXPECT_EQ(verdict(stored().trust, thief()), "unconfirmed:key_log_forked");
  EXPECT_EQ(verdict(stored().trust, alice()), "unconfirmed:key_log_forked");
  EXPECT_EQ(verdict(stored().trust, bob()), "refused:key_revoked");
  EXPECT_TRUE(fails_with(pin({stolen}, stolen), Reason::key_log_forked));
  EXPECT_TRUE(fails_with(pin({revoked}, revoked), Reason::key_log_forked));

  EXPECT_FALSE(update({revoked.rotating(hybrid(3))}).stored.fork);
  EXPECT_FALSE(update({stolen.child()}).stored.fork);
  EXPECT_EQ(verdict(stored().trust, alice()), "accepted");
  EXPECT_EQ(verdict(stored().trust, thief()), "unconfirmed:unknown_key");
}

TEST_F(Store, KeepsTheFirstRotationAndRemembersItsRival) {
  const Rev installed = zero_.rotating(hybrid(3));
  Rev rival = zero_.rotating(hybrid(66));
  rival.keys.push_back({&thief()});
  must(pin({zero_, installed}, zero_));
  EXPECT_EQ(causes(update({rival, rival.child()}).ignored),
            (decltype(causes({})){{1, Cause::rival}, {2, Cause::rival}}));
  EXPECT_TRUE(fails_with(pin({zero_, rival}, rival), Reason::key_log_forked));
  must(pin({zero_, rival}, zero_));
  update({rival, installed.revoking(1)});
  EXPECT_EQ(stored().rivals, std::vector{rival.hash()});
  EXPECT_EQ(verdict(stored().trust, alice()), "accepted");
  EXPECT_EQ(verdict(stored().trust, bob()), "refused:key_revoked");
  EXPECT_EQ(verdict(stored().trust, thief()), "unconfirmed:unknown_key");

  EXPECT_TRUE(must(pin({installed}, installed)).stored.rivals.empty());
  EXPECT_EQ(stored().anchor.pin, installed.hash());
  EXPECT_EQ(verdict(stored().trust, bob()), "refused:key_revoked");
}

TEST_F(Store, StopsTrustingARootThatTheNextOneHasReplacedOnAnotherLine) {
  const Rev stolen = zero_.adding(thief()).child();
  const Rev rotation = zero_.rotating(hybrid(3));
  EXPECT_TRUE(fails_with(pin({stolen, rotation}, stolen), Reason::key_log_forked, "next root"));
  must(pin({stolen}, stolen));
  EXPECT_TRUE(update({zero_, rotation}).stored.fork);
  update({stolen.child(), stolen.rotating(hybrid(66))});
  EXPECT_TRUE(fails_with(pin({stolen}, stolen), Reason::key_log_forked));
  EXPECT_EQ(verdict(stored().trust, thief()), "unconfirmed:key_log_forked");
}

TEST_F(Store, TheOriginsNewPinDecidesBetweenTwoRotations) {
  const Rev revoked = zero_.revoking(1);
  const Rev installed = revoked.rotating(hybrid(3));
  const Rev recovery = installed.rotating(hybrid(4));
  const Rev rival = zero_.rotating(hybrid(66));
  const std::vector<Rev> all = {zero_, revoked, installed, recovery, rival, rival.adding(thief())};
  for (const Rev& pinned : {installed, recovery}) {
    must(pin({zero_, revoked}, zero_, true));
    EXPECT_TRUE(update(all).stored.fork);
    EXPECT_TRUE(fails_with(pin(all, revoked), Reason::key_log_forked));
    EXPECT_EQ(must(pin({pinned}, pinned)).stored.head->hash, recovery.hash());
    EXPECT_TRUE(update({recovery.child()}).stored.rivals.empty());
    EXPECT_TRUE(fails_with(pin(all, rival), Reason::key_log_forked));
    EXPECT_TRUE(stored().anchor.requires_hybrid);
    EXPECT_EQ(verdict(stored().trust, alice()), "accepted");
    EXPECT_EQ(verdict(stored().trust, thief()), "unconfirmed:unknown_key");
    must(store_.remove(kOrigin));
  }
}

TEST_F(Store, TheOriginsNewPinLeadsOffAnAbandonedRevision) {
  const Rev abandoned = zero_.revoking(1);
  const Rev rotation = zero_.rotating(hybrid(3));
  Rev elsewhere = rotation;
  elsewhere.origin = "example.com";
  const Rev impostor = {&thief(), &hybrid(66), {}};
  must(pin({abandoned}, abandoned));
  EXPECT_TRUE(update({rotation}).stored.fork);
  for (const Rev& wrong : {zero_, elsewhere, impostor}) {
    EXPECT_TRUE(fails_with(pin({wrong}, wrong), Reason::key_log_forked));
  }
  EXPECT_EQ(must(pin({rotation}, rotation)).no_longer_revoked.size(), 1U);
  EXPECT_EQ(verdict(stored().trust, alice()), "accepted");
}

TEST_F(Store, AStrayRevisionByAStolenRootDoesNotOutlastTheNewPin) {
  const Rev revoked = zero_.revoking(1);
  const Rev installed = revoked.rotating(hybrid(3));
  const Rev recovery = installed.rotating(hybrid(4));
  must(pin({zero_, revoked}, zero_));
  update({installed.adding(thief())});
  update({installed, recovery});
  EXPECT_EQ(stored().head->hash, revoked.hash());
  EXPECT_EQ(verdict(stored().trust, alice()), "unconfirmed:key_log_forked");
  EXPECT_EQ(verdict(stored().trust, bob()), "refused:key_revoked");
  must(pin({recovery}, recovery));
  EXPECT_EQ(verdict(stored().trust, alice()), "accepted");

  // A pin is no answer to a revision by a root that is later still.
  update({recovery.child().rotating(hybrid(5))});
  EXPECT_TRUE(fails_with(pin({recovery}, recovery), Reason::key_log_forked));
}

TEST_F(Store, WaitsForTheRevisionsThatLeadToARotation) {
  const Rev missing = zero_.revoking(1);
  const Rev rotation = missing.rotating(hybrid(3));
  Rev elsewhere = rotation;
  elsewhere.origin = "example.com";
  must(pin({zero_}, zero_));
  EXPECT_FALSE(update({missing.child(), elsewhere}).stored.fork);
  update({rotation, rotation.child()});
  EXPECT_EQ(verdict(stored().trust, bob()), "unconfirmed:key_log_forked");
  update({missing, rotation});
  EXPECT_EQ(verdict(stored().trust, alice()), "accepted");
  EXPECT_EQ(verdict(stored().trust, bob()), "refused:key_revoked");
}

TEST_F(Store, SaysWhenARotationUndoesARevocation) {
  must(pin({zero_, zero_.revoking(1)}, zero_));
  const StoreUpdate result = update({zero_.rotating(hybrid(3))});
  ASSERT_EQ(result.no_longer_revoked.size(), 1U);
  EXPECT_EQ(text_of(result.no_longer_revoked[0].ed25519), text_of(bob().public_key().ed25519()));
  EXPECT_EQ(result.stored.revisions_kept, 3U);
}

TEST_F(Store, SaysSoTooOfARevocationThatCameDuringAFork) {
  const Rev stolen = zero_.adding(thief());
  must(pin({zero_, stolen}, zero_));
  EXPECT_TRUE(update({zero_.revoking(1), zero_.revoking(1).child()}).no_longer_revoked.empty());
  EXPECT_EQ(update({stolen.rotating(hybrid(3))}).no_longer_revoked.size(), 1U);
}

TEST_F(Store, ComesToRequireHybridOnlyWhereThatTakesNothingBack) {
  const Rev zero = {&key(1), &hybrid(2), {{&alice()}, {&bob()}}};
  const Rev revoked = zero.revoking(0);
  const Rev rotation = revoked.rotating(hybrid(3));
  must(pin({zero, revoked}, zero));
  EXPECT_TRUE(fails_with(pin({zero}, zero, true), Reason::hybrid_required));
  EXPECT_EQ(verdict(stored().trust, bob()), "accepted");
  must(pin({rotation}, rotation, true));
  must(pin({rotation}, rotation, false));
  EXPECT_EQ(verdict(stored().trust, bob()), "unconfirmed:hybrid_required");
  EXPECT_EQ(verdict(stored().trust, alice()), "refused:key_revoked");
}

TEST_F(Store, AThiefWhoFillsItCannotKeepOutTheRotation) {
  store_ = TrustStore(folder_ / "small", {.max_revisions = 3});
  const Rev two = zero_.adding(thief()).child();
  must(pin({zero_, zero_.adding(thief()), two}, zero_));
  EXPECT_TRUE(fails_with(store_.update(kOrigin, log_of({two.child()})), Reason::limit_exceeded));
  const Rev rotation = zero_.rotating(hybrid(3));
  EXPECT_EQ(update({rotation, rotation.revoking(0)}).stored.revisions_kept, 3U);
  update({zero_});
  EXPECT_EQ(verdict(stored().trust, thief()), "unconfirmed:unknown_key");
  EXPECT_EQ(verdict(stored().trust, alice()), "refused:key_revoked");
}

TEST_F(Store, DamageNeverPassesForAnOlderLog) {
  const Rev revoked = zero_.revoking(0);
  must(pin({zero_, revoked}, zero_));
  const std::filesystem::path path = store_.file_of(kOrigin);
  const std::string whole = read_file(path);
  const std::string shorter = whole.substr(0, whole.rfind('\n', whole.size() - 2) + 1);
  for (const std::string& damaged :
       {std::string(), shorter, replaced(shorter, "\"revisions\":2", "\"revisions\":1"),
        whole.substr(0, whole.size() - 9), whole.substr(whole.find('\n') + 1),
        replaced(whole, "\"revoked\":true", "\"revoked\":false"),
        replaced(whole, to_hex(revoked.hash()), to_hex(zero_.hash())),
        replaced(whole, "\"forked\":false", "\"forked\":true"),
        replaced(whole, "\"requires_hybrid\":false,", "")}) {
    std::ofstream(path) << damaged;
    EXPECT_TRUE(fails_with(store_.load(kOrigin), Reason::malformed, "damaged"));
    EXPECT_TRUE(fails_with(store_.update(kOrigin, log_of({zero_})), Reason::malformed));
    EXPECT_TRUE(fails_with(pin({zero_}, zero_), Reason::malformed));
    EXPECT_EQ(read_file(path), damaged);
  }
  std::ofstream(path) << replaced(whole, "\"version\":1", "\"version\":2");
  EXPECT_TRUE(fails_with(store_.load(kOrigin), Reason::unavailable, "version 1"));
  std::ofstream(store_.file_of("example.com")) << whole;
  EXPECT_TRUE(fails_with(store_.load("example.com"), Reason::malformed, "another origin"));
  EXPECT_TRUE(store_.remove(kOrigin));
}

TEST_F(Store, IsWhereTheDefinitionLeadsFromItsLastRotationThroughAllThatItKept) {
  Random random(2);
  std::map<std::string, int> seen;
  for (int round = 0; round < 60; ++round) {
    const Tree tree(random, 8);
    const auto& nodes = tree.nodes();
    must(store_.pin(kOrigin, tree.log({0}, random), {nodes[0].hash}));
    std::set<std::size_t> kept = {0};
    std::size_t start = 0;
    bool ever_bypassed = false;
    RevisionHash confirmed = nodes[0].hash;
    for (int step = 0; step < 4; ++step) {
      // One branch, from its tip back to the first revision.
      std::set<std::size_t> shown = {0};
      for (std::size_t i = random.below(nodes.size()); i != 0; i = nodes[i].parent) shown.insert(i);
      kept.insert(shown.begin(), shown.end());
      const auto [head, last_start] = tree.head(start, kept);
      if (!ever_bypassed) {
        if (head || last_start != start) confirmed = nodes[head.value_or(last_start)].hash;
        start = last_start;
      }

      const StoredOrigin now_stored = must(store_.update(kOrigin, tree.log(shown, random))).stored;
      const bool bypassed =
          std::ranges::any_of(kept, [&](std::size_t i) { return tree.bypasses(i, start); });
      ever_bypassed = ever_bypassed || bypassed;
      ASSERT_EQ(now_stored.fork.has_value(), !head || ever_bypassed) << round;
      ASSERT_EQ(stored().head->hash, confirmed) << round;
      ++seen[now_stored.fork ? "fork" : now_stored.rivals.empty() ? "plain" : "rival"];
    }
    must(store_.remove(kOrigin));
  }
  EXPECT_EQ(seen.size(), 3U);
}

}  // namespace
}  // namespace twinseal::test
