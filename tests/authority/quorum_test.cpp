#include <numeric>

#include "authority/fixture.hpp"
#include "hash/shake.hpp"

namespace twinseal::settle {
namespace {

class Quorums : public testing::TestWithParam<QuorumKind> {
 public:
  [[nodiscard]] Result<Committee> changed(void (*change)(QuorumPolicy&)) const {
    return Committee::create(with(committee.policy(), change));
  }
  [[nodiscard]] Result<void> verify_altered(void (*change)(Approval&)) const {
    return committee.verify(with(approval, change), message, kNow);
  }

  Committee committee = must(Committee::create(a_policy(GetParam(), 3, 7)));
  Bytes message = must(an_input().encode());
  Approval approval = approval_by(committee, {1, 4, 7}, message);
  bool zkfmi = GetParam() == QuorumKind::zkfmi;
};

INSTANTIATE_TEST_SUITE_P(EachKind, Quorums,
                         testing::Values(QuorumKind::certificate, QuorumKind::zkfmi));

using PolicyChange = void (*)(QuorumPolicy&);
using PolicyChanges = std::initializer_list<PolicyChange>;

TEST_P(Quorums, FormsComeBackWhole) {
  EXPECT_EQ(must(Committee::parse(must(committee.json()))), committee);
  EXPECT_EQ(must(Approval::parse(must(approval.json()))), approval);
  const Bytes bytes = must(approval.encode());
  EXPECT_EQ(must(Approval::decode(bytes)), approval);
  EXPECT_EQ(bytes.size(), zkfmi ? 56U + (3 * (3319 + 8)) : 72U + (3 * 3375));
  EXPECT_EQ(must(committee.verify_instruction(approval, message, expecting())), an_input());
}

TEST_P(Quorums, BadPoliciesAreRefused) {
  for (const PolicyChange change : PolicyChanges{
           [](QuorumPolicy& p) { p.epoch = 0; }, [](QuorumPolicy& p) { p.context.clear(); },
           [](QuorumPolicy& p) { p.context.resize(1025); },
           [](QuorumPolicy& p) { p.threshold = 0; }, [](QuorumPolicy& p) { p.threshold = 8; },
           [](QuorumPolicy& p) { p.members.clear(); },
           [](QuorumPolicy& p) { p.classical_binding.fill(9 - p.classical_binding[0]); },
           [](QuorumPolicy& p) { p.members.resize(p.kind == QuorumKind::zkfmi ? 65 : 257); }}) {
    EXPECT_TRUE(fails_with(changed(change), invalid_encoding, "a policy"));
  }
  for (const PolicyChange change : PolicyChanges{
           [](QuorumPolicy& p) { p.members[0].node = 0; },
           [](QuorumPolicy& p) { p.members[1].node = 1; },
           [](QuorumPolicy& p) { std::swap(p.members[1], p.members[2]); },
           [](QuorumPolicy& p) { p.members[1].key.purpose = Purpose::quote; },
           [](QuorumPolicy& p) {
             p.members[1].key = record_of("x", key(1, Suite::zkfmi_hybrid).public_key());
           },
           [](QuorumPolicy& p) { p.members[1].key.participant_id = "m1"; },
           [](QuorumPolicy& p) { p.members[1].key.key_id = "venue/m1"; },
           [](QuorumPolicy& p) { p.members[1].key.public_key = p.members[0].key.public_key; },
           [](QuorumPolicy& p) { p.members[1].key.public_key.pop_back(); }}) {
    EXPECT_TRUE(fails_with(changed(change), invalid_key));
  }
  EXPECT_TRUE(
      fails_with(changed([](QuorumPolicy& p) { p.members[1].key.not_after = 1; }), invalid_time));
  EXPECT_TRUE(changed([](QuorumPolicy& p) { p.members[6].node = 65535; }));
}

TEST_P(Quorums, AnyChangeOfPolicyVoidsAnApproval) {
  for (const PolicyChange change :
       PolicyChanges{[](QuorumPolicy& p) { ++p.epoch; }, [](QuorumPolicy& p) { --p.threshold; },
                     [](QuorumPolicy& p) { p.context.push_back(0); },
                     [](QuorumPolicy& p) { p.members.erase(p.members.begin() + 1); },
                     [](QuorumPolicy& p) { p.members[1].key.revoked_at = 5000; },
                     [](QuorumPolicy& p) { p.members[1].key.dekyx_binding = ""; }}) {
    const Committee other = must(changed(change));
    EXPECT_TRUE(fails_with(other.verify_archived(approval, message), invalid_signature));
    // Nor does relabelling it help.
    const Approval relabelled{approval.kind, other.policy().epoch, copy_of(other.hash()),
                              approval.signatures};
    EXPECT_TRUE(
        fails_with(other.verify_archived(relabelled, message), invalid_signature, "member 1"));
  }
}

TEST_P(Quorums, EverySignerCountsOnceAndMustHold) {
  EXPECT_TRUE(fails_with(verify_altered([](Approval& a) { a.signatures.pop_back(); }),
                         invalid_signature, "needs 3"));
  EXPECT_TRUE(fails_with(verify_altered([](Approval& a) { a.signatures.resize(8); }),
                         invalid_signature, "lists 8"));
  EXPECT_TRUE(fails_with(verify_altered([](Approval& a) { a.signatures[1] = a.signatures[0]; }),
                         duplicate_key));
  EXPECT_TRUE(fails_with(verify_altered([](Approval& a) { std::ranges::reverse(a.signatures); }),
                         duplicate_key));
  EXPECT_TRUE(
      fails_with(verify_altered([](Approval& a) { a.signatures[0].node = 0; }), duplicate_key));
  EXPECT_TRUE(fails_with(verify_altered([](Approval& a) { a.signatures[2].node = 8; }), not_found));
  EXPECT_TRUE(
      fails_with(verify_altered([](Approval& a) { a.signatures[1].key = KeyName{"venue/m4", 2}; }),
                 invalid_key));
  EXPECT_TRUE(fails_with(
      verify_altered([](Approval& a) { a.signatures[1].signature = a.signatures[0].signature; }),
      invalid_signature, "member 4"));
  EXPECT_TRUE(fails_with(verify_altered([](Approval& a) {
                           a.kind = a.kind == QuorumKind::zkfmi ? QuorumKind::certificate
                                                                : QuorumKind::zkfmi;
                         }),
                         invalid_signature));
  // The earlier signer's fault is the one reported.
  EXPECT_TRUE(fails_with(verify_altered([](Approval& a) {
                           a.signatures[0].signature[5] ^= 1;
                           a.signatures[2].node = 8;
                         }),
                         invalid_signature, "member 1"));

  Approval surplus = approval_by(committee, {1, 2, 3, 4}, message);
  surplus.signatures.back().signature.back() ^= 1;
  EXPECT_TRUE(fails_with(committee.verify(surplus, message, kNow), invalid_signature, "member 4"));
  EXPECT_TRUE(fails_with(committee.verify(approval, bytes_of("other"), kNow), invalid_signature));
}

TEST_P(Quorums, OnlyALiveCheckHasAClock) {
  EXPECT_TRUE(fails_with(committee.verify(approval, message, 99), not_yet_valid));
  EXPECT_TRUE(fails_with(committee.verify(approval, message, 2000), expired));
  EXPECT_TRUE(
      fails_with(committee.verify_instruction(approval, message, expecting(1500)), expired));
  const Committee ending =
      must(changed([](QuorumPolicy& p) { p.members[3].key.revoked_at = 1200; }));
  const Approval before = approval_by(ending, {1, 4, 7}, message);
  EXPECT_TRUE(ending.verify(before, message, 1199));
  EXPECT_TRUE(fails_with(ending.verify(before, message, 1200), revoked, "member 4"));
  EXPECT_TRUE(ending.verify(approval_by(ending, {1, 2, 7}, message), message, 1200));
  EXPECT_TRUE(ending.verify_archived(before, message));
}

TEST_P(Quorums, SharesAreCheckedAsTheyAreMade) {
  const SigningKey& first = key(1, committee.suite());
  EXPECT_TRUE(fails_with(committee.sign_share(8, first, message, kNow), not_found));
  EXPECT_TRUE(fails_with(committee.sign_share(1, first, message, 2000), expired));
  EXPECT_TRUE(fails_with(committee.sign_share(2, first, message, kNow), invalid_key));
  EXPECT_TRUE(fails_with(committee.sign_share(1, first, {}, kNow), invalid_encoding));
  EXPECT_TRUE(committee.sign_share(1, first, Bytes(kMaxMessageSize), kNow));
  EXPECT_TRUE(fails_with(committee.sign_share(1, first, Bytes(kMaxMessageSize + 1), kNow),
                         invalid_encoding));

  // A member's own signature of the instruction is no vote for it.
  EXPECT_TRUE(
      fails_with(committee.attach_share(1, must(first.sign(kSettlement, message)), message, kNow),
                 invalid_signature));
  const Bytes signature = must(first.sign(kSettlement, must(committee.prepare_share(1, message))));
  const Approval share = must(committee.attach_share(1, signature, message, kNow));
  EXPECT_TRUE(fails_with(committee.verify(share, message, kNow), invalid_signature));
  const std::array unsorted = {share_by(committee, 2, message), share,
                               share_by(committee, 3, message)};
  EXPECT_TRUE(fails_with(committee.assemble(unsorted, message, kNow), duplicate_key));
  EXPECT_TRUE(fails_with(
      committee.verify_share(with(share, [](Approval& a) { a.signatures.clear(); }), message, kNow),
      invalid_signature));
}

TEST_P(Quorums, ACommitteeApprovesOnlyItsOwnKindOfInstruction) {
  const Bytes order = must(with(an_input(), [](auto& in) { in.kind = Purpose::order; }).encode());
  const Expectation expected = with(expecting(), [](Expectation& e) { e.kind = Purpose::order; });
  EXPECT_TRUE(fails_with(
      committee.verify_instruction(approval_by(committee, {1, 2, 3}, order), order, expected),
      invalid_purpose));
  EXPECT_TRUE(
      fails_with(committee.verify_instruction(
                     approval, message, with(expecting(), [](auto& e) { e.scope.network = "x"; })),
                 wrong_scope));
}

TEST_P(Quorums, OnlyExactBytesDecode) {
  const Bytes good = must(approval.encode());
  const std::size_t count_at = zkfmi ? 55 : 71;
  const auto decode_with = [&](std::size_t at, std::uint8_t value) {
    return Approval::decode(with(good, [&](Bytes& bytes) { bytes[at] = value; }));
  };
  EXPECT_TRUE(fails_with(decode_with(0, 'X'), invalid_encoding));
  EXPECT_TRUE(fails_with(decode_with(9, 2), unknown_version));
  EXPECT_TRUE(fails_with(decode_with(11, 3), unsupported_suite));
  EXPECT_TRUE(fails_with(decode_with(11, 99), unsupported_suite));
  EXPECT_TRUE(fails_with(decode_with(13, 2), unknown_version));
  EXPECT_TRUE(fails_with(decode_with(21, 0), invalid_encoding, "epoch"));
  EXPECT_TRUE(fails_with(decode_with(count_at, 2), invalid_encoding, "after its end"));
  EXPECT_TRUE(fails_with(decode_with(count_at - 1, 255), invalid_encoding, "cut short"));
  EXPECT_TRUE(fails_with(decode_with(count_at + 2, 4), invalid_encoding, "order"));
  EXPECT_TRUE(
      fails_with(Approval::decode(Bytes(kMaxApprovalSize + 1)), invalid_encoding, "at most"));
  for (std::size_t size = 0; size < good.size(); size += size < 100 ? 1 : 97) {
    EXPECT_TRUE(fails_with(Approval::decode(ByteView(good).first(size)), invalid_encoding));
  }
  using Change = void (*)(Approval&);
  for (const Change change :
       std::initializer_list<Change>{[](Approval& a) { std::ranges::fill(a.committee, 0); },
                                     [](Approval& a) { a.signatures.clear(); },
                                     [](Approval& a) { a.signatures[0].key = KeyName{"\n"}; },
                                     [](Approval& a) { a.signatures[0].key = KeyName{"k", 0}; },
                                     [](Approval& a) { a.signatures[0].signature.pop_back(); }}) {
    EXPECT_TRUE(fails_with(with(approval, change).encode(), invalid_encoding));
  }
}

TEST_P(Quorums, NoBitOfAnApprovalIsFree) {
  const Bytes good = must(approval.encode());
  test::Random random(8);
  for (std::size_t i = 0; i < 300; ++i) {
    Bytes bytes = good;
    random.flip_a_bit(i < 100 ? std::span(bytes).subspan(i, 1) : bytes);
    const Result<Approval> altered = Approval::decode(bytes);
    EXPECT_FALSE(altered && committee.verify_archived(*altered, message)) << i;
  }
}

TEST_P(Quorums, TheLargestCommitteeSigns) {
  const std::uint16_t size = zkfmi ? 64 : 256;
  const Committee largest = must(Committee::create(a_policy(GetParam(), size, size)));
  EXPECT_EQ(must(Committee::parse(must(largest.json()))), largest);
  std::vector<std::uint16_t> everyone(size);
  std::iota(everyone.begin(), everyone.end(), 1);
  Approval all = must(Approval::decode(must(approval_by(largest, everyone, message).encode())));
  EXPECT_TRUE(largest.verify(all, message, kNow));
  all.signatures.back().signature[0] ^= 1;
  EXPECT_TRUE(fails_with(largest.verify(all, message, kNow), invalid_signature));
}

TEST(Certificates, MembersShareNoHalf) {
  const QuorumPolicy policy = a_policy(QuorumKind::certificate, 2, 2);
  const Bytes& first = policy.members[0].key.public_key;
  for (const auto& [start, size] : {std::pair(0, 1952), std::pair(1952, 32)}) {
    QuorumPolicy spliced = policy;
    std::copy_n(first.begin() + start, size, spliced.members[1].key.public_key.begin() + start);
    EXPECT_TRUE(fails_with(Committee::create(spliced), invalid_key, "half"));
  }
}

TEST(Certificates, AShareSignsWhatTheFormatSays) {
  const Committee committee = must(Committee::create(a_policy(QuorumKind::certificate, 1, 1)));
  const auto hex = [](std::string_view text) { return to_hex(bytes_of(text)); };
  const Bytes roster = test::unhex(
      hex("TWINSEAL:QUORUM-ROSTER:v1") + "0001" + "0000000000000003" + "0002" + "00000005" +
      hex("venue") + "0001" + "0001" + "0001" + "00000002" + hex("m1") + "00000008" +
      hex("venue/m1") + "74010001" + "00000001" + "0002" + "000007c0" +
      to_hex(key(1).public_key().bytes()) + "0000000000000064" + "00000000000007d0" + "00" + "00");
  Bytes digest(48);
  hash::shake({.input = {roster}, .output = digest});
  EXPECT_EQ(to_hex(committee.hash()), to_hex(digest));
  EXPECT_EQ(to_hex(must(committee.prepare_share(1, bytes_of("m")))),
            hex("TWINSEAL:QUORUM-SHARE:v1") + to_hex(digest) + "0001" + "0000000000000003" +
                "00000001" + hex("m"));
}

}  // namespace
}  // namespace twinseal::settle
