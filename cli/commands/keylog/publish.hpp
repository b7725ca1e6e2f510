// Writing a signed revision to the publisher's log, and saying what to do next.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <twinseal/key_log.hpp>

#include "commands/keylog/keylog.hpp"
#include "failure.hpp"

namespace twinseal::cli {

[[nodiscard]] KeyLogFile open_for_writing(const std::string& path);

[[nodiscard]] std::optional<Rewind> rewind_of(const RewindOptions& options, const KeyLog& log);

// The log at `path` cannot take a revision.
[[nodiscard]] Failure change_failure(const std::string& path, const Error& error);

// Prints the new pin, if the revision begins the log or rotates its root.
void publish(KeyLogFile& file, const std::string& path, std::string_view line,
             const std::optional<Rewind>& rewind);

}  // namespace twinseal::cli
