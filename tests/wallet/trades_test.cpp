// Delivery versus payment, and orders at a venue.
#include "note/wallet/text.hpp"
#include "wallet/world.hpp"

namespace twinseal::settle::notes::world {
namespace {

Bundle with_actions_of(Bundle bundle, const Bundle& other) {
  bundle.actions.insert(bundle.actions.end(), other.actions.begin(), other.actions.end());
  return bundle;
}

// The seller has bonds, and the buyer cash.
struct Trades : World {
  void SetUp() override {
    World::SetUp();
    if (IsSkipped()) return;
    seller = &user();
    buyer = &user();
    fund(seller->address(), "BOND", {100});
    fund(buyer->address(), "EUR", {1000});
  }

  Bundle offer(Amount bonds = 10, Amount cash = 250) {
    return must(seller->wallet.offer(buyer->address(), {"BOND", bonds}, {"EUR", cash}, framing()));
  }

  [[nodiscard]] Result<void> seller_proves(const Bundle& bundle) const {
    std::vector<Bytes> proofs;
    return seller->wallet.prove(bundle, proofs);
  }

  [[nodiscard]] Bundle payment_of(Amount value, const std::string& asset = "EUR") const {
    const Note note = note_for(seller->address(), asset, value);
    return from_a_stranger(output_of(note, {note}, seller->address()));
  }

