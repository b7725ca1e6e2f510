#include "node/metrics.hpp"

#include <fmt/core.h>

namespace twinseal::settle::ledger {

void Metrics::lap(Step step, Clock::time_point& start) {
  const Clock::time_point now = Clock::now();
  Total& total = steps_.at(std::to_underlying(step));
  total.nanoseconds += std::chrono::nanoseconds(now - std::exchange(start, now)).count();
  ++total.count;
}

std::string Metrics::text(const Status& status) const {
  std::string out;
  const auto family = [&](std::string_view name, std::string_view type, std::string_view help) {
    out += fmt::format("# HELP twinseal_{0} {2}\n# TYPE twinseal_{0} {1}\n", name, type, help);
  };
  const auto gauge = [&](std::string_view name, std::uint64_t value, std::string_view help) {
    family(name, "gauge", help);
    out += fmt::format("twinseal_{} {}\n", name, value);
  };
  gauge("height", status.height, "The height of the last final block.");
  gauge("block_time_seconds", status.time, "The time in its header.");
  gauge("epoch", status.epoch, "The epoch of the next block.");
  gauge("queued_transactions", status.queued, "Transactions that wait at this node.");
  gauge("healthy", status.trouble.empty() ? 1 : 0,
        "1 unless something keeps this node from settling.");

  family("transactions_total", "counter",
         "Transactions in the blocks stored, and those rejected here.");
  for (const auto& [fate, name] : {std::pair(Fate::settled, "settled"),
                                   {Fate::refused, "refused"},
                                   {Fate::rejected, "rejected"}}) {
    out += fmt::format("twinseal_transactions_total{{fate=\"{}\"}} {}\n", name,
                       fates_.at(std::to_underlying(fate)).load());
  }

  family("step_seconds", "summary", "Time in each step of the blocks that this node proposed.");
  constexpr std::array kSteps = {"queue", "execute", "replicate", "order",
                                 "agree", "sign",    "certify",   "store"};
  for (std::size_t i = 0; i < kSteps.size(); ++i) {
    out += fmt::format(
        "twinseal_step_seconds_sum{{step=\"{0}\"}} "
        "{1:.6f}\ntwinseal_step_seconds_count{{step=\"{0}\"}} {2}\n",
        kSteps[i], static_cast<double>(steps_[i].nanoseconds) / 1e9, steps_[i].count.load());
  }
  return out;
}

}  // namespace twinseal::settle::ledger
