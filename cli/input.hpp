// Examining files, opening inputs, and reading those that are one item.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/files.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>

namespace twinseal::cli {

using FileStatus = struct stat;

// Nothing if `path` leads to no file, and a failure if that cannot be told. "-" stands for the
// descriptor `standard`.
[[nodiscard]] std::optional<FileStatus> status_of(const std::string& path,
                                                  int standard = STDIN_FILENO);

[[nodiscard]] bool is_folder(const std::string& path);

// Whether both exist, and are one file.
[[nodiscard]] bool is_same_file(const std::optional<FileStatus>& one,
                                const std::optional<FileStatus>& other);

// One spelling for all that lead to the same place, whether or not a file is there yet.
[[nodiscard]] std::filesystem::path resolved_path(const std::string& path);

// Fails if one of `key_files` is the very stream that `input` is, which can be read only once.
void refuse_shared_input(const std::string& input, const std::vector<std::string>& key_files);

// A path, or "-" for standard input.
[[nodiscard]] InputFile open_input(const std::string& path);

// Whether the item in `padded` is past the limit, or its padding is.
[[nodiscard]] bool is_too_long(std::string_view padded, std::size_t max_size);

struct Document {
  // Empty if there is only padding, which otherwise stays, so that errors give true line numbers.
  // If the document is too long, only its beginning.
  std::string text;
  bool too_long = false;
};

[[nodiscard]] Document read_document(InputFile& input, std::size_t max_size);

// The text of a command's only item. Fails if there is none, or if it is too long.
[[nodiscard]] std::string read_only_item(InputFile& input, std::size_t max_size);

// Exactly the file's bytes, or enough of them to tell that it is longer than `max_size`. Fails if
// there are none.
[[nodiscard]] std::string read_signature(InputFile& input, std::size_t max_size);

// Why an item longer than `max_size` is refused.
[[nodiscard]] Error too_long_error(std::size_t max_size);

// Whether `text` opens as an object, and is not just random bytes that open with a brace.
[[nodiscard]] bool looks_like_json_object(std::string_view text);

// What to do about `text` if it is UTF-16, as Windows PowerShell writes; otherwise nothing.
[[nodiscard]] std::string encoding_hint(std::string_view text);

}  // namespace twinseal::cli
