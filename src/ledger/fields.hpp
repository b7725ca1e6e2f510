// Each value's fields, in the order of its binary form and under the names of its JSON form.
#pragma once

#include <concepts>
#include <type_traits>
#include <variant>

#include <twinseal/settle/ledger/views.hpp>

namespace twinseal::settle::ledger {

// Readers fill a value, and writers take a constant one.
template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

void fields(auto& visit, Is<Seat> auto& v) { visit("name", v.name)("key", v.key); }

void fields(auto& visit, Is<Roster> auto& v) {
  visit("suite", v.suite)("threshold", v.threshold)("seats", v.seats);
}

void fields(auto& visit, Is<Limits> auto& v) {
  visit("block_transactions", v.block_transactions)("block_bytes", v.block_bytes)(
      "open_reservations", v.open_reservations);
}

void fields(auto& visit, Is<Profile> auto& v) {
  visit("epoch", v.epoch)("suites", v.suites)("proof_systems", v.proof_systems)("limits", v.limits)(
      "validators", v.validators)("governance", v.governance);
}

void fields(auto& visit, Is<Charter> auto& v) {
  visit("network", v.network)("deployment", v.deployment)("mode", v.mode)("time", v.time)(
      "profile", v.profile);
}

void fields(auto& visit, Is<Price> auto& v) {
  visit("numerator", v.numerator)("denominator", v.denominator);
}

void fields(auto& visit, Is<Enrolment> auto& v) {
  visit("network", v.network)("deployment", v.deployment)("record", v.record)("prover", v.prover)(
      "proof", v.proof);
}

void fields(auto& visit, Is<Enrol> auto& v) { visit("request", v.request); }

void fields(auto& visit, Is<Rotate> auto& v) { visit("successor", v.successor); }

void fields(auto& visit, Is<Revoke> auto& v) { visit("key", v.key)("at", v.at); }

void fields(auto& visit, Is<RegisterAsset> auto& v) {
  visit("asset", v.asset)("decimals", v.decimals);
}

void fields(auto& visit, Is<AddIssuer> auto& v) { visit("asset", v.asset)("issuer", v.issuer); }

void fields(auto& visit, Is<RemoveIssuer> auto& v) { visit("asset", v.asset)("issuer", v.issuer); }

void fields(auto& visit, Is<RegisterVenue> auto& v) {
  visit("venue", v.venue)("committee", v.committee);
}

void fields(auto& visit, Is<NewEpoch> auto& v) { visit("profile", v.profile); }

void fields(auto& visit, Is<Issue> auto& v) {
  visit("issuer", v.issuer)("to", v.to)("asset", v.asset)("amount", v.amount);
}

void fields(auto& visit, Is<Redeem> auto& v) {
  visit("issuer", v.issuer)("asset", v.asset)("amount", v.amount);
}

void fields(auto& visit, Is<Transfer> auto& v) {
  visit("from", v.from)("to", v.to)("asset", v.asset)("amount", v.amount);
}

void fields(auto& visit, Is<Dvp> auto& v) {
  visit("seller", v.seller)("buyer", v.buyer)("asset", v.asset)("quantity", v.quantity)(
      "cash", v.cash)("payment", v.payment);
}

void fields(auto& visit, Is<Reserve> auto& v) {
  visit("owner", v.owner)("venue", v.venue)("side", v.side)("asset", v.asset)(
      "quantity", v.quantity)("cash", v.cash)("limit", v.limit)("until", v.until);
}

void fields(auto& visit, Is<Fill> auto& v) {
  visit("venue", v.venue)("sell", v.sell)("buy", v.buy)("quantity", v.quantity)("price", v.price);
}

void fields(auto& visit, Is<Cancel> auto& v) {
  visit("owner", v.owner)("reservation", v.reservation);
}

void fields(auto& visit, Is<Refund> auto& v) { visit("reservation", v.reservation); }

void fields(auto& visit, Is<Note> auto& v) { visit("bundle", v.bundle); }

void fields(auto& visit, Is<Transaction> auto& v) {
  visit("genesis", v.genesis)("expires_at", v.expires_at)("reference", v.reference)(
      "sequences", v.sequences)("body", v.body);
}

void fields(auto& visit, Is<Signature> auto& v) {
  visit("party", v.signer.party)("key", v.signer.key)("value", v.value);
}

// What stands beside a transaction, outside its id. A reader has read the transaction.
void evidence_fields(auto& visit, Is<SignedTransaction> auto& v) {
  visit("signatures", v.signatures);
  if (std::holds_alternative<Note>(v.transaction.body)) visit("proofs", v.proofs);
}

void fields(auto& visit, Is<SignedTransaction> auto& v) {
  evidence_fields(visit("transaction", v.transaction), v);
}

void fields(auto& visit, Is<Movement> auto& v) {
  visit("asset", v.asset)("amount", v.amount)("from", v.from)("to", v.to);
}

void fields(auto& visit, Is<Placement> auto& v) {
  visit("serial", v.serial)("first_position", v.first_position);
}

// The binary form keeps the placement's flag in the refusal: see `kPlaced`.
void fields(auto& visit, Is<Outcome> auto& v) {
  visit("refusal", v.refusal)("movements", v.movements)("placement", v.placement);
}

void fields(auto& visit, Is<Header> auto& v) {
  visit("genesis", v.genesis)("height", v.height)("time", v.time)("previous", v.previous)(
      "profile", v.profile)("next_profile", v.next_profile)("count", v.count)("root", v.root)(
      "state_root", v.state_root);
}

void fields(auto& visit, Is<Share> auto& v) { visit("seat", v.seat)("signature", v.signature); }

void fields(auto& visit, Is<Entry> auto& v) { visit("request", v.request)("outcome", v.outcome); }

void fields(auto& visit, Is<Block> auto& v) {
  visit("header", v.header)("entries", v.entries)("certificate", v.certificate);
}

void fields(auto& visit, Is<HandOver> auto& v) {
  visit("header", v.header)("certificate", v.certificate)("profile", v.profile);
}

void fields(auto& visit, Is<Epochs> auto& v) { visit("hand_overs", v.hand_overs); }

void fields(auto& visit, Is<Receipt> auto& v) {
  visit("id", v.id)("transaction", v.transaction)("signatures", v.signatures)("outcome", v.outcome)(
      "index", v.index)("proof", v.proof)("header", v.header)("certificate", v.certificate)(
      "hand_overs", v.hand_overs);
}

void fields(auto& visit, Is<Status> auto& v) {
  visit("genesis", v.genesis)("height", v.height)("time", v.time)("state_root", v.state_root)(
      "epoch", v.epoch)("queued", v.queued)("trouble", v.trouble);
}

void fields(auto& visit, Is<Submission> auto& v) {
  visit("id", v.id)("fate", v.fate)("height", v.height)("reason", v.reason)("message", v.message);
}

void fields(auto& visit, Is<Submissions> auto& v) { visit("results", v.results); }

void fields(auto& visit, Is<Balance> auto& v) {
  visit("asset", v.asset)("decimals", v.decimals)("available", v.available)("reserved", v.reserved);
}

void fields(auto& visit, Is<Account> auto& v) {
  visit("party", v.party)("height", v.height)("next_sequence", v.next_sequence)("balances",
                                                                                v.balances);
}

void fields(auto& visit, Is<Asset> auto& v) {
  visit("asset", v.asset)("decimals", v.decimals)("supply", v.supply)("issuers", v.issuers)(
      "in_notes", v.in_notes);
}

void fields(auto& visit, Is<Event> auto& v) {
  visit("id", v.id)("height", v.height)("index", v.index)("time", v.time)(
      "transaction", v.transaction)("outcome", v.outcome);
}

void fields(auto& visit, Is<History> auto& v) { visit("events", v.events)("next", v.next); }

void fields(auto& visit, Is<Reservation> auto& v) {
  visit("id", v.id)("terms", v.terms)("remaining", v.remaining)("locked", v.locked);
}

void fields(auto& visit, Is<Reservations> auto& v) {
  visit("reservations", v.reservations)("next", v.next);
}

void fields(auto& visit, Is<NotePage> auto& v) { visit("total", v.total)("receipts", v.receipts); }

void fields(auto& visit, Is<Problem> auto& v) { visit("reason", v.reason)("message", v.message); }

}  // namespace twinseal::settle::ledger
