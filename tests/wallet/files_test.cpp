// A wallet's file: scanning into it, sharing it, and what it gives away.
#include <fstream>
#include <functional>
#include <thread>

#include "support/vectors.hpp"
#include "wallet/world.hpp"

namespace twinseal::settle::notes::world {
namespace {

using WalletFiles = World;

MasterSecret secret_of(const User& user) { return must(MasterSecret::parse(bytes_of(user.text))); }

TEST_F(WalletFiles, TakeBundlesInOrderAndOnce) {
  User& alice = user();
  fund(alice.address(), "EUR", {1, 2, 4});
  const std::span<const Settled> chain = ledger.chain;
  Wallet late = must(Wallet::create(new_path(), secret_of(alice), kNet));
  EXPECT_TRUE(fails_with(late.scan(chain.subspan(1)), chain_broken));
  EXPECT_TRUE(fails_with(late.scan(std::array{chain[0], chain[2]}), chain_broken));
  std::array<Settled, 2> false_start = {chain[0], chain[1]};
  ++false_start[1].first_position;
  EXPECT_TRUE(fails_with(late.scan(false_start), chain_broken));
  false_start[1] = {1, 2, 0, {}};
  EXPECT_TRUE(fails_with(late.scan(false_start), invalid_encoding));
  EXPECT_EQ(must(late.bookmark()).scanned, 0U);

  must(late.scan({}));
  must(late.scan(chain.first(2)));
  EXPECT_EQ(must(late.bookmark()).scanned, 2U);
  must(late.scan(std::array{chain[1], chain[2], chain[2], chain[0]}));
  EXPECT_EQ(must(late.overview()).notes, alice.seen().notes);
  EXPECT_EQ(must(late.overview()).balances, (std::vector<Balance>{{"EUR", 7}}));
}

TEST_F(WalletFiles, AskForLargerBatchesAsTheyGrow) {
  User& alice = user();
  User& stranger = user();
  fund(alice.address(), "EUR", std::vector<Amount>(80, 1));
  EXPECT_EQ(must(alice.wallet.bookmark()).batch, 11U);
  EXPECT_EQ(must(stranger.wallet.bookmark()).batch, 1U);
}

TEST_F(WalletFiles, AreSharedByHandles) {
  User& alice = user();
  Wallet other = must(Wallet::open(alice.file, secret_of(alice)));
  fund(must(other.address(must(alice.wallet.new_address()))), "EUR", {1, 1, 1, 1, 1, 1});
  must(other.scan(ledger.chain));

  const auto draft_three = [&](Wallet& wallet) {
    for (int i = 0; i < 3; ++i) EXPECT_TRUE(wallet.withdraw({"EUR", 1}, "", framing()));
  };
  std::jthread thread(draft_three, std::ref(other));
  draft_three(alice.wallet);
  thread.join();
  EXPECT_TRUE(fails_with(other.withdraw({"EUR", 1}, "", framing()), insufficient_funds));
  for (const Draft& draft : must(other.overview()).drafts) must(submit(draft.bundle));
  EXPECT_EQ(ledger.supply["EUR"], 0U);
}

TEST_F(WalletFiles, AreUnchangedByAFailedCall) {
  User& alice = user();
  fund(alice.address(), "EUR", {10, 20});
  const Note note = note_for(alice.address(), "EUR", 50);
  const Disclosure told = issue(note, "EUR", {.commitment = ledger.hashes.commitment(note)});
  const Bundle draft = must(alice.wallet.withdraw({"EUR", 10}, "", framing()));
  must(ledger.apply(draft));
  const std::string before = test::read_file(alice.file);

  // Each of these fails late, once it has ended the draft, taken a note or scanned a bundle.
  const Framing bad_memo = {5000, 5001, "\n"};
  EXPECT_FALSE(alice.wallet.pay(alice.address(), {"EUR", 30}, bad_memo));
  EXPECT_FALSE(alice.wallet.claim(told, bad_memo));
  EXPECT_FALSE(alice.wallet.accept(from_a_stranger({}), alice.address(), {"EUR", 20}, {"USD", 1}));
  EXPECT_FALSE(alice.wallet.scan(std::array{ledger.chain.back(), Settled{99, 0, 0, draft}}));
  std::vector<Bytes> proofs = {{1, 2}};
  EXPECT_FALSE(alice.wallet.prove(from_a_stranger({}), proofs));
  EXPECT_EQ(proofs, (std::vector<Bytes>{{1, 2}}));
  EXPECT_TRUE(test::read_file(alice.file) == before);
  EXPECT_EQ(alice.drafts(), std::vector{draft});
}

TEST_F(WalletFiles, OpenWithTheirOwnKeyAlone) {
  User& alice = user();
  User& auditor = viewer(alice, View::full);
  const ViewingKey full = must(ViewingKey::parse(auditor.text));
  const std::string before = test::read_file(alice.file);
  EXPECT_TRUE(fails_with(Wallet::open(alice.file, MasterSecret::generate()), invalid_key));
  EXPECT_TRUE(fails_with(Wallet::open(alice.file, full), invalid_key));
  EXPECT_TRUE(fails_with(Wallet::open(auditor.file, secret_of(alice)), invalid_key));
  EXPECT_TRUE(fails_with(
      Wallet::open(auditor.file, must(alice.wallet.viewing_key(0, View::incoming))), invalid_key));
  EXPECT_EQ(must(Wallet::open(auditor.file, full)).net(), kNet);

  EXPECT_TRUE(fails_with(Wallet::create(alice.file, secret_of(alice), kNet), file_exists));
  EXPECT_TRUE(fails_with(Wallet::recover(alice.file, secret_of(alice), kNet), file_exists));
  EXPECT_TRUE(fails_with(Wallet::create(alice.file, full), file_exists));
  EXPECT_TRUE(test::read_file(alice.file) == before);
  using std::filesystem::perms;
  EXPECT_EQ(status(alice.file).permissions(), perms::owner_read | perms::owner_write);

  const std::filesystem::path other = new_path();
  EXPECT_TRUE(fails_with(Wallet::open(other, full), io_error));
  std::ofstream(other) << alice.text;
  EXPECT_TRUE(fails_with(Wallet::open(other, full), io_error));
}

// Whoever has a viewing key can write a file that opens under it.
TEST_F(WalletFiles, AreRefusedIfTheirBookMakesNoSense) {
  const ViewingKey key = must(user().wallet.viewing_key(0, View::full));
  const auto opened = [&](const std::function<void(Book&)>& change) {
    Book book(ledger.hashes);
    book.tree.append({});
    change(book);
    const std::filesystem::path file = new_path();
    must(Cache::create(file, key.expose(), kNet, book.encode().expose()));
    return Wallet::open(file, key);
  };
  const auto drafted = [&](Book& book) -> Intent& {
    KeptDraft& draft = book.drafts.emplace_back(from_a_stranger({}));
    draft.witnesses.emplace_back();
    return draft.intent;
  };
  EXPECT_TRUE(opened([](Book& book) { book.held[0] = {}; }));
  EXPECT_TRUE(opened(drafted));
  EXPECT_TRUE(opened([](Book& book) { book.withdrawals.emplace_back(); }));
  const std::vector<std::function<void(Book&)>> changes = {
      [](Book& book) { book.orders[0] = {}; },
      [](Book& book) { book.held[1] = {}; },
      [](Book& book) { book.held[0].address = 1; },
      [](Book& book) { book.held[0].origin = Origin{9}; },
      [](Book& book) { book.held[0].opening.message.resize(kMaxMessageSize + 1); },
      [](Book& book) { book.names[{}].resize(65); },
      [](Book& book) { book.withdrawals.emplace_back().quantity.asset.resize(65); },
      [](Book& book) { book.withdrawals.emplace_back().party.resize(65); },
      [](Book& book) { book.withdrawals.emplace_back().memo.resize(kMaxMemoSize + 1); },
      [](Book& book) { book.drafts.emplace_back(); },
      [&](Book& book) { drafted(book).kind = DraftKind{12}; },
      [&](Book& book) { drafted(book).quantity.asset.resize(65); },
      [&](Book& book) { drafted(book).in_return.asset.resize(65); },
      [](Book& book) { book.addresses = 0; },
      [](Book& book) { book.addresses = 2; },
      [](Book& book) { book.looks_ahead = true; },
      [](Book& book) { book.addresses_paid = 2; }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    EXPECT_TRUE(fails_with(opened(changes[i]), io_error, "malformed")) << i;
  }
}

TEST_F(WalletFiles, HoldNothingPrivateInTheClear) {
  constexpr Amount kValue = 0x1122'3344'5566'7788;
  User& alice = user();
  User& bob = user();
  fund(bob.address(), "PLATINUM", {kValue});
  settle(bob, bob.wallet.pay(alice.address(), {"PLATINUM", kValue}, framing(), "for the yacht"));
  const Bundle draft = must(alice.wallet.pay(bob.address(), {"PLATINUM", 5}, framing()));
  const MasterSecret secret = secret_of(alice);
  Keyring keyring(secret.expose(), std::nullopt, kNet);
  must(keyring.extend(1));
  const AddressKeys& keys = keyring.keys(0);
  const Disclosure note = must(alice.wallet.disclose(alice.seen().notes.at(0).position));
  const auto value = big_endian(kValue);

  // The same search finds each in the book once that is decrypted, and what is public in the file.
  const std::string file = test::read_file(alice.file);
  const std::string book = text_in(alice.book_bytes());
  const Word spends = draft.nullifiers().front();
  for (const ByteView hidden :
       std::initializer_list<ByteView>{keys.sk, keys.nk, keys.owner, note.r, value, spends,
                                       bytes_of("PLATINUM"), bytes_of("for the yacht")}) {
    EXPECT_TRUE(book.contains(text_of(hidden))) << to_hex(hidden);
    EXPECT_FALSE(file.contains(text_of(hidden))) << to_hex(hidden);
  }
  EXPECT_TRUE(file.contains(text_of(ledger.chain.back().bundle.nullifiers().front())));
  for (const ByteView key :
       std::initializer_list<ByteView>{secret.expose(), keys.ovk, keys.delivery}) {
    EXPECT_FALSE(file.contains(text_of(key)) || book.contains(text_of(key)));
  }
}

}  // namespace
}  // namespace twinseal::settle::notes::world
