// How a node's threads wait for each other.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace twinseal::settle::ledger {

using Clock = std::chrono::steady_clock;

// A thread reads `rings`, looks at what it cares about, and then waits. So it misses nothing.
class Bell {
 public:
  void ring() {
    change([&] { ++rings_; });
  }
  // Ends every wait, for good.
  void close() {
    change([&] { closed_ = true; });
  }

  [[nodiscard]] std::uint64_t rings() const {
    const std::scoped_lock lock(mutex_);
    return rings_;
  }
  [[nodiscard]] bool closed() const {
    const std::scoped_lock lock(mutex_);
    return closed_;
  }

  // Whether it has rung since `seen`, and is still open.
  bool wait(std::uint64_t seen, Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    return changed_.wait_until(lock, deadline, [&] { return rings_ != seen || closed_; }) &&
           !closed_;
  }
  void wait_for_close(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, deadline, [&] { return closed_; });
  }

 private:
  void change(const auto& work) {
    const std::scoped_lock lock(mutex_);
    work();
    changed_.notify_all();
  }

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t rings_ = 0;
  bool closed_ = false;
};

}  // namespace twinseal::settle::ledger
