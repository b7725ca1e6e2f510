// A run of plain values that is wiped at the end of its life.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "base/secret.hpp"

namespace twinseal {

// It starts as zeros, and never grows, so that it leaves no copy behind.
template <class T>
  requires std::is_trivially_copyable_v<T>
class SecretVector {
 public:
  explicit SecretVector(std::size_t size) : values_(size) {}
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

// The memory of plain values.
template <class T>
[[nodiscard]] auto memory_of(std::span<T> values) noexcept {
  using Byte = std::conditional_t<std::is_const_v<T>, const std::uint8_t, std::uint8_t>;
  return std::span(reinterpret_cast<Byte*>(values.data()), values.size_bytes());
}

}  // namespace twinseal
