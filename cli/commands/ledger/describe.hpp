// A ledger's values as facts to show.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "commands/ledger/files.hpp"

namespace twinseal::cli {

// An asset's, where they are known. It may be empty.
using Decimals = std::function<std::optional<std::uint8_t>(const std::string& asset)>;

// "150 (1.50)", or "150".
[[nodiscard]] std::string amount_text(ledger::Amount amount, std::optional<std::uint8_t> decimals);
// "150 (1.50) EUR".
[[nodiscard]] std::string amount_text(ledger::Amount amount, const std::string& asset,
                                      const Decimals& decimals);

[[nodiscard]] Description describe_reserve(const ledger::Reserve& terms, const Decimals& decimals);
// Everything that a signature would approve. With `decimals`, it is for people alone.
[[nodiscard]] Description describe_transaction(const ledger::Transaction& transaction,
                                               const Decimals& decimals = {});
[[nodiscard]] Description describe_header(const ledger::Header& header);
[[nodiscard]] Description describe_ledger_receipt(const ledger::Receipt& receipt);
[[nodiscard]] Description describe_asset(const ledger::Asset& asset);

// A line for the transaction, and one for each movement.
[[nodiscard]] std::string summary_of(const ledger::Transaction& transaction,
                                     const ledger::Outcome& outcome, const Decimals& decimals);

// Whether a verifier's verdict shows that the receipt is true, be its outcome what it may.
[[nodiscard]] inline bool is_final(const Result<void>& verdict) {
  return verdict || verdict.error().reason == Reason::transaction_refused;
}

}  // namespace twinseal::cli
