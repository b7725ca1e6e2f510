// A ledger's accounts, and the requests that they sign before anything is timed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <twinseal/settle/ledger/transaction.hpp>

#include "rows.hpp"

namespace twinseal::bench {

namespace ledger = settle::ledger;

using Requests = std::vector<ledger::SignedTransaction>;

// Half of its accounts sell a bond to the other half. Each has a key of its own.
class Market {
 public:
  Market(settle::Mode mode, std::size_t validators, std::size_t accounts);

  [[nodiscard]] const ledger::Genesis& genesis() const { return genesis_; }
  // In order of seat.
  [[nodiscard]] const std::vector<settle::SuiteSecret>& validators() const { return validators_; }

  // What enrols the accounts, and then what funds them. Each is to be settled in order.
  [[nodiscard]] Requests enrolments() const;
  [[nodiscard]] Requests issues() const;

  // The next DvPs. No account trades again until all the others have.
  [[nodiscard]] Requests trades(std::size_t count);

 private:
  [[nodiscard]] ledger::SignedTransaction draft(ledger::Body body,
                                                std::vector<std::uint64_t> sequences) const;
  [[nodiscard]] ledger::Signature signature(const ledger::Transaction& transaction,
                                            const ledger::Signer& signer,
                                            const settle::SigningKey& key) const;

  settle::Suite suite_;
  std::vector<settle::SuiteSecret> validators_;
  settle::SigningKey governor_;
  ledger::Genesis genesis_;
  // Expanded keys would take half a gigabyte.
  std::vector<settle::SuiteSecret> accounts_;
  std::size_t traded_ = 0;
};

}  // namespace twinseal::bench
