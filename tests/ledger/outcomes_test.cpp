// The page's table of outcomes. Where a case breaks two rules, the earlier must give the reason.
#include "ledger/chain.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

struct Refusal {
  Body body;
  std::string reason;
};

// All in one block, which then must have changed nothing but sequence numbers.
void expect_refusals(Chain& chain, const std::vector<Refusal>& cases) {
  Requests requests;
  Names reasons;
  requests.reserve(cases.size());
  reasons.reserve(cases.size());
  for (const auto& [body, reason] : cases) {
    requests.push_back(chain.request(body));
    reasons.push_back(reason);
  }
  const auto without_parties = [](page::Rows rows) {
    std::erase_if(rows, [](const auto& row) { return row.first.starts_with("party/"); });
    return rows;
  };
  const page::Rows before = without_parties(chain.rows);
  EXPECT_EQ(chain.submit(requests), reasons);
  EXPECT_TRUE(without_parties(chain.rows) == before);
}

TEST(Outcomes, GovernanceIsRefusedForThePagesReasons) {
  Market chain;
  const Roster classical = a_roster("c", 1, 1, Suite::ed25519);
  NewEpoch same = chain.next_epoch();
  same.profile.epoch = 0;
  NewEpoch skipping = chain.next_epoch();
  skipping.profile.epoch = 2;
  expect_refusals(
      chain,
      {{chain.enrolment("pit"), "already_exists"},
       {chain.enrolment(chain.record("pit", "pit.1", Suite::ml_dsa_65)), "already_exists"},
       {chain.enrolment(chain.record("dave", "dave.1", Suite::ml_dsa_65)), "unsupported_suite"},
       {chain.enrolment("alice"), "duplicate_key"},
       {chain.rotation("alice.1", "alice.2", Suite::zkfmi_hybrid), "unsupported_suite"},
       {chain.rotation("alice.1", "bob.1"), "duplicate_key"},
       {Revoke{"nobody.1", 0}, "not_found"},
       {RegisterAsset{"BOND", 3}, "already_exists"},
       {AddIssuer{"GOLD", "mint"}, "not_found"},
       {AddIssuer{"BOND", "nobody"}, "not_found"},
       {AddIssuer{"BOND", "pit"}, "not_found"},
       {AddIssuer{"BOND", "mint"}, "already_exists"},
       {RemoveIssuer{"GOLD", "mint"}, "not_found"},
       {RemoveIssuer{"BOND", "nobody"}, "not_found"},
       {RemoveIssuer{"BOND", "alice"}, "not_found"},
       {RegisterVenue{"alice", classical}, "already_exists"},
       {RegisterVenue{"hall", classical}, "unsupported_suite"},
       {same, "invalid_argument"},
       {skipping, "invalid_argument"}});
}

TEST(Outcomes, TheRegistrysRulesHold) {
  Market chain;
  chain.modelled = false;
  Enrol unproven = chain.enrolment("dave");
  unproven.request.proof[100] ^= 1U;
  Enrol foreign = chain.enrolment("dave");
  foreign.request.network = "other";
  must(foreign.request.sign(key_named("dave.1")));
  Enrol borrowed = chain.enrolment("dave");
  borrowed.request.record.public_key = copy_of(key_named("alice.1").public_key().bytes());
  must(borrowed.request.sign(key_named("alice.1")));
  Rotate one_sided = chain.rotation("alice.1", "alice.2");
  one_sided.successor.rotation_proof->old_to_new[100] ^= 1U;
  expect_refusals(chain, {{unproven, "invalid_proof"},
                          {foreign, "wrong_scope"},
                          {borrowed, "duplicate_key"},
                          {one_sided, "invalid_signature"}});
  // It ends at the block's time. Its row then has no binding and no rotation proof.
  chain.settle(Revoke{"bob.1", 0});
  EXPECT_TRUE(chain.rows.at("registry/key/venue/bob.1")
                  .ends_with(page::u8(1) + page::u64(kNow) + page::u16(0)));
  expect_refusals(chain, {{chain.rotation("bob.1", "bob.2"), "revoked"}});
}

TEST(Outcomes, ABlockStartsOneEpochAtMost) {
  Chain chain;
  const NewEpoch first = chain.next_epoch();
  NewEpoch second = first;
  second.profile.epoch = 2;
  EXPECT_EQ(chain.submit({chain.request(first), chain.request(first), chain.request(second)}),
            (Names{"settled", "invalid_argument", "invalid_argument"}));
  EXPECT_EQ(chain.run(second), "settled");
}

