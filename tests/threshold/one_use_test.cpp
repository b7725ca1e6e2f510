// A mask answers once, whatever crashes, races or is asked again.
#include <algorithm>
#include <set>

#include "threshold/committee.hpp"
#include "threshold/exchange.hpp"
#include "threshold/faults.hpp"
#include "threshold/state.hpp"

namespace twinseal::settle::threshold {
namespace {

// How many different messages there are for rounds 1, 2 and 3.
using Versions = std::array<std::size_t, Attempt::kRounds>;

Versions versions_in(const Messages& messages) {
  Versions versions{};
  std::set<std::string_view> seen;
  for (const Bytes& message : messages) {
    versions.at(must(Heading::peek(message)).round - 1) += seen.insert(text_of(message)).second;
  }
  return versions;
}

// Two stories for Alice, each with her commitment, and then Bob's commitment and its opening.
struct Stories {
  Proposal proposal;
  Messages first;
  Messages second;
};

class OneUse : public WithKey {
 protected:
  Stories stories(const Proposal& proposal) {
    const Messages hers = replies(alice(), proposal);
    return {proposal, hers + replies(bob(), proposal, hers),
            hers + replies(other_bob(), proposal, hers)};
  }

  // What Alice sends, after a restart, for these messages.
  Messages after_restart(const Proposal& proposal, const Messages& messages) {
    Party party = must(Party::open(committee().path(kAlice)));
    Attempt attempt = open(proposal, messages);
    return all_from(party, attempt);
  }

  Standing standing(const Proposal& proposal) {
    return must(alice().standing(open(proposal).id()));
  }

  fs::path state_path(Seat seat, const Proposal& proposal) {
    return committee().vault(seat).path(FileKind::state, open(proposal).id());
  }

  fs::path usage_path(Seat seat) {
    return committee().vault(seat).path(FileKind::usage, group().id());
  }

  void set_usage(std::uint64_t slots) {
    std::string bytes;
    Writer(bytes).number<std::uint64_t>(slots);
    must(committee().vault(kAlice).write(FileKind::usage, group().id(), bytes_of(bytes)));
  }

  // Alice's seed and nonces.
  std::vector<std::string> secrets_of(const Proposal& proposal) {
    const auto state = must(State::load(committee().vault(kAlice), open(proposal).id()));
    const OneUseSecrets& secrets = state->secrets.expose();
    return {std::string(text_of(secrets.seed)), std::string(text_of(secrets.nonces.hiding)),
            std::string(text_of(secrets.nonces.binding))};
  }

  // How many of them her state holds, once it is decrypted.
  std::ptrdiff_t secrets_kept(const Proposal& proposal, const std::vector<std::string>& secrets) {
    const auto state = must(committee().vault(kAlice).read(FileKind::state, open(proposal).id()));
    return std::ranges::count_if(secrets, [&](const std::string& secret) {
      return text_of(state.value().expose()).contains(secret);
    });
  }

  // Approves if `round` is 0, and else advances. Gives nothing if the fault struck.
  std::optional<Messages> step_with(Fault fault, std::size_t call, std::size_t round,
                                    Attempt attempt) {
    const auto step = [&]() -> std::optional<Messages> {
      const Disk disk(fault, call);
      const Result<void> approved = round == 0 ? alice().approve(attempt) : Result<void>();
      const auto sent = round == 0 ? std::optional<Bytes>() : alice().advance(attempt);
      if (!disk.has_struck()) {
        must(approved);
        return round == 0 ? Messages() : Messages{must(sent).value()};
      }
      EXPECT_TRUE(round == 0 ? fails_with(approved, Reason::io_error)
                             : fails_with(sent, Reason::io_error));
      EXPECT_FALSE(attempt.impl().has(round, kAlice));
      return std::nullopt;
    };
    return fault == Fault::death ? Child([&] { return step().value(); }).finish() : step();
  }

