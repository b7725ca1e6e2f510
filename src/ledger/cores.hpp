// Sharing a block's checks out among the cores.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace twinseal::settle::ledger {

// Covers 0 to `count` with calls of `work`, each for up to `slice` items. Less than two whole
// slices start no thread.
inline void on_all_cores(std::size_t count, std::size_t slice,
                         const std::function<void(std::size_t first, std::size_t size)>& work) {
  std::atomic<std::size_t> taken = 0;
  const auto drain = [&] {
    for (std::size_t first = 0; (first = taken.fetch_add(slice)) < count;)
      work(first, std::min(slice, count - first));
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < count / slice &&
         others.size() + 1 < std::thread::hardware_concurrency())
    others.push_back(std::async(drain));
  drain();
  for (std::future<void>& other : others) other.get();
}

}  // namespace twinseal::settle::ledger
