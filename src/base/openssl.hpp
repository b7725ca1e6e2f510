// Calling OpenSSL without leaking its objects or its errors.
#pragma once

#include <openssl/err.h>
#include <openssl/types.h>

#include <cerrno>
#include <memory>
#include <new>

namespace twinseal::openssl {

template <auto kFree>
struct Freeing {
  void operator()(auto* object) const noexcept { kFree(object); }
};

template <class T, auto kFree>
using Owned = std::unique_ptr<T, Freeing<kFree>>;

// For calls that fail only when memory runs out.
inline void require(bool succeeded) {
  if (!succeeded) throw std::bad_alloc();
}

// Drops the errors that OpenSSL queues during its life, and keeps those that the program had queued
// before.
class ErrorScope {
 public:
  ErrorScope() noexcept { ERR_set_mark(); }
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope(ErrorScope&&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;
  ErrorScope& operator=(ErrorScope&&) = delete;
  ~ErrorScope() { ERR_pop_to_mark(); }
};

// The result of `work`, in an `ErrorScope`. OpenSSL fails alike on bad input and when memory runs
// out, and only errno tells them apart. The second throws, so that it is never taken for a verdict.
template <class Work>
[[nodiscard]] auto unless_out_of_memory(const Work& work) {
  const ErrorScope errors;
  errno = 0;
  auto result = work();
  require(result || errno != ENOMEM);
  return result;
}

// Fetched once, since looking a digest up costs more than hashing a short message. Null if
// OpenSSL's configuration offers no provider for it, which `find_backend` reports.
const EVP_MD* sha256();
const EVP_MD* sha512();

}  // namespace twinseal::openssl
