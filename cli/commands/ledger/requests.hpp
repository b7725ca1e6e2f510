// The steps that a kind's command shares with `sign` and `submit`.
#pragma once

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

// Opens its outputs at once, so that nothing is sent whose receipt could not be kept. It borrows
// its options.
class Submitter {
 public:
  Submitter(const SettlingOptions& options, const std::vector<std::string>& sources);

  // Says what became of each. Only a verified receipt makes one settled or refused.
  [[nodiscard]] ExitStatus submit(Link& link, std::span<const ledger::SignedTransaction> requests);

 private:
  void prove(Link& link, ledger::Submission& result);
  void report(const ledger::Submission& result);

  const SettlingOptions* options_;
  Output output_;
  std::optional<Output> receipts_;
  bool has_receipts_ = false;
};

}  // namespace twinseal::cli
