// Runs of plain values that are wiped at the end of their life.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include <twinseal/secret.hpp>

#include "base/secret.hpp"

namespace twinseal {

// A prover would otherwise spend a quarter of its time on page faults. It is only advice.
inline void ask_for_large_pages(void* data, std::size_t size) {
  constexpr std::size_t kLargePage = std::size_t{2} << 20;
  if (std::align(kLargePage, kLargePage, data, size) != nullptr) {
    ::madvise(data, size - size % kLargePage, MADV_HUGEPAGE);
  }
}

// It starts as zeros, and never grows, so that it leaves no copy behind.
template <class T>
  requires std::is_trivially_copyable_v<T>
class SecretVector {
 public:
  explicit SecretVector(std::size_t size) {
    values_.reserve(size);
    ask_for_large_pages(values_.data(), size * sizeof(T));
    values_.resize(size);
  }
  SecretVector(SecretVector&&) noexcept = default;
  SecretVector(const SecretVector&) = delete;
  SecretVector& operator=(const SecretVector&) = delete;
  SecretVector& operator=(SecretVector&&) = delete;
  ~SecretVector() { wipe(values_.data(), values_.size() * sizeof(T)); }

  [[nodiscard]] std::span<T> expose() noexcept { return values_; }
  [[nodiscard]] std::span<const T> expose() const noexcept { return values_; }

 private:
  std::vector<T> values_;
};

// End to end.
inline SecretBytes joined(const std::vector<ByteView>& parts) {
  std::size_t size = 0;
  for (const ByteView part : parts) size += part.size();
  SecretBytes whole(size);
  auto next = whole.expose().begin();
  for (const ByteView part : parts) next = std::copy(part.begin(), part.end(), next);
  return whole;
}

// The memory of plain values.
template <class T>
[[nodiscard]] auto memory_of(std::span<T> values) noexcept {
  using Byte = std::conditional_t<std::is_const_v<T>, const std::uint8_t, std::uint8_t>;
  return std::span(reinterpret_cast<Byte*>(values.data()), values.size_bytes());
}

}  // namespace twinseal