  // Spoils one step, and then tells both stories. Says whether the fault struck.
  bool try_fault(Fault fault, std::size_t call, std::size_t round, bool change_story) {
    SCOPED_TRACE(testing::Message() << "round " << round << ", call " << call);
    const std::uint64_t before = slots_answered();
    Stories told = {.proposal = propose(1)};
    Messages sent;
    if (round >= 1) must(alice().approve(open(told.proposal)));
    if (round >= 2) told = stories(told.proposal);
    if (round >= 3) sent = replies(alice(), told.proposal, {told.first[0], told.first[1]});
    const auto released = step_with(fault, call, round, open(told.proposal, told.first + sent));
    if (round < 2) told = stories(told.proposal);

    sent = sent + released.value_or(Messages()) + Messages{told.first[0]};
    sent = sent + after_restart(told.proposal, change_story ? told.second : told.first);
    sent = sent + after_restart(told.proposal, change_story ? told.first : told.second);
    const Versions versions = versions_in(sent);
    EXPECT_EQ(std::ranges::max(versions), 1);
    EXPECT_GE(slots_answered() - before, versions[2]);
    if (!change_story) {
      sent = sent + told.first;
      const Attempt whole = open(told.proposal, sent + replies(bob(), told.proposal, sent));
      EXPECT_EQ(must(whole.blame()), Seats());
    }
    return !released;
  }