  User* seller = nullptr;
  User* buyer = nullptr;
};

TEST_F(Trades, SettleWithBothProofsAndNotWithOne) {
  const Bundle half = offer();
  const Bundle both =
      must(buyer->wallet.accept(half, seller->address(), {"EUR", 250}, {"BOND", 10}));
  std::vector<Bytes> proofs;
  must(seller->wallet.prove(both, proofs));
  EXPECT_TRUE(fails_with(verify(kNet, both, proofs), invalid_proof, "action 2"));
  EXPECT_TRUE(fails_with(verify(kNet, half, std::span(proofs).first(1)), invalid_proof));
  must(buyer->wallet.prove(both, proofs));
  EXPECT_TRUE(verify(kNet, both, proofs));
  must(submit(both));

  EXPECT_EQ(seller->seen().balances, (std::vector<Balance>{{"BOND", 90}, {"EUR", 250}}));
  EXPECT_EQ(buyer->seen().balances, (std::vector<Balance>{{"BOND", 10}, {"EUR", 750}}));
  EXPECT_EQ(seller->seen().notes.back().origin, Origin::exchange);
  EXPECT_EQ(buyer->seen().notes.at(1).origin, Origin::exchange);
}

TEST_F(Trades, AreNotProvedUnlessAllIsDelivered) {
  const Address to = seller->address();
  const Address venue = must(buyer->wallet.venue_address());
  fund(to, "EUR", {250});
  settle(*seller, seller->wallet.reserve(venue, {"EUR", 250}, {"USD", 1, 1, 2000}, framing()));
  const Opening locked = must(Book::decode(ledger.hashes, seller->book_bytes().expose()))
                             .held.at(seller->reservation().position)
                             .opening;
  const Bundle half = offer();
  const Note note = note_for(to, "EUR", 250);
  const std::map<std::string, Bundle> cheats = {
      {"short", payment_of(249)},
      {"short in parts", with_actions_of(payment_of(200), payment_of(49))},
      {"another asset", payment_of(250, "USD")},
      {"another owner",
       from_a_stranger(output_of({venue.owner, note.asset, note.r, 250}, {note}, to))},
      {"less than it says",
       from_a_stranger(output_of({to.owner, note.asset, note.r, 1}, {note}, to))},
      {"sealed to another", from_a_stranger(output_of(note, {note}, venue))},
      {"garbage", from_a_stranger({.commitment = ledger.hashes.commitment(note)})},
      {"reserved", from_a_stranger(output_of(locked.note, locked, to))}};
  for (const auto& [name, cheat] : cheats) {
    EXPECT_TRUE(fails_with(seller_proves(with_actions_of(half, cheat)), content_mismatch)) << name;
  }
  EXPECT_TRUE(fails_with(seller_proves(half), content_mismatch));

  // Accepting checks the same, and then leaves no draft.
  must(seller->wallet.drop(half));
  const auto accept = [&](const Bundle& offered) {
    return seller->wallet.accept(offered, buyer->address(), {"BOND", 10}, {"EUR", 250});
  };
  for (const auto& [name, cheat] : cheats) {
    EXPECT_TRUE(fails_with(accept(cheat), content_mismatch)) << name;
  }
  EXPECT_TRUE(seller->seen().drafts.empty());
  EXPECT_TRUE(accept(with_actions_of(payment_of(200), payment_of(50))));
}

TEST_F(Trades, AreNotPaidByTheWalletsOwnChange) {
  const Bundle half =
      must(seller->wallet.offer(buyer->address(), {"BOND", 10}, {"BOND", 20}, framing()));
  EXPECT_TRUE(fails_with(seller_proves(half), content_mismatch));
}

TEST_F(Trades, AreNotBothPaidByOneOutput) {
  fund(seller->address(), "BOND", {100});
  const Bundle both = with_actions_of(offer(), offer());
  EXPECT_TRUE(
      fails_with(seller_proves(with_actions_of(both, payment_of(250))), not_found, "several"));
}

// Two files of one secret do not know each other's drafts.
TEST_F(Trades, AreNotPaidByWhatAnotherFileDrafted) {
  fund(seller->address(), "EUR", {900});
  fund(seller->address(), "BOND", {7});
  Wallet& twin = recovered(*seller).wallet;
  const Bundle half = offer();
  const Bundle with_change = must(twin.pay(buyer->address(), {"EUR", 1}, framing()));
  EXPECT_TRUE(fails_with(seller_proves(with_actions_of(half, with_change)), not_found, "besides"));
  const Bundle second = must(twin.offer(buyer->address(), {"BOND", 7}, {"EUR", 250}, framing()));
  EXPECT_TRUE(fails_with(
      seller_proves(with_actions_of(with_actions_of(half, second), payment_of(250))), not_found));
}

TEST_F(Trades, AreProvedOnlyAsTheyWereDrafted) {
  fund(seller->address(), "BOND", {100, 100});
  const Bundle half = offer(250);
  ASSERT_EQ(half.actions.size(), 2U);
  std::vector<Bundle> changed(6, with_actions_of(half, payment_of(250)));
  --changed[0].not_before;
  ++changed[1].not_after;
  changed[2].memo = "pay someone else";
  changed[3].actions.erase(changed[3].actions.begin());
  std::get<Transfer>(changed[4].actions[0]).outputs[0].envelope.back() ^= 1;
  changed[5] = payment_of(250);
  for (const Bundle& bundle : changed) EXPECT_TRUE(fails_with(seller_proves(bundle), not_found));
  EXPECT_TRUE(fails_with(seller_proves(with_actions_of(half, half)), replayed));
}

TEST_F(Trades, LeaveOtherDraftsAloneWhateverAnOffersTimes) {
  fund(seller->address(), "BOND", {100});
  const Bundle mine = offer();
  Bundle offered = payment_of(250);
  offered.not_before = offered.not_after = UINT64_MAX;
  must(seller->wallet.accept(offered, buyer->address(), {"BOND", 10}, {"EUR", 250}));
  EXPECT_EQ(seller->drafts().at(0), mine);

  while (offered.actions.size() < kMaxActions) offered = with_actions_of(offered, payment_of(1));
  for (const auto& [bundle, reason] :
       {std::pair(offered, limit_exceeded), {{}, invalid_encoding}}) {
    EXPECT_TRUE(fails_with(buyer->wallet.accept(bundle, seller->address(), {"EUR", 1}, {"BOND", 1}),
                           reason));
  }
}

// The seller takes 2 for a bond or more, and the buyer gives 3 or less.
struct Orders : Trades {
  static constexpr Seconds kExpiry = 2000;

  void SetUp() override {
    Trades::SetUp();
    if (IsSkipped()) return;
    venue = &user();
    settle(*seller, seller->wallet.reserve(at(), {"BOND", 60}, {"EUR", 2, 1, kExpiry}, framing()));
    settle(*buyer, buyer->wallet.reserve(at(), {"EUR", 90}, {"BOND", 1, 3, kExpiry}, framing()));
  }

