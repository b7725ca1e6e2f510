// The stored formats: the samples still work, and whatever is not quite a sample is refused.
#include <algorithm>

#include "threshold/committee.hpp"
#include "threshold/exchange.hpp"

namespace twinseal::settle::threshold {
namespace {

fs::path sample_path(const fs::path& name) {
  return fs::path(TWINSEAL_SOURCE_DIR) / "tests/samples/threshold" / name;
}

Bytes sample(const fs::path& name) { return file_at(sample_path(name)); }

Bytes sample_message(const std::string& exchange, std::size_t round, Seat seat) {
  return sample(exchange + "/" + std::to_string(round) + "-" + std::string(kNames[seat]) + ".msg");
}

Group sample_group() { return must(Group::parse(sample("committee.group"))); }

Attempt sample_attempt() {
  return must(Attempt::open(sample_group(), must(Proposal::parse(sample("pay.proposal")))));
}

class Samples : public NeedsMlKem {
 protected:
  Party party(Seat seat) {
    const fs::path copy = scratch_ / kNames[seat];
    fs::copy(sample_path(kNames[seat]), copy, fs::copy_options::recursive);
    return must(Party::open(copy));
  }

  // The party has answered round 1, and must now say just what it said when the sample was made.
  template <class Log>
  static void expect_the_same_again(Party& party, Seat own, const std::string& name, Log& log) {
    EXPECT_EQ(must(party.standing(log.id())).stage, Stage::open);
    for (std::size_t round = 1; round <= Log::kRounds; ++round) {
      EXPECT_TRUE(payload_of(next_of(party, log)) == payload_of(sample_message(name, round, own)));
      for (const Seat seat : log.impl().senders()) must(log.add(sample_message(name, round, seat)));
    }
    EXPECT_FALSE(must(party.advance(log)));
    EXPECT_EQ(must(party.standing(log.id())).stage, Stage::finished);
  }