  void try_every_fault(Fault fault) {
    for (std::size_t round = 0; round <= Attempt::kRounds; ++round) {
      for (const bool change_story : {false, true}) {
        // Before her commitment is out, there is only one story to tell.
        if (change_story && round < 2) continue;
        std::size_t call = 0;
        while (try_fault(fault, call, round, change_story)) ++call;
        EXPECT_GE(call, 4) << "too few calls were seen for a file to have been stored";
      }
    }
  }
};

TEST_F(OneUse, NothingIsSentBeforeApproval) {
  Attempt attempt = open(propose());
  EXPECT_TRUE(fails_with(alice().advance(attempt), Reason::consent_required));
  EXPECT_TRUE(fails_with(alice().standing(attempt.id()), Reason::not_found));
  EXPECT_TRUE(fails_with(committee()[kCarol].approve(attempt), Reason::not_authorised));
  EXPECT_TRUE(fails_with(committee()[kCarol].advance(attempt), Reason::not_authorised));
}

TEST_F(OneUse, ARepeatedRequestGetsTheSameBytes) {
  const Stories told = stories(propose());
  EXPECT_EQ(replies(alice(), told.proposal), Messages{told.first[0]});
  const Messages opening = after_restart(told.proposal, {told.first[0], told.first[1]});
  ASSERT_EQ(versions_in(opening), (Versions{0, 1, 0}));
  const Messages rest = after_restart(told.proposal, told.first);
  ASSERT_EQ(versions_in(rest), (Versions{0, 1, 1}));
  EXPECT_EQ(rest[0], opening[0]);
  EXPECT_EQ(replies(alice(), told.proposal, told.first), Messages{rest[1]});
  EXPECT_EQ(after_restart(told.proposal, told.first + rest), Messages());
  EXPECT_EQ(slots_answered(), kSlots);
}

TEST_F(OneUse, CopiesOfAFolderDrawDifferentMasksAndNonces) {
  const Stories told = stories(propose());
  EXPECT_NE(payload_of(told.first[2]), payload_of(told.second[2]));
  EXPECT_NE(Reader(ByteView(payload_of(told.first[1])).last(64)).array<32>(),
            Reader(ByteView(payload_of(told.second[1])).last(64)).array<32>());
}

TEST_F(OneUse, ASecondListOfCommitmentsEndsTheAttempt) {
  const Stories told = stories(propose());
  const Messages opening = after_restart(told.proposal, {told.first[0], told.first[1]});
  Attempt second = open(told.proposal, told.second);
  EXPECT_EQ(next_of(alice(), second), opening.at(0));
  EXPECT_TRUE(fails_with(alice().advance(second), Reason::diverged));

  Attempt first = open(told.proposal, told.first + opening);
  EXPECT_TRUE(fails_with(alice().advance(first), Reason::abandoned));
  EXPECT_EQ(slots_answered(), 0);
}

TEST_F(OneUse, OtherOpeningsGetTheStoredResponse) {
  const Stories told = stories(propose());
  const Messages sent = after_restart(told.proposal, told.first);
  ASSERT_EQ(sent.size(), 2);
  const Bytes zeros = committee().altered(told.first[2], [](Bytes& w) { w = Bytes(w.size()); });
  for (const Messages& story : {told.second, told.second + Messages{sent[0]},
                                Messages{told.first[0], told.first[1], sent[0], zeros}}) {
    EXPECT_EQ(replies(alice(), told.proposal, story), Messages{sent[1]});
  }
  EXPECT_EQ(slots_answered(), kSlots);
}

TEST_F(OneUse, TwoProcessesAtOnceGiveOneAnswer) {
  for (int race = 0; race < 4; ++race) {
    const Stories told = stories(propose());
    const auto start = [&](const Messages& story) {
      return Child([&] {
        const Disk slow(Fault::delay);
        return after_restart(told.proposal, story);
      });
    };
    const bool same_story = race == 0;
    Child one = start(told.first);
    Child other = start(same_story ? told.first : told.second);
    const Versions versions = versions_in(one.finish().value() + other.finish().value());
    EXPECT_EQ(versions[1], 1);
    EXPECT_LE(versions[2], 1);
    if (same_story) {
      EXPECT_EQ(slots_answered(), kSlots);
    }
  }
}

TEST_F(OneUse, AKillAtEachCallNeverGivesTwoAnswers) { try_every_fault(Fault::death); }

TEST_F(OneUse, AFailureOfEachCallReleasesNothing) { try_every_fault(Fault::error); }

TEST_F(OneUse, EveryMessageIsFlushedBeforeItIsReleased) {
  const Stories told = stories(propose());
  Attempt attempt = open(told.proposal, {told.first[1], told.first[2]});
  // The first is a repeat, whose first run might have died before its flush.
  for (std::size_t round = 1; round <= Attempt::kRounds; ++round) {
    const Disk disk;
    next_of(alice(), attempt);
    std::vector<std::string> calls = disk.calls();
    std::erase(calls, "link");
    ASSERT_GE(calls.size(), 4);
    EXPECT_EQ(std::vector(calls.end() - 4, calls.end()),
              (std::vector<std::string>{"write", "flush file", "rename", "flush folder"}));
  }
}

TEST_F(OneUse, TheSecretsAreGoneOnceTheResponseIsOut) {
  const Stories told = stories(propose());
  const std::vector<std::string> secrets = secrets_of(told.proposal);
  Attempt attempt = open(told.proposal, told.first);
  next_of(alice(), attempt);
  EXPECT_EQ(secrets_kept(told.proposal, secrets), 3);
  EXPECT_EQ(standing(told.proposal).stage, Stage::open);
  next_of(alice(), attempt);
  EXPECT_EQ(secrets_kept(told.proposal, secrets), 0);
  EXPECT_EQ(standing(told.proposal).stage, Stage::finished);
  EXPECT_EQ(standing(told.proposal).rounds, 3);
  // The tag for backup tools, the ceremony's state and this attempt's: no earlier version.
  EXPECT_EQ(std::distance(fs::directory_iterator(committee().path(kAlice) / "pending"), {}), 3);
}

TEST_F(OneUse, AbandoningIsFinal) {
  const Stories told = stories(propose());
  const std::vector<std::string> secrets = secrets_of(told.proposal);
  Attempt attempt = open(told.proposal, told.first);
  must(alice().abandon(attempt.id()));
  EXPECT_EQ(secrets_kept(told.proposal, secrets), 0);
  EXPECT_EQ(standing(told.proposal).stage, Stage::abandoned);

  Party restarted = must(Party::open(committee().path(kAlice)));
  EXPECT_TRUE(fails_with(restarted.advance(attempt), Reason::abandoned));
  EXPECT_TRUE(fails_with(restarted.approve(open(told.proposal)), Reason::abandoned));
  EXPECT_TRUE(fails_with(restarted.abandon(Id{}), Reason::not_found));
  EXPECT_EQ(must(restarted.holdings()).size(), 1);
}

TEST_F(OneUse, ARestoredFolderIsCaughtByTheMessagesThatItForgot) {
  const Proposal proposal = propose();
  Party before_approval = must(Party::open(committee().clone(kAlice)));
  must(alice().approve(open(proposal)));
  std::vector<fs::path> backups = {committee().clone(kAlice)};
  const Stories told = stories(proposal);
  backups.push_back(committee().clone(kAlice));
  const Messages opening = after_restart(proposal, {told.first[0], told.first[1]});
  backups.push_back(committee().clone(kAlice));
  const Messages hers = opening + after_restart(proposal, told.first + opening);

  EXPECT_TRUE(fails_with(before_approval.approve(open(proposal, told.second)), Reason::diverged,
                         "restored"));
  for (const fs::path& backup : backups) {
    Party restored = must(Party::open(backup));
    Attempt attempt = open(proposal, told.second + hers);
    EXPECT_TRUE(fails_with(restored.advance(attempt), Reason::diverged, "restored"));
    Attempt without_hers = open(proposal, told.second);
    EXPECT_TRUE(fails_with(restored.advance(without_hers), Reason::abandoned));
  }
}

TEST_F(OneUse, AFolderRestoredWithoutItsPendingStateStillSigns) {
  fs::remove_all(committee().path(kAlice) / "pending");
  committee()[kAlice] = must(Party::open(committee().path(kAlice)));
  EXPECT_TRUE(fs::exists(committee().path(kAlice) / "pending/CACHEDIR.TAG"));
  EXPECT_TRUE(eventually_signs(group(), [&] {
    const Proposal proposal = propose(0);
    return open(proposal, committee().answer(proposal)).combine();
  }));
}

TEST_F(OneUse, StateOpensOnlyForItsOwnAttemptAndParty) {
  const Stories told = stories(propose());
  const Stories other = stories(propose());
  const fs::path path = state_path(kAlice, told.proposal);
  const Bytes own = file_at(path);
  Bytes flipped = own;
  flipped.back() ^= 1;
  Attempt attempt = open(told.proposal, told.first);
  for (const Bytes& contents :
       {file_at(state_path(kAlice, other.proposal)), file_at(state_path(kBob, told.proposal)),
        flipped, copy_of(ByteView(own).first(40))}) {
    put_file(path, contents);
    EXPECT_TRUE(fails_with(alice().advance(attempt), Reason::invalid_ciphertext));
    EXPECT_TRUE(fails_with(alice().approve(attempt), Reason::invalid_ciphertext));
  }
  put_file(path, {});
  EXPECT_TRUE(fails_with(alice().approve(attempt), Reason::invalid_encoding));
  put_file(path, own);
  EXPECT_EQ(all_from(alice(), attempt).size(), 2);
}

TEST_F(OneUse, ConcurrentAttemptsAreEachCountedOnce) {
  std::vector<Stories> all;
  for (const std::uint32_t slots : {1U, 2U, 4U, 8U}) all.push_back(stories(propose(slots)));
  EXPECT_EQ(slots_answered(), 0);
  std::vector<Child> children;
  children.reserve(all.size());
  for (const Stories& told : all) {
    children.emplace_back([&] {
      const Disk slow(Fault::delay);
      return after_restart(told.proposal, told.first);
    });
  }
  for (Child& child : children) EXPECT_EQ(child.finish().value().size(), 2);
  EXPECT_EQ(slots_answered(), 15);
}

TEST_F(OneUse, AShareStopsAtItsLimit) {
  constexpr std::uint64_t kLimit = 4'294'967'296;
  set_usage(kLimit - kSlots);
  EXPECT_TRUE(fails_with(alice().approve(open(propose(kSlots + 1))), Reason::limit_exceeded));
  // Each fits when it is approved, but only one can be answered.
  const Stories last = stories(propose());
  const Stories late = stories(propose(1));
  EXPECT_EQ(versions_in(after_restart(last.proposal, last.first))[2], 1);
  EXPECT_EQ(slots_answered(), kLimit);

  Attempt attempt = open(late.proposal, late.first);
  next_of(alice(), attempt);
  EXPECT_TRUE(fails_with(alice().advance(attempt), Reason::limit_exceeded, "new key"));
  EXPECT_TRUE(fails_with(alice().approve(open(propose(1))), Reason::limit_exceeded));
  set_usage(~std::uint64_t{0});
  EXPECT_TRUE(fails_with(alice().advance(attempt), Reason::limit_exceeded));
  EXPECT_EQ(standing(late.proposal).rounds, 2);
}

TEST_F(OneUse, AMissingOrDamagedCounterStopsTheShare) {
  const Stories told = stories(propose());
  Attempt attempt = open(told.proposal, told.first);
  next_of(alice(), attempt);
  const auto expect_refusal = [&](Reason reason) {
    EXPECT_TRUE(fails_with(alice().advance(attempt), reason));
    EXPECT_TRUE(fails_with(alice().approve(open(propose())), reason));
    EXPECT_TRUE(fails_with(alice().holdings(), reason));
    EXPECT_EQ(standing(told.proposal).rounds, 2);
  };
  Bytes flipped = file_at(usage_path(kAlice));
  flipped.back() ^= 1;
  for (const Bytes& contents : {flipped, file_at(usage_path(kBob))}) {
    put_file(usage_path(kAlice), contents);
    expect_refusal(Reason::invalid_ciphertext);
  }
  put_file(usage_path(kAlice), {});
  expect_refusal(Reason::invalid_encoding);
  fs::remove(usage_path(kAlice));
  expect_refusal(Reason::io_error);
}

using PartyFolder = NeedsMlKem;
using LongPartyFolder = NeedsMlKem;

TEST_F(LongPartyFolder, NeedsItsPassphrase) {
  const test::Folder scratch;
  const auto saying = [](std::string_view text) -> PassphraseSource {
    return [text] { return SecretBytes(bytes_of(text)); };
  };
  const SecretBytes passphrase(bytes_of("right"));
  const Party made = must(Party::create(scratch / "a", "alice", &passphrase));
  EXPECT_TRUE(fails_with(Party::open(scratch / "a"), Reason::passphrase_required));
  EXPECT_TRUE(
      fails_with(Party::open(scratch / "a", saying("wrong")), Reason::passphrase_incorrect));
  EXPECT_TRUE(must(Party::open(scratch / "a", saying("right"))).member() == made.member());
}

TEST_F(PartyFolder, IsPrivateAndIsNeverMadeTwice) {
  Committee committee(2, 2);
  committee.make_key();
  const fs::path folder = committee.path(kAlice);
  const Vault vault = committee.vault(kAlice);
  for (const fs::path& path :
       {folder / "identity.key", vault.path(FileKind::share, committee.group().id()),
        vault.path(FileKind::state, committee.plan().id())}) {
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  }
  EXPECT_TRUE(fails_with(Party::create(folder, "other"), Reason::file_exists));
  EXPECT_TRUE(must(Party::open(folder)).member() == committee[kAlice].member());

  put_file(folder / "member.card", committee[kBob].member().encode());
  EXPECT_TRUE(fails_with(Party::open(folder), Reason::invalid_key));
}

}  // namespace
}  // namespace twinseal::settle::threshold
