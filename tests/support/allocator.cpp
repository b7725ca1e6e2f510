#include "support/allocator.hpp"

#include <malloc.h>

#include <cstdlib>
#include <cstring>
#include <new>

twinseal::test::AllocatorState& twinseal::test::allocator_state() {
  thread_local AllocatorState state;
  return state;
}

namespace {

using twinseal::test::allocator_state;

void* try_allocate(std::size_t size, std::align_val_t alignment = std::align_val_t{16}) noexcept {
  auto& state = allocator_state();
  const std::size_t number = ++state.allocations;
  if (number >= state.first_failing && number <= state.last_failing) return nullptr;
  void* block = memalign(static_cast<std::size_t>(alignment), size);
  // What an earlier owner left in it is no secret of this one's.
  if (!state.watched_secret.empty()) std::memset(block, 0, malloc_usable_size(block));
  return block;
}

void* allocate(auto... arguments) {
  if (void* block = try_allocate(arguments...)) return block;
  throw std::bad_alloc();
}

void release(void* block) noexcept {
  auto& state = allocator_state();
  if (!state.watched_secret.empty() && block != nullptr) {
    const std::string_view contents(static_cast<char*>(block), malloc_usable_size(block));
    if (contents.contains(state.watched_secret)) ++state.blocks_freed_with_secret;
  }
  std::free(block);
}

}  // namespace

// Each form that is used, since a sanitizer's own do not call one another.
// NOLINTBEGIN(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) { return allocate(size); }
void* operator new[](std::size_t size) { return allocate(size); }
void* operator new(std::size_t size, std::align_val_t align) { return allocate(size, align); }
void* operator new[](std::size_t size, std::align_val_t align) { return allocate(size, align); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return try_allocate(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept {
  return try_allocate(size);
}
void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }
// NOLINTEND(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
