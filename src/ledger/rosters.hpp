// Rosters as quorum committees, and what validators certify with them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <twinseal/settle/ledger/block.hpp>
#include <twinseal/settle/quorum.hpp>

namespace twinseal::settle::ledger {

[[nodiscard]] Result<void> check_roster(const Roster& roster, std::string_view what);
// That, and that it is post-quantum in the mode `on`, and needs more than two thirds.
[[nodiscard]] Result<void> check_validators(const Roster& roster, Mode mode);

// One epoch's. An immutable value.
class Validators {
 public:
  [[nodiscard]] static Result<Validators> of(const Genesis& genesis, const Profile& profile);

  [[nodiscard]] std::uint16_t threshold() const { return committee_.policy().threshold; }
  [[nodiscard]] std::size_t size() const { return committee_.policy().members.size(); }
  [[nodiscard]] std::optional<std::uint16_t> seat_of(const SuiteKey& key) const;
  [[nodiscard]] std::optional<std::uint16_t> seat_named(std::string_view name) const;

  // The caller sees to it that this key signs no other header of that height.
  [[nodiscard]] Result<Share> sign(const Header& header, const SigningKey& key) const;

  [[nodiscard]] Result<void> verify(const Header& header, const Share& share) const;
  [[nodiscard]] Result<void> verify(const Header& header, const Certificate& certificate) const;

 private:
  explicit Validators(Committee committee) : committee_(std::move(committee)) {}
  [[nodiscard]] Approval approval_of(const Certificate& certificate) const;

  Committee committee_;
};

}  // namespace twinseal::settle::ledger
