// Looking ahead in a `Source`. Unlike an `InputBuffer`, it can be stacked on another, and it wipes
// what it held, which may be plaintext.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <twinseal/secret.hpp>
#include <twinseal/settle/age.hpp>

#include "base/fail.hpp"

namespace twinseal::settle::age {

// What it returns stays in place, consumed or not, until the next peek.
class Lookahead {
 public:
  // The source is always offered at least this much room.
  static constexpr std::size_t kLeastRead = 4096;

  explicit Lookahead(Source source) : source_(std::move(source)) {}

  // The next `size` bytes, or fewer if the input ends before them.
  [[nodiscard]] Result<ByteView> peek(std::size_t size) {
    while (unread().size() < size && !ended_) {
      if (const auto filled = fill(size); !filled) return pass_on(filled);
    }
    return unread().first(std::min(size, unread().size()));
  }

  // The next line with its LF. It lacks one if the input ends, or `size` bytes pass, before that.
  [[nodiscard]] Result<std::string_view> peek_line(std::size_t size) {
    for (std::size_t scanned = 0;;) {
      const std::string_view text = text_of(unread()).substr(0, size);
      const std::size_t end = text.find('\n', scanned);
      if (end != std::string_view::npos) return text.substr(0, end + 1);
      if (text.size() == size || ended_) return text;
      scanned = text.size();
      if (const auto filled = fill(scanned + 1); !filled) return pass_on(filled);
    }
  }

  void consume(std::size_t size) { start_ += size; }

 private:
  [[nodiscard]] ByteView unread() const { return storage_.expose().first(end_).subspan(start_); }

  // Reads once, with room for `wanted` unread bytes.
  [[nodiscard]] Result<void> fill(std::size_t wanted) {
    if (start_ > 0) {
      std::ranges::copy(unread(), storage_.expose().begin());
      end_ -= std::exchange(start_, 0);
    }
    if (storage_.size() < wanted + kLeastRead) {
      SecretBytes larger(2 * (wanted + kLeastRead));
      std::ranges::copy(unread(), larger.expose().begin());
      storage_ = std::move(larger);
    }
    const auto count = source_(storage_.expose().subspan(end_));
    if (!count) return pass_on(count);
    end_ += *count;
    ended_ = *count == 0;
    return {};
  }

  Source source_;
  SecretBytes storage_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

// A copy of a caller's source would leave its state behind. `source` must outlive the result.
[[nodiscard]] inline Source borrowed(const Source& source) {
  return [&source](std::span<std::uint8_t> buffer) { return source(buffer); };
}

// `bytes` must outlive it.
[[nodiscard]] inline Source source_of(ByteView bytes) {
  return [bytes](std::span<std::uint8_t> buffer) mutable -> Result<std::size_t> {
    const std::size_t count = std::min(bytes.size(), buffer.size());
    std::copy_n(bytes.begin(), count, buffer.begin());
    bytes = bytes.subspan(count);
    return count;
  };
}

}  // namespace twinseal::settle::age
