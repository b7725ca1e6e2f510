// Where a node's clients meet whatever makes its blocks.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "node/archive.hpp"
#include "node/metrics.hpp"
#include "node/pool.hpp"
#include "node/records.hpp"

namespace twinseal::settle::ledger {

// One attempt at a block: the tickets that it dealt with, and what became of each.
struct Attempt {
  std::vector<Ticket> tickets;
  std::vector<Admission> admissions;
  // When its last step ended.
  Clock::time_point lap;
};

// Threads may share one.
class Desk {
 public:
  Desk(const Machine& machine, const NodeOptions& options, std::unique_ptr<Archive> archive,
       sqlite::Database reader);

  [[nodiscard]] const Genesis& genesis() const { return genesis_; }
  [[nodiscard]] Archive& archive() { return *archive_; }
  [[nodiscard]] Records& records() { return records_; }
  [[nodiscard]] Metrics& metrics() { return metrics_; }
  // It rings when there may be something to do, and is closed when the node stops.
  [[nodiscard]] Bell& work() { return work_; }

  // For clients.
  [[nodiscard]] Result<std::vector<Submission>> submit(const ClientId& client,
                                                       std::vector<SignedTransaction> requests,
                                                       Clock::time_point deadline);
  [[nodiscard]] Result<Receipt> receipt(const Hash& id, Clock::time_point deadline,
                                        const std::function<bool(const Receipt&)>& visible);
  [[nodiscard]] Status status() const;
  [[nodiscard]] Profile profile() const;

  // For whatever makes blocks.
  [[nodiscard]] bool has_work(const Machine& machine) const;
  // Whether a header of that time is too far ahead of the clock to be signed.
  [[nodiscard]] bool is_early(Seconds time) const;
  // Whether it is so far behind that it could admit what has long expired.
  [[nodiscard]] bool is_stale(Seconds time) const;
  [[nodiscard]] Attempt propose(Machine& machine);
  void retry(Attempt attempt) { pool_.put_back(std::move(attempt.tickets)); }
  // Only what has been through here is ever shown to anyone.
  [[nodiscard]] Result<void> publish(const FinalBlock& made);
  // Once every block before the attempt's is published, and its own too, if it made one.
  [[nodiscard]] Result<void> answer(const Attempt& attempt, const FinalBlock* made);

  void log(std::string_view line);
  // Says what keeps the node from settling, or with "" that nothing does.
  void report(std::string trouble);
  // Runs a part of the node. If that fails or throws, the node settles nothing more.
  void guard(const std::function<Result<void>()>& part);
  [[nodiscard]] std::optional<Error> failure() const;
  void close();

 private:
  Genesis genesis_;
  std::function<Seconds()> clock_;
  std::unique_ptr<Archive> archive_;
  Records records_;
  Metrics metrics_;
  Bell work_;
  Bell published_;
  Pool pool_;
  Quota quota_;

  std::mutex log_mutex_;
  std::function<void(std::string_view)> log_;

  mutable std::mutex mutex_;
  Header tip_;
  Profile profile_;
  std::string trouble_;
  std::optional<Error> failure_;
};

}  // namespace twinseal::settle::ledger
