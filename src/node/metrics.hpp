// What a node has done since it started, in Prometheus's text format.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

#include <twinseal/settle/ledger/views.hpp>

#include "node/bell.hpp"

namespace twinseal::settle::ledger {

// What a block that this node proposed goes through. One validator alone has no use for some.
enum class Step : std::uint8_t { queue, execute, replicate, order, agree, sign, certify, store };

// Threads may share one.
class Metrics {
 public:
  void count(Fate fate, std::uint64_t transactions = 1) {
    fates_.at(std::to_underlying(fate)) += transactions;
  }

  // Counts the time since `start` towards a step, and moves `start` on to now.
  void lap(Step step, Clock::time_point& start);

  [[nodiscard]] std::string text(const Status& status) const;

 private:
  struct Total {
    std::atomic<std::uint64_t> nanoseconds;
    std::atomic<std::uint64_t> count;
  };

  std::array<std::atomic<std::uint64_t>, 4> fates_{};
  std::array<Total, 8> steps_{};
};

}  // namespace twinseal::settle::ledger
