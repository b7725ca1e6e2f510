// Attempts to sign, with messages that are forged, replayed or false.
#include <algorithm>

#include "support/edwards.hpp"
#include "threshold/committee.hpp"
#include "threshold/exchange.hpp"

namespace twinseal::settle::threshold {
namespace {

// Where a two-signer attempt's messages stand in `Committee::answer`.
enum : std::uint8_t { alice_1, bob_1, alice_2, bob_2, alice_3, bob_3 };

constexpr std::size_t kScalarSize = 32;
constexpr std::size_t kZSize = 3200;

// L, the order of Ed25519's group.
constexpr std::array<std::uint8_t, 32> kOrder = {
    0xed, 0xd3, 0xf5, 0x5c, 0x1a, 0x63, 0x12, 0x58, 0xd6, 0x9c, 0xf7, 0xa2, 0xde, 0xf9, 0xde, 0x14,
    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0x10};

void set_coefficient(Bytes& packed, std::size_t index, std::uint32_t value) {
  for (std::size_t bit = 0; bit < 23; ++bit) {
    const std::size_t at = 23 * index + bit;
    packed.at(at / 8) = static_cast<std::uint8_t>((packed[at / 8] & ~(1U << at % 8)) |
                                                  (value >> bit & 1) << at % 8);
  }
}

// Moves one coefficient of every z by one.
Edit nudge_each_z(const Proposal& proposal) {
  return [first = kScalarSize + (proposal.slots + 7) / 8](Bytes& payload) {
    for (std::size_t at = first; at < payload.size(); at += kZSize) payload[at] ^= 1;
  };
}

void nudge_scalar(Bytes& payload) { payload.at(0) ^= 1; }

class BadInput : public WithKey {
 protected:
  // Alice has sent her opening, and must not respond to Bob's.
  void expect_no_response(const Proposal& proposal, const Messages& messages, Reason reason,
                          std::string_view words) {
    Attempt attempt = open(proposal, messages);
    EXPECT_TRUE(fails_with(attempt.combine(), reason, words));
    EXPECT_TRUE(fails_with(alice().advance(attempt), reason, words));
    EXPECT_FALSE(attempt.impl().has(3, kAlice));
    EXPECT_TRUE(fails_with(alice().advance(attempt), Reason::abandoned));
    EXPECT_EQ(slots_answered(), 0);
  }

  // The first two rounds, in the order of `Committee::answer`.
  Messages two_rounds(const Proposal& proposal) {
    const Bytes hers = replies(alice(), proposal).at(0);
    const Messages his = replies(bob(), proposal, {hers});
    return {hers, his.at(0), replies(alice(), proposal, {hers, his[0]}).at(0), his.at(1)};
  }

  // The same, where Bob signs these payloads in place of his own.
  Messages two_rounds_with(const Proposal& proposal, ByteView commitment, ByteView opening) {
    Attempt attempt = open(proposal, replies(alice(), proposal));
    const auto from_bob = [&](std::size_t round, ByteView payload) {
      return committee().signed_by(kBob, {FileKind::signing_message, attempt.id(), round, kBob},
                                   attempt.impl().view(round), payload);
    };
    const Messages first = replies(alice(), proposal) + Messages{from_bob(1, commitment)};
    must(attempt.add(first[1]));
    return first + Messages{next_of(alice(), attempt), from_bob(2, opening)};
  }

