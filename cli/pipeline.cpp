// There is no reading or writing thread. Threads take turns to read, so a batch is computed by the
// core whose cache it is in, and memory is bounded by the number of threads.
#include "pipeline.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <span>
#include <thread>
#include <utility>
#include <vector>

namespace twinseal::cli {
namespace {

// A batch on its way through the pipeline.
struct Slot {
  Batch batch;
  std::unique_ptr<Worker> worker;
  std::uint64_t turn = 0;
  std::exception_ptr failure;
};

class Pipeline {
 public:
  Pipeline(BatchReader& reader, std::span<Slot> slots) : reader_(&reader), computed_(slots.size()) {
    for (Slot& slot : slots) free_.push_back(&slot);
  }

  // Reads, computes and delivers until the input ends or the pipeline stops.
  void work() noexcept {
    while (Slot* const slot = take_slot()) {
      try {
        if (!read(*slot)) {
          stop();
          return;
        }
        slot->worker->compute(slot->batch);
      } catch (...) {
        slot->failure = std::current_exception();
      }
      hand_in(*slot);
    }
  }

  // For when the threads have ended.
  void pass_on_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // Null once the pipeline has stopped. The slot that was freed last is likeliest to be in cache.
  Slot* take_slot() {
    std::unique_lock lock(state_);
    changed_.wait(lock, [&] { return stopped_ || !free_.empty(); });
    if (stopped_) return nullptr;
    Slot* const slot = free_.back();
    free_.pop_back();
    return slot;
  }

  // A read that fails has a turn too, so that the batches before it are still delivered.
  bool read(Slot& slot) {
    const std::scoped_lock lock(reading_);
    slot.turn = turns_given_++;
    return reader_->next(slot.batch);
  }

  // Batches that have been read are still delivered.
  void stop() {
    const std::scoped_lock lock(state_);
    stopped_ = true;
    changed_.notify_all();
  }

  // Delivers every batch whose turn has come. One that is early is left for the thread that
  // delivers the batch before it, so a slow core does not hold up the others.
  void hand_in(Slot& slot) {
    std::unique_lock lock(state_);
    computed_[slot.turn % computed_.size()] = &slot;
    // The turn passes only after a delivery, so other threads find nothing to deliver meanwhile.
    while (Slot* const due = std::exchange(computed_[turns_ended_ % computed_.size()], nullptr)) {
      lock.unlock();
      deliver(*due);
      lock.lock();
      if (due->failure) {
        failure_ = due->failure;
        stopped_ = true;
        reader_->cancel();
      } else {
        ++turns_ended_;
        free_.push_back(due);
      }
      changed_.notify_all();
    }
  }

  static void deliver(Slot& slot) noexcept {
    try {
      if (!slot.failure) slot.worker->deliver(slot.batch);
    } catch (...) {
      slot.failure = std::current_exception();
    }
  }

  std::mutex reading_;
  BatchReader* reader_;
  std::uint64_t turns_given_ = 0;

  std::mutex state_;
  std::condition_variable changed_;
  std::vector<Slot*> free_;
  // By turn, modulo the number of slots: no more turns than that are ever under way.
  std::vector<Slot*> computed_;
  std::uint64_t turns_ended_ = 0;
  bool stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void run_pipeline(BatchReader& reader, unsigned threads,
                  const std::function<std::unique_ptr<Worker>()>& make_worker) {
  // A few spare slots let threads run ahead of a slow one. A slot takes memory only once used.
  std::vector<Slot> slots(threads + std::min(threads, 4U));
  for (Slot& slot : slots) slot.worker = make_worker();

  Pipeline pipeline(reader, slots);
  {
    std::vector<std::jthread> others;
    try {
      for (unsigned i = 1; i < threads; ++i) others.emplace_back([&] { pipeline.work(); });
    } catch (...) {
      reader.cancel();
      throw;
    }
    pipeline.work();
  }
  pipeline.pass_on_failure();
}

unsigned available_cores() {
#ifdef CPU_COUNT
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<unsigned>(CPU_COUNT(&allowed));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace twinseal::cli
