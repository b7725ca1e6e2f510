#include "note/wallet/orders.hpp"

#include <memory>

#include "base/fail.hpp"
#include "note/wallet/drafter.hpp"
#include "note/wallet/payments.hpp"

namespace twinseal::settle::notes {
namespace {

Result<void> check_reservation(const Session& session, const Address& venue,
                               const Quantity& quantity, const Limit& limit,
                               const Framing& framing) {
  if (const Result<void> fit = check_quantity(quantity); !fit) return fit;
  if (const Result<void> here = check_address(session, venue); !here) return here;
  if (!venue.venue) return fail(Reason::invalid_argument, "that address is not a venue's");
  if (const Result<void> named = check_asset_name(limit.want); !named) return named;
  if (limit.want == quantity.asset) {
    return fail(Reason::invalid_argument, "a reservation asks for another asset than it gives");
  }
  for (const std::uint64_t part : {limit.numerator, limit.denominator}) {
    if (part < 1 || part > kMaxPricePart) {
      return fail(Reason::invalid_argument, "each part of a limit is from 1 to 2^48 - 1");
    }
  }
  if (limit.expiry > framing.not_before) return {};
  return fail(Reason::expired, "the reservation would have expired already");
}

Result<const Entry*> open_reservation(const Entries& entries, std::uint64_t position) {
  const auto found = entries.find(position);
  if (found != entries.end() && found->second.opening.reserved && !found->second.spent) {
    return &found->second;
  }
  return fail(Reason::not_found, "there is no open reservation at position {}", position);
}

Result<const Entry*> free_reservation(const Book& book, const Entries& entries,
                                      std::uint64_t position) {
  Result<const Entry*> entry = open_reservation(entries, position);
  if (!entry || !is_set_aside(book, **entry)) return entry;
  return fail(Reason::replayed, "a draft is about to spend the reservation at position {}",
              position);
}

// Returns the asset that the order wants.
Result<Word> take_side(const Session& session, const Drafter& drafter, const Take& take,
                       Seconds not_after, FillSide& side) {
  const Result<const Entry*> entry =
      free_reservation(session.book, session.book.orders, take.order);
  if (!entry) return pass_on(entry);
  const Note& note = (*entry)->opening.note;
  const auto& [ak, nk, expiry, terms] = *(*entry)->opening.reserved;
  if (expiry <= not_after) {
    return fail(Reason::expired, "order {} expires at {}, and the fill must end before that",
                take.order, time_text(expiry));
  }
  if (take.give > note.value) {
    return fail(Reason::insufficient_funds, "order {} has less than that to give", take.order);
  }
  side = {.asset = note.asset,
          .ak = ak,
          .nk = nk,
          .expiry = expiry,
          .payee = terms.payee,
          .numerator = terms.numerator,
          .denominator = terms.denominator,
          .give = take.give,
          .rest = note.value - take.give,
          .release = take.release};
  const Result<void> found = drafter.fill_holding(**entry, take.order, side.holding);
  if (!found) return pass_on(found);
  return terms.want;
}

// The other side of a lone release.
FillSide dummy_side(const Word& asset, Seconds expiry) {
  return {.asset = asset,
          .ak = random_word(),
          .nk = random_word(),
          .expiry = expiry,
          .payee = random_word(),
          .holding = {.r = random_word()}};
}

Result<void> check_limit(const FillSide& own, const FillSide& other, std::uint64_t order) {
  if (__uint128_t{other.give} * own.denominator >= __uint128_t{own.give} * own.numerator) return {};
  return fail(Reason::limit_crossed, "order {} would get less than its limit", order);
}

}  // namespace

Result<Bundle> draft_reservation(const Session& session, const Address& venue,
                                 const Quantity& quantity, const Limit& limit,
                                 const Framing& framing) {
  const Result<void> fit = check_reservation(session, venue, quantity, limit, framing);
  if (!fit) return pass_on(fit);
  const Hashes& hashes = session.hashes();
  const Word asset = hashes.asset(quantity.asset);
  const Result<std::vector<Coin>> coins =
      choose_coins(free_coins(session.book, asset), quantity, 2);
  if (!coins) return pass_on(coins);

  const std::uint32_t home = session.book.held.at(coins->front().position).address;
  const AddressKeys& keys = session.keyring.keys(home);
  Delivery delivery = delivery_to(session.keyring.address(home), asset, quantity.amount);
  Opening& opening = delivery.opening;
  opening.reserved = reserved_by(
      hashes, keys, opening.note.r, limit.expiry,
      {*venue.venue, hashes.asset(limit.want), keys.owner, limit.numerator, limit.denominator});
  opening.note.owner = hashes.owner(opening.reserved->authority(hashes));
  Drafter drafter(session, framing);
  const Result<void> added = drafter.add_transfer(asset, *coins, delivery);
  return added ? std::move(drafter).finish({DraftKind::reservation, quantity}) : pass_on(added);
}

Result<Bundle> draft_refund(const Session& session, std::uint64_t position,
                            const Framing& framing) {
  const Result<const Entry*> entry = free_reservation(session.book, session.book.held, position);
  if (!entry) return pass_on(entry);
  const auto& [note, message, reserved] = (*entry)->opening;
  if (reserved->expiry > framing.not_before) {
    return fail(Reason::not_yet_valid, "the reservation holds until {}",
                time_text(reserved->expiry));
  }
  Drafter drafter(session, framing);
  const Coin coin = {note.value, position};
  const Result<void> added = drafter.add_transfer(note.asset, {&coin, 1}, std::nullopt);
  if (!added) return pass_on(added);
  return std::move(drafter).finish({DraftKind::refund, quantity_of(session.book, **entry)});
}

Result<std::string> write_ticket(const Session& session, std::uint64_t position,
                                 const Address& venue) {
  const Result<const Entry*> entry = open_reservation(session.book.held, position);
  if (!entry) return pass_on(entry);
  const auto& [note, message, reserved] = (*entry)->opening;
  if (venue.venue != reserved->terms.venue) {
    return fail(Reason::invalid_key, "the note is reserved for another venue");
  }
  return seal_ticket({position, note, *reserved}, venue);
}

Result<Order> enter_ticket(const Session& session, std::string_view text, Seconds now) {
  const Result<Ticket> ticket = open_ticket(text, session.keyring);
  if (!ticket) return pass_on(ticket);
  const auto& [position, note, reserved] = *ticket;
  const Hashes& hashes = session.hashes();
  if (reserved.terms.venue != session.keyring.venue_key() ||
      note.owner != hashes.owner(reserved.authority(hashes)) || note.value == 0 ||
      reserved.terms.numerator == 0 || reserved.terms.denominator == 0) {
    return fail(Reason::content_mismatch, "the ticket is of no note that this venue can fill");
  }
  Entry entry = {.opening = {note, {}, reserved}};
  entry.nullifier = session.nullifier_of(entry, position);
  if (const Result<void> live = session.check_unspent(entry, position); !live) return pass_on(live);
  if (reserved.expiry <= now) {
    return fail(Reason::expired, "the order expired at {}", time_text(reserved.expiry));
  }
  session.book.orders[position] = entry;
  return order_of(session.book, position);
}

Result<Bundle> draft_fill(const Session& session, const Take& first,
                          const std::optional<Take>& second, const Framing& framing) {
  if (!second && (first.give != 0 || !first.release)) {
    return fail(Reason::invalid_argument, "an order by itself can only be released");
  }
  Drafter drafter(session, framing);
  const auto secret = std::make_unique<Secret<FillWitness>>();
  session.keyring.venue_secret(secret->expose().venue_secret);
  auto& [one, other] = secret->expose().sides;
  const Result<Word> wanted = take_side(session, drafter, first, framing.not_after, one);
  if (!wanted) return pass_on(wanted);
  if (second) {
    const Result<Word> also_wanted = take_side(session, drafter, *second, framing.not_after, other);
    if (!also_wanted) return pass_on(also_wanted);
    if (*wanted != other.asset || *also_wanted != one.asset) {
      return fail(Reason::order_mismatch, "the orders do not each want what the other gives");
    }
    Result<void> within = check_limit(one, other, first.order);
    if (within) within = check_limit(other, one, second->order);
    if (!within) return pass_on(within);
  } else {
    other = dummy_side(*wanted, one.expiry);
  }
  drafter.add_fill(secret->expose());
  const Quantity given = {session.book.asset_name(one.asset), second ? one.give : one.rest};
  if (!second) return std::move(drafter).finish({DraftKind::release, given});
  return std::move(drafter).finish(
      {DraftKind::fill, given, {session.book.asset_name(other.asset), other.give}});
}

}  // namespace twinseal::settle::notes
