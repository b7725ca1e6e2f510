// Paying and being paid, honestly and not.
#include <algorithm>
#include <bit>
#include <numeric>

#include <twinseal/settle/ledger/genesis.hpp>

#include "note/wallet/selection.hpp"
#include "wallet/world.hpp"

namespace twinseal::settle::notes::world {
namespace {

using Payments = World;
using Amounts = std::vector<Amount>;

constexpr std::string_view kNotInTheTree = "the note is under the anchor";

const Transfer& first_transfer(const Bundle& bundle) {
  return std::get<Transfer>(bundle.actions.at(0));
}

TEST_F(Payments, ArriveWithTheirMessageAndLeaveChange) {
  User& alice = user();
  User& bob = user();
  fund(alice.address(), "EUR", {1000});
  const std::string message(kMaxMessageSize, 'm');
  settle(alice, alice.wallet.pay(bob.address(), {"EUR", 300}, framing(), message));

  const HeldNote got = bob.seen().notes.at(0);
  EXPECT_EQ(got, (HeldNote{got.position, {"EUR", 300}, 0, Origin::payment, ledger.now, message}));
  const Overview left = alice.seen();
  EXPECT_EQ(left.balances, (std::vector<Balance>{{"EUR", 700}}));
  EXPECT_EQ(left.payments,
            (std::vector<Payment>{{got.position, {"EUR", 300}, bob.address().owner, ledger.now}}));
  EXPECT_TRUE(left.notes.at(0).spent);
  EXPECT_EQ(left.notes.at(1).origin, Origin::change);
  EXPECT_TRUE(left.drafts.empty());
}

TEST_F(Payments, CarryTheLargestAmount) {
  User& alice = user();
  User& bob = user();
  fund(alice.address(), "EUR", {UINT64_MAX - 5, 3, 2});
  settle(alice, alice.wallet.pay(bob.address(), {"EUR", UINT64_MAX}, framing()));
  EXPECT_EQ(bob.balance("EUR").available, UINT64_MAX);
  EXPECT_EQ(alice.values(), Amounts{});
}

TEST_F(Payments, RefuseBadArguments) {
  User& alice = user();
  fund(alice.address(), "EUR", {10});
  Wallet& wallet = alice.wallet;
  const Address to = alice.address();
  Address abroad = to;
  abroad.net = Net{8};
  EXPECT_TRUE(fails_with(wallet.pay(abroad, {"EUR", 1}, framing()), wrong_scope));
  EXPECT_TRUE(fails_with(wallet.deposit(abroad, {"EUR", 1}, "a", false, framing()), wrong_scope));
  EXPECT_TRUE(fails_with(wallet.pay(to, {"EUR", 0}, framing()), invalid_argument));
  EXPECT_TRUE(fails_with(wallet.pay(to, {"EUR", 11}, framing()), insufficient_funds));
  EXPECT_TRUE(fails_with(wallet.pay(to, {"USD", 1}, framing()), insufficient_funds));
  EXPECT_TRUE(fails_with(wallet.pay(to, {"EUR", 1}, {9, 8}), invalid_encoding));
  for (const std::string& message : {std::string(kMaxMessageSize + 1, 'm'), std::string(1, '\0')}) {
    EXPECT_TRUE(fails_with(wallet.pay(to, {"EUR", 1}, framing(), message), invalid_argument));
  }
  // No ledger has such an asset, so nothing could ever be given for these.
  const std::string name(65, 'A');
  EXPECT_TRUE(fails_with(wallet.offer(to, {"EUR", 1}, {name, 1}, framing()), invalid_argument));
  EXPECT_TRUE(fails_with(
      wallet.reserve(must(wallet.venue_address()), {"EUR", 1}, {name, 1, 1, 9000}, framing()),
      invalid_argument));
  EXPECT_TRUE(wallet.offer(to, {"EUR", 1}, {name.substr(1), 1}, framing()));
}

TEST_F(Payments, TakeNamesAsLongAsALedgerDoes) {
  User& alice = user();
  for (const std::size_t size : {64, 65}) {
    const std::string name(size, 'A');
    const bool fits = size == 64;
    EXPECT_EQ(settle::ledger::check_name(name, "an asset").has_value(), fits);
    EXPECT_EQ(alice.wallet.deposit(alice.address(), {name, 1}, "a", true, framing()).has_value(),
              fits);
    EXPECT_EQ(alice.wallet.deposit(alice.address(), {"A", 1}, name, true, framing()).has_value(),
              fits);
  }
}

TEST_F(Payments, CanBeSpentByTheirRecipientAlone) {
  User& alice = user();
  User& bob = user();
  fund(alice.address(), "EUR", {1000});
  settle(alice, alice.wallet.pay(bob.address(), {"EUR", 300}, framing()));
  const auto keys_of = [](const User& owner) {
    Keyring keyring(must(MasterSecret::parse(bytes_of(owner.text))).expose(), std::nullopt, kNet);
    must(keyring.extend(1));
    return keyring.keys(0);
  };
  const AddressKeys sender = keys_of(alice);
  const AddressKeys owner = keys_of(bob);
  const auto [position, entry] =
      *must(Book::decode(ledger.hashes, alice.book_bytes().expose())).paid.begin();
  EXPECT_EQ(rule_broken_by(bob, entry, position, owner.sk, owner.nk), "");
  EXPECT_EQ(rule_broken_by(bob, entry, position, sender.sk, sender.nk), kNotInTheTree);
  // A full viewing key has `ak` and `nk`.
  EXPECT_EQ(rule_broken_by(bob, entry, position, owner.ak, owner.nk), kNotInTheTree);
  const ViewingKey key = must(bob.wallet.viewing_key(0, View::full));
  EXPECT_TRUE(text_of(key.expose()).contains(text_of(owner.nk)));
  EXPECT_FALSE(text_of(key.expose()).contains(text_of(owner.sk)));
  EXPECT_TRUE(fails_with(alice.wallet.claim(must(alice.wallet.disclose(position)), framing()),
                         not_authorised));

  // A venue has what a ticket says, and its own keys.
  User& venue = user();
  const Address at = must(venue.wallet.venue_address());
  settle(bob, bob.wallet.reserve(at, {"EUR", 300}, {"BOND", 1, 1, 2000}, framing()));
  const Order order = must(venue.wallet.take_ticket(
      must(bob.wallet.ticket(bob.reservation().position, at)), ledger.now));
  const Entry locked =
      must(Book::decode(ledger.hashes, venue.book_bytes().expose())).orders.at(order.position);
  const Reserved& told = *locked.opening.reserved;
  EXPECT_NE(told.nk, owner.nk);
  EXPECT_EQ(rule_broken_by(bob, locked, order.position, owner.sk, told.nk),
            "a reserved note has expired");
  ledger.now = 2000;
  EXPECT_EQ(rule_broken_by(bob, locked, order.position, owner.sk, told.nk), "");
  EXPECT_EQ(rule_broken_by(bob, locked, order.position, told.ak, told.nk), kNotInTheTree);
  EXPECT_TRUE(fails_with(venue.wallet.refund(order.position, framing()), not_found));
}

TEST_F(Payments, OfEqualCommitmentsBothSpend) {
  User& alice = user();
  const Note note = note_for(alice.address(), "EUR", 50);
  const Output output = output_of(note, {note}, alice.address());
  issue(note, "EUR", output);
  issue(note, "EUR", output);
  EXPECT_EQ(alice.values(), (Amounts{50, 50}));
  settle(alice, alice.wallet.withdraw({"EUR", 50}, "", framing()));
  EXPECT_EQ(alice.values(), Amounts{50});
  proving = true;
  settle(alice, alice.wallet.withdraw({"EUR", 50}, "", framing()));
  EXPECT_EQ(ledger.supply["EUR"], 0U);
}

TEST_F(Payments, CountOnlyIfTheEnvelopeOpensTheCommitment) {
  User& alice = user();
  const Address to = alice.address();
  const Note note = note_for(to, "EUR", 50);
  std::vector<Note> others(4, note);
  others[0].value = 49;
  others[1].asset = ledger.hashes.asset("USD");
  others[2].r = random_word();
  others[3].owner = random_word();
  for (const Note& other : others) must(submit(from_a_stranger(output_of(other, {note}, to))));
  const Note nothing = note_for(to, "EUR", 0);
  must(submit(from_a_stranger(output_of(nothing, {nothing}, to))));
  for (const std::size_t at : {std::size_t{0}, std::size_t{60}, kEnvelopeSize - 1}) {
    Output damaged = output_of(note, {note}, to);
    damaged.envelope[at] ^= 1;
    must(submit(from_a_stranger(damaged)));
  }
  EXPECT_EQ(alice.seen().notes, std::vector<HeldNote>{});

  const std::string hostile("\x1b[2J\0\xff", 6);
  must(submit(from_a_stranger(output_of(note, {note, hostile}, to))));
  EXPECT_EQ(alice.values(), Amounts{50});
  EXPECT_EQ(alice.seen().notes.at(0).message, hostile);
}

// A venue learns enough from one ticket to lock a note of its own in its client's name, and can
// then take that note back.
TEST_F(Payments, AreNeverLockedNotes) {
  User& alice = user();
  const Address venue = must(user().wallet.venue_address());
  fund(alice.address(), "EUR", {10});
  settle(alice, alice.wallet.reserve(venue, {"EUR", 10}, {"BOND", 1, 1, 2000}, framing()));
  const Overview before = alice.seen();
  Opening locked = must(Book::decode(ledger.hashes, alice.book_bytes().expose()))
                       .held.at(alice.reservation().position)
                       .opening;
  locked.note.value = 1'000'000;
  for (const Word& payee : {alice.address().owner, venue.owner}) {
    locked.reserved->terms.payee = payee;
    locked.note.owner = ledger.hashes.owner(locked.reserved->authority(ledger.hashes));
    issue(locked.note, "EUR", output_of(locked.note, locked, alice.address()));
    issue(locked.note, "EUR", output_of(locked.note, {locked.note}, alice.address()));
  }
  EXPECT_EQ(alice.seen().notes, before.notes);
  EXPECT_EQ(alice.balance("EUR"), (Balance{"EUR", 0, 10}));
  expect_same_holdings(alice, recovered(alice));
}

// Whoever is paid knows the note, and so can pay it to itself again with the same sender's copy.
TEST_F(Payments, CannotBeAddedToAPayersRecordByThePayee) {
  User& alice = user();
  User& bob = user();
  fund(alice.address(), "EUR", {1000});
  const auto copied = [&](const Bundle& bundle, const Crossing& crossing) {
    Bundle copy = from_a_stranger({});
    std::get<Transfer>(copy.actions[0]).outputs = first_transfer(bundle).outputs;
    std::get<Transfer>(copy.actions[0]).crossing = crossing;
    return copy;
  };
  const Crossing deposit = {"EUR", 1000, "bob"};
  const Bundle paid = must(alice.wallet.pay(bob.address(), {"EUR", 1000}, framing()));
  must(submit(copied(paid, {})));
  EXPECT_EQ(alice.seen().payments.size(), 0U);
  must(submit(paid));
  must(submit(copied(paid, {})));
  must(submit(copied(paid, deposit)));
  EXPECT_EQ(alice.seen().payments.size(), 1U);

  const Bundle issued =
      must(alice.wallet.deposit(bob.address(), {"EUR", 1000}, "a", true, framing()));
  must(submit(issued));
  must(submit(copied(issued, deposit)));
  EXPECT_EQ(alice.seen().payments.size(), 2U);
  expect_same_holdings(alice, recovered(alice));
  expect_same_holdings(alice, viewer(alice, View::full));
}

TEST_F(Payments, InGarbageEnvelopesAreClaimed) {
  User& alice = user();
  const Address to = alice.address(must(alice.wallet.new_address()));
  const Note note = note_for(to, "EUR", 50);
  const Disclosure told = issue(note, "EUR", {.commitment = ledger.hashes.commitment(note)});
  EXPECT_EQ(alice.values(), Amounts{});

  std::vector<Disclosure> lies(6, told);
  lies[0].value = 51;
  lies[1].asset = "USD";
  lies[2].position += 1;
  lies[3].position = UINT64_MAX;
  lies[4].owner = random_word();
  lies[5].net = Net{8};
  const std::array reasons = {content_mismatch, content_mismatch, content_mismatch,
                              not_found,        not_authorised,   wrong_scope};
  for (std::size_t i = 0; i < lies.size(); ++i) {
    EXPECT_TRUE(fails_with(alice.wallet.claim(lies[i], framing()), reasons[i])) << i;
  }

  // Until a claim settles, the note is kept and is good for nothing else.
  const Bundle first = must(alice.wallet.claim(told, framing()));
  EXPECT_TRUE(fails_with(alice.wallet.claim(told, framing()), replayed));
  must(alice.wallet.drop(first));
  EXPECT_EQ(alice.seen().notes.at(0).origin, Origin::claim);
  EXPECT_EQ(alice.balance("EUR").available, 0U);
  ASSERT_TRUE(fails_with(alice.wallet.pay(to, {"EUR", 1}, framing()), insufficient_funds));
  EXPECT_EQ(must(alice.wallet.disclose(told.position)), told);

  settle(alice, alice.wallet.claim(told, framing()));
  const std::vector<HeldNote> notes = alice.seen().notes;
  ASSERT_EQ(notes.size(), 1U);
  EXPECT_EQ(notes[0], (HeldNote{notes[0].position, {"EUR", 50}, 1, Origin::payment, ledger.now}));
  EXPECT_TRUE(fails_with(alice.wallet.claim(told, framing()), replayed));
  expect_same_holdings(alice, recovered(alice));
}

TEST_F(Payments, AreNotCountedAgainByAClaim) {
  User& alice = user();
  fund(alice.address(), "EUR", {50});
  settle(alice, alice.wallet.claim(must(alice.wallet.disclose(0)), framing()));
  EXPECT_EQ(alice.seen().notes.at(1).origin, Origin::change);
  EXPECT_EQ(alice.values(), Amounts{50});
}

TEST_F(Payments, AreDisclosedByEitherSide) {
  User& alice = user();
  User& bob = user();
  fund(alice.address(), "EUR", {1000});
  settle(alice, alice.wallet.pay(bob.address(), {"EUR", 300}, framing()));
  const std::uint64_t position = bob.seen().notes.at(0).position;
  const Disclosure told = must(Disclosure::parse(must(alice.wallet.disclose(position)).text()));
  EXPECT_EQ(told, must(bob.wallet.disclose(position)));
  EXPECT_EQ(told, (Disclosure{kNet, bob.address().owner, "EUR", 300, told.r, position, 1}));
  EXPECT_TRUE(fails_with(bob.wallet.disclose(position ^ 1), not_found));

  const auto& [serial, first, time, bundle] = ledger.chain.at(told.serial);
  EXPECT_TRUE(told.check(bundle, first));
  std::vector<Disclosure> lies(8, told);
  lies[0].net = Net{8};
  lies[1].owner = alice.address().owner;
  lies[2].asset = "USD";
  lies[3].value = 301;
  lies[4].r = random_word();
  lies[5].position ^= 1;
  lies[6].position = first - 1;
  lies[7].position = first + 2;
  for (const Disclosure& lie : lies)
    EXPECT_TRUE(fails_with(lie.check(bundle, first), content_mismatch));
}

TEST_F(Payments, ShowToViewingKeysAsFarAsTheirView) {
  User& alice = user();
  User& bob = user();
  const std::uint32_t second = must(alice.wallet.new_address());
  fund(alice.address(), "USD", {5});
  fund(alice.address(second), "EUR", {1000});
  settle(alice, alice.wallet.pay(bob.address(), {"EUR", 300}, framing()));
  const Address venue = must(bob.wallet.venue_address());
  settle(alice, alice.wallet.reserve(venue, {"EUR", 700}, {"BOND", 1, 1, 2000}, framing()));

  User& incoming = viewer(alice, View::incoming, second);
  EXPECT_EQ(incoming.values(), (Amounts{700, 1000}));
  EXPECT_TRUE(incoming.seen().payments.empty());
  User& full = viewer(alice, View::full, second);
  EXPECT_EQ(full.seen().balances, (std::vector<Balance>{{"EUR", 0, 700}}));
  EXPECT_EQ(full.seen().payments, alice.seen().payments);

  const Bundle draft = must(alice.wallet.withdraw({"USD", 5}, "", framing()));
  for (User* const each : {&incoming, &full}) {
    Wallet& wallet = each->wallet;
    EXPECT_EQ(each->address(), alice.address(second));
    std::vector<Bytes> proofs;
    EXPECT_TRUE(fails_with(wallet.prove(draft, proofs), not_authorised));
    EXPECT_TRUE(fails_with(wallet.pay(venue, {"EUR", 1}, framing()), not_authorised));
    EXPECT_TRUE(fails_with(wallet.new_address(), not_authorised));
    EXPECT_TRUE(fails_with(wallet.viewing_key(0, View::full), not_authorised));
    EXPECT_TRUE(fails_with(wallet.venue_address(), not_authorised));
    EXPECT_TRUE(fails_with(wallet.ticket(alice.reservation().position, venue), not_authorised));
  }
}

TEST_F(Payments, AreRecoveredAcrossTheWidestGap) {
  User& alice = user();
  for (const std::uint32_t last : {kAddressGap - 1, 2 * kAddressGap - 1}) {
    while (must(alice.wallet.new_address()) < last) {
    }
    EXPECT_TRUE(fails_with(alice.wallet.new_address(), limit_exceeded));
    EXPECT_TRUE(fails_with(alice.wallet.address(last + 1), not_found));
    fund(alice.address(last), "EUR", {last});
  }
  User& again = recovered(alice);
  EXPECT_EQ(again.values(), (Amounts{19, 39}));
  EXPECT_EQ(again.seen().addresses, 40U);

  // One further is never handed out, and would not be found.
  Keyring keyring(must(MasterSecret::parse(bytes_of(alice.text))).expose(), std::nullopt, kNet);
  must(keyring.extend(3 * kAddressGap + 1));
  fund(keyring.address(3 * kAddressGap), "EUR", {60});
  fund(keyring.address(3 * kAddressGap - 1), "EUR", {59});
  EXPECT_EQ(again.values(), (Amounts{19, 39, 59}));
}

TEST(NoteSelection, PrefersExactNotesThenOneThenTheLargest) {
  const std::vector<Coin> coins = {{1, 0}, {5, 1}, {5, 2}, {20, 3}, {50, 4}};
  const std::map<Amount, Amounts> choices = {
      {5, {5}},   {6, {1, 5}},    {10, {5, 5}},      {2, {5}},
      {40, {50}}, {52, {50, 20}}, {71, {50, 20, 5}}, {81, {50, 20, 5, 5, 1}}};
  for (const auto& [amount, expected] : choices) {
    Amounts chosen;
    for (const Coin& coin : must(choose_coins(coins, {"EUR", amount}, 5)))
      chosen.push_back(coin.value);
    EXPECT_EQ(chosen, expected) << amount;
  }
  EXPECT_TRUE(fails_with(choose_coins(coins, {"EUR", 81}, 4), limit_exceeded, "merge"));
  EXPECT_TRUE(fails_with(choose_coins(coins, {"EUR", 82}, 5), insufficient_funds));
}

TEST_F(Payments, TakeSixteenNotesAndMoreOnceMerged) {
  User& alice = user();
  User& bob = user();
  fund(alice.address(), "EUR", Amounts(17, 10));
  EXPECT_TRUE(fails_with(alice.wallet.pay(bob.address(), {"EUR", 161}, framing()), limit_exceeded));
  const Bundle most = must(alice.wallet.pay(bob.address(), {"EUR", 160}, framing()));
  EXPECT_EQ(most.actions.size(), kMaxActions);
  EXPECT_TRUE(fails_with(alice.wallet.merge("EUR", framing()), not_found));
  must(alice.wallet.drop(most));
  settle(alice, alice.wallet.merge("EUR", framing()));
  EXPECT_EQ(alice.values(), (Amounts{10, 20, 20, 20, 20, 20, 20, 20, 20}));
  settle(alice, alice.wallet.pay(bob.address(), {"EUR", 161}, framing()));
  EXPECT_EQ(bob.balance("EUR").available, 161U);
  EXPECT_EQ(alice.values(), Amounts{9});
}

TEST_F(Payments, SetTheirNotesAsideUntilTheyEnd) {
  User& alice = user();
  fund(alice.address(), "EUR", {10});
  const auto withdraw = [&] { return alice.wallet.withdraw({"EUR", 4}, "", framing()); };
  const Bundle first = must(withdraw());
  ledger.now = first.not_after;
  EXPECT_TRUE(fails_with(withdraw(), insufficient_funds));
  fund(alice.address(), "USD", {1});
  EXPECT_EQ(alice.drafts(), std::vector{first});
  ++ledger.now;
  const Bundle second = must(withdraw());
  EXPECT_EQ(alice.drafts(), std::vector{second});
  ledger.now = second.not_after + 1;
  fund(alice.address(), "USD", {1});
  EXPECT_TRUE(alice.seen().drafts.empty());

  // A dropped draft may still settle, and then overtakes its successor.
  const Bundle third = must(withdraw());
  must(alice.wallet.drop(third));
  const Bundle fourth = must(withdraw());
  must(submit(third));
  EXPECT_TRUE(alice.seen().drafts.empty());
  EXPECT_TRUE(fails_with(submit(fourth), replayed));
  EXPECT_EQ(alice.balance("EUR").available, 6U);
}

TEST_F(Payments, OutOfWholeNotesAddNothingToTheTree) {
  User& alice = user();
  fund(alice.address(), "EUR", {1, 2, 4, 8, 16, 32, 64});
  const std::uint64_t size = ledger.tree.size();
  for (const Amount amount : {8, 33, 86}) {
    settle(alice, alice.wallet.withdraw({"EUR", amount}, "alice", framing()));
  }
  EXPECT_EQ(ledger.tree.size(), size);
  EXPECT_EQ(ledger.supply["EUR"], 0U);
  fund(alice.address(), "EUR", {10});
  const Bundle part = must(alice.wallet.withdraw({"EUR", 4}, "alice", framing()));
  EXPECT_EQ(first_transfer(part).crossing, (Crossing{.asset = "EUR", .out = 4, .to = "alice"}));
  must(submit(part));
  EXPECT_EQ(alice.values(), Amounts{6});
}

TEST_F(Payments, OutOfTheNotesAreRememberedByTheirPayerAlone) {
  User& alice = user();
  User& bob = user();
  fund(alice.address(), "EUR", {10, 10, 10});
  settle(alice, alice.wallet.withdraw({"EUR", 25}, "bank", framing()));
  const std::uint64_t later = ledger.tree.size();
  settle(alice, alice.wallet.withdraw({"EUR", 5}, "", {ledger.now, ledger.now, "account 17"}));
  const std::vector<Withdrawal> both = {{6, {"EUR", 25}, "bank", "", ledger.now},
                                        {later, {"EUR", 5}, "", "account 17", ledger.now}};
  EXPECT_EQ(alice.seen().withdrawals, both);
  EXPECT_EQ(recovered(alice).seen().withdrawals, both);
  EXPECT_EQ(viewer(alice, View::full).seen().withdrawals, both);
  EXPECT_TRUE(viewer(alice, View::incoming).seen().withdrawals.empty());
  EXPECT_TRUE(bob.seen().withdrawals.empty());
}

TEST_F(Payments, HideWhichOutputIsUnused) {
  User& alice = user();
  fund(alice.address(), "EUR", {10});
  Keyring keyring(must(MasterSecret::parse(bytes_of(alice.text))).expose(), std::nullopt, kNet);
  must(keyring.extend(1));
  // For the unused and the real: the bits that are ever 0, and those that are ever 1.
  using Seen = std::array<std::uint8_t, sizeof(Output)>;
  std::array<std::array<Seen, 2>, 2> seen{};
  std::set<std::size_t> places;
  for (int round = 0; round < 48; ++round) {
    // Each ends the one before.
    ledger.now += 10;
    const Bundle bundle = must(alice.wallet.pay(alice.address(), {"EUR", 10}, framing()));
    for (std::size_t place = 0; place < 2; ++place) {
      const Output& output = first_transfer(bundle).outputs.at(place);
      const bool real = open_output(keyring, 0, output).has_value();
      if (real) places.insert(place);
      const auto bytes = std::bit_cast<Seen>(output);
      auto& [zeros, ones] = seen[real ? 1 : 0];
      for (std::size_t i = 0; i < bytes.size(); ++i) {
        zeros[i] |= static_cast<std::uint8_t>(~bytes[i]);
        ones[i] |= bytes[i];
      }
    }
  }
  EXPECT_EQ(places.size(), 2U);
  EXPECT_EQ(seen[0], seen[1]);
}

}  // namespace
}  // namespace twinseal::settle::notes::world
