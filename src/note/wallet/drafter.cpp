#include "note/wallet/drafter.hpp"

#include <utility>

#include "base/fail.hpp"
#include "note/actions.hpp"
#include "note/circuit/fill.hpp"
#include "note/circuit/transfer.hpp"

namespace twinseal::settle::notes {
namespace {

// It looks like any other output.
Result<Delivery> delivery_to_nobody(const Word& asset) {
  const Result<SealingKey> key = SealingKey::generate();
  if (!key) return pass_on(key);
  return Delivery{{{random_word(), asset, random_word(), 0}}, key->public_key()};
}

// Two, in random order.
Result<void> pad_and_shuffle(const Word& asset, std::vector<Delivery>& deliveries) {
  while (deliveries.size() < 2) {
    Result<Delivery> nothing = delivery_to_nobody(asset);
    if (!nothing) return pass_on(nothing);
    deliveries.push_back(std::move(*nothing));
  }
  if (random_word().front() % 2 == 1) std::swap(deliveries[0], deliveries[1]);
  return {};
}

}  // namespace

Word random_word() {
  Word word{};
  random_bytes(word);
  return word;
}

Delivery delivery_to(const Address& to, const Word& asset, Amount value, std::string_view message) {
  return {{{to.owner, asset, random_word(), value}, std::string(message)}, to.delivery};
}

Result<void> Drafter::fill_holding(const Entry& entry, std::uint64_t position,
                                   Holding& holding) const {
  const Result<Path> path = session_.cache.path(position);
  if (!path) return pass_on(path);
  holding = {entry.opening.note.r, entry.opening.note.value, position, *path, true};
  return {};
}

Result<void> Drafter::fill_inputs(std::span<const Coin> coins, TransferWitness& witness) const {
  for (std::size_t i = 0; i < witness.inputs.size(); ++i) {
    Spend& spend = witness.inputs[i];
    if (i >= coins.size()) {
      spend = {.sk = random_word(), .nk = random_word(), .holding = {.r = random_word()}};
      continue;
    }
    const Entry& entry = session_.book.held.at(coins[i].position);
    const AddressKeys& keys = session_.keyring.keys(entry.address);
    spend.sk = keys.sk;
    spend.nk = keys.nk;
    if (const std::optional<Reserved>& reserved = entry.opening.reserved) {
      spend.nk = reserved->nk;
      spend.lock = session_.hashes().lock(reserved->terms);
      spend.expiry = reserved->expiry;
    }
    if (const Result<void> found = fill_holding(entry, coins[i].position, spend.holding); !found) {
      return found;
    }
  }
  return {};
}

Result<void> Drafter::add_transfer(const Word& asset, std::span<const Coin> coins,
                                   const std::optional<Delivery>& delivery,
                                   const Crossing& crossing) {
  const Hashes& hashes = session_.hashes();
  const auto secret = std::make_unique<Secret<TransferWitness>>();
  TransferWitness& witness = secret->expose();
  witness.asset = asset;
  if (const Result<void> filled = fill_inputs(coins, witness); !filled) return filled;

  const std::uint32_t home = coins.empty() ? 0 : session_.book.held.at(coins[0].position).address;
  Amount change = crossing.in - crossing.out - (delivery ? delivery->opening.note.value : 0);
  for (const Coin& coin : coins) change += coin.value;
  std::vector<Delivery> deliveries;
  if (delivery) deliveries.push_back(*delivery);
  if (change > 0) deliveries.push_back(delivery_to(session_.keyring.address(home), asset, change));
  if (!deliveries.empty()) {
    if (const Result<void> padded = pad_and_shuffle(asset, deliveries); !padded) return padded;
  }
  for (std::size_t i = 0; i < deliveries.size(); ++i) {
    const Note& note = deliveries[i].opening.note;
    witness.outputs[i] = {note.owner, note.r, note.value};
  }

  Transfer transfer =
      transfer_of(hashes, witness, session_.book.tree.root(), crossing, !deliveries.empty());
  for (std::size_t i = 0; i < deliveries.size(); ++i) {
    const Result<void> sealed =
        seal_output(hashes, deliveries[i].opening, deliveries[i].recipient,
                    session_.keyring.keys(home).ovk, transfer.nullifiers, transfer.outputs[i]);
    if (!sealed) return sealed;
  }
  draft_.bundle.actions.emplace_back(std::move(transfer));
  draft_.witnesses.push_back(private_input(witness));
  return {};
}

void Drafter::add_fill(const FillWitness& witness) {
  draft_.bundle.actions.emplace_back(
      fill_of(session_.hashes(), witness, session_.book.tree.root(), random_word()));
  draft_.witnesses.push_back(private_input(witness));
}

Result<Bundle> Drafter::finish(const Intent& intent) && {
  if (const Result<void> fit = draft_.bundle.check(); !fit) return pass_on(fit);
  draft_.intent = intent;
  return session_.book.drafts.emplace_back(std::move(draft_)).bundle;
}

}  // namespace twinseal::settle::notes
