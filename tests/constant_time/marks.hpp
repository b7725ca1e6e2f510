// Telling the checker, Valgrind or MemorySanitizer, which memory is secret.
#pragma once

#include <cstddef>

#if defined(__has_feature)
#if __has_feature(memory_sanitizer)
#define TWINSEAL_MEMORY_SANITIZER
#endif
#endif

#ifdef TWINSEAL_MEMORY_SANITIZER
#include <sanitizer/msan_interface.h>
#else
#include <valgrind/memcheck.h>
#endif

namespace twinseal {

#ifdef TWINSEAL_MEMORY_SANITIZER
// It cannot follow values through libsodium and OpenSSL, which are not built with it.
inline constexpr bool kSeesOtherLibraries = false;
inline void mark_secret(void* data, std::size_t size) { __msan_poison(data, size); }
inline void mark_public(const void* data, std::size_t size) { __msan_unpoison(data, size); }
#else
inline constexpr bool kSeesOtherLibraries = true;
inline void mark_secret(void* data, std::size_t size) { VALGRIND_MAKE_MEM_UNDEFINED(data, size); }
inline void mark_public(const void* data, std::size_t size) {
  VALGRIND_MAKE_MEM_DEFINED(data, size);
}
#endif

}  // namespace twinseal