TEST(Outcomes, PaymentsAreRefusedForThePagesReasons) {
  Market chain;
  expect_refusals(chain, {{Issue{"alice", "nobody", "GOLD", 1}, "not_found"},
                          {Issue{"alice", "nobody", "BOND", kMost}, "not_authorised"},
                          {Issue{"mint", "nobody", "BOND", kMost - 1999}, "amount_overflow"},
                          {Issue{"mint", "nobody", "BOND", 1}, "not_found"},
                          {Issue{"mint", "pit", "BOND", 1}, "not_found"},
                          {Redeem{"alice", "GOLD", 1}, "not_found"},
                          {Redeem{"alice", "BOND", 5000}, "not_authorised"},
                          {Redeem{"mint", "BOND", 1}, "insufficient_funds"},
                          {Transfer{"alice", "bob", "GOLD", 1}, "not_found"},
                          {Transfer{"alice", "nobody", "CASH", 1001}, "not_found"},
                          {Transfer{"alice", "pit", "CASH", 1}, "not_found"},
                          {a_transfer(1001), "insufficient_funds"},
                          {Dvp{"alice", "bob", "GOLD", 1, "CASH", 1001}, "not_found"},
                          {Dvp{"alice", "bob", "BOND", 1, "GOLD", 1}, "not_found"},
                          {Dvp{"alice", "bob", "BOND", 1001, "GOLD", 1}, "insufficient_funds"},
                          {Dvp{"alice", "bob", "BOND", 1, "CASH", 1001}, "insufficient_funds"}});
}

TEST(Outcomes, PaymentsMoveWhatTheySay) {
  Market chain;
  chain.settle(Issue{"mint", "mint", "BOND", 7});
  EXPECT_EQ(chain.moved(), (Movements{{"BOND", 7, "", "mint"}}));
  chain.settle(Redeem{"mint", "BOND", 7});
  EXPECT_EQ(chain.moved(), (Movements{{"BOND", 7, "mint", ""}}));
  chain.settle(a_dvp());
  EXPECT_EQ(chain.moved(), (Movements{{"BOND", 10, "alice", "bob"}, {"CASH", 25, "bob", "alice"}}));
  chain.settle(a_transfer(1025));
  EXPECT_FALSE(chain.rows.contains("balance/alice/CASH"));
  chain.settle(RemoveIssuer{"BOND", "mint"});
  EXPECT_EQ(chain.run(Issue{"mint", "mint", "BOND", 7}), "not_authorised");
}

TEST(Outcomes, ReservationsAreRefusedForThePagesReasons) {
  Market chain(with(a_charter(), [](Charter& c) { c.profile.limits.open_reservations = 1; }));
  const Hash sale = chain.settle(selling(600));
  expect_refusals(
      chain,
      {{Reserve{"alice", "hall", Side::sell, "BOND", 1, "CASH", {1, 1}, kNow}, "not_found"},
       {Reserve{"alice", "bob", Side::sell, "BOND", 1, "CASH", {1, 1}, kNow}, "not_found"},
       {Reserve{"alice", "pit", Side::buy, "GOLD", 1, "CASH", {1, 1}, kNow}, "not_found"},
       {Reserve{"alice", "pit", Side::sell, "BOND", 1, "GOLD", {1, 1}, kNow}, "not_found"},
       {selling(1, {1, 1}, kNow), "expired"},
       {Reserve{"alice", "pit", Side::buy, "BOND", kMost, "CASH", {2, 1}, kFar}, "limit_exceeded"},
       {buying(std::uint64_t{1} << 63U, {2, 1}), "amount_overflow"},
       {buying(kMost, {kMost, kMost}), "insufficient_funds"},
       {buying(2, {1, 3}), "limit_crossed"},
       {buying(1001), "insufficient_funds"},
       {Transfer{"alice", "bob", "BOND", 401}, "insufficient_funds"},
       {Cancel{"bob", Hash{}}, "not_found"},
       {Cancel{"bob", sale}, "not_authorised"}});
  chain.settle(Cancel{"alice", sale});
  EXPECT_EQ(chain.moved(), (Movements{{"BOND", 600, "alice/reserved", "alice"}}));
  EXPECT_EQ(chain.run(Cancel{"alice", sale}), "not_found");
  EXPECT_EQ(chain.run(selling(1000, {1, 1}, kNow + 1)), "settled");
}