  [[nodiscard]] Address at() const { return must(venue->wallet.venue_address()); }
  [[nodiscard]] std::string ticket_of(User* client) const {
    return must(client->wallet.ticket(client->reservation().position, at()));
  }
  std::uint64_t enter(User* client) const {
    return must(venue->wallet.take_ticket(ticket_of(client), ledger.now)).position;
  }

  User* venue = nullptr;
};

TEST_F(Orders, FillInPartsAndComeBackByReleaseOrRefund) {
  proving = true;
  settle(*venue, venue->wallet.fill({enter(seller), 10}, Take{enter(buyer), 25}, framing()));
  EXPECT_EQ(seller->seen().balances, (std::vector<Balance>{{"BOND", 40, 50}, {"EUR", 25}}));
  EXPECT_EQ(buyer->seen().balances, (std::vector<Balance>{{"BOND", 10}, {"EUR", 910, 65}}));
  const HeldNote bonds = seller->reservation();
  const HeldNote cash = buyer->reservation();
  EXPECT_EQ(bonds.origin, Origin::fill);
  EXPECT_EQ(venue->seen().orders,
            (std::vector<Order>{{bonds.position, {"BOND", 50}, {"EUR", 2, 1, kExpiry}},
                                {cash.position, {"EUR", 65}, {"BOND", 1, 3, kExpiry}}}));

  settle(*venue, venue->wallet.fill({cash.position, 0, true}, std::nullopt, framing()));
  EXPECT_EQ(buyer->balance("EUR"), (Balance{"EUR", 975}));
  ledger.now = kExpiry - 1;
  EXPECT_TRUE(fails_with(seller->wallet.refund(bonds.position, framing()), not_yet_valid));
  ledger.now = kExpiry;
  settle(*seller, seller->wallet.refund(bonds.position, framing()));
  EXPECT_EQ(seller->balance("BOND"), (Balance{"BOND", 90}));
  EXPECT_TRUE(venue->seen().orders.empty());
  EXPECT_TRUE(fails_with(seller->wallet.refund(bonds.position, framing()), not_found));

  // Proceeds spend like any note.
  settle(*seller, seller->wallet.withdraw({"EUR", 25}, "", framing()));
  expect_same_holdings(*seller, recovered(*seller));
  expect_same_holdings(*buyer, viewer(*buyer, View::full));
}

TEST_F(Orders, AndEveryOtherDraftSayWhatTheyWouldDo) {
  using enum DraftKind;
  const auto intent_of = [](User* user, const Result<Bundle>& draft) {
    const Intent intent = user->seen().drafts.at(0).intent;
    must(user->wallet.drop(must(draft)));
    return intent;
  };
  const Quantity bonds = {"BOND", 41};
  const Quantity cash = {"EUR", 90};
  const Address to = buyer->address();
  Wallet& wallet = seller->wallet;
  fund(seller->address(), "BOND", {2, 50});
  const auto expect = [&](const Result<Bundle>& draft, const Intent& intent) {
    EXPECT_EQ(intent_of(seller, draft), intent) << int{std::to_underlying(intent.kind)};
  };
  expect(wallet.pay(to, bonds, framing()), {payment, bonds, {}, to.owner});
  expect(wallet.deposit(to, cash, "a", true, framing()), {DraftKind::issue, cash, {}, to.owner});
  expect(wallet.deposit(to, cash, "a", false, framing()), {deposit, cash, {}, to.owner});
  expect(wallet.withdraw(bonds, "a", framing()), {withdrawal, bonds});
  expect(wallet.withdraw(bonds, "", framing()), {redemption, bonds});
  expect(wallet.merge("BOND", framing()), {merge, {"BOND", 42}});
  expect(wallet.claim(must(wallet.disclose(seller->seen().notes.back().position)), framing()),
         {claim, {"BOND", 50}});
  expect(wallet.offer(to, bonds, cash, framing()), {exchange, bonds, cash, to.owner});
  expect(wallet.accept(payment_of(90), to, bonds, cash), {exchange, bonds, cash, to.owner});
  expect(wallet.reserve(at(), bonds, {"EUR", 1, 1, kExpiry}, framing()), {reservation, bonds});
  expect(wallet.refund(seller->reservation().position, {kExpiry, kExpiry}), {refund, {"BOND", 60}});
  EXPECT_EQ(
      intent_of(venue, venue->wallet.fill({enter(seller), 41}, Take{enter(buyer), 90}, framing())),
      (Intent{fill, bonds, cash}));
  EXPECT_EQ(intent_of(venue, venue->wallet.fill({enter(buyer), 0, true}, std::nullopt, framing())),
            (Intent{release, cash}));
}

TEST_F(Orders, AreForgottenOnceTheLedgerIsPastTheirExpiry) {
  const std::string ticket = ticket_of(seller);
  Wallet& wallet = venue->wallet;
  EXPECT_TRUE(fails_with(wallet.take_ticket(ticket, kExpiry), expired));
  EXPECT_TRUE(venue->seen().orders.empty());
  must(wallet.take_ticket(ticket, kExpiry - 1));
  const std::uint64_t early = enter(buyer);

  // What a last fill leaves is followed, and a draft's own times end no order.
  ledger.now = kExpiry - 1;
  settle(*venue, wallet.fill({enter(seller), 10}, Take{early, 25}, {ledger.now, ledger.now}));
  must(wallet.deposit(at(), {"EUR", 1}, "mint", true, {kExpiry, kExpiry}));
  EXPECT_EQ(venue->seen().orders.size(), 2U);

  settle(*buyer, buyer->wallet.reserve(at(), {"BOND", 10}, {"EUR", 1, 1, kExpiry + 1}, framing()));
  const Order late = must(wallet.take_ticket(
      must(buyer->wallet.ticket(buyer->seen().notes.back().position, at())), ledger.now));
  ledger.now = kExpiry;
  fund(seller->address(), "EUR", {1});
  EXPECT_EQ(venue->seen().orders, std::vector{late});
  EXPECT_EQ(seller->balance("BOND").reserved, 50U);
}

TEST_F(Orders, LeaveAFullTreeOnceTheyHaveExpired) {
  proving = true;
  ledger.now = kExpiry - 1;
  EXPECT_TRUE(
      fails_with(seller->wallet.withdraw({"BOND", 100}, "", framing()), insufficient_funds));
  ledger.now = kExpiry;
  EXPECT_TRUE(fails_with(seller->wallet.pay(buyer->address(), {"BOND", 100}, framing()),
                         insufficient_funds));
  const Bundle bundle = must(seller->wallet.withdraw({"BOND", 100}, "", framing()));
  EXPECT_TRUE(bundle.commitments().empty());
  settle(*seller, bundle);
  EXPECT_TRUE(seller->seen().balances.empty());
}

TEST_F(Orders, FillOnlyWithinBothLimitsAndInTime) {
  const std::uint64_t bonds = enter(seller);
  const std::uint64_t cash = enter(buyer);
  Wallet& wallet = venue->wallet;
  const auto fill = [&](Amount sold, Amount paid, Seconds end = kExpiry - 1) {
    return wallet.fill({bonds, sold}, Take{cash, paid}, {ledger.now, end});
  };
  EXPECT_TRUE(fails_with(fill(10, 19), limit_crossed));
  EXPECT_TRUE(fails_with(fill(10, 31), limit_crossed));
  EXPECT_TRUE(fails_with(fill(31, 91), insufficient_funds));
  EXPECT_TRUE(fails_with(fill(10, 20, kExpiry), expired));
  EXPECT_TRUE(fails_with(wallet.fill({bonds, 1}, Take{bonds, 2}, framing()), order_mismatch));
  EXPECT_TRUE(fails_with(wallet.fill({bonds, 1}, Take{99, 2}, framing()), not_found));
  EXPECT_TRUE(fails_with(wallet.fill({bonds, 1, true}, std::nullopt, framing()), invalid_argument));
  const Bundle lowest = must(fill(10, 20));
  EXPECT_TRUE(fails_with(fill(10, 30), replayed));
  must(wallet.drop(lowest));
  settle(*venue, fill(30, 90));
  EXPECT_EQ(buyer->seen().balances, (std::vector<Balance>{{"BOND", 30}, {"EUR", 910}}));
  EXPECT_EQ(venue->seen().orders.size(), 1U);
}

TEST_F(Orders, NeedAVenueAndASoundLimitAndAreNotSpent) {
  const auto reserve = [&](const Address& where, const Limit& limit) {
    return seller->wallet.reserve(where, {"BOND", 1}, limit, framing());
  };
  EXPECT_TRUE(fails_with(reserve(venue->address(), {"EUR", 1, 1, kExpiry}), invalid_argument));
  for (const Limit& limit : std::vector<Limit>{{"BOND", 1, 1, kExpiry},
                                               {"", 1, 1, kExpiry},
                                               {"EUR", 0, 1, kExpiry},
                                               {"EUR", 1, kMaxPricePart + 1, kExpiry}}) {
    EXPECT_TRUE(fails_with(reserve(at(), limit), invalid_argument));
  }
  EXPECT_TRUE(fails_with(reserve(at(), {"EUR", 1, 1, ledger.now}), expired));
  EXPECT_TRUE(fails_with(seller->wallet.pay(at(), {"BOND", 41}, framing()), insufficient_funds));
  EXPECT_TRUE(fails_with(seller->wallet.disclose(seller->reservation().position), not_found));

  const Limit widest = {"EUR", kMaxPricePart, kMaxPricePart - 1, UINT64_MAX};
  settle(*seller, reserve(at(), widest));
  const std::vector<HeldNote> notes = seller->seen().notes;
  const auto found = std::ranges::find(notes, std::optional(widest), &HeldNote::limit);
  ASSERT_NE(found, notes.end());
  EXPECT_TRUE(fails_with(seller->wallet.refund(found->position, framing()), not_yet_valid));
}

TEST_F(Orders, AreTakenFromTrueTicketsAlone) {
  const std::string ticket = ticket_of(seller);
  const std::uint64_t position = seller->reservation().position;
  EXPECT_TRUE(fails_with(buyer->wallet.take_ticket(ticket, ledger.now), invalid_ciphertext));
  EXPECT_TRUE(fails_with(seller->wallet.ticket(position, must(buyer->wallet.venue_address())),
                         invalid_key));
  EXPECT_TRUE(fails_with(seller->wallet.ticket(position ^ 1, at()), not_found));
  EXPECT_TRUE(fails_with(venue->wallet.take_ticket(
                             text_in(encode_text(TextKind::ticket, {bytes_of("{}")})), ledger.now),
                         invalid_ciphertext));
  Wallet behind =
      must(Wallet::recover(new_path(), must(MasterSecret::parse(bytes_of(venue->text))), kNet));
  EXPECT_TRUE(fails_with(behind.take_ticket(ticket, ledger.now), not_found));

  const Opening real =
      must(Book::decode(ledger.hashes, seller->book_bytes().expose())).held.at(position).opening;
  std::vector<Ticket> lies(6, {position, real.note, *real.reserved});
  lies[0].position ^= 1;
  ++lies[1].note.value;
  --lies[2].reserved.terms.numerator;
  ++lies[3].reserved.expiry;
  lies[4].reserved.nk = random_word();
  lies[5].reserved.terms.payee = random_word();
  lies[5].note.owner = ledger.hashes.owner(lies[5].reserved.authority(ledger.hashes));
  for (const Ticket& lie : lies) {
    EXPECT_TRUE(fails_with(venue->wallet.take_ticket(must(seal_ticket(lie, at())), ledger.now),
                           content_mismatch));
  }
  EXPECT_TRUE(venue->seen().orders.empty());

  EXPECT_EQ(enter(seller), position);
  EXPECT_EQ(enter(seller), position);
  EXPECT_EQ(venue->seen().orders.size(), 1U);
  settle(*venue, venue->wallet.fill({position, 10}, Take{enter(buyer), 25}, framing()));
  EXPECT_TRUE(fails_with(venue->wallet.take_ticket(ticket, ledger.now), replayed));

  // A venue that has lost its file is sent tickets for what is left.
  must(behind.scan(ledger.chain));
  EXPECT_EQ(must(behind.take_ticket(ticket_of(seller), ledger.now)), venue->seen().orders.at(0));
}

}  // namespace
}  // namespace twinseal::settle::notes::world
