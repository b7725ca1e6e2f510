// Where a command's results go.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/files.hpp>

namespace twinseal::cli {

// How many bytes at the start of `text` a terminal would only display: printable characters, tabs
// and line ends.
[[nodiscard]] std::size_t plain_text_size(std::string_view text);

struct OutputOptions {
  // A file gets mode 0600, even if it replaces another.
  bool secret = false;
};

// Standard output, which streams, or a file, which appears only if it is committed.
class Output {
 public:
  // Refuses to write over a key, or over any of `sources`: the paths that the command reads.
  Output(const std::string& path, const std::vector<std::string>& sources,
         OutputOptions options = {});

  [[nodiscard]] bool is_file() const { return file_.has_value(); }
  [[nodiscard]] bool is_terminal() const { return is_terminal_; }

  // Fails if the output is a terminal, since `what` is not text.
  void expect_binary(std::string_view what) const;

  // Appends canonical JSON to `text`, escaped further if a terminal will show it. Threads may call
  // this while another writes.
  void append_json(std::string& text, std::string_view json) const;

  void write(std::string_view text);
  // As `write`, but a terminal gets escapes for what is not plain text. It keeps no copy.
  void write_displayable(std::string_view text);
  void commit();

  // Writes a command's whole result, and commits it.
  void finish(std::string_view text);
  void finish_json_line(std::string_view json);

 private:
  std::optional<AtomicFile> file_;
  bool is_terminal_ = false;
};

}  // namespace twinseal::cli
