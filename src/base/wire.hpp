// The one reader and the one writer of binary formats. Integers are big-endian, and a string is a
// 32-bit length and that many bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include <twinseal/bytes.hpp>

namespace twinseal {

// A read past the end, and every read after it, gives zeros or nothing. So a codec reads all of an
// item and then asks `ok` once, before it uses any of the values.
class Reader {
 public:
  explicit Reader(ByteView input) : input_(input) {}

  [[nodiscard]] bool ok() const { return wanted_ <= input_.size(); }
  [[nodiscard]] bool at_end() const { return wanted_ == input_.size(); }

  // How far the reads have come or, once one has failed, how much input that one needed.
  [[nodiscard]] std::size_t wanted() const { return wanted_; }

  // It points into the input.
  ByteView bytes(std::size_t size) {
    if (!ok()) return {};
    const std::size_t start = wanted_;
    wanted_ += std::min(size, std::numeric_limits<std::size_t>::max() - start);
    return ok() ? input_.subspan(start, size) : ByteView();
  }

  template <std::size_t N>
  std::array<std::uint8_t, N> array() {
    std::array<std::uint8_t, N> value{};
    if (const ByteView part = bytes(N); ok()) std::copy_n(part.begin(), N, value.begin());
    return value;
  }

  template <std::unsigned_integral T>
  T number() {
    std::uint64_t value = 0;
    for (const std::uint8_t byte : array<sizeof(T)>()) value = value << 8U | byte;
    return static_cast<T>(value);
  }

  // Both point into the input. A string need not be UTF-8.
  ByteView sized() { return bytes(number<std::uint32_t>()); }
  std::string_view string() { return text_of(sized()); }

  // Reads as many bytes as `expected` has, and says whether they are those.
  [[nodiscard]] bool literal(std::string_view expected) {
    return text_of(bytes(expected.size())) == expected;
  }

 private:
  ByteView input_;
  std::size_t wanted_ = 0;
};

// Appends to a buffer, which must outlive it.
class Writer {
 public:
  explicit Writer(std::string& out) : out_(&out) {}

  Writer& bytes(ByteView bytes) {
    out_->append(text_of(bytes));
    return *this;
  }

  // The width is always spelt out, so that a change of type cannot change a format.
  template <std::unsigned_integral T>
  Writer& number(std::type_identity_t<T> value) {
    std::array<std::uint8_t, sizeof(T)> encoded{};
    for (std::size_t i = 0; i < sizeof(T); ++i) {
      encoded[i] = static_cast<std::uint8_t>(value >> 8 * (sizeof(T) - 1 - i));
    }
    return bytes(encoded);
  }

  // The caller's own limit keeps these below 4 GiB.
  Writer& sized(ByteView value) {
    assert(value.size() <= std::numeric_limits<std::uint32_t>::max());
    return number<std::uint32_t>(static_cast<std::uint32_t>(value.size())).bytes(value);
  }
  Writer& string(std::string_view text) { return sized(bytes_of(text)); }

  // Without a length.
  Writer& literal(std::string_view text) { return bytes(bytes_of(text)); }

 private:
  std::string* out_;
};

}  // namespace twinseal
