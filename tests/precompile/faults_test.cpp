// Running out of memory is a fault, never a verdict.
#include <gtest/gtest.h>

#include <cstdlib>
#include <new>
#include <utility>

#include "precompile/harness.hpp"

namespace {

// If positive, how many allocations on this thread it takes to reach one that fails.
thread_local int allocations_left = 0;

void* allocate(std::size_t size, std::size_t alignment) {
  void* memory = nullptr;
  if ((allocations_left > 0 && --allocations_left == 0) ||
      posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)), size) != 0) {
    throw std::bad_alloc();
  }
  return memory;
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter)
// Expanded keys are aligned arrays, so both forms are replaced.
[[gnu::noinline]] void* operator new(std::size_t size) { return allocate(size, 1); }
[[gnu::noinline]] void* operator new[](std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete[](void* memory, std::align_val_t) noexcept {
  std::free(memory);
}
// NOLINTEND(readability-named-parameter)

namespace twinseal::precompile {
namespace {

// Whether `action` got as far as its `nth` allocation, which failed.
template <class Action>
bool fails_at(int nth, Action action) {
  allocations_left = nth;
  action();
  return std::exchange(allocations_left, 0) == 0;
}

TEST(PrecompileFaults, MakingOne) {
  twinseal_precompile* made = nullptr;
  twinseal_precompile_status status{};
  int nth = 1;
  for (; fails_at(nth, [&] { status = twinseal_precompile_new(kRoomyCache, &made); }); ++nth) {
    EXPECT_EQ(status, TWINSEAL_PRECOMPILE_OUT_OF_MEMORY);
    EXPECT_EQ(made, nullptr);
  }
  EXPECT_GT(nth, 1);
  EXPECT_EQ(status, TWINSEAL_PRECOMPILE_OK);
  twinseal_precompile_free(made);
}

TEST(PrecompileFaults, EachAllocationOfANewARisingAndAnExpandedKey) {
  const Call call = signed_call(MlDsaSet::ml_dsa_44, Bytes(32, 1), {2}, {3});
  State state;
  state.add(call.key);
  for (const Form form : kForms) {
    const std::string input = call.input(form);
    for (int earlier_uses = 0; earlier_uses < 3; ++earlier_uses) {
      for (int nth = 1;; ++nth) {
        const Node node;
        for (int i = 0; i < earlier_uses; ++i) ASSERT_EQ(node.verify(form, input, state), kValid);
        Outcome outcome{};
        if (!fails_at(nth, [&] { outcome = node.verify(form, input, state); })) {
          EXPECT_EQ(outcome, kValid);
          EXPECT_GT(nth, 5);
          break;
        }
        ASSERT_EQ(outcome, fault(TWINSEAL_PRECOMPILE_OUT_OF_MEMORY)) << nth;
        for (int i = 0; i < 3; ++i) ASSERT_EQ(node.verify(form, input, state), kValid) << nth;
      }
    }
  }
}

}  // namespace
}  // namespace twinseal::precompile