 private:
  test::Folder scratch_;
};

TEST_F(Samples, PublicFilesReadBackAndAgree) {
  const Member alice = must(Member::parse(sample("alice/member.card")));
  const Plan plan = must(Plan::parse(sample("committee.plan")));
  const Group group = sample_group();
  const Proposal proposal = must(Proposal::parse(sample("pay.proposal")));
  EXPECT_TRUE(alice.encode() == sample("alice/member.card"));
  EXPECT_TRUE(plan.encode() == sample("committee.plan"));
  EXPECT_TRUE(must(proposal.encode()) == sample("pay.proposal"));
  EXPECT_TRUE(must(Dealing::parse(sample("other.dealing"))).encode() == sample("other.dealing"));

  EXPECT_EQ(alice.name, "alice");
  EXPECT_EQ(alice.fingerprint(),
            "sha256:3129b2d6db64518f78228899f7bf437aa0661c8e3d14eac1c10f3053943e9cb2");
  EXPECT_TRUE(plan.members().at(kAlice) == alice);
  EXPECT_EQ(plan.size().threshold, 2);
  EXPECT_EQ(group.plan().id(), plan.id());
  EXPECT_FALSE(group.dealt());
  EXPECT_TRUE(group.public_key() == must(PublicKey::parse(sample("committee.pub"))));
  EXPECT_EQ(proposal.group, group.id());
  EXPECT_EQ(proposal.signers, (Seats{kAlice, kBob}));
  EXPECT_EQ(proposal.slots, 2);
  EXPECT_EQ(text_of(proposal.message), kText);
  EXPECT_EQ(text_of(proposal.annex), "invoice 17");
  EXPECT_TRUE(verifies(group, sample("pay.sig")));
}

TEST_F(Samples, AnOpenAttemptGoesOnToTheSameSignature) {
  Party alice = party(kAlice);
  Attempt attempt = sample_attempt();
  EXPECT_EQ(must(alice.holdings()).at(0).slots_answered, 5);
  EXPECT_EQ(must(alice.standing(attempt.group().plan().id())).stage, Stage::finished);
  expect_the_same_again(alice, kAlice, "attempt", attempt);
  EXPECT_TRUE(must(attempt.combine()) == sample("pay.sig"));
  EXPECT_EQ(must(alice.holdings()).at(0).slots_answered, 7);
}

TEST_F(Samples, AnOpenCeremonyGoesOnToTheSameKeyWhichSignsAgain) {
  Party carol = party(kCarol);
  Ceremony ceremony(must(Plan::parse(sample("committee.plan"))));
  expect_the_same_again(carol, kCarol, "ceremony", ceremony);
  const Group group = must(carol.holdings()).at(0).group;
  EXPECT_TRUE(group.encode() == sample("committee.group"));

  Party alice = party(kAlice);
  EXPECT_TRUE(eventually_signs(group, [&] {
    Attempt attempt = must(
        Attempt::open(group, must(Proposal::create(group, {kAlice, kCarol}, bytes_of(kText)))));
    for (Party* const signer : {&alice, &carol, &alice, &carol}) {
      must(signer->approve(attempt));
      all_from(*signer, attempt);
    }
    return attempt.combine();
  }));
}

TEST_F(Samples, TheDealingGivesAShare) {
  Party bob = party(kBob);
  must(bob.trust_dealer(must(Dealing::parse(sample("other.dealing")))));
  EXPECT_EQ(must(bob.holdings()).at(0).seat, kBob);
  EXPECT_TRUE(must(bob.holdings()).at(0).group.dealt());
}

struct Format {
  FileKind kind;
  const char* sample;
  Result<void> (*parse)(ByteView);
};

template <class T>
Result<void> parse_as(ByteView contents) {
  const Result<T> value = T::parse(contents);
  return value ? Result<void>() : pass_on(value);
}

constexpr auto kFormats = std::to_array<Format>({
    {FileKind::member, "alice/member.card", parse_as<Member>},
    {FileKind::plan, "committee.plan", parse_as<Plan>},
    {FileKind::group, "committee.group", parse_as<Group>},
    {FileKind::dealing, "other.dealing", parse_as<Dealing>},
    {FileKind::proposal, "pay.proposal", parse_as<Proposal>},
    {FileKind::ceremony_message, "ceremony/1-alice.msg", parse_as<Message>},
    {FileKind::signing_message, "attempt/1-alice.msg", parse_as<Message>},
});

constexpr std::size_t kHeaderSize = 21;

// Where a group or a dealing is cut late, all that it embeds is parsed first, which is slow.
void expect_cuts_refused(std::size_t stride_when_slow) {
  for (const auto& [kind, name, parse] : kFormats) {
    const Bytes whole = sample(name);
    const bool slow = kind == FileKind::group || kind == FileKind::dealing;
    for (std::size_t size = 0; size < whole.size(); ++size) {
      if (slow && size > 32 && size + 4 < whole.size() && size % stride_when_slow != 0) continue;
      ASSERT_TRUE(fails_with(parse(ByteView(whole).first(size)), Reason::invalid_encoding))
          << name << " at " << size;
    }
  }
}

using Parsing = NeedsMlKem;
using LongParsing = NeedsMlKem;

TEST_F(Parsing, AFileThatIsCutShortIsRefused) { expect_cuts_refused(97); }
TEST_F(LongParsing, AFileThatIsCutAtAnyLengthIsRefused) { expect_cuts_refused(1); }

TEST_F(Parsing, MoreBytesOrAnotherVersionOrKindAreRefused) {
  Bytes huge((std::size_t{64} << 20) + 1);
  for (const auto& [kind, name, parse] : kFormats) {
    SCOPED_TRACE(name);
    Bytes contents = sample(name);
    must(parse(contents));
    EXPECT_EQ(kind_of(ByteView(contents).first(32)), kind);
    for (const Format& other : kFormats) {
      if (other.parse == parse) continue;
      EXPECT_TRUE(fails_with(other.parse(contents), Reason::invalid_encoding, name_of(kind)));
    }
    put_at(huge, 0, contents);
    EXPECT_TRUE(fails_with(parse(huge), Reason::limit_exceeded));
    EXPECT_TRUE(fails_with(parse(ByteView(huge).first(huge.size() - 1)), Reason::invalid_encoding));
    contents.push_back('\n');
    EXPECT_TRUE(fails_with(parse(contents), Reason::invalid_encoding, "wrong length"));
    contents.pop_back();
    for (const std::uint8_t version : Bytes{0, 2, 255}) {
      contents[kHeaderSize - 1] = version;
      EXPECT_TRUE(fails_with(parse(contents), Reason::unknown_version));
    }
  }
}

TEST_F(Parsing, AHeadingNeedsOnlyTheStartOfAMessage) {
  const Bytes message = sample_message("attempt", 2, kBob);
  const Heading heading = must(Heading::peek(ByteView(message).first(128)));
  EXPECT_EQ(heading.kind, FileKind::signing_message);
  EXPECT_EQ(heading.exchange, sample_attempt().id());
  EXPECT_EQ(heading.round, 2);
  EXPECT_EQ(heading.sender, kBob);
  EXPECT_TRUE(fails_with(Heading::peek(ByteView(message).first(70)), Reason::invalid_encoding));
}

TEST_F(Parsing, APlanNeedsAKnownSizeAndDistinctWellNamedMembers) {
  const std::vector<Member> members = must(Plan::parse(sample("committee.plan"))).members();
  const auto with = [&](const std::function<void(Member&)>& edit) {
    std::vector<Member> changed = members;
    edit(changed[kCarol]);
    return Plan::create(2, changed);
  };
  const Member& alice = members[kAlice];
  EXPECT_TRUE(fails_with(with([&](Member& m) { m.name = alice.name; }), Reason::duplicate_key));
  EXPECT_TRUE(fails_with(with([&](Member& m) { m.inbox = alice.inbox; }), Reason::duplicate_key));
  EXPECT_TRUE(fails_with(with([&](Member& m) {
                           m.identity = must(PublicKey::from_halves(m.identity.ed25519(),
                                                                    alice.identity.ml_dsa()));
                         }),
                         Reason::duplicate_key));
  EXPECT_TRUE(fails_with(with([](Member& m) { m.inbox = SuiteKey::from(m.identity); }),
                         Reason::invalid_argument));
  EXPECT_TRUE(with([](Member& m) { m.name = std::string(32, 'a'); }));
  for (const std::string& name :
       std::vector<std::string>{"", "-a", "Carol", "../a", "a\x1b[2J", std::string(33, 'a')}) {
    EXPECT_TRUE(fails_with(with([&](Member& m) { m.name = name; }), Reason::invalid_argument));
    Member card = alice;
    card.name = name;
    EXPECT_TRUE(fails_with(Member::parse(card.encode()), Reason::invalid_argument));
  }
  for (const std::uint8_t threshold : Bytes{0, 1, 4}) {
    Bytes plan = sample("committee.plan");
    plan[kHeaderSize] = threshold;
    EXPECT_TRUE(fails_with(Plan::parse(plan), Reason::invalid_argument, "quorum certificate"));
  }
}

TEST_F(Parsing, AGroupsValuesMustMakeItsKey) {
  const auto with = [](std::size_t offset, ByteView part) {
    Bytes group = sample("committee.group");
    put_at(group, offset, part);
    return Group::parse(group);
  };
  const std::size_t origin = kHeaderSize + 4 + sample("committee.plan").size();
  const std::size_t values = origin + 1 + kMlDsa65KeySize;
  const std::size_t polynomial = values + 3 * kPackedRowsSize;
  EXPECT_TRUE(fails_with(with(origin, Bytes{2}), Reason::invalid_encoding));
  EXPECT_TRUE(fails_with(with(values - 16, Bytes(16)), Reason::invalid_key, "ML-DSA"));
  EXPECT_TRUE(fails_with(with(values, Bytes(23)), Reason::invalid_key, "ML-DSA"));
  EXPECT_TRUE(fails_with(with(values, Bytes(3, 0xff)), Reason::invalid_key, "ML-DSA"));
  for (const std::size_t offset : {polynomial, polynomial + 32}) {
    EXPECT_TRUE(fails_with(with(offset, frost::Element{1}), Reason::invalid_key, "Ed25519"));
  }
  // Both points are good, but the first seat's key is their sum, which is then the identity.
  const Bytes group = sample("committee.group");
  Bytes negated = copy_of(ByteView(group).subspan(polynomial, 32));
  negated.back() ^= 0x80;
  EXPECT_TRUE(fails_with(with(polynomial + 32, negated), Reason::invalid_key, "Ed25519"));
}

TEST_F(Parsing, AProposalMustFitItsGroupAndTheLimits) {
  const Attempt attempt = sample_attempt();
  const auto with = [&](const std::function<void(Proposal&)>& edit) {
    Proposal proposal = attempt.proposal();
    edit(proposal);
    return proposal;
  };
  const auto opened = [&](const std::function<void(Proposal&)>& edit) {
    return Attempt::open(attempt.group(), with(edit));
  };
  EXPECT_TRUE(fails_with(opened([](Proposal& p) { p.group[0] ^= 1; }), Reason::wrong_scope));
  for (const Seats& signers :
       std::vector<Seats>{{}, {0}, {0, 0}, {1, 0}, {0, 3}, {0, 64}, {0, 1, 2}}) {
    EXPECT_TRUE(
        fails_with(opened([&](Proposal& p) { p.signers = signers; }), Reason::invalid_argument));
  }
  for (const std::uint32_t slots : {0U, 35U, ~0U}) {
    EXPECT_TRUE(
        fails_with(opened([&](Proposal& p) { p.slots = slots; }), Reason::invalid_argument));
  }
  EXPECT_TRUE(opened([](Proposal& p) { p.context.resize(255); }));
  EXPECT_TRUE(
      fails_with(opened([](Proposal& p) { p.context.resize(256); }), Reason::invalid_argument));
  EXPECT_TRUE(fails_with(with([](Proposal& p) { p.annex = Bytes(kMaxFileSize); }).encode(),
                         Reason::limit_exceeded));
}

}  // namespace
}  // namespace twinseal::settle::threshold
