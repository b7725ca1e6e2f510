// Making a key: by a ceremony in which one member cheats, and by a dealer.
#include <algorithm>

#include "threshold/committee.hpp"
#include "threshold/contributor.hpp"
#include "threshold/faults.hpp"
#include "threshold/packets.hpp"
#include "threshold/state.hpp"

namespace twinseal::settle::threshold {
namespace {

constexpr std::array<std::uint8_t, 64> kCheatersSeed = {7};
constexpr std::array<Seat, 3> kHonest = {kBob, kCarol, kDave};

// The first of the sets that Alice leads. Dave is not in it.
constexpr Set kWithBobAndCarol = 0b0111;

struct Lie {
  std::size_t round = 0;
  // Changes Alice's payload. She has seen the others' messages for the round.
  std::function<void(Bytes& payload, const CeremonyLog& log)> edit;
  // The others get the truth.
  Seats told_to = {kBob, kCarol, kDave};
};

// Two of four, where each honest member has its own view, and Alice carries on while she can.
class Cheating : public NeedsMlKem {
 protected:
  void run(const Lie& lie) {
    committee_.emplace(2, 4);
    logs_.clear();
    refusals_.assign(4, {});
    for (Seat seat = 0; seat < 4; ++seat) logs_.emplace_back(committee_->plan());
    for (const Seat seat : kHonest) must(party(seat).approve(logs_[seat]));
    for (std::size_t round = 1; round <= Ceremony::kRounds; ++round) {
      move_honest();
      move_cheater(round, lie);
    }
    move_honest();
  }

  // Whether the first thing that this member refused, it refused so.
  testing::AssertionResult refused(Seat seat, Reason reason, std::string_view words) {
    return fails_with(refusals_[seat], reason, words);
  }

  void expect_no_key() {
    for (const Seat seat : kHonest) {
      EXPECT_EQ(must(party(seat).holdings()).size(), 0) << kNames[seat];
      EXPECT_FALSE(logs_[seat].group()) << kNames[seat];
    }
  }

  void expect_all_refuse(Reason reason, std::string_view words) {
    for (const Seat seat : kHonest) EXPECT_TRUE(refused(seat, reason, words)) << kNames[seat];
    expect_no_key();
  }

  static Lie in_deal(const std::function<void(Deal&, const CeremonyLog&)>& edit) {
    return {CeremonyRound::deal, [edit](Bytes& payload, const CeremonyLog& log) {
              Deal deal = Deal::parse(payload, log.plan().size()).value();
              edit(deal, log);
              payload = deal.encode();
            }};
  }

  static Lie in_packet_for_bob(const std::function<void(Packet&, Route&)>& edit) {
    return in_deal([edit](Deal& deal, const CeremonyLog& log) {
      const Size& size = log.plan().size();
      Packet packet;
      Contribution(kCheatersSeed, size).fill(kBob, sets_led(size, kAlice, kBob), packet);
      Route route = {log.id(), kAlice, kBob};
      edit(packet, route);
      deal.packets[kBob] = must(seal_packet(packet, route, log.plan().members()[kBob]));
    });
  }

  Party& party(Seat seat) { return (*committee_)[seat]; }
  Stage stage_of(Seat seat) { return must(party(seat).standing(logs_[seat].id())).stage; }

 private:
  template <class T>
  void note(Seat seat, const Result<T>& result) {
    if (!result && refusals_[seat]) refusals_[seat] = std::unexpected(result.error());
  }

  void move_honest() {
    Messages sent;
    for (const Seat seat : kHonest) {
      const Result<std::optional<Bytes>> message = party(seat).advance(logs_[seat]);
      note(seat, message);
      if (message && *message) sent.push_back(**message);
    }
    for (const Seat seat : kHonest) {
      for (const Bytes& message : sent) note(seat, logs_[seat].add(message));
    }
  }

  // She answers from Dave's view, and claims to each member the view that it expects.
  void move_cheater(std::size_t round, const Lie& lie) {
    const CeremonyLog& log = CeremonyLog::of(logs_[kDave]);
    if (log.complete_rounds() + 1 < round) return;
    const SealingKey inbox = must(committee_->vault(kAlice).inbox());
    const Result<Bytes> truth = Contributor(log, kAlice, kCheatersSeed, inbox).answer(round);
    if (!truth) return;
    Bytes falsehood = *truth;
    if (round == lie.round) lie.edit(falsehood, log);
    for (const Seat seat : kHonest) {
      const Exchange::Impl& theirs = logs_[seat].impl();
      if (theirs.complete_rounds() + 1 < round) continue;
      const bool lied_to = std::ranges::count(lie.told_to, seat) != 0;
      note(seat, logs_[seat].add(committee_->signed_by(
                     kAlice, {FileKind::ceremony_message, log.id(), round, kAlice},
                     theirs.view(round), lied_to ? falsehood : *truth)));
    }
  }

