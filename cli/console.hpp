// Everything that goes to standard error, in one voice.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace twinseal::cli {

// Returns false, and sets `errno`, unless all of `bytes` went out.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

// Writes `text` as it is. There is nowhere to report a failure to.
void write_diagnostics(std::string_view text);

// "twinseal: error: MESSAGE" and a line break.
[[nodiscard]] std::string error_line(std::string_view message);

void print_error(std::string_view message);
void print_warning(std::string_view message);
void print_note(std::string_view message);
// Prints nothing if `hint` is empty.
void print_hint(std::string_view hint);

// "1 record", "2 records".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

// One line that says how far long work has got, if standard error is a terminal. For one thread at
// a time.
class ProgressLine {
 public:
  ProgressLine(std::string_view activity, std::optional<std::uint64_t> total_bytes);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ProgressLine(ProgressLine&&) = delete;
  ProgressLine& operator=(ProgressLine&&) = delete;
  ~ProgressLine() { erase(); }

  void update(std::uint64_t bytes, std::optional<std::uint64_t> items = std::nullopt);
  // For work that is counted in something other than bytes.
  void update_count(std::uint64_t done, std::uint64_t total, std::string_view noun);

  // Makes way for other text. A later update draws the line again.
  void erase() noexcept;

 private:
  [[nodiscard]] bool is_due();
  void draw(std::string_view text);

  std::string_view activity_;
  std::optional<std::uint64_t> total_bytes_;
  bool enabled_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace twinseal::cli
