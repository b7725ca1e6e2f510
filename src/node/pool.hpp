// The transactions that wait for a block, and the clients that wait for them.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include <twinseal/settle/ledger/node.hpp>

#include "node/bell.hpp"
#include "node/quota.hpp"

namespace twinseal::settle::ledger {

// What one client is owed.
struct Answers {
  std::vector<Submission> results;
  std::size_t missing = 0;
  std::condition_variable complete;
};

// Equal ids are never merged, or a copy with a bad signature or proof could stand in for a good
// one.
struct Ticket {
  SignedTransaction request;
  Hash id{};
  std::size_t size = 0;
  std::size_t place = 0;
  Charge charge;
  std::shared_ptr<Answers> answers;
  Clock::time_point arrived;
};

// Threads may share one. A ticket counts towards the limits until it is answered.
class Pool {
 public:
  Pool(const NodeLimits& limits, Bell& arrivals) : limits_(limits), arrivals_(&arrivals) {}

  // Queues all the tickets or none, and returns `results` with what has become of them by the
  // deadline. Each ticket's `place` is in `results`.
  [[nodiscard]] Result<std::vector<Submission>> submit(std::vector<Ticket> tickets,
                                                       std::vector<Submission> results,
                                                       Clock::time_point deadline);

  // The oldest, as many as a block may hold.
  [[nodiscard]] std::vector<Ticket> take(const Limits& limits);
  void put_back(std::vector<Ticket> tickets);
  void answer(std::span<const Ticket> tickets, std::vector<Submission> results);

  [[nodiscard]] bool has_waiting() const;
  [[nodiscard]] std::size_t unanswered() const;

  // Ends every wait, and takes no more.
  void close();

 private:
  NodeLimits limits_;
  Bell* arrivals_;
  mutable std::mutex mutex_;
  std::deque<Ticket> waiting_;
  std::vector<Answers*> awaited_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
  bool closed_ = false;
};

}  // namespace twinseal::settle::ledger
