// A file's lines from the last to the first, so that finding a chain's end costs no more as it
// grows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <twinseal/files.hpp>

namespace twinseal::claim {

class BackwardLines {
 public:
  struct Line {
    // Without its line feed. Valid until the next call.
    std::string_view text;
    std::uint64_t offset;
  };

  // Reads the first `size` bytes of `file`, which must outlive this object.
  BackwardLines(const InputFile& file, std::uint64_t size, std::size_t max_line_size)
      : file_(file), start_(size), max_line_size_(max_line_size) {}

  // The first is whatever follows the last line feed, which may be empty. Nothing once the file's
  // first line has been given. Fails with `io_error` or `limit_exceeded`.
  [[nodiscard]] Result<std::optional<Line>> previous();

 private:
  [[nodiscard]] Result<void> read_earlier();

  const InputFile& file_;
  // The file's bytes from `start_` on. The first `unread_` of them have not been given yet.
  std::string buffer_;
  std::uint64_t start_;
  std::size_t unread_ = 0;
  std::size_t max_line_size_;
  bool ended_ = false;
};

}  // namespace twinseal::claim
