// The steps that a kind's command shares with `sign` and `submit`.
#pragma once

#include <expected>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/ledger/link.hpp"
#include "output.hpp"

namespace twinseal::cli {

// Shows all of the transaction, and only then loads the key.
void show_and_sign(ledger::SignedTransaction& request, const ledger::Genesis& genesis,
                   const LedgerSignerOptions& options, const Decimals& decimals = {});

// The node says that it took none of a batch, which therefore cannot settle.
struct TurnedAway {
  Error error;
};

// Opens its outputs at once, so that nothing is sent whose receipt could not be kept. It borrows
// its options.
class Submitter {
 public:
  Submitter(const SettlingOptions& options, const std::vector<std::string>& sources);

  // Says what became of each. Only a verified receipt makes one settled or refused.
  [[nodiscard]] ExitStatus submit(Link& link, std::span<const ledger::SignedTransaction> requests);
  // The same, but it fails only where a request's fate is in doubt.
  [[nodiscard]] std::expected<ExitStatus, TurnedAway> attempt(
      Link& link, std::span<const ledger::SignedTransaction> requests);

  // Reports a transaction by its verified receipt, and sends nothing.
  [[nodiscard]] ExitStatus report_final(const ledger::Receipt& receipt);

 private:
  void prove(const ledger::Receipt& receipt, ledger::Submission& result);
  void report(const ledger::Submission& result);
  void commit();

  const SettlingOptions* options_;
  Output output_;
  std::optional<Output> receipts_;
  bool has_receipts_ = false;
};

}  // namespace twinseal::cli
