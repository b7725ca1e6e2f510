// A log's lines, each judged alone: by rules 1 and 3.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/key_log.hpp>

#include "base/input_buffer.hpp"

namespace twinseal {
namespace key_log {

struct Line {
  // Where it first appears, from 1.
  std::uint64_t number = 0;
  // As it was written, without white space around it. It is all of `storage`.
  std::string_view text;
  std::shared_ptr<const std::string> storage;
  Result<SharedRevision> revision;
};

// What a file of these lines takes.
[[nodiscard]] std::size_t size_of(std::span<const Line* const> lines);

// Reads the rest of `input`. A line that `known` has too shares its memory and its verdict.
[[nodiscard]] Result<KeyLog> read_log(InputBuffer& input, const KeyLogOptions& options,
                                      const KeyLog* known = nullptr);

// Replaces the file at `path`, or makes it, with `opening` and then the log's text.
[[nodiscard]] Result<void> write_log(const std::filesystem::path& path, const KeyLog& log,
                                     std::string opening = {});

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

  [[nodiscard]] KeyLog share() && { return KeyLog(std::make_shared<Impl>(std::move(*this))); }
};

}  // namespace twinseal
