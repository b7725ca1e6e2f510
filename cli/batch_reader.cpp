#include "batch_reader.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include <twinseal/text.hpp>

#include "failure.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

// Enough to fill the verifier's lanes, and few enough that the batch stays in a core's own cache.
constexpr std::size_t kMostBatchItems = 64;
constexpr std::size_t kFewestBatchItems = 8;
constexpr std::size_t kItemsAmongAllThreads = 256;
constexpr std::size_t kBatchBytes = std::size_t{1} << 20;
// What one read brings past the end of a batch is copied to the next, so reads are much smaller.
constexpr std::size_t kReadSize = std::size_t{64} * 1024;
// How long an item may wait for others to share its batch.
constexpr std::chrono::milliseconds kPatience{5};

// A pipe that holds a whole batch lets its writer and this reader work at the same time.
// On any other file this fails, harmlessly.
void widen_pipe([[maybe_unused]] int descriptor) {
#ifdef F_SETPIPE_SZ
  fcntl(descriptor, F_SETPIPE_SZ, static_cast<int>(kBatchBytes));
#endif
}

// Drops what is past `needed`, if that is a lot. Otherwise a few huge lines would leave every
// thread holding that much.
void release_excess(std::string& buffer, std::size_t needed) {
  if (buffer.size() - needed <= 2 * kBatchBytes) return;
  buffer.resize(needed);
  buffer.shrink_to_fit();
}

}  // namespace

BatchReader::BatchReader(InputFile& input, Framing framing, std::size_t max_item_size,
                         unsigned threads)
    : input_(&input),
      framing_(framing),
      max_item_size_(max_item_size),
      batch_items_(
          std::clamp(kItemsAmongAllThreads / threads / kFewestBatchItems * kFewestBatchItems,
                     kFewestBatchItems, kMostBatchItems)) {
  if (pipe(cancel_pipe_.data()) != 0) throw system_failure("make a pipe");
  widen_pipe(input.descriptor());
}

BatchReader::~BatchReader() {
  for (const int descriptor : cancel_pipe_) close(descriptor);
}

void BatchReader::cancel() noexcept {
  // One byte always fits, and stays there for every later wait.
  [[maybe_unused]] const ssize_t count = write(cancel_pipe_[1], "", 1);
}

bool BatchReader::next(Batch& batch) {
  if (ended_) return false;
  batch.items.clear();
  batch.texts.clear();
  try {
    framing_ == Framing::lines ? read_lines(batch) : read_whole(batch);
  } catch (...) {
    ended_ = true;
    throw;
  }
  for (const Item& item : batch.items) {
    if (!item.too_long) batch.texts.push_back(item.text);
  }
  batch.bytes_read = bytes_read_;
  return true;
}

void BatchReader::read_whole(Batch& batch) {
  Document document = read_document(*input_, max_item_size_);
  batch.storage = std::move(document.text);
  bytes_read_ = batch.storage.size();
  if (document.too_long || !batch.storage.empty()) {
    batch.items.push_back({.text = batch.storage, .too_long = document.too_long});
  }
  ended_ = true;
}

void BatchReader::read_lines(Batch& batch) {
  std::string& storage = batch.storage;
  if (storage.size() < carried_.size()) storage.resize(carried_.size());
  Cursor cursor{.filled = carried_.copy(storage.data(), carried_.size())};
  release_excess(carried_, 0);

  extents_.clear();
  Deadline deadline;
  while (extents_.size() < batch_items_ && cursor.line_start < kBatchBytes) {
    if (take_line(storage, cursor)) continue;
    // The rest of a line that is too long may never end, and its verdict must not wait for that.
    if (skipping_ && !extents_.empty()) break;
    if (!extents_.empty() && !deadline) deadline = std::chrono::steady_clock::now() + kPatience;
    if (!read_more(storage, cursor, deadline)) break;
  }

  carried_.assign(storage, cursor.line_start, cursor.filled - cursor.line_start);
  release_excess(storage, cursor.line_start);
  for (const Extent& extent : extents_) {
    const std::string_view line = std::string_view(storage).substr(extent.offset, extent.size);
    batch.items.push_back({.line = extent.line, .text = line, .too_long = extent.too_long});
  }
}

// Takes one line from what has been read, or returns false if that needs more input.
bool BatchReader::take_line(std::string_view storage, Cursor& cursor) {
  const std::size_t end = storage.substr(0, cursor.filled).find('\n', cursor.scanned);
  if (end != std::string_view::npos) {
    if (!skipping_) add_line(storage, cursor.line_start, end);
    skipping_ = false;
    ++line_;
    cursor.line_start = cursor.scanned = end + 1;
    return true;
  }
  if (!skipping_ && cursor.filled - cursor.line_start > max_item_size_ + kPaddingAllowance) {
    add_line(storage, cursor.line_start, cursor.filled);
    skipping_ = true;
  }
  if (skipping_) cursor.filled = cursor.line_start;
  cursor.scanned = cursor.filled;
  return false;
}

void BatchReader::add_line(std::string_view storage, std::size_t start, std::size_t end) {
  const std::string_view padded = storage.substr(start, end - start);
  if (is_too_long(padded, max_item_size_)) {
    extents_.push_back({line_, 0, 0, true});
  } else if (!trimmed(padded).empty()) {
    extents_.push_back({line_, start, padded.size(), false});
  }
}

// Returns false if the input has ended, or had nothing more by the deadline.
bool BatchReader::read_more(std::string& storage, Cursor& cursor, Deadline deadline) {
  if (!wait_for_input(deadline)) return false;
  if (storage.size() < cursor.filled + kReadSize) storage.resize(cursor.filled + kReadSize);
  const std::size_t count =
      must(input_->read({reinterpret_cast<std::uint8_t*>(&storage[cursor.filled]), kReadSize}));
  cursor.filled += count;
  bytes_read_ += count;
  if (count > 0) return true;
  // The last line needs no line break.
  add_line(storage, cursor.line_start, cursor.filled);
  cursor.line_start = cursor.filled;
  ended_ = true;
  return false;
}

bool BatchReader::wait_for_input(Deadline deadline) {
  std::array<pollfd, 2> watched{
      {{.fd = input_->descriptor(), .events = POLLIN}, {.fd = cancel_pipe_[0], .events = POLLIN}}};
  int timeout = -1;
  if (deadline) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(*deadline - std::chrono::steady_clock::now());
    timeout = std::max(0, static_cast<int>(left.count()));
  }
  while (poll(watched.data(), watched.size(), timeout) < 0) {
    if (errno != EINTR) throw system_failure("wait for " + input_->name());
  }
  if (watched[1].revents != 0) ended_ = true;
  return !ended_ && watched[0].revents != 0;
}

}  // namespace twinseal::cli
