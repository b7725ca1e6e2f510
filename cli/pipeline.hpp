// Runs work on a stream of batches on many cores, and delivers the results in input order.
#pragma once

#include <functional>
#include <memory>

#include "batch_reader.hpp"

namespace twinseal::cli {

// Holds one batch's results until they are delivered, and is then given another batch.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  Worker(Worker&&) = delete;
  Worker& operator=(Worker&&) = delete;
  virtual ~Worker() = default;

  // Runs alongside other workers.
  virtual void compute(const Batch& batch) = 0;

  // Follows `compute`, once every earlier batch has been delivered, and never alongside another
  // delivery. Whatever depends on order belongs here.
  virtual void deliver(const Batch& batch) = 0;
};

// Returns once every batch is delivered. The caller's thread is one of the `threads`. The first
// exception, in input order, stops the work and is passed on.
void run_pipeline(BatchReader& reader, unsigned threads,
                  const std::function<std::unique_ptr<Worker>()>& make_worker);

// How many cores this process may run on.
[[nodiscard]] unsigned available_cores();

}  // namespace twinseal::cli
