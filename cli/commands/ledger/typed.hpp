// From what people type to a ledger's values. Failures name `flag`.
#pragma once

#include <cstdint>
#include <string_view>

#include "commands/ledger/files.hpp"

namespace twinseal::cli {

[[nodiscard]] std::uint64_t typed_count(std::string_view text, std::string_view flag);
[[nodiscard]] ledger::Amount typed_amount(std::string_view text, std::string_view flag);
// N or N/D.
[[nodiscard]] ledger::Price typed_price(std::string_view text, std::string_view flag);
// PARTY/KEY.
[[nodiscard]] ledger::Signer typed_signer(std::string_view text);

// By default, a majority must sign.
[[nodiscard]] ledger::Roster typed_committee(const RosterOptions& options);

// `profile` with the changes that `options` ask for.
[[nodiscard]] ledger::Profile amended(ledger::Profile profile, const ProfileOptions& options);

}  // namespace twinseal::cli
