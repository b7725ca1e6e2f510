// Whether a transaction's fields make sense, whatever a ledger holds.
#include <algorithm>
#include <initializer_list>

#include <twinseal/settle/ledger/forms.hpp>

#include "authority/key_record_codec.hpp"
#include "base/fail.hpp"
#include "ledger/notes.hpp"
#include "ledger/rosters.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr std::uint8_t kMaxDecimals = 18;

Result<void> all_of(std::initializer_list<Result<void>> checks) {
  for (const Result<void>& check : checks) {
    if (!check) return check;
  }
  return {};
}

Result<void> demand(bool holds, std::string_view rule) {
  if (holds) return {};
  return fail(Reason::invalid_encoding, "{}", rule);
}

Result<void> party_shape(std::string_view name) { return check_name(name, "a party"); }
Result<void> asset_shape(std::string_view name) { return check_name(name, "an asset"); }
Result<void> amount_shape(Amount amount) { return demand(amount > 0, "an amount is at least 1"); }

Result<void> two_parties(std::string_view one, std::string_view other) {
  return all_of(
      {party_shape(one), party_shape(other), demand(one != other, "the two parties must differ")});
}

Result<void> two_assets(std::string_view asset, std::string_view cash) {
  return all_of({asset_shape(asset), asset_shape(cash),
                 demand(asset != cash, "an asset is not paid for in itself")});
}

Result<void> shape_of(const Price& price) {
  return demand(price.numerator > 0 && price.denominator > 0, "no part of a price is zero");
}

Result<void> shape_of(const KeyRecord& record) {
  return all_of({record.check_shape(), party_shape(record.participant_id),
                 check_name(record.key_id.substr(record.key_id.rfind('/') + 1), "a key"),
                 demand(record.purpose == Purpose::settlement_instruction,
                        "a ledger's keys are for SettlementInstruction")});
}

Result<void> shape_of(const Enrol& enrol) {
  if (const Result<Bytes> message = enrol.request.message(); !message) return pass_on(message);
  return shape_of(enrol.request.record);
}

Result<void> shape_of(const Rotate& rotate) { return shape_of(rotate.successor); }
Result<void> shape_of(const Revoke& revoke) { return check_name(revoke.key, "a key"); }
Result<void> shape_of(const Cancel& cancel) { return party_shape(cancel.owner); }
Result<void> shape_of(const Refund& /*refund*/) { return {}; }

Result<void> shape_of(const NewEpoch& epoch) {
  return all_of({epoch.profile.check(Mode::off), check_circuits(epoch.profile)});
}

Result<void> shape_of(const RegisterAsset& entry) {
  return all_of({asset_shape(entry.asset),
                 demand(entry.decimals <= kMaxDecimals, "an asset has at most 18 decimals")});
}

Result<void> shape_of(const OneOf<AddIssuer, RemoveIssuer> auto& entry) {
  return all_of({asset_shape(entry.asset), party_shape(entry.issuer)});
}

Result<void> shape_of(const RegisterVenue& entry) {
  return all_of({party_shape(entry.venue), check_roster(entry.committee, "the venue's committee")});
}

Result<void> shape_of(const Issue& issue) {
  return all_of({party_shape(issue.issuer), party_shape(issue.to), asset_shape(issue.asset),
                 amount_shape(issue.amount)});
}

Result<void> shape_of(const Redeem& redeem) {
  return all_of(
      {party_shape(redeem.issuer), asset_shape(redeem.asset), amount_shape(redeem.amount)});
}

Result<void> shape_of(const Transfer& transfer) {
  return all_of({two_parties(transfer.from, transfer.to), asset_shape(transfer.asset),
                 amount_shape(transfer.amount)});
}

Result<void> shape_of(const Dvp& dvp) {
  return all_of({two_parties(dvp.seller, dvp.buyer), two_assets(dvp.asset, dvp.cash),
                 amount_shape(dvp.quantity), amount_shape(dvp.payment)});
}

Result<void> shape_of(const Reserve& order) {
  return all_of({party_shape(order.owner), party_shape(order.venue),
                 demand(order.side <= Side::buy, "a side is sell or buy"),
                 two_assets(order.asset, order.cash), amount_shape(order.quantity),
                 shape_of(order.limit)});
}

Result<void> shape_of(const Fill& fill) {
  return all_of({party_shape(fill.venue), amount_shape(fill.quantity), shape_of(fill.price)});
}

Result<void> shape_of(const notes::Crossing& crossing) {
  return all_of({crossing.asset.empty() ? Result<void>() : asset_shape(crossing.asset),
                 crossing.from.empty() ? Result<void>() : party_shape(crossing.from),
                 crossing.to.empty() ? Result<void>() : party_shape(crossing.to)});
}

Result<void> shape_of(const Note& note) {
  if (const Result<void> fit = note.bundle.check(); !fit) return fit;
  for (const notes::Action& action : note.bundle.actions) {
    const auto* const transfer = std::get_if<notes::Transfer>(&action);
    if (transfer == nullptr) continue;
    if (const Result<void> named = shape_of(transfer->crossing); !named) return named;
  }
  return {};
}

// A note's proofs sign its bundle alone, so nothing around that is left to choose.
Result<void> wrapper_shape(const Transaction& transaction) {
  const auto& [genesis, expires_at, reference, sequences, body] = transaction;
  if (const notes::Bundle* const bundle = bundle_of(transaction)) {
    return demand(reference.empty() && sequences.empty() && expires_at == expiry_of(*bundle),
                  "a transaction of notes has no reference and no sequence number, and expires a "
                  "second after its bundle ends");
  }
  return all_of(
      {reference.empty() ? Result<void>() : check_id(reference, "a reference"),
       demand(sequences.size() == signers_of(body).size() && std::ranges::count(sequences, 0U) == 0,
              "each party that signs needs a sequence number, from 1")});
}

}  // namespace

Result<void> Transaction::check() const {
  return all_of(
      {std::visit([](const auto& kind) { return shape_of(kind); }, body), wrapper_shape(*this)});
}

}  // namespace twinseal::settle::ledger