TEST(Outcomes, FillsAreRefusedForThePagesReasons) {
  Market chain;
  chain.settle(RegisterAsset{"GOLD", 0});
  const Hash sale = chain.settle(selling(10, {2, 1}));
  const Hash purchase = chain.settle(buying(20, {3, 1}));
  const Hash small = chain.settle(buying(5, {3, 1}));
  const Hash elsewhere = chain.settle(with(buying(10), [](Reserve& r) { r.venue = "ring"; }));
  const Hash own = chain.settle(with(buying(10), [](Reserve& r) { r.owner = "alice"; }));
  const Hash gold = chain.settle(with(buying(10), [](Reserve& r) { r.asset = "GOLD"; }));
  const Hash for_gold = chain.settle(with(selling(10), [](Reserve& r) { r.cash = "GOLD"; }));
  const Hash rival = chain.settle(with(selling(10), [](Reserve& r) { r.owner = "bob"; }));
  const Price wild = {9, 1};
  expect_refusals(chain, {{Fill{"pit", Hash{}, elsewhere, 1, wild}, "not_found"},
                          {Fill{"ring", sale, Hash{}, 1, wild}, "not_authorised"},
                          {Fill{"pit", sale, Hash{}, 1, wild}, "not_found"},
                          {Fill{"pit", sale, elsewhere, 1, wild}, "not_authorised"},
                          {Fill{"pit", purchase, sale, 1, wild}, "order_mismatch"},
                          {Fill{"pit", sale, rival, 1, wild}, "order_mismatch"},
                          {Fill{"pit", own, purchase, 1, wild}, "order_mismatch"},
                          {Fill{"pit", sale, own, 1, wild}, "order_mismatch"},
                          {Fill{"pit", sale, gold, 1, wild}, "order_mismatch"},
                          {Fill{"pit", for_gold, purchase, 1, wild}, "order_mismatch"},
                          {Fill{"pit", sale, purchase, 11, wild}, "order_mismatch"},
                          {Fill{"pit", sale, small, 6, wild}, "order_mismatch"},
                          // Rounding would bring these two within the limits.
                          {Fill{"pit", sale, purchase, 1, {199, 100}}, "limit_crossed"},
                          {Fill{"pit", sale, purchase, 1, {301, 100}}, "limit_crossed"}});
}

TEST(Outcomes, FillsInPartsReturnWhatIsLeft) {
  Market chain;
  const Hash sale = chain.settle(selling(12, {2, 1}, kNow + 5));
  const Hash purchase = chain.settle(buying(10, {3, 1}));
  chain.settle(Fill{"pit", sale, purchase, 3, {5, 2}});
  EXPECT_EQ(chain.moved(), (Movements{{"BOND", 3, "alice/reserved", "bob"},
                                      {"CASH", 7, "bob/reserved", "alice"}}));
  chain.settle(Fill{"pit", sale, purchase, 7, {2, 1}});
  EXPECT_EQ(chain.moved(), (Movements{{"BOND", 7, "alice/reserved", "bob"},
                                      {"CASH", 14, "bob/reserved", "alice"}}));
  chain.submit({});
  EXPECT_EQ(chain.moved(), (Movements{{"CASH", 9, "bob/reserved", "bob"}}));
  EXPECT_EQ(chain.run(Fill{"pit", sale, purchase, 1, {2, 1}}), "not_found");

  chain.time += 4;
  EXPECT_FALSE(chain.rehearse({}));
  chain.time += 1;
  chain.submit({});
  EXPECT_EQ(chain.moved(), (Movements{{"BOND", 2, "alice/reserved", "alice"}}));
}

TEST(Outcomes, ACompletedPurchaseHasExpiredForTheRestOfItsBlock) {
  Market chain;
  const Hash sale = chain.settle(selling(9));
  const Hash purchase = chain.settle(buying(4, {2, 1}));
  EXPECT_EQ(chain.submit({chain.request(Fill{"pit", sale, purchase, 4, {1, 1}}),
                          chain.request(Fill{"pit", sale, purchase, 1, {1, 1}}),
                          chain.request(Cancel{"bob", purchase})}),
            (Names{"settled", "expired", "settled"}));
  EXPECT_EQ(chain.moved(), (Movements{{"CASH", 4, "bob/reserved", "bob"}}));
  EXPECT_FALSE(chain.rehearse({}));
}