  std::optional<Committee> committee_;
  std::vector<Ceremony> logs_;
  std::vector<Result<void>> refusals_;
};

void flip_first(Bytes& payload, const CeremonyLog& /*log*/) { payload.at(0) ^= 1; }

TEST_F(Cheating, WithoutALieEveryMemberHasTheKey) {
  run(in_packet_for_bob([](Packet& /*same*/, Route& /*same*/) {}));
  for (const Seat seat : kHonest) {
    const Holding holding = must(party(seat).holdings()).at(0);
    EXPECT_EQ(holding.seat, seat);
    EXPECT_EQ(holding.group.id(), must(party(kBob).holdings()).at(0).group.id());
    EXPECT_FALSE(holding.group.dealt());
    EXPECT_EQ(stage_of(seat), Stage::finished);
  }
}

TEST_F(Cheating, ASetKeyThatDiffersBetweenMembers) {
  run(in_packet_for_bob(
      [](Packet& packet, Route& /*same*/) { packet.keys.at(kWithBobAndCarol).expose()[0] ^= 1; }));
  EXPECT_TRUE(refused(kBob, Reason::misbehaved, "alice committed to a public value"));
  EXPECT_EQ(stage_of(kBob), Stage::abandoned);
  expect_no_key();
}

TEST_F(Cheating, ACommitmentToAFalsePublicValue) {
  run({CeremonyRound::commit_values, [](Bytes& payload, const CeremonyLog& log) {
         put_at(payload, 0, log.commit_to_value(kWithBobAndCarol, PackedRows{}));
       }});
  EXPECT_TRUE(refused(kBob, Reason::misbehaved, "alice committed to a public value"));
  EXPECT_TRUE(refused(kCarol, Reason::misbehaved, "alice committed to a public value"));
  expect_no_key();
}

TEST_F(Cheating, AFalsePublicValue) {
  Lie lie = {CeremonyRound::open_values,
             [](Bytes& payload, const CeremonyLog& /*log*/) { put_at(payload, 0, PackedRows{}); }};
  run(lie);
  expect_all_refuse(Reason::misbehaved, "alice revealed another public value");

  lie.told_to = {kBob};
  run(lie);
  EXPECT_TRUE(refused(kBob, Reason::misbehaved, "alice revealed another public value"));
  expect_no_key();
}

TEST_F(Cheating, AFalseCoin) {
  run({CeremonyRound::open_coin, flip_first});
  expect_all_refuse(Reason::misbehaved, "alice revealed another coin");
}

TEST_F(Cheating, AValueOffThePolynomial) {
  run(in_packet_for_bob([](Packet& packet, Route& /*same*/) { packet.value.expose()[0] ^= 1; }));
  EXPECT_TRUE(refused(kBob, Reason::misbehaved, "alice sent this party a value that is not on"));
  expect_no_key();
}

TEST_F(Cheating, APacketThatIsCopiedOrMeantForElsewhere) {
  for (const Lie& lie : {
           in_deal([](Deal& deal, const CeremonyLog& log) {
             deal.packets[kBob] = log.deal(kCarol).packets[kBob];
           }),
           in_deal(
               [](Deal& deal, const CeremonyLog&) { deal.packets[kBob] = deal.packets[kDave]; }),
           in_deal([](Deal& deal, const CeremonyLog&) { deal.packets[kBob].clear(); }),
           in_packet_for_bob([](Packet&, Route& route) { route.from = kCarol; }),
           in_packet_for_bob([](Packet&, Route& route) { route.scope[0] ^= 1; }),
           in_packet_for_bob([](Packet& packet, Route&) { packet.keys.erase(kWithBobAndCarol); }),
           in_packet_for_bob([](Packet& packet, Route&) { packet.value.expose().fill(0xff); }),
       }) {
    run(lie);
    EXPECT_TRUE(
        refused(kBob, Reason::misbehaved, "alice sent this party secrets that do not open"));
    expect_no_key();
  }
}

TEST_F(Cheating, AProofThatIsCopiedOrFalseOrABadPolynomial) {
  for (const Lie& lie : {
           in_deal([](Deal& deal, const CeremonyLog& log) {
             deal.polynomial = log.deal(kBob).polynomial;
             deal.proof = log.deal(kBob).proof;
           }),
           in_deal([](Deal& deal, const CeremonyLog& log) {
             const Contribution own(kCheatersSeed, log.plan().size());
             deal.proof = frost::prove(own.polynomial()[0], {5}, Id{}, kAlice).value();
           }),
           in_deal([](Deal& deal, const CeremonyLog&) { deal.proof.s[0] ^= 1; }),
           in_deal([](Deal& deal, const CeremonyLog&) { deal.polynomial[1] = {1}; }),
           in_deal([](Deal& deal, const CeremonyLog&) { deal.polynomial.push_back(deal.proof.r); }),
       }) {
    run(lie);
    expect_all_refuse(Reason::misbehaved, "alice signed a malformed message for round 1");
  }
}

TEST_F(Cheating, APayloadOfTheWrongLength) {
  for (std::size_t round = 1; round <= Ceremony::kRounds; ++round) {
    run({round, [](Bytes& payload, const CeremonyLog& /*log*/) { payload.push_back(0); }});
    expect_all_refuse(Reason::misbehaved, "alice signed a malformed message");
  }
}

// Each lie is about something that its hearer could never check alone.
TEST_F(Cheating, TranscriptsThatDiverge) {
  Lie about_a_packet =
      in_deal([](Deal& deal, const CeremonyLog& /*log*/) { deal.packets[kCarol].back() ^= 1; });
  about_a_packet.told_to = {kBob};
  const Lie about_a_value = {
      CeremonyRound::commit_values,
      [](Bytes& payload, const CeremonyLog& /*log*/) { payload.back() ^= 1; },
      {kBob}};
  for (const Lie& lie : {about_a_packet, about_a_value}) {
    run(lie);
    expect_all_refuse(Reason::diverged, "answered other messages");
    for (const Seat seat : kHonest) EXPECT_EQ(stage_of(seat), Stage::abandoned);
  }
}

TEST_F(Cheating, AFalseConfirmation) {
  run({CeremonyRound::confirm, flip_first});
  expect_all_refuse(Reason::misbehaved, "alice confirmed another group");
}

using KeyMaking = NeedsMlKem;

TEST_F(KeyMaking, OnlyMembersThatApproveTakePart) {
  Committee committee(2, 2);
  Committee strangers(2, 2);
  Ceremony ceremony(committee.plan());
  EXPECT_TRUE(fails_with(committee[kAlice].advance(ceremony), Reason::consent_required));
  EXPECT_TRUE(fails_with(strangers[kAlice].approve(ceremony), Reason::not_authorised));
  EXPECT_TRUE(fails_with(ceremony.group(), Reason::incomplete, "alice, bob"));

  Ceremony retry(must(Plan::create(2, committee.plan().members())));
  EXPECT_TRUE(fails_with(retry.add(committee.make_key().at(0)), Reason::wrong_scope));
  EXPECT_TRUE(fails_with(strangers[kAlice].approve(committee.open(committee.propose({0, 1}))),
                         Reason::not_found));
}

TEST_F(KeyMaking, AKillWhileTheShareIsStoredLosesNothing) {
  Committee committee(2, 2);
  Ceremony ceremony(committee.plan());
  for (const Seat seat : {kAlice, kBob}) must(committee[seat].approve(ceremony));
  for (std::size_t step = 0; step < 2 * Ceremony::kRounds; ++step) {
    next_of(committee[step % 2], ceremony);
  }
  // Bob can finish without her, so she may no longer withdraw.
  EXPECT_TRUE(fails_with(committee[kAlice].abandon(ceremony.id()), Reason::incomplete));
  std::size_t call = 0;
  for (bool killed = true; killed; ++call) {
    const fs::path folder = committee.clone(kAlice);
    Party party = must(Party::open(folder));
    killed = !Child([&] {
                const Disk disk(Fault::death, call);
                return all_from(party, ceremony);
              }).finish();
    // There is never a share without its counter.
    must(party.holdings());
    EXPECT_FALSE(must(party.advance(ceremony)));
    EXPECT_EQ(must(party.holdings()).at(0).group.id(), must(ceremony.group()).id());
    const auto state = must(State::load(must(Vault::open(folder, {})), ceremony.id()));
    EXPECT_EQ(state->secrets.expose().seed, mldsa::Hash{});
  }
  EXPECT_GE(call, 12) << "too few calls were seen for three files to have been stored";
}

TEST_F(KeyMaking, ADealtKeySignsAndSaysThatItWasDealt) {
  Committee committee(2, 3);
  const Dealing dealing =
      must(Dealing::parse(must(Dealing::deal_knowing_the_key(committee.plan())).encode()));
  const Group& group = dealing.group;
  for (const Seat seat : {kBob, kCarol}) must(committee[seat].trust_dealer(dealing));
  EXPECT_TRUE(eventually_signs(group, [&] {
    Attempt attempt =
        must(Attempt::open(group, must(Proposal::create(group, {kCarol, kBob}, bytes_of(kText)))));
    for (const Seat seat : {kBob, kCarol}) must(committee[seat].approve(attempt));
    for (const Seat seat : {kBob, kCarol, kBob, kCarol}) all_from(committee[seat], attempt);
    return attempt.combine();
  }));

  const Holding holding = must(committee[kBob].holding(group.id()));
  EXPECT_TRUE(holding.group.dealt());
  EXPECT_GT(holding.slots_answered, 0);
  must(committee[kBob].trust_dealer(dealing));
  EXPECT_EQ(must(committee[kBob].holding(group.id())).slots_answered, holding.slots_answered);
}

TEST_F(KeyMaking, ADealingDoesNotRestartALostCount) {
  Committee committee(2, 3);
  const Dealing dealing = must(Dealing::deal_knowing_the_key(committee.plan()));
  const Id& group = dealing.group.id();
  must(committee[kBob].trust_dealer(dealing));
  const fs::path counter = committee.vault(kBob).path(FileKind::usage, group);
  ASSERT_TRUE(fs::remove(counter));

  must(committee[kBob].trust_dealer(dealing));
  EXPECT_FALSE(fs::exists(counter));
  EXPECT_TRUE(fails_with(committee[kBob].holding(group), Reason::io_error, "counter is missing"));
}

TEST_F(KeyMaking, AFalseDealingLeavesNoShare) {
  Committee committee(2, 3);
  const Plan& plan = committee.plan();
  const Dealing dealing = must(Dealing::deal_knowing_the_key(plan));
  const auto with_packet = [&](const Group& group, const std::function<void(Packet&)>& edit) {
    Packet packet;
    EXPECT_TRUE(open_packet(dealing.sealed_shares[kBob], {dealing.group.id(), kBob, kBob},
                            sets_held(plan.size(), kBob), must(committee.vault(kBob).inbox()),
                            packet));
    edit(packet);
    Dealing other = {group, dealing.sealed_shares};
    other.sealed_shares[kBob] =
        must(seal_packet(packet, {group.id(), kBob, kBob}, plan.members()[kBob]));
    return other;
  };
  Party& bob = committee[kBob];

  Bytes disguised = dealing.group.encode();
  put_at(disguised, file_header(FileKind::group).size() + 4 + plan.encode().size(), Bytes{0});
  EXPECT_TRUE(
      fails_with(bob.trust_dealer(with_packet(must(Group::parse(disguised)), [](Packet&) {})),
                 Reason::invalid_key, "does not say that it was dealt"));
  EXPECT_TRUE(fails_with(
      bob.trust_dealer(with_packet(dealing.group, [](Packet& p) { p.value.expose()[0] ^= 1; })),
      Reason::invalid_key, "does not fit"));
  EXPECT_TRUE(fails_with(bob.trust_dealer(with_packet(
                             dealing.group, [](Packet& p) { p.keys.at(6).expose()[0] ^= 1; })),
                         Reason::invalid_key, "does not fit"));

  Dealing swapped = dealing;
  std::swap(swapped.sealed_shares[kBob], swapped.sealed_shares[kCarol]);
  EXPECT_TRUE(fails_with(bob.trust_dealer(swapped), Reason::invalid_ciphertext));
  EXPECT_TRUE(fails_with(bob.trust_dealer({dealing.group, {}}), Reason::invalid_ciphertext));
  EXPECT_TRUE(fails_with(Committee(2, 2)[kBob].trust_dealer(dealing), Reason::not_authorised));
  EXPECT_EQ(must(bob.holdings()).size(), 0);

  must(bob.trust_dealer(with_packet(dealing.group, [](Packet&) {})));
  EXPECT_EQ(must(bob.holdings()).size(), 1);
}

}  // namespace
}  // namespace twinseal::settle::threshold
