// Issuing, redeeming and moving assets.
#include <algorithm>
#include <limits>

#include "ledger/rules.hpp"

namespace twinseal::settle::ledger {
namespace {

// Adds to or takes from one account, and says whether it had enough. No sum wraps, since all the
// accounts of an asset add up to its supply.
bool post(State& state, const Asset& asset, std::string_view account, Amount credit, Amount debit) {
  if (account.empty()) return true;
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

Result<Asset> Rules::asset_named(std::string_view name) const {
  if (std::optional<Asset> asset = state_->read<Asset>(row::asset(name))) return std::move(*asset);
  return fail(Reason::not_found, "there is no asset {}", name);
}

Result<Asset> Rules::asset_issued_by(std::string_view name, std::string_view issuer) const {
  Result<Asset> asset = asset_named(name);
  if (!asset || std::ranges::binary_search(asset->issuers, issuer)) return asset;
  return fail(Reason::not_authorised, "{} is no issuer of {}", issuer, name);
}

Result<void> Rules::check_participant(std::string_view name) const {
  const std::optional<Party> party = state_->read<Party>(row::party(name));
  if (party && party->type == Party::kParticipant) return {};
  return fail(Reason::not_found, "there is no participant {}", name);
}

Result<void> Rules::move(Movement movement) {
  const Result<Asset> asset = asset_named(movement.asset);
  if (!asset) return pass_on(asset);
  if (!movement.to.empty()) {
    if (const Result<void> known = check_participant(holder_of(movement.to)); !known) return known;
  }
  if (!post(*state_, *asset, movement.from, 0, movement.amount)) {
    return fail(Reason::insufficient_funds, "{} has too little {}", movement.from, movement.asset);
  }
  post(*state_, *asset, movement.to, movement.amount, 0);
  movements_.push_back(std::move(movement));
  return {};
}

Result<void> Rules::operator()(const Issue& issue) {
  Result<Asset> asset = asset_issued_by(issue.asset, issue.issuer);
  if (!asset) return pass_on(asset);
  if (issue.amount > std::numeric_limits<Amount>::max() - asset->supply) {
    return fail(Reason::amount_overflow, "the supply of {} would pass 2^64 - 1", issue.asset);
  }
  asset->supply += issue.amount;
  state_->write(row::asset(issue.asset), *asset);
  return move({.asset = issue.asset, .amount = issue.amount, .to = issue.to});
}

Result<void> Rules::operator()(const Redeem& redeem) {
  Result<Asset> asset = asset_issued_by(redeem.asset, redeem.issuer);
  if (!asset) return pass_on(asset);
  if (const auto held = move({redeem.asset, redeem.amount, redeem.issuer}); !held) return held;
  asset->supply -= redeem.amount;
  state_->write(row::asset(redeem.asset), *asset);
  return {};
}

Result<void> Rules::operator()(const Transfer& transfer) {
  return move({transfer.asset, transfer.amount, transfer.from, transfer.to});
}

Result<void> Rules::operator()(const Dvp& dvp) {
  const Result<void> delivered = move({dvp.asset, dvp.quantity, dvp.seller, dvp.buyer});
  return delivered ? move({dvp.cash, dvp.payment, dvp.buyer, dvp.seller}) : delivered;
}

// No profile can list a proof system, so admission has rejected it already.
Result<void> Rules::operator()(const Note& /*note*/) {
  return fail(Reason::unsupported_suite, "epoch {} admits no proof system", profile_->epoch);
}

}  // namespace twinseal::settle::ledger
