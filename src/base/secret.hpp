// Holding secrets, and marking where a value that came from one becomes public.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace twinseal {

// Zeroes memory in a way that the compiler cannot drop.
void wipe(void* data, std::size_t size) noexcept;

// Zeroes the stack below the caller, where the functions that it called spilled registers. The
// caller's own frame stays, so leave all work on secrets to a function that is not inlined.
void wipe_stack() noexcept;

// Fills `out` from the operating system's generator.
void random_bytes(std::span<std::uint8_t> out);

// A plain value that stays where it is and is wiped at the end of its life. Like any plain value,
// it starts uninitialised.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Secret {
 public:
  Secret() = default;
  Secret(const Secret&) = delete;
  Secret(Secret&&) = delete;
  Secret& operator=(const Secret&) = delete;
  Secret& operator=(Secret&&) = delete;
  ~Secret() { wipe(&value_, sizeof value_); }

  [[nodiscard]] T& expose() noexcept { return value_; }
  [[nodiscard]] const T& expose() const noexcept { return value_; }

 private:
  T value_;
};

template <std::size_t N>
using SecretArray = Secret<std::array<std::uint8_t, N>>;

// Says that these bytes may now steer branches and addresses. Every call states why that is safe.
// It does nothing here: the constant-time check links its own version against the same objects.
void declassify(const void* data, std::size_t size) noexcept;

template <class T>
[[nodiscard]] T declassified(T value) noexcept {
  declassify(&value, sizeof value);
  return value;
}

}  // namespace twinseal
