// Real processes on loopback: `twinseal node`, and etcd where there are several.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "ledger_market.hpp"
#include "process.hpp"
#include "report.hpp"

namespace twinseal::bench {

struct StepTotal {
  std::string step;
  double seconds = 0;
  double count = 0;
};

// A validator for each of the market's seats. They all answer once this is made.
class Nodes {
 public:
  Nodes(LedgerRun run, const Market& market);

  // Of plain HTTP, in order of seat.
  [[nodiscard]] const std::vector<std::string>& addresses() const { return addresses_; }

  // These three are of the first node.
  [[nodiscard]] std::uint64_t height() const;
  [[nodiscard]] double resident_megabytes() const { return nodes_[0]->resident_megabytes(); }
  // Kills it, and gives the seconds from its new start until it answers at its old height.
  double restart();

  // What /metrics has counted so far, over all the nodes, in its own order.
  [[nodiscard]] std::vector<StepTotal> steps() const;

 private:
  std::string reserve_address();
  std::vector<std::string> start_etcd();
  std::vector<std::string> cluster_settings(std::size_t count);
  void start(std::size_t node);
  void await(std::size_t node);
  [[nodiscard]] std::string path(std::size_t node, std::string_view name) const;

  LedgerRun run_;
  // The processes end before their folder and their ports are given up.
  TemporaryFolder folder_;
  std::vector<Descriptor> ports_;
  std::vector<std::string> addresses_;
  std::deque<Process> etcd_;
  std::vector<std::optional<Process>> nodes_;
};

}  // namespace twinseal::bench
