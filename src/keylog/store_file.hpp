// One origin's file in a trust store: a line of state, and then a key log.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/key_log.hpp>

namespace twinseal::key_log {

// More would tell nobody anything new, and a thief can make any number.
inline constexpr std::size_t kMostRivals = 16;

struct StoreState {
  Anchor anchor;
  // Where walks start: the last rotation that was confirmed, or else the pin.
  RevisionHash start{};
  // The last head that was confirmed.
  RevisionHash head{};
  bool forked = false;
  // See `Walk::unreached_successor`. It stays, and so do `start` and `head`, until a log connects
  // it or a new pin decides.
  std::optional<RevisionHash> successor;
  std::vector<RevisionHash> rivals;
};

struct StoreFile {
  StoreState state;
  KeyLog log;
};

// A hash of the name, since that is someone else's text.
[[nodiscard]] std::string store_file_name(std::string_view origin);
[[nodiscard]] bool is_store_file_name(std::string_view name);

[[nodiscard]] std::unexpected<Error> damaged(const std::filesystem::path& path,
                                             std::string_view how);

// Checks the file's form and each revision alone, but for those that `known` has.
[[nodiscard]] Result<StoreFile> read_store_file(const std::filesystem::path& path,
                                                const KeyLogOptions& options,
                                                const KeyLog* known = nullptr);

[[nodiscard]] Result<void> write_store_file(const std::filesystem::path& path,
                                            const StoreFile& file);

// Whether the two would be written as the same bytes.
[[nodiscard]] bool operator==(const StoreFile& one, const StoreFile& other);

}  // namespace twinseal::key_log