  testing::AssertionResult is_malformed(const Proposal& proposal, ByteView message,
                                        const Edit& edit) {
    return fails_with(open(proposal).add(committee().altered(message, edit)), Reason::misbehaved,
                      "bob signed a malformed message");
  }
};

TEST_F(BadInput, HonestMessagesCombineInAnyOrderAndWithRepeats) {
  EXPECT_TRUE(eventually_signs(group(), [&] {
    const Proposal proposal = propose(0);
    Messages messages = committee().answer(proposal);
    std::ranges::reverse(messages);
    return open(proposal, messages + messages).combine();
  }));
}

TEST_F(BadInput, ProgressNamesWhoIsAwaited) {
  const Proposal proposal = propose();
  const Messages messages = committee().answer(proposal);
  Attempt attempt = open(proposal);
  for (std::size_t i = 0; i < messages.size(); ++i) {
    EXPECT_EQ(attempt.progress().round, i / 2 + 1);
    EXPECT_EQ(attempt.progress().awaited, (i % 2 == 0 ? Seats{kAlice, kBob} : Seats{kBob}));
    EXPECT_TRUE(fails_with(attempt.combine(), Reason::incomplete, "bob"));
    EXPECT_TRUE(fails_with(attempt.blame(), Reason::incomplete, "bob"));
    must(attempt.add(messages[i]));
  }
  EXPECT_EQ(attempt.progress().awaited, Seats());
}

TEST_F(BadInput, AWrongOpeningGetsNoResponse) {
  const Proposal proposal = propose();
  Messages messages = two_rounds(proposal);
  messages[bob_2] = committee().altered(
      messages[bob_2], [](Bytes& w) { std::ranges::rotate(w, w.begin() + kPackedRowsSize); });
  expect_no_response(proposal, messages, Reason::misbehaved, "bob revealed other values");
}

TEST_F(BadInput, ADifferentViewGetsNoResponse) {
  const Proposal proposal = propose();
  Messages messages = two_rounds(proposal);
  Message opening = must(Message::parse(messages[bob_2]));
  opening.frame.view.back() ^= 1;
  messages[bob_2] =
      committee().signed_by(kBob, opening.frame.heading, opening.frame.view, opening.payload);
  expect_no_response(proposal, messages, Reason::diverged, "bob answered other messages");
}

TEST_F(BadInput, ASignerThatChangesItsOwnViewIsNamed) {
  const Proposal proposal = propose();
  Messages messages = committee().answer(proposal);
  const Message response = must(Message::parse(messages[bob_3]));
  messages[bob_3] = committee().signed_by(kBob, response.frame.heading, {}, response.payload);
  EXPECT_TRUE(fails_with(open(proposal, messages).combine(), Reason::misbehaved,
                         "bob contradicted itself"));
}

TEST_F(BadInput, ACommitmentOpensOnlyInItsOwnAttempt) {
  const Messages old = two_rounds(propose());
  const Proposal proposal = propose();
  expect_no_response(proposal,
                     two_rounds_with(proposal, payload_of(old[bob_1]), payload_of(old[bob_2])),
                     Reason::misbehaved, "bob revealed other values");
}

TEST_F(BadInput, ACommitmentOpensOnlyForItsOwnSender) {
  const Proposal proposal = propose();
  const Bytes hers = payload_of(replies(alice(), proposal).at(0));
  Messages messages = two_rounds_with(proposal, hers, Bytes(kSlots * kPackedRowsSize));
  messages[bob_2] =
      committee().altered(messages[bob_2], [&](Bytes& w) { w = payload_of(messages[alice_2]); });
  expect_no_response(proposal, messages, Reason::misbehaved, "bob revealed other values");
}

TEST_F(BadInput, AnyChangeOfWhatIsSignedMakesAnotherAttempt) {
  const Proposal proposal = propose();
  const Messages messages = committee().answer(proposal);
  std::vector<Proposal> others(5, proposal);
  others[0].nonce.back() ^= 1;
  others[1].signers = {kBob, kCarol};
  others[2].slots += 1;
  others[3].message.push_back(0);
  others[4].context = {0};
  for (const Proposal& other : others) {
    Attempt attempt = open(other);
    EXPECT_TRUE(fails_with(bob().advance(attempt), Reason::consent_required));
    for (Bytes message : {messages[bob_1], messages[bob_2], messages[bob_3]}) {
      EXPECT_TRUE(fails_with(attempt.add(message), Reason::wrong_scope));
      put_at(message, file_header(FileKind::signing_message).size(), attempt.id());
      EXPECT_TRUE(fails_with(attempt.add(message), Reason::invalid_signature));
    }
  }
}

TEST_F(BadInput, OnlyASignerSpeaksForItsSeat) {
  const Proposal proposal = propose();
  const Bytes payload = payload_of(replies(bob(), proposal).at(0));
  Attempt attempt = open(proposal);
  const auto add = [&](Seat signer, FileKind kind, std::size_t round, Seat sender, const Id& view) {
    return attempt.add(
        committee().signed_by(signer, {kind, attempt.id(), round, sender}, view, payload));
  };
  constexpr FileKind kKind = FileKind::signing_message;
  EXPECT_TRUE(fails_with(add(kCarol, kKind, 1, kCarol, {}), Reason::not_authorised));
  EXPECT_TRUE(fails_with(add(kCarol, kKind, 1, 255, {}), Reason::not_authorised));
  EXPECT_TRUE(fails_with(add(kCarol, kKind, 1, kBob, {}), Reason::invalid_signature));
  EXPECT_TRUE(fails_with(add(kBob, kKind, 1, kAlice, {}), Reason::invalid_signature));
  EXPECT_TRUE(fails_with(add(kBob, FileKind::ceremony_message, 1, kBob, {}), Reason::wrong_scope));
  EXPECT_TRUE(fails_with(add(kBob, kKind, 0, kBob, {}), Reason::misbehaved));
  EXPECT_TRUE(fails_with(add(kBob, kKind, 4, kBob, {}), Reason::misbehaved));
  EXPECT_TRUE(fails_with(add(kBob, kKind, 1, kBob, {1}), Reason::misbehaved));
  EXPECT_EQ(attempt.progress().awaited, (Seats{kAlice, kBob}));
  must(add(kBob, kKind, 1, kBob, {}));
  EXPECT_EQ(attempt.progress().awaited, Seats{kAlice});
}

TEST_F(BadInput, ASecondVersionOfAMessageIsRefusedAndASecondSignatureIsNot) {
  const Proposal proposal = propose();
  const Messages first = replies(bob(), proposal);
  Attempt attempt = open(proposal, first);
  must(attempt.add(committee().altered(first.at(0), [](Bytes& /*same*/) {})));
  EXPECT_TRUE(fails_with(attempt.add(replies(other_bob(), proposal).at(0)), Reason::misbehaved,
                         "bob signed two different messages"));
  EXPECT_EQ(copy_of(attempt.impl().payload(1, kBob)), payload_of(first[0]));
}

TEST_F(BadInput, APayloadOfTheWrongLengthIsRefused) {
  const Proposal proposal = propose();
  const Messages messages = committee().answer(proposal);
  for (const Bytes& message : {messages[bob_1], messages[bob_2], messages[bob_3]}) {
    EXPECT_TRUE(is_malformed(proposal, message, [](Bytes& payload) { payload.clear(); }));
    EXPECT_TRUE(is_malformed(proposal, message, [](Bytes& payload) { payload.pop_back(); }));
    for (const std::size_t more : {std::size_t{1}, kZSize, kPackedRowsSize}) {
      EXPECT_TRUE(is_malformed(proposal, message,
                               [&](Bytes& payload) { payload.resize(payload.size() + more); }));
    }
  }
  EXPECT_TRUE(is_malformed(proposal, messages[bob_2], [](Bytes& w) { w.resize(kPackedRowsSize); }));
}

TEST_F(BadInput, ACoefficientMustBeBelowQ) {
  const Proposal proposal = propose();
  const Bytes opening = two_rounds(proposal)[bob_2];
  for (const std::size_t index : {0U, 1U, 255U, 1535U, 1536U, kSlots * 1536 - 1}) {
    const auto setting = [index](std::uint32_t value) -> Edit {
      return [=](Bytes& w) { set_coefficient(w, index, value); };
    };
    EXPECT_TRUE(open(proposal).add(committee().altered(opening, setting(8380416))));
    EXPECT_TRUE(is_malformed(proposal, opening, setting(8380417))) << index;
    EXPECT_TRUE(is_malformed(proposal, opening, setting((1U << 23) - 1))) << index;
  }
}

TEST_F(BadInput, ANonceCommitmentMustBeOfPrimeOrder) {
  const Proposal proposal = propose();
  const Bytes commitment = replies(bob(), proposal).at(0);
  test::Random random(1);
  const test::Bytes32 scalar = test::random_scalar(random);
  // No point has y = 2.
  std::vector<test::Bytes32> points = {{2}};
  for (std::size_t torsion = 0; torsion < 8; ++torsion) {
    points.push_back(test::small_order_points()[torsion]);
    if (torsion != 0) points.push_back(test::times_base(scalar, torsion));
  }
  for (const std::size_t offset : {sizeof(Id), sizeof(Id) + 32}) {
    const auto setting = [offset](const test::Bytes32& point) -> Edit {
      return [=](Bytes& payload) { put_at(payload, offset, point); };
    };
    EXPECT_TRUE(
        open(proposal).add(committee().altered(commitment, setting(test::times_base(scalar)))));
    for (const test::Bytes32& point : points) {
      EXPECT_TRUE(is_malformed(proposal, commitment, setting(point))) << to_hex(point);
    }
  }
}

TEST_F(BadInput, AResponseHasAReducedScalarAndAnExactBitmap) {
  const Proposal proposal = propose();
  const Bytes response = committee().answer(proposal)[bob_3];
  const auto shaped = [](std::uint8_t bitmap, std::size_t count) -> Edit {
    return [=](Bytes& payload) {
      payload.resize(kScalarSize + 1 + count * kZSize);
      payload[kScalarSize] = bitmap;
    };
  };
  EXPECT_TRUE(open(proposal).add(committee().altered(response, shaped(0b101, 2))));
  EXPECT_TRUE(is_malformed(proposal, response, shaped(0b101, 1)));
  EXPECT_TRUE(is_malformed(proposal, response, shaped(0b101, 3)));
  for (const std::uint8_t padded : Bytes{0b0000'1101, 0b1000'0101}) {
    EXPECT_TRUE(is_malformed(proposal, response, shaped(padded, 2)));
    EXPECT_TRUE(is_malformed(proposal, response, shaped(padded, 3)));
  }
  EXPECT_TRUE(is_malformed(proposal, response, [](Bytes& payload) { put_at(payload, 0, kOrder); }));
}

TEST_F(BadInput, ForgedJunkAccusesNobodyAndDestroysNothing) {
  const Proposal proposal = propose();
  const Messages messages = two_rounds(proposal);
  Attempt attempt = open(proposal, {messages[alice_1], messages[bob_1], messages[alice_2]});
  const Bytes& genuine = messages[bob_2];
  // All of the frame's front, and then samples of the payload and of both signatures.
  for (std::size_t at = 0; at < genuine.size();
       at += at < 128 || at + 300 > genuine.size() ? 1 : 199) {
    Bytes junk = genuine;
    junk[at] ^= 1;
    const Result<void> added = attempt.add(junk);
    ASSERT_FALSE(added) << at;
    EXPECT_NE(added.error().reason, Reason::misbehaved) << at;
  }
  EXPECT_FALSE(must(alice().advance(attempt)));

  must(attempt.add(genuine));
  next_of(alice(), attempt);
  next_of(bob(), attempt);
  EXPECT_EQ(must(attempt.blame()), Seats());
}

using Blame = WithKey;

// With the most slots, a signer rejects them all less than once in 10^8.
TEST_F(Blame, AnAlteredResponseNamesItsSenderAlone) {
  Committee four(3, 4);
  four.make_key();
  const Proposal proposal = four.propose({kAlice, kCarol, kDave});
  const Messages honest = four.answer(proposal);
  EXPECT_EQ(must(four.open(proposal, honest).blame()), Seats());
  for (const Edit& edit : {nudge_each_z(proposal), Edit(nudge_scalar)}) {
    for (std::size_t i = 0; i < 3; ++i) {
      Messages messages = honest;
      messages[6 + i] = four.altered(messages[6 + i], edit);
      const Attempt attempt = four.open(proposal, messages);
      const Seat culprit = proposal.signers[i];
      EXPECT_EQ(must(attempt.blame()), Seats{culprit});
      EXPECT_TRUE(fails_with(attempt.combine(), Reason::misbehaved,
                             "the response of " + std::string(kNames[culprit]) + " is"));
    }
  }
  Messages messages = honest;
  messages[6] = four.altered(messages[6], nudge_scalar);
  messages[8] = four.altered(messages[8], [](Bytes& payload) { payload.back() ^= 1; });
  EXPECT_EQ(must(four.open(proposal, messages).blame()), (Seats{kAlice, kDave}));
}

TEST_F(Blame, HonestSignersAreNeverNamed) {
  for (const Seats& signers : {Seats{kAlice, kBob}, Seats{kAlice, kCarol}, Seats{kBob, kCarol}}) {
    for (const std::uint32_t slots : {1U, 8U, 9U, 34U}) {
      const Proposal proposal = committee().propose(signers, slots);
      const Attempt attempt = open(proposal, committee().answer(proposal));
      EXPECT_EQ(must(attempt.blame()), Seats());
      const Result<Bytes> signature = attempt.combine();
      EXPECT_TRUE(signature ? verifies(group(), *signature)
                            : signature.error().reason == Reason::no_signature);
    }
  }
}

TEST_F(Blame, RejectingEverySlotLooksLikeBadLuck) {
  const Proposal proposal = propose(8);
  Messages messages = committee().answer(proposal);
  messages[bob_3] = committee().altered(messages[bob_3], [](Bytes& payload) {
    payload.resize(kScalarSize);
    payload.push_back(0);
  });
  EXPECT_TRUE(fails_with(open(proposal, messages).combine(), Reason::no_signature));
  EXPECT_EQ(must(open(proposal, messages).blame()), Seats());
}

// Under other challenges than those that she answered, Alice's response would look false.
TEST_F(Blame, TellingTheCombinerAnotherStoryCannotFrameASigner) {
  const Proposal proposal = propose(0);
  const Messages real = committee().answer(proposal);
  const Messages hers = {real[alice_1], real[alice_2], real[alice_3]};
  const Messages other = replies(other_bob(), proposal, {real[alice_1]});
  const Message opening = must(Message::parse(other.at(1)));
  Heading last = opening.frame.heading;
  last.round = 3;
  const Bytes response =
      committee().signed_by(kBob, last, opening.frame.view, payload_of(real[bob_3]));

  const Attempt retold = open(proposal, hers + other + Messages{response});
  EXPECT_TRUE(fails_with(retold.blame(), Reason::diverged));
  EXPECT_TRUE(fails_with(retold.combine(), Reason::diverged));

  const Bytes other_w =
      committee().altered(real[bob_2], [&](Bytes& w) { w = copy_of(opening.payload); });
  const Attempt reopened = open(proposal, hers + Messages{real[bob_1], other_w, real[bob_3]});
  EXPECT_TRUE(fails_with(reopened.blame(), Reason::misbehaved, "bob revealed"));
  EXPECT_TRUE(fails_with(reopened.combine(), Reason::misbehaved, "bob revealed"));

  // The same W, with other nonces for FROST.
  const Bytes other_nonces = committee().altered(real[bob_1], [&](Bytes& payload) {
    put_at(payload, sizeof(Id), ByteView(payload_of(other[0])).subspan(sizeof(Id)));
  });
  const Attempt renonced = open(proposal, hers + Messages{other_nonces, real[bob_2], real[bob_3]});
  EXPECT_TRUE(fails_with(renonced.blame(), Reason::diverged));
}

}  // namespace
}  // namespace twinseal::settle::threshold
