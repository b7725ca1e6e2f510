// The steps from a wallet's draft to the ledger.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/ledger/requests.hpp"
#include "commands/wallet/open_wallet.hpp"

namespace twinseal::cli {

// Opens its outputs first, so that nothing is drafted that could not be kept, and then opens and
// syncs the wallet. It borrows its options.
class Sender {
 public:
  // `inputs` are the command's own files.
  Sender(const SendingOptions& options, const std::vector<std::string>& inputs);

  [[nodiscard]] OpenWallet& wallet() { return wallet_; }

  // The earliest time of a transaction that is drafted now.
  [[nodiscard]] settle::Seconds start();
  // Of those that last until `first`: a new draft would not replace them.
  void warn_of_drafts(settle::Seconds first);
  // It warns of earlier drafts.
  [[nodiscard]] notes::Framing framing();

  // With the wallet's proofs among `proofs`, and signed if there is a key.
  [[nodiscard]] ledger::SignedTransaction proved(const notes::Bundle& bundle,
                                                 std::vector<Bytes> proofs = {});

  // Writes the request to -o, or else submits it and syncs. `retry` is the command that is safe
  // after an unknown fate.
  [[nodiscard]] ExitStatus deliver(const ledger::SignedTransaction& request,
                                   const std::string& retry);

  // Proves and delivers a new draft, and drops it unless it may yet settle.
  [[nodiscard]] ExitStatus send(const notes::Bundle& draft);
  // The same, but an offer has no proofs yet.
  void send_unproved(const notes::Bundle& draft);

  // Reports the transaction as `deliver` would, if the node has its receipt.
  [[nodiscard]] std::optional<ExitStatus> report_if_final(const ledger::Hash& id);

 private:
  [[nodiscard]] ExitStatus submit(const ledger::SignedTransaction& request,
                                  const std::string& retry);
  void drop_unless_out(const notes::Bundle& draft);

  const SendingOptions* options_;
  std::vector<std::string> sources_;
  std::optional<Output> output_;
  std::optional<Output> sent_;
  std::optional<Submitter> submitter_;
  OpenWallet wallet_;
  // Whether someone else may have the transaction, and make it settle.
  bool is_out_ = false;
};

// Fails unless each of those that were given is a file of its own, or is `receipts` alone.
void expect_distinct_outputs(const std::optional<std::string>& receipts,
                             std::initializer_list<std::optional<std::string>> files);

}  // namespace twinseal::cli
