// Running the rows, and showing what they measured.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rows.hpp"

namespace twinseal::bench {

struct Figure {
  const Row* row;
  double microseconds;
  double units;
  std::optional<double> p99_microseconds;
};

double seconds_at_percentile(std::vector<double> seconds, std::size_t percentile);

// Times each row many times, interleaved with the others, and keeps its fastest time.
std::vector<Figure> measure(std::span<const Row> rows);

struct Table {
  std::string markdown;
  int missed_targets;
};

// Says whether a target was met, and counts it if not.
inline std::string_view judge(bool met, int& missed) {
  if (!met) ++missed;
  return met ? "met" : "MISSED";
}

// The figures, followed by what a second thread gains and what the C API costs.
Table table(std::span<const Figure> figures, bool has_ifma);

struct LedgerRun {
  std::filesystem::path command;
  std::filesystem::path etcd;
  // Of the full number of accounts and transactions.
  std::size_t percent;
};

// Runs real nodes, and measures them over HTTP.
Table ledger_table(const LedgerRun& run);

// Runs ceremonies and attempts, with `unit` between them.
Table threshold_table(const Row& unit);

// Proves, verifies and scans, with `unit` between the passes.
Table notes_table(const Row& unit);

// What that table runs in a process of its own, under this flag. It prints the seconds that a kind
// of action's circuit takes to build, and the peak memory in MiB once it has made a proof.
inline constexpr std::string_view kProveOnceFlag = "--prove-once";
void prove_once(std::string_view action);

// SVG.
std::string chart(std::span<const Figure> figures, std::string_view caption);

}  // namespace twinseal::bench
