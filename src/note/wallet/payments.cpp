#include "note/wallet/payments.hpp"

#include <algorithm>

#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "note/names.hpp"
#include "note/wallet/drafter.hpp"

namespace twinseal::settle::notes {
namespace {

// Chooses notes for the quantity, and calls `add(pair, part)` for each two of them with the part of
// the amount that they are to give. Reservations that have expired by a given time are a last
// resort.
Result<void> split_among_coins(const Session& session, const Quantity& quantity,
                               std::size_t most_actions, std::optional<Seconds> expired_by,
                               const auto& add) {
  if (const Result<void> fit = check_quantity(quantity); !fit) return fit;
  const Word asset = session.hashes().asset(quantity.asset);
  auto coins = choose_coins(free_coins(session.book, asset), quantity, 2 * most_actions);
  if (!coins && expired_by) {
    coins = choose_coins(free_coins(session.book, asset, expired_by), quantity, 2 * most_actions);
  }
  if (!coins) return pass_on(coins);
  Amount lacking = quantity.amount;
  for (std::span<const Coin> rest(*coins); !rest.empty();) {
    const std::span pair = rest.first(std::min<std::size_t>(2, rest.size()));
    rest = rest.subspan(pair.size());
    const Amount part = rest.empty() ? lacking : pair[0].value + pair[1].value;
    lacking -= part;
    if (const Result<void> added = add(pair, part); !added) return added;
  }
  return {};
}

}  // namespace

Result<void> check_asset_name(std::string_view asset) {
  if (!asset.empty() && asset.size() <= kMaxNameSize) return {};
  return fail(Reason::invalid_argument, "an asset's name has 1 to {} bytes", kMaxNameSize);
}

Result<void> check_quantity(const Quantity& quantity) {
  if (quantity.amount > 0) return check_asset_name(quantity.asset);
  return fail(Reason::invalid_argument, "a quantity is at least 1 of some asset");
}

Result<void> check_address(const Session& session, const Address& address) {
  if (address.net == session.hashes().net()) return {};
  return fail(Reason::wrong_scope, "the address is for another ledger");
}

Result<Bundle> draft_payment(const Session& session, const Paying& paying, const Framing& framing) {
  if (const Result<void> here = check_address(session, *paying.to); !here) return pass_on(here);
  if (paying.message.size() > kMaxMessageSize || paying.message.contains('\0')) {
    return fail(Reason::invalid_argument, "a message has at most {} bytes, and none is zero",
                kMaxMessageSize);
  }
  const Word asset = session.hashes().asset(paying.quantity.asset);
  Drafter drafter(session, framing);
  const Result<void> split =
      split_among_coins(session, paying.quantity, paying.most_actions, std::nullopt,
                        [&](std::span<const Coin> pair, Amount part) {
                          return drafter.add_transfer(
                              asset, pair, delivery_to(*paying.to, asset, part, paying.message));
                        });
  if (!split) return pass_on(split);
  return std::move(drafter).finish(
      {paying.due.amount > 0 ? DraftKind::exchange : DraftKind::payment, paying.quantity,
       paying.due, paying.to->owner});
}

Result<Bundle> draft_deposit(const Session& session, const Address& to, const Crossing& crossing,
                             const Framing& framing) {
  Result<void> done = check_quantity({crossing.asset, crossing.in});
  if (done) done = check_address(session, to);
  const Word asset = session.hashes().asset(crossing.asset);
  Drafter drafter(session, framing);
  if (done) done = drafter.add_transfer(asset, {}, delivery_to(to, asset, crossing.in), crossing);
  if (!done) return pass_on(done);
  return std::move(drafter).finish({.kind = crossing.issued ? DraftKind::issue : DraftKind::deposit,
                                    .quantity = {crossing.asset, crossing.in},
                                    .payee = to.owner});
}

Result<Bundle> draft_withdrawal(const Session& session, const Quantity& quantity,
                                std::string_view party, const Framing& framing) {
  const Word asset = session.hashes().asset(quantity.asset);
  Drafter drafter(session, framing);
  const Result<void> split =
      split_among_coins(session, quantity, kMaxActions, framing.not_before,
                        [&](std::span<const Coin> pair, Amount part) {
                          return drafter.add_transfer(
                              asset, pair, std::nullopt,
                              {.asset = quantity.asset, .out = part, .to = std::string(party)});
                        });
  if (!split) return pass_on(split);
  return std::move(drafter).finish(
      {party.empty() ? DraftKind::redemption : DraftKind::withdrawal, quantity});
}

Result<Bundle> draft_merge(const Session& session, std::string_view asset, const Framing& framing) {
  const Word id = session.hashes().asset(asset);
  const std::vector<Coin> coins = free_coins(session.book, id);
  if (coins.size() < 2) {
    return fail(Reason::not_found, "the wallet has no two free notes of {}", printable(asset));
  }
  Drafter drafter(session, framing);
  Quantity joined = {std::string(asset)};
  for (std::size_t i = 0; i < std::min(coins.size() / 2, kMaxActions); ++i) {
    const Result<void> added =
        drafter.add_transfer(id, std::span(coins).subspan(2 * i, 2), std::nullopt);
    if (!added) return pass_on(added);
    joined.amount += coins[2 * i].value + coins[2 * i + 1].value;
  }
  return std::move(drafter).finish({DraftKind::merge, joined});
}

Result<Bundle> draft_claim(const Session& session, const Disclosure& disclosure,
                           const Framing& framing) {
  const Hashes& hashes = session.hashes();
  if (disclosure.net != hashes.net()) {
    return fail(Reason::wrong_scope, "the disclosure is of another ledger");
  }
  if (const Result<void> fit = check_quantity({disclosure.asset, disclosure.value}); !fit) {
    return pass_on(fit);
  }
  Entry entry = {.opening = {{disclosure.owner, hashes.asset(disclosure.asset), disclosure.r,
                              disclosure.value}},
                 .serial = disclosure.serial,
                 .origin = Origin::claim};
  while (session.keyring.keys(entry.address).owner != disclosure.owner) {
    if (++entry.address == session.book.window()) {
      return fail(Reason::not_authorised, "the note was paid to no address of this wallet");
    }
  }
  entry.nullifier = session.nullifier_of(entry, disclosure.position);
  if (const Result<void> live = session.check_unspent(entry, disclosure.position); !live) {
    return pass_on(live);
  }
  if (is_set_aside(session.book, entry)) {
    return fail(Reason::replayed, "a draft is about to spend that note");
  }
  session.book.held.try_emplace(disclosure.position, entry);

  Drafter drafter(session, framing);
  const Coin coin = {disclosure.value, disclosure.position};
  const Result<void> added =
      drafter.add_transfer(entry.opening.note.asset, {&coin, 1}, std::nullopt);
  if (!added) return pass_on(added);
  return std::move(drafter).finish({DraftKind::claim, {disclosure.asset, disclosure.value}});
}

}  // namespace twinseal::settle::notes
