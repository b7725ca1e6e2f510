// Letting a command that follows a pipe end in good order.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include <twinseal/files.hpp>

namespace twinseal::cli {

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

enum class Awaited : std::uint8_t { input, deadline, stop };

// Waits until `input` can be read. From the first call on, SIGINT and SIGTERM ask for a stop
// instead of ending the process; the same signal again ends it.
[[nodiscard]] Awaited await(const InputFile& input, Deadline deadline);

// Whether a read would not wait.
[[nodiscard]] bool is_ready(const InputFile& input);

}  // namespace twinseal::cli
