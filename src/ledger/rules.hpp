// What each kind of transaction does to the state, once it has been admitted.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ledger/rows.hpp"
#include "ledger/state.hpp"

namespace twinseal::settle::ledger {

// For one transaction. After a refusal the caller undoes what it did. A refusal's message goes to
// whoever submitted it, so it tells nobody's balance.
class Rules {
 public:
  Rules(State& state, const Genesis& genesis, const Profile& profile, Seconds now, const Hash& id)
      : state_(&state), genesis_(&genesis), profile_(&profile), now_(now), id_(id) {}

  // Of one that has settled.
  [[nodiscard]] Outcome take_outcome() { return std::move(outcome_); }

  // governance.cpp
  Result<void> operator()(const Enrol& enrol);
  Result<void> operator()(const Rotate& rotate);
  Result<void> operator()(const Revoke& revoke);
  Result<void> operator()(const RegisterAsset& entry);
  Result<void> operator()(const AddIssuer& entry);
  Result<void> operator()(const RemoveIssuer& entry);
  Result<void> operator()(const RegisterVenue& entry);
  Result<void> operator()(const NewEpoch& epoch);

  // payments.cpp
  Result<void> operator()(const Issue& issue);
  Result<void> operator()(const Redeem& redeem);
  Result<void> operator()(const Transfer& transfer);
  Result<void> operator()(const Dvp& dvp);

  // notes.cpp
  Result<void> operator()(const Note& note);

  // reservations.cpp
  Result<void> operator()(const Reserve& order);
  Result<void> operator()(const Fill& fill);
  Result<void> operator()(const Cancel& cancel);
  Result<void> operator()(const Refund& refund);

 private:
  [[nodiscard]] Result<AssetRow> asset_named(std::string_view name) const;
  [[nodiscard]] Result<AssetRow> asset_issued_by(std::string_view name,
                                                 std::string_view issuer) const;
  [[nodiscard]] Result<void> check_participant(std::string_view name) const;
  [[nodiscard]] Result<Reservation> open_reservation(const Hash& id) const;
  [[nodiscard]] Result<Reservation> reservation_to_fill(const Hash& id,
                                                        std::string_view venue) const;

  // The only way in which a balance changes. What goes to no account leaves the supply.
  Result<void> move(Movement movement);
  Result<void> issue_to(std::string_view account, std::string_view issuer, const std::string& name,
                        Amount amount);
  Result<void> cross(const notes::Crossing& crossing);
  void store_after_fill(Reservation reservation);

  State* state_;
  const Genesis* genesis_;
  const Profile* profile_;
  Seconds now_;
  Hash id_;
  Outcome outcome_;
};

// Fails with `unsupported_suite`.
[[nodiscard]] Result<void> check_admitted(const Profile& profile, Suite suite);

}  // namespace twinseal::settle::ledger
