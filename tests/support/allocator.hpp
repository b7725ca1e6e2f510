// An allocator that fails when told to, and looks into what is freed. It replaces `operator new` in
// the programs that link `twinseal_test_allocator`.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

namespace twinseal::test {

struct AllocatorState {
  // The allocations from `first_failing` to `last_failing` fail, counted from 1.
  std::size_t first_failing = 0;
  std::size_t last_failing = 0;
  std::size_t allocations = 0;

  std::string_view watched_secret;
  std::size_t blocks_freed_with_secret = 0;
};

// Each thread has its own.
AllocatorState& allocator_state();

// Whether `action` got as far as its `nth` allocation, which failed with the `following` ones.
template <class Action>
bool fails_at(std::size_t nth, const Action& action, std::size_t following = 0) {
  allocator_state() = {.first_failing = nth, .last_failing = nth + following};
  action();
  return std::exchange(allocator_state(), {}).allocations >= nth;
}

}  // namespace twinseal::test
