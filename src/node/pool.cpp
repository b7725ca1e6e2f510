#include "node/pool.hpp"

#include <algorithm>
#include <iterator>

#include "base/fail.hpp"

namespace twinseal::settle::ledger {

Result<std::vector<Submission>> Pool::submit(std::vector<Ticket> tickets,
                                             std::vector<Submission> results,
                                             Clock::time_point deadline) {
  const auto answers = std::make_shared<Answers>();
  answers->results = std::move(results);
  answers->missing = tickets.size();
  std::size_t bytes = 0;
  for (Ticket& ticket : tickets) {
    ticket.answers = answers;
    ticket.arrived = Clock::now();
    bytes += ticket.size;
  }
  if (bytes > limits_.queued_bytes)
    return fail(Reason::limit_exceeded, "the queue holds at most {} bytes", limits_.queued_bytes);

  std::unique_lock lock(mutex_);
  if (closed_ && !tickets.empty())
    return fail(Reason::unavailable, "the node has stopped settling");
  if (count_ + tickets.size() > limits_.queued_transactions ||
      bytes_ + bytes > limits_.queued_bytes) {
    return fail(Reason::busy, "the queue is full, and has taken none of these");
  }
  count_ += tickets.size();
  bytes_ += bytes;
  std::ranges::move(tickets, std::back_inserter(waiting_));
  arrivals_->ring();

  awaited_.push_back(answers.get());
  answers->complete.wait_until(lock, deadline, [&] { return answers->missing == 0 || closed_; });
  std::erase(awaited_, answers.get());
  return answers->results;
}

std::vector<Ticket> Pool::take(const Limits& limits) {
  const std::scoped_lock lock(mutex_);
  std::vector<Ticket> tickets;
  for (std::size_t bytes = 0; !waiting_.empty() && tickets.size() < limits.block_transactions &&
                              bytes < limits.block_bytes;
       waiting_.pop_front()) {
    bytes += waiting_.front().size;
    tickets.push_back(std::move(waiting_.front()));
  }
  return tickets;
}

void Pool::put_back(std::vector<Ticket> tickets) {
  const std::scoped_lock lock(mutex_);
  waiting_.insert(waiting_.begin(), std::make_move_iterator(tickets.begin()),
                  std::make_move_iterator(tickets.end()));
}

void Pool::answer(std::span<const Ticket> tickets, std::vector<Submission> results) {
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 0; i < tickets.size(); ++i) {
    Answers& answers = *tickets[i].answers;
    answers.results[tickets[i].place] = std::move(results[i]);
    if (--answers.missing == 0) answers.complete.notify_one();
    --count_;
    bytes_ -= tickets[i].size;
  }
}

bool Pool::has_waiting() const {
  const std::scoped_lock lock(mutex_);
  return !waiting_.empty();
}

std::size_t Pool::unanswered() const {
  const std::scoped_lock lock(mutex_);
  return count_;
}

void Pool::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (Answers* const answers : awaited_) answers->complete.notify_one();
}

}  // namespace twinseal::settle::ledger
