#include "wallet/world.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include <twinseal/runtime.hpp>

#include "base/fail.hpp"
#include "note/actions.hpp"
#include "note/circuit/transfer.hpp"
#include "note/proofs.hpp"

namespace twinseal::settle::notes::world {
namespace {

Spend dummy_spend() {
  return {.sk = random_word(), .nk = random_word(), .holding = {.r = random_word()}};
}

Cache cache_of(const User& user) {
  return must(Cache::open(user.file, must(MasterSecret::parse(bytes_of(user.text))).expose()));
}

}  // namespace

Result<void> Ledger::apply(const Bundle& bundle) {
  if (const Result<void> fit = bundle.check(); !fit) return fit;
  if (now < bundle.not_before) return fail(not_yet_valid, "it is early");
  if (now > bundle.not_after) return fail(expired, "it is late");
  for (const Word& nullifier : bundle.nullifiers()) {
    if (nullifiers_.contains(nullifier)) return fail(replayed, "it is spent");
  }
  std::map<std::string, Amount> after = supply;
  for (const Action& action : bundle.actions) {
    if (!anchors_.contains(std::visit([](const auto& kind) { return kind.anchor; }, action))) {
      return fail(anchor_not_found, "that was never the root");
    }
    const auto* const transfer = std::get_if<Transfer>(&action);
    if (transfer == nullptr || transfer->crossing.asset.empty()) continue;
    Amount& total = after[transfer->crossing.asset];
    if (__builtin_add_overflow(total, transfer->crossing.in, &total) ||
        __builtin_sub_overflow(total, transfer->crossing.out, &total)) {
      return fail(insufficient_funds, "the supply is out of range");
    }
  }
  supply = after;
  chain.push_back({chain.size(), tree.size(), now, bundle});
  for (const Word& nullifier : bundle.nullifiers()) nullifiers_.insert(nullifier);
  for (const Commitment& commitment : bundle.commitments()) tree.append(leaf_of(commitment));
  anchors_.insert(tree.root());
  return {};
}

Balance User::balance(const std::string& asset) {
  const std::vector<Balance> balances = seen().balances;
  const auto found = std::ranges::find(balances, asset, &Balance::asset);
  return found != balances.end() ? *found : Balance{asset};
}

std::vector<Amount> User::values() {
  std::vector<Amount> all;
  for (const HeldNote& note : seen().notes) {
    if (!note.spent) all.push_back(note.quantity.amount);
  }
  std::ranges::sort(all);
  return all;
}

HeldNote User::reservation() {
  std::vector<HeldNote> notes = seen().notes;
  std::erase_if(notes, [](const HeldNote& note) { return note.spent || !note.limit; });
  EXPECT_EQ(notes.size(), 1U);
  return notes.at(0);
}

std::vector<Bundle> User::drafts() {
  std::vector<Bundle> bundles;
  for (const Draft& draft : seen().drafts) bundles.push_back(draft.bundle);
  return bundles;
}

SecretBytes User::book_bytes() const { return must(cache_of(*this).read_book()); }

void World::SetUp() {
  if (!must(runtime()).has_openssl_backend) GTEST_SKIP() << "needs OpenSSL 3.5";
  // Each call of a wallet would otherwise wait for the disk.
  std::string name = ::access("/dev/shm", W_OK) == 0 ? "/dev/shm/" : testing::TempDir();
  name += "twinseal-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder_ = name;
}

void World::TearDown() {
  users_.clear();
  if (!folder_.empty()) std::filesystem::remove_all(folder_);
}

User& World::join(Result<Wallet> wallet, const std::filesystem::path& file, std::string text) {
  User& joined = users_.emplace_back(must(std::move(wallet)), file, std::move(text));
  if (!ledger.chain.empty()) must(joined.wallet.scan(ledger.chain));
  return joined;
}

User& World::user() {
  const MasterSecret secret = MasterSecret::generate();
  const std::filesystem::path file = new_path();
  return join(Wallet::create(file, secret, kNet), file, text_in(secret.text()));
}

User& World::recovered(const User& original) {
  const std::filesystem::path file = new_path();
  return join(Wallet::recover(file, must(MasterSecret::parse(bytes_of(original.text))), kNet), file,
              original.text);
}

User& World::viewer(User& original, View view, std::uint32_t index) {
  const std::string text = text_in(must(original.wallet.viewing_key(index, view)).text());
  const std::filesystem::path file = new_path();
  return join(Wallet::create(file, must(ViewingKey::parse(text))), file, text);
}

Result<void> World::append(const Bundle& bundle) {
  if (const Result<void> applied = ledger.apply(bundle); !applied) return applied;
  for (User& each : users_) must(each.wallet.scan({&ledger.chain.back(), 1}));
  return {};
}

Result<void> World::submit(const Bundle& bundle, const std::vector<User*>& provers) {
  if (proving) {
    std::vector<Bytes> proofs;
    for (User* const prover : provers) must(prover->wallet.prove(bundle, proofs));
    if (const Result<void> holds = verify(kNet, bundle, proofs); !holds) return holds;
  }
  return append(bundle);
}

void World::fund(const Address& to, const std::string& asset, const std::vector<Amount>& values) {
  const std::size_t first = ledger.chain.size();
  for (const Amount value : values) {
    const Note note = note_for(to, asset, value);
    Bundle bundle = from_a_stranger(output_of(note, {note}, to));
    std::get<Transfer>(bundle.actions[0]).crossing = {asset, value, "mint", true};
    must(ledger.apply(bundle));
  }
  for (User& each : users_) must(each.wallet.scan(std::span(ledger.chain).subspan(first)));
}

Note World::note_for(const Address& to, const std::string& asset, Amount value) const {
  return {to.owner, ledger.hashes.asset(asset), random_word(), value};
}

Output World::output_of(const Note& committed, const Opening& said, const Address& to) const {
  Output output = {.commitment = ledger.hashes.commitment(committed)};
  must(seal_output(ledger.hashes, said, to.delivery, random_word(), {}, output));
  return output;
}

Bundle World::from_a_stranger(const Output& output) const {
  const Output unused = {.commitment = ledger.hashes.commitment({.r = random_word()})};
  const Transfer transfer = {ledger.tree.root(), {random_word(), random_word()}, {output, unused}};
  return {framing().not_before, framing().not_after, {}, {transfer}};
}

Disclosure World::issue(const Note& note, const std::string& asset, const Output& output) {
  const TransferWitness witness = {note.asset,
                                   {dummy_spend(), dummy_spend()},
                                   {{{note.owner, note.r, note.value}, {.r = random_word()}}}};
  Transfer transfer =
      transfer_of(ledger.hashes, witness, ledger.tree.root(), {asset, note.value, "mint", true});
  transfer.outputs[0] = output;
  const Bundle bundle = {framing().not_before, framing().not_after, {}, {transfer}};
  if (proving) {
    must(verify(kNet, bundle, std::array{must(prove(ledger.hashes, bundle, 0, witness))}));
  }
  must(append(bundle));
  const Settled& settled = ledger.chain.back();
  return {kNet, note.owner, asset, note.value, note.r, settled.first_position, settled.serial};
}

std::string World::rule_broken_by(const User& holder, const Entry& entry, std::uint64_t position,
                                  const Word& sk, const Word& nk) {
  const auto& [note, message, reserved] = entry.opening;
  Spend spend = {
      .sk = sk,
      .nk = nk,
      .holding = {note.r, note.value, position, must(cache_of(holder).path(position)), true}};
  if (reserved) {
    spend.lock = ledger.hashes.lock(reserved->terms);
    spend.expiry = reserved->expiry;
  }
  const TransferWitness witness = {
      note.asset, {spend, dummy_spend()}, {{{random_word(), random_word(), note.value}}}};
  const Transfer transfer = transfer_of(ledger.hashes, witness, ledger.tree.root(), {});
  const Relation& relation = transfer_relation();
  const std::vector<std::string_view> broken = relation.broken_rules(relation.solve(
      public_input(ledger.hashes, transfer, ledger.now), private_input(witness).expose()));
  return broken.empty() ? "" : std::string(broken.front());
}

void expect_same_holdings(User& one, User& other) {
  const Overview first = one.seen();
  const Overview second = other.seen();
  EXPECT_EQ(first.scanned, second.scanned);
  EXPECT_EQ(first.balances, second.balances);
  EXPECT_EQ(first.notes, second.notes);
  EXPECT_EQ(first.payments, second.payments);
  EXPECT_EQ(first.withdrawals, second.withdrawals);
}

}  // namespace twinseal::settle::notes::world
