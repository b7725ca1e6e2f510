// What `audit` is told, and what it prints.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <twinseal/audit.hpp>

#include "failure.hpp"
#include "options.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {

struct AuditArchiveOptions {
  TrustOptions trust;
  PolicyOptions policy;
  std::vector<std::string> domains;
  std::vector<std::string> receipts;
  bool json = false;
  bool list = false;
  // Its input is each of `inputs` in turn.
  StreamOptions stream;
  std::vector<std::string> inputs;
  std::string output = kStandardStream;
};
ExitStatus run(const AuditArchiveOptions& options);

struct AuditResult {
  AuditReport report;
  std::uint64_t files = 0;
  // Entries of folders that were not read.
  std::uint64_t skipped = 0;
  bool signers_checked = true;
  // The verdicts on the receipts, if any were given.
  std::optional<Tally> receipts;
};

[[nodiscard]] std::string audit_table(const AuditResult& result);
[[nodiscard]] std::string audit_json(const AuditResult& result);

}  // namespace twinseal::cli
