// Holds calls that take no deadline to one, by hanging up on their socket.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "node/http/socket.hpp"

namespace twinseal::http {

class Alarm {
 public:
  static constexpr Deadline kNever = Deadline::max();

  // The socket must outlive it.
  explicit Alarm(int socket) : thread_([this, socket] { watch(socket); }) {}
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  Alarm(Alarm&&) = delete;
  Alarm& operator=(Alarm&&) = delete;
  ~Alarm() {
    {
      const std::scoped_lock lock(mutex_);
      done_ = true;
    }
    changed_.notify_one();
    thread_.join();
  }

  // Seldom wakes the thread: one that wakes too early only goes back to sleep.
  void set(Deadline deadline) {
    const std::scoped_lock lock(mutex_);
    deadline_ = deadline;
    if (deadline < wakes_at_) {
      wakes_at_ = deadline;
      changed_.notify_one();
    }
  }

 private:
  void watch(int socket) {
    std::unique_lock lock(mutex_);
    while (!done_) {
      const Deadline now = Clock::now();
      if (now >= deadline_) {
        hang_up(socket);
        return;
      }
      if (now >= wakes_at_) wakes_at_ = deadline_;
      changed_.wait_until(lock, Deadline(wakes_at_));
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Deadline deadline_ = kNever;
  Deadline wakes_at_ = kNever;
  bool done_ = false;
  std::thread thread_;
};

}  // namespace twinseal::http
