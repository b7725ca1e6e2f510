// Gathers files or lines, with their energy figures, into groups.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/receipt_issue.hpp>
#include <twinseal/receipt_log.hpp>
#include <twinseal/receipt_state.hpp>

#include "commands/receipt/receipt_commands.hpp"
#include "commands/receipt/stop_request.hpp"

namespace twinseal::cli {

// The lines of a file that hold objects, one at a time.
class LineCursor {
 public:
  LineCursor(const std::string& path, std::size_t max_size);

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return reader_.bytes_read(); }

  // Whether `next` would have to read.
  [[nodiscard]] bool needs_input() const;

  // Reads once.
  void read();

  // Valid until the next call, and null at the end.
  [[nodiscard]] const LogLine* next();

 private:
  InputFile file_;
  LogReader reader_;
  std::span<const LogLine> lines_;
};

struct Gathered {
  GroupObjects objects;
  // When the first came.
  Time start;
};

class ObjectSource {
 public:
  // `options` must outlive it.
  explicit ObjectSource(const ObjectOptions& options);

  // Every file that it reads.
  [[nodiscard]] std::vector<std::string> paths() const;

  // Whether its lines come from a pipe or terminal, which may never end.
  [[nodiscard]] bool is_live() const { return live_; }

  // How many objects have been skipped or gathered.
  [[nodiscard]] std::uint64_t taken() const { return taken_; }

  // For a progress line.
  [[nodiscard]] std::uint64_t bytes_read() const { return log_ ? log_->bytes_read() : file_bytes_; }
  [[nodiscard]] std::optional<std::uint64_t> total_bytes() const;

  // Passes over the objects that the chain has covered, and fails if this is another input.
  void skip_covered(const ChainHead& head);

  // Whether the input is a log on disk that `skip_covered` would take for the chain's.
  [[nodiscard]] bool repeats(const ChainHead& head) const;

  // The next objects, or none at the end. On a live input with an `age`, it returns no later than
  // that after the first. A fault there, or a signal, still gives the objects that came before it.
  [[nodiscard]] Gathered gather(std::size_t most, std::optional<std::chrono::seconds> age);

  // Every object, as one group.
  [[nodiscard]] Gathered gather_all();

  // That the input held nothing.
  [[nodiscard]] Failure emptiness() const;

 private:
  struct Object {
    ReceiptHash content_hash;
    std::string_view origin;
    const LogLine* line = nullptr;
    std::uint64_t joules_micro = 0;
  };

  // Nothing at the end, or at the deadline.
  std::optional<Object> next(Deadline deadline);
  std::optional<Object> next_file();
  std::optional<Object> next_line(Deadline deadline);
  std::uint64_t next_energy_figure();
  void expect_no_more_figures();
  [[nodiscard]] std::string place_of(const Object& object) const;

  const ObjectOptions* options_;
  std::vector<std::string> files_;
  std::optional<LineCursor> log_;
  std::optional<LineCursor> energy_;
  std::uint64_t taken_ = 0;
  std::uint64_t file_bytes_ = 0;
  bool live_ = false;
  bool follows_ = false;
  bool ended_ = false;
  bool stopped_ = false;
  std::exception_ptr postponed_;
};

}  // namespace twinseal::cli
