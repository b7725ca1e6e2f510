// Cuts an input into batches of items, in bounded memory.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/files.hpp>

namespace twinseal::cli {

enum class Framing : std::uint8_t {
  document,  // The whole input is one item.
  lines,     // Each line that is not blank is an item.
};

struct Item {
  // From 1.
  std::uint64_t line = 1;
  // The whole line but for its LF, or the whole document: the library passes over its padding. Of
  // an item that is too long, at most the beginning.
  std::string_view text;
  bool too_long = false;
};

// Consecutive items. Reading into a batch again reuses its memory.
struct Batch {
  std::vector<Item> items;
  // The text of each item that is not too long: what the library is given.
  std::vector<std::string_view> texts;
  // How much of the input had been read by the end of this batch.
  std::uint64_t bytes_read = 0;
  // What the views point into.
  std::string storage;
};

// For one thread at a time, except for `cancel`.
class BatchReader {
 public:
  // The more threads will hold batches, the smaller those are.
  BatchReader(InputFile& input, Framing framing, std::size_t max_item_size, unsigned threads);
  BatchReader(const BatchReader&) = delete;
  BatchReader& operator=(const BatchReader&) = delete;
  BatchReader(BatchReader&&) = delete;
  BatchReader& operator=(BatchReader&&) = delete;
  ~BatchReader();

  // Fills `batch`, perhaps with no items, or returns false at the end. It waits for a first item,
  // but hardly for more.
  [[nodiscard]] bool next(Batch& batch);

  // Ends the input now, even for a thread that is waiting for a line.
  void cancel() noexcept;

 private:
  using Deadline = std::optional<std::chrono::steady_clock::time_point>;

  // An item's place in a batch's storage, which may move until the batch is complete.
  struct Extent {
    std::uint64_t line;
    std::size_t offset;
    std::size_t size;
    bool too_long;
  };

  // The batch's storage holds whole lines up to `line_start`, then no line break up to `scanned`,
  // and input up to `filled`.
  struct Cursor {
    std::size_t line_start = 0;
    std::size_t scanned = 0;
    std::size_t filled = 0;
  };

  void read_whole(Batch& batch);
  void read_lines(Batch& batch);
  bool take_line(std::string_view storage, Cursor& cursor);
  void add_line(std::string_view storage, std::size_t start, std::size_t end);
  bool read_more(std::string& storage, Cursor& cursor, Deadline deadline);
  bool wait_for_input(Deadline deadline);

  InputFile* input_;
  Framing framing_;
  std::size_t max_item_size_;
  std::size_t batch_items_;
  std::array<int, 2> cancel_pipe_{};

  std::vector<Extent> extents_;
  // What was read past the last batch's end.
  std::string carried_;
  std::uint64_t line_ = 1;
  std::uint64_t bytes_read_ = 0;
  // The current line was too long and has been reported: the rest of it is dropped.
  bool skipping_ = false;
  bool ended_ = false;
};

}  // namespace twinseal::cli
