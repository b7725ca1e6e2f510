// A window on a stream, or on bytes in memory, and the lines in it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <twinseal/bytes.hpp>
#include <twinseal/files.hpp>
#include <twinseal/result.hpp>
#include <twinseal/text.hpp>

namespace twinseal {

// The file or the bytes must outlive it.
class InputBuffer {
 public:
  explicit InputBuffer(InputFile& file) : file_(&file) {}
  explicit InputBuffer(ByteView bytes) : unread_(bytes), ended_(true) {}

  // What has arrived and was not consumed. Consumed or not, it stays in place until the next
  // `fill`.
  [[nodiscard]] ByteView unread() const { return unread_; }

  void consume(std::size_t size) {
    unread_ = unread_.subspan(size);
    consumed_ += size;
  }

  [[nodiscard]] std::uint64_t consumed() const { return consumed_; }

  // Whether nothing will follow `unread`.
  [[nodiscard]] bool ended() const { return ended_; }

  // Reads once, which waits for at least a byte or the end.
  [[nodiscard]] Result<void> fill();

  // Reads until `unread` has so many bytes, or the input has ended.
  [[nodiscard]] Result<void> fill_to(std::size_t size);

 private:
  InputFile* file_ = nullptr;
  Bytes storage_;
  ByteView unread_;
  std::uint64_t consumed_ = 0;
  bool ended_ = false;
};

// The longest line that may hold an item of `max_size`, with white space around it.
[[nodiscard]] constexpr std::size_t with_padding(std::size_t max_size) {
  return std::min(max_size, SIZE_MAX - kPaddingAllowance) + kPaddingAllowance;
}

struct InputLine {
  std::uint64_t number;   // From 1.
  std::string_view text;  // Without its LF, and empty if the line is too long.
  bool too_long = false;
  bool has_break = true;
};

class LineSplitter {
 public:
  explicit LineSplitter(std::size_t max_size) : max_size_(max_size) {}

  // Consumes the next line. Gives nothing if that needs a `fill`, or there is none left. A line
  // that is too long is reported as soon as that is known, and the rest of it is dropped.
  [[nodiscard]] std::optional<InputLine> next(InputBuffer& input);

 private:
  std::size_t max_size_;
  std::size_t scanned_ = 0;  // So much of the unread input has no line break.
  std::uint64_t number_ = 0;
  bool dropping_ = false;
};

}  // namespace twinseal
