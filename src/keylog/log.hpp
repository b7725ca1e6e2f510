// A log's lines, each judged alone: by rules 1 and 3.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/key_log.hpp>

namespace twinseal {
namespace key_log {

struct Line {
  // Where it first appears, from 1.
  std::uint64_t number = 0;
  // As it was written, without white space around it. It points into `storage`.
  std::string_view text;
  std::shared_ptr<const std::string> storage;
  Result<SharedRevision> revision;
};

// What a file of these lines takes.
[[nodiscard]] std::size_t size_of(std::span<const Line* const> lines);

// The whole of `file`, or `limit_exceeded` as soon as it passes `limit`.
[[nodiscard]] Result<std::string> read_text(InputFile& file, std::size_t limit);

// Replaces the file at `path`, or makes it.
[[nodiscard]] Result<void> write_text(const std::filesystem::path& path, std::string_view text);

}  // namespace key_log

struct KeyLog::Impl {
  struct Occurrence {
    std::uint64_t number;
    std::size_t line;  // Its place in `lines`.
  };

  KeyLogOptions options;
  // Each once.
  std::vector<key_log::Line> lines;
  // The file, line by line.
  std::vector<Occurrence> order;

  // The log of these lines, which differ from each other.
  [[nodiscard]] static KeyLog of(std::span<const key_log::Line* const> lines,
                                 const KeyLogOptions& options);
};

}  // namespace twinseal
