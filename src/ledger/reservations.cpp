// Setting assets aside, trading them at a venue, and giving them back.
#include <limits>

#include "ledger/rules.hpp"

namespace twinseal::settle::ledger {
namespace {

// It holds the product of any two amounts.
using Wide = __uint128_t;

Wide cost_of(Amount quantity, const Price& price) {
  return Wide{quantity} * price.numerator / price.denominator;
}

bool at_most(const Price& low, const Price& high) {
  return Wide{low.numerator} * high.denominator <= Wide{high.numerator} * low.denominator;
}

Result<Amount> payment_for(const Fill& fill, const Price& least, const Price& most) {
  if (!at_most(least, fill.price) || !at_most(fill.price, most)) {
    return fail(Reason::limit_crossed, "the price is outside an owner's limit");
  }
  // This is within the buyer's limit, and so is no more than the buyer has set aside.
  const auto rounded_down = static_cast<Amount>(cost_of(fill.quantity, fill.price));
  if (at_most(least, {rounded_down, fill.quantity})) return rounded_down;
  if (rounded_down < cost_of(fill.quantity, most)) return rounded_down + 1;
  return fail(Reason::limit_crossed, "no whole payment for this quantity is within both limits");
}

Result<void> check_match(const Reservation& sale, const Reservation& purchase, Amount quantity) {
  const auto refuse = [](std::string_view cause) {
    return fail(Reason::order_mismatch, "{}", cause);
  };
  if (sale.terms.side != Side::sell || purchase.terms.side != Side::buy)
    return refuse("a fill takes a sale and then a purchase");
  if (sale.terms.asset != purchase.terms.asset || sale.terms.cash != purchase.terms.cash) {
    return refuse("the sale and the purchase are of different assets");
  }
  if (sale.terms.owner == purchase.terms.owner) return refuse("nobody trades with itself");
  if (quantity > std::min(sale.remaining, purchase.remaining))
    return refuse("that quantity does not remain");
  return {};
}

std::string reserve_of(const Reserve& terms) { return terms.owner + std::string(kReserved); }
const std::string& locked_asset(const Reserve& terms) {
  return terms.side == Side::sell ? terms.asset : terms.cash;
}

// Enters or removes a reservation and the rows that lead to it, and counts it.
void set_open(State& state, const Reservation& reservation, bool open) {
  const auto value = [&](const auto& row) {
    return open ? std::optional(packed(row)) : std::nullopt;
  };
  const Reserve& terms = reservation.terms;
  state.set(row::reservation(reservation.id), value(reservation));
  state.set(row::open(terms.owner, reservation.id), value(reservation.id));
  state.set(row::open(terms.venue, reservation.id), value(reservation.id));
  const Due due{terms.until, reservation.id};
  state.set(row::due(due), value(due));
  Party owner = state.read<Party>(row::party(terms.owner)).value();
  owner.reservations = open ? owner.reservations + 1 : owner.reservations - 1;
  state.write(row::party(terms.owner), owner);
}

}  // namespace

Result<Reservation> Rules::open_reservation(const Hash& id) const {
  if (auto reservation = state_->read<Reservation>(row::reservation(id)))
    return std::move(*reservation);
  return fail(Reason::not_found, "no reservation {} is open", to_hex(id));
}

Result<Reservation> Rules::reservation_to_fill(const Hash& id, std::string_view venue) const {
  Result<Reservation> reservation = open_reservation(id);
  if (!reservation) return reservation;
  if (reservation->terms.venue != venue) {
    return fail(Reason::not_authorised, "the reservation {} is for another venue", to_hex(id));
  }
  if (now_ < reservation->terms.until) return reservation;
  return fail(Reason::expired, "the reservation {} has expired", to_hex(id));
}

// Cash that a completed purchase has left would tell the seller the buyer's limit. So it falls due
// now, and comes back in a refund of its own.
void Rules::store_after_fill(Reservation reservation) {
  if (reservation.remaining > 0) {
    state_->write(row::reservation(reservation.id), reservation);
    return;
  }
  set_open(*state_, reservation, false);
  reservation.terms.until = now_;
  if (reservation.locked > 0) set_open(*state_, reservation, true);
}

Result<void> Rules::operator()(const Reserve& order) {
  if (state_->find(row::venue(order.venue)) == nullptr)
    return fail(Reason::not_found, "there is no venue {}", order.venue);
  for (const std::string& name : {order.asset, order.cash}) {
    if (const Result<AssetRow> known = asset_named(name); !known) return pass_on(known);
  }
  if (order.until <= now_)
    return fail(Reason::expired, "the reservation ended at {}", time_text(order.until));
  const std::uint32_t most = profile_->limits.open_reservations;
  if (state_->read<Party>(row::party(order.owner)).value().reservations >= most) {
    return fail(Reason::limit_exceeded, "an owner may have {} reservations open", most);
  }
  const Wide locked =
      order.side == Side::sell ? order.quantity : cost_of(order.quantity, order.limit);
  if (locked > std::numeric_limits<Amount>::max())
    return fail(Reason::amount_overflow, "the purchase could cost more than 2^64 - 1");
  if (locked == 0) return fail(Reason::limit_crossed, "no whole payment is within that limit");

  const Reservation reservation{id_, order, order.quantity, static_cast<Amount>(locked)};
  set_open(*state_, reservation, true);
  return move({locked_asset(order), reservation.locked, order.owner, reserve_of(order)});
}

Result<void> Rules::operator()(const Fill& fill) {
  Result<Reservation> sale = reservation_to_fill(fill.sell, fill.venue);
  if (!sale) return pass_on(sale);
  Result<Reservation> purchase = reservation_to_fill(fill.buy, fill.venue);
  if (!purchase) return pass_on(purchase);
  if (const Result<void> match = check_match(*sale, *purchase, fill.quantity); !match) return match;
  const Reserve& seller = sale->terms;
  const Reserve& buyer = purchase->terms;
  const Result<Amount> payment = payment_for(fill, seller.limit, buyer.limit);
  if (!payment) return pass_on(payment);

  // No part costs more than its quantity at the limit, so the parts never outrun what is locked.
  sale->remaining -= fill.quantity;
  sale->locked -= fill.quantity;
  purchase->remaining -= fill.quantity;
  purchase->locked -= *payment;
  store_after_fill(*sale);
  store_after_fill(*purchase);
  const Result<void> delivered =
      move({seller.asset, fill.quantity, reserve_of(seller), buyer.owner});
  return delivered ? move({buyer.cash, *payment, reserve_of(buyer), seller.owner}) : delivered;
}

Result<void> Rules::operator()(const Cancel& cancel) {
  const Result<Reservation> reservation = open_reservation(cancel.reservation);
  if (reservation && reservation->terms.owner != cancel.owner) {
    return fail(Reason::not_authorised, "the reservation is another owner's");
  }
  return (*this)(Refund{cancel.reservation});
}

Result<void> Rules::operator()(const Refund& refund) {
  const Result<Reservation> reservation = open_reservation(refund.reservation);
  if (!reservation) return pass_on(reservation);
  set_open(*state_, *reservation, false);
  const Reserve& terms = reservation->terms;
  if (reservation->locked == 0) return {};
  return move({locked_asset(terms), reservation->locked, reserve_of(terms), terms.owner});
}

}  // namespace twinseal::settle::ledger
