// Issuing, redeeming and moving assets.
#include <algorithm>
#include <limits>

#include "ledger/rules.hpp"

namespace twinseal::settle::ledger {
namespace {

// Adds to or takes from one account, and says whether it had enough. No sum wraps, since all the
// accounts of an asset add up to its supply.
bool post(State& state, const AssetRow& asset, std::string_view account, Amount credit,
          Amount debit) {
  if (account.empty()) return true;
  if (account == kNotesAccount) {
    const std::string name = row::pool(asset.asset);
    const Amount held = state.read<Amount>(name).value_or(0);
    if (held < debit) return false;
    const Amount left = held - debit + credit;
    state.set(name, left == 0 ? std::nullopt : std::optional(packed(left)));
    return true;
  }
  const std::string name = row::balance(holder_of(account), asset.asset);
  Balance balance = state.read<Balance>(name).value_or(Balance{asset.asset, asset.decimals});
  Amount& held = account.ends_with(kReserved) ? balance.reserved : balance.available;
  if (held < debit) return false;
  held = held - debit + credit;
  const bool empty = balance.available == 0 && balance.reserved == 0;
  state.set(name, empty ? std::nullopt : std::optional(packed(balance)));
  return true;
}

}  // namespace

Result<AssetRow> Rules::asset_named(std::string_view name) const {
  if (std::optional<AssetRow> asset = state_->read<AssetRow>(row::asset(name)))
    return std::move(*asset);
  return fail(Reason::not_found, "there is no asset {}", name);
}

Result<AssetRow> Rules::asset_issued_by(std::string_view name, std::string_view issuer) const {
  Result<AssetRow> asset = asset_named(name);
  if (!asset || std::ranges::binary_search(asset->issuers, issuer)) return asset;
  return fail(Reason::not_authorised, "{} is no issuer of {}", issuer, name);
}

Result<void> Rules::check_participant(std::string_view name) const {
  const std::optional<Party> party = state_->read<Party>(row::party(name));
  if (party && party->type == Party::kParticipant) return {};
  return fail(Reason::not_found, "there is no participant {}", name);
}

Result<void> Rules::move(Movement movement) {
  Result<AssetRow> asset = asset_named(movement.asset);
  if (!asset) return pass_on(asset);
  if (!movement.to.empty() && movement.to != kNotesAccount) {
    if (const Result<void> known = check_participant(holder_of(movement.to)); !known) return known;
  }
  if (!post(*state_, *asset, movement.from, 0, movement.amount)) {
    return fail(Reason::insufficient_funds, "{} has too little {}", movement.from, movement.asset);
  }
  post(*state_, *asset, movement.to, movement.amount, 0);
  if (movement.to.empty()) {
    asset->supply -= movement.amount;
    state_->write(row::asset(movement.asset), *asset);
  }
  outcome_.movements.push_back(std::move(movement));
  return {};
}

Result<void> Rules::issue_to(std::string_view account, std::string_view issuer,
                             const std::string& name, Amount amount) {
  Result<AssetRow> asset = asset_issued_by(name, issuer);
  if (!asset) return pass_on(asset);
  if (amount > std::numeric_limits<Amount>::max() - asset->supply) {
    return fail(Reason::amount_overflow, "the supply of {} would pass 2^64 - 1", name);
  }
  asset->supply += amount;
  state_->write(row::asset(name), *asset);
  return move({.asset = name, .amount = amount, .to = std::string(account)});
}

Result<void> Rules::operator()(const Issue& issue) {
  return issue_to(issue.to, issue.issuer, issue.asset, issue.amount);
}

Result<void> Rules::operator()(const Redeem& redeem) {
  const Result<AssetRow> asset = asset_issued_by(redeem.asset, redeem.issuer);
  return asset ? move({redeem.asset, redeem.amount, redeem.issuer}) : pass_on(asset);
}

Result<void> Rules::operator()(const Transfer& transfer) {
  return move({transfer.asset, transfer.amount, transfer.from, transfer.to});
}

Result<void> Rules::operator()(const Dvp& dvp) {
  const Result<void> delivered = move({dvp.asset, dvp.quantity, dvp.seller, dvp.buyer});
  return delivered ? move({dvp.cash, dvp.payment, dvp.buyer, dvp.seller}) : delivered;
}

}  // namespace twinseal::settle::ledger