TEST(Outcomes, RefundsComeFirstAsFarAsThereIsRoom) {
  Market chain;
  chain.settle(
      with(chain.next_epoch(), [](NewEpoch& e) { e.profile.limits.block_transactions = 2; }));
  const Hash last = chain.settle(selling(1, {1, 1}, kNow + 2));
  const Hash one = chain.settle(selling(2, {1, 1}, kNow + 1));
  const Hash other = chain.settle(buying(3, {1, 1}, kNow + 1));
  const SignedTransaction fill = chain.request(Fill{"pit", last, other, 1, {1, 1}});
  chain.time += 2;
  EXPECT_EQ(chain.fate(fill), "left");
  EXPECT_EQ(
      chain.blocks.back().entries.at(0).request,
      (SignedTransaction{{chain.genesis.hash(), kMost, "", {}, Refund{std::min(one, other)}}}));
  EXPECT_EQ(chain.fate(fill), "not_found");
  EXPECT_EQ(chain.blocks.back().entries.at(0).request.transaction.body, Body(Refund{last}));
}

TEST(Amounts, ASupplyReachesTheTopAndNoFurther) {
  Market chain;
  chain.settle(Issue{"mint", "alice", "CASH", kMost - 2000});
  EXPECT_EQ(chain.run(Issue{"mint", "carol", "CASH", 1}), "amount_overflow");
  chain.settle(a_transfer(kMost - 1000));
  EXPECT_EQ(chain.model.held("bob", "CASH"), kMost);
  chain.settle(Transfer{"bob", "mint", "CASH", kMost});
  chain.settle(Redeem{"mint", "CASH", kMost});
  EXPECT_EQ(chain.run(Issue{"mint", "carol", "CASH", kMost}), "settled");
}

TEST(Amounts, PricesAreComparedInFull) {
  Market chain;
  chain.settle_all({Transfer{"bob", "alice", "BOND", 1000}, a_transfer(1000),
                    Issue{"mint", "alice", "BOND", kMost - 2000},
                    Issue{"mint", "bob", "CASH", kMost - 2000}});
  const Price limit = {kMost - 1, kMost};
  const Hash sale = chain.settle(selling(kMost, limit));
  const Hash purchase = chain.settle(buying(kMost, limit));
  EXPECT_EQ(chain.moved(), (Movements{{"CASH", kMost - 1, "bob", "bob/reserved"}}));
  // The first price is less than the limit by 2^-128.
  expect_refusals(chain,
                  {{Fill{"pit", sale, purchase, kMost, {kMost - 2, kMost - 1}}, "limit_crossed"},
                   {Fill{"pit", sale, purchase, kMost, {kMost, 1}}, "limit_crossed"},
                   {Fill{"pit", sale, purchase, kMost - 1, limit}, "limit_crossed"}});
  chain.settle(Fill{"pit", sale, purchase, kMost, limit});
  EXPECT_EQ(chain.moved(), (Movements{{"BOND", kMost, "alice/reserved", "bob"},
                                      {"CASH", kMost - 1, "bob/reserved", "alice"}}));
}

TEST(Amounts, RoundingNeverCrossesALimit) {
  Market chain;
  // In sixths, and for every price between each pair of limits.
  for (const auto& [low, high] : {std::pair(1U, 2U), {4U, 5U}, {7U, 7U}, {5U, 9U}}) {
    const Hash sale = chain.settle(selling(120, {low, 6}));
    const Hash purchase = chain.settle(buying(120, {high, 6}));
    Requests fills;
    for (unsigned price = low; price <= high; ++price) {
      for (Amount quantity = 1; quantity <= 6; ++quantity) {
        fills.push_back(chain.request(Fill{"pit", sale, purchase, quantity, {price, 6}}));
      }
    }
    chain.submit(fills);
    ASSERT_EQ(chain.blocks.back().entries.size(), fills.size());
    for (const auto& [request, outcome] : chain.blocks.back().entries) {
      const Fill& fill = std::get<Fill>(request.transaction.body);
      const Amount least = (fill.quantity * low + 5) / 6;
      if (least > fill.quantity * high / 6) {
        EXPECT_EQ(outcome.refusal, limit_crossed);
      } else {
        EXPECT_EQ(outcome.movements.at(1).amount,
                  std::max(least, fill.quantity * fill.price.numerator / 6));
      }
    }
  }
}

TEST(Amounts, APurchaseWhoseCashIsSpentClosesWithoutAMovement) {
  Market chain;
  const Hash sale = chain.settle(selling(9, {1, 2}));
  const Hash purchase = chain.settle(buying(3, {1, 2}));
  chain.settle(Fill{"pit", sale, purchase, 2, {1, 2}});
  EXPECT_EQ(chain.run(Fill{"pit", sale, purchase, 1, {1, 2}}), "limit_crossed");
  chain.settle(Cancel{"bob", purchase});
  EXPECT_EQ(chain.moved(), Movements());
}

}  // namespace
}  // namespace twinseal::settle::ledger::tests
