// Which file a path stands for. A question that the system fails to answer is never taken for a no.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string>

#include <twinseal/result.hpp>

namespace twinseal {

[[nodiscard]] std::filesystem::path folder_of(const std::filesystem::path& path);

using FileStatus = struct stat;

// Nothing if there is no such file. Symbolic links are followed.
[[nodiscard]] Result<std::optional<FileStatus>> status_of(const std::filesystem::path& path);

// Whether nothing has this name, not even a link that leads nowhere.
[[nodiscard]] Result<bool> is_absent(const std::filesystem::path& path);

struct LinkTarget {
  std::filesystem::path path;
  // N, if that is /dev/fd/N under any spelling.
  std::optional<int> descriptor;
};

// Where the symbolic links at the end of `path` lead, whether or not anything is there. A link that
// stands for an open descriptor is not followed.
[[nodiscard]] Result<LinkTarget> follow_links(const std::filesystem::path& path);

// Makes `folder` and whatever is missing above it, for their owner alone.
[[nodiscard]] Result<void> make_private_folders(const std::filesystem::path& folder);

// How the hidden name begins that a file may have on its way to `target`'s.
[[nodiscard]] std::string draft_prefix(const std::filesystem::path& target);

}  // namespace twinseal
