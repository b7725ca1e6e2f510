// Which file a path stands for, when it is about to be replaced.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace twinseal {

[[nodiscard]] std::filesystem::path folder_of(const std::filesystem::path& path);

// N, if `path` is /dev/fd/N under any spelling.
[[nodiscard]] std::optional<int> descriptor_named_by(const std::filesystem::path& path);

// Where the symbolic links at the end of `path` lead, whether or not anything is there. A link that
// stands for an open descriptor is not followed.
[[nodiscard]] std::filesystem::path follow_links(std::filesystem::path path);

// How the hidden name begins that a file may have on its way to `target`'s.
[[nodiscard]] std::string draft_prefix(const std::filesystem::path& target);

}  // namespace twinseal
