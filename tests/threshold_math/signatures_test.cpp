// That verifiers which know nothing of committees accept each half of a committee's signature.
#include <gtest/gtest.h>
#include <sodium.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include <twinseal/settle/threshold/party.hpp>

#include "mldsa/message.hpp"
#include "support/oracles.hpp"
#include "support/results.hpp"
#include "threshold_math/committee.hpp"
#include "threshold_math/table.hpp"

namespace twinseal::settle::threshold {
namespace {

using test::must;

constexpr std::string_view kLabel = "COMPSIG-MLDSA65-Ed25519-SHA512";
constexpr std::string_view kText = "pay 100 to the bearer";
constexpr std::string_view kContext = "treasury";

// M′ of the composite.
std::string representative_of(std::string_view message, std::string_view context) {
  return std::string("CompositeAlgorithmSignatures2025")
      .append(kLabel)
      .append(1, static_cast<char>(context.size()))
      .append(context)
      .append(text_of(test::openssl_hash("SHA512", bytes_of(message), 64)));
}

void expect_halves(bool valid, const PublicKey& key, ByteView signature,
                   const std::string& representative) {
  const ByteView message = bytes_of(representative);
  EXPECT_EQ(test::accepts_ml_dsa_65(key.ml_dsa(), message, bytes_of(kLabel), signature.first(3309)),
            valid);
  EXPECT_EQ(crypto_sign_verify_detached(signature.last(64).data(), message.data(), message.size(),
                                        key.ed25519().data()) == 0,
            valid);
}

void expect_signature(const PublicKey& key, ByteView signature) {
  ASSERT_EQ(signature.size(), 3309U + 64);
  expect_halves(true, key, signature, representative_of(kText, kContext));
  expect_halves(false, key, signature, representative_of("pay 900 to the bearer", kContext));
  expect_halves(false, key, signature, representative_of(kText, "treasurer"));
  EXPECT_FALSE(test::accepts_ml_dsa_65(key.ml_dsa(), bytes_of(representative_of(kText, kContext)),
                                       {}, signature.first(3309)));
}

void expect_to_sign(const TableRow& row, const std::vector<Set>& signing_sets) {
  const KnownCommittee committee(row.t, row.n);
  const std::string message = representative_of(kText, kContext);
  const mldsa::Hash mu =
      mldsa::Message::pure(bytes_of(message), bytes_of(kLabel)).mu(committee.key().tr());
  test::Random random(1);
  for (const Set signers : signing_sets) {
    SCOPED_TRACE(testing::Message() << row << ", signers " << signers);
    Bytes signature = committee.sign_ml_dsa(signers, mu, random);
    const Bytes ed25519 = committee.sign_ed25519(signers, bytes_of(message), random);
    signature.insert(signature.end(), ed25519.begin(), ed25519.end());
    expect_signature(committee.group().public_key(), signature);
  }
}

TEST(OutsideVerifiers, AcceptSmallCommittees) {
  for (const TableRow& row : kTable) {
    if (row.n <= 4) expect_to_sign(row, sets_of_size(row.t, row.n));
  }
  expect_to_sign(table_row(3, 5), {0b10101});
  expect_to_sign(table_row(3, 7), {0b1001010});
  expect_to_sign(table_row(2, 8), {0b10000100});
}

using LongOutsideVerifiers = testing::TestWithParam<TableRow>;
INSTANTIATE_TEST_SUITE_P(Table, LongOutsideVerifiers, testing::ValuesIn(kTable),
                         testing::PrintToStringParamName());

TEST_P(LongOutsideVerifiers, AcceptEverySigningSet) {
  const TableRow& row = GetParam();
  std::vector<Set> sets = sets_of_size(row.t, row.n);
  // The costliest rows sign with three sets each.
  if (row.p < 0.002) sets = {sets.front(), sets[sets.size() / 2], sets.back()};
  expect_to_sign(row, sets);
}

// Through the public API alone.
class WholeCommittee : public testing::TestWithParam<TableRow> {
 protected:
  void SetUp() override {
    if (!must(runtime()).has_openssl_backend) GTEST_SKIP() << "this needs OpenSSL 3.5";
    std::string name = testing::TempDir() + "twinseal-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  Group make_key() {
    std::vector<Member> members;
    std::vector<Seat> seats;
    for (Seat seat = 0; seat < GetParam().n; ++seat) {
      const std::string name = "seat" + std::to_string(seat);
      members.push_back(parties_.emplace_back(must(Party::create(folder_ / name, name))).member());
      seats.push_back(seat);
    }
    Ceremony ceremony(must(Plan::create(GetParam().t, members)));
    take_turns(ceremony, seats);
    return must(ceremony.group());
  }

  // The parties draw their own randomness. All these attempts fail with a chance under 2^-47.
  Bytes sign(const Group& group, const std::vector<Seat>& signers) {
    for (int attempts = 0; attempts < 50; ++attempts) {
      Proposal proposal =
          must(Proposal::create(group, signers, bytes_of(kText), bytes_of(kContext)));
      proposal.slots = group.plan().size().even_slots;
      Attempt attempt = must(Attempt::open(group, proposal));
      take_turns(attempt, signers);
      Result<Bytes> signature = attempt.combine();
      if (!test::fails_with(signature, Reason::no_signature)) return must(std::move(signature));
    }
    return {};
  }

 private:
  template <class Kind>
  void take_turns(Kind& exchange, const std::vector<Seat>& seats) {
    for (const Seat seat : seats) must(parties_[seat].approve(exchange));
    // A ceremony takes one more turn, to store the shares.
    for (std::size_t turn = 0; turn <= Kind::kRounds; ++turn) {
      for (const Seat seat : seats) must(parties_[seat].advance(exchange));
    }
  }

  std::filesystem::path folder_;
  std::vector<Party> parties_;
};

INSTANTIATE_TEST_SUITE_P(Small, WholeCommittee, testing::Values(table_row(2, 3)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Long, WholeCommittee, testing::ValuesIn(kTable),
                         testing::PrintToStringParamName());

TEST_P(WholeCommittee, MakesAKeyAndASignatureThatOutsideVerifiersAccept) {
  const Group group = make_key();
  const Set signers = sets_of_size(GetParam().t, GetParam().n).back();
  expect_signature(group.public_key(), sign(group, seats_in(signers)));
}

}  // namespace
}  // namespace twinseal::settle::threshold
