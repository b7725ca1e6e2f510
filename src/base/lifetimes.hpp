// Objects that calls share, and that a call may still need while its thread or the process ends.
#pragma once

#include <utility>

namespace twinseal {

// For a static: another thread may be inside a call when `exit` runs the destructors.
template <class T>
[[nodiscard]] const T& never_destroyed(T value) {
  return *new T(std::move(value));
}

// This thread's own `T`, one for each `Owner`. It is null once the thread has destroyed it, as it
// has by the time that the destructors of older thread-local objects, and of pthread keys, run.
template <class T, class Owner = T>
[[nodiscard]] T* kept_by_thread() {
  thread_local constinit bool destroyed = false;
  struct Kept {
    T value;
    ~Kept() { destroyed = true; }
  };
  if (destroyed) return nullptr;
  thread_local Kept kept;
  return &kept.value;
}

}  // namespace twinseal
