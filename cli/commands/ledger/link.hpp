// The user's own genesis, and the node that is asked about that ledger.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <twinseal/settle/ledger/client.hpp>

#include "commands/ledger/describe.hpp"
#include "commands/ledger/files.hpp"

namespace twinseal::cli {

// A refusal if the node denies the request or knows no such thing, and otherwise trouble.
[[nodiscard]] Failure node_failure(const Error& error, std::string hint = {});

template <class T>
[[nodiscard]] T answer(Result<T> result, const std::string& hint = {}) {
  if (!result) throw node_failure(result.error(), hint);
  return std::move(*result);
}

// Reads each file when it is first needed. It borrows its options.
class Link {
 public:
  explicit Link(const LinkOptions& options) : options_(&options) {}

  // `more` and the files that it may read.
  [[nodiscard]] std::vector<std::string> files(std::vector<std::string> more = {}) const;

  [[nodiscard]] const ledger::Genesis& genesis();
  // It is held to the genesis, unless none was named and the default file is absent.
  [[nodiscard]] ledger::Client& node();

  // As the node gives them, if it has been asked anything yet. The result borrows this object.
  [[nodiscard]] Decimals decimals();

  // Verified: it is that transaction's, and is final, though perhaps refused.
  [[nodiscard]] ledger::Receipt receipt(const ledger::Hash& id, std::chrono::seconds wait,
                                        const std::string& hint = {});

 private:
  const LinkOptions* options_;
  std::optional<ledger::Genesis> genesis_;
  std::optional<ledger::Client> node_;
  std::optional<ledger::ReceiptVerifier> verifier_;
  std::map<std::string, std::optional<std::uint8_t>> decimals_;
};

}  // namespace twinseal::cli
