// Instants, as records state them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/result.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// A whole second, in UTC.
using Time = std::chrono::sys_seconds;

Time now();

/// Reads exactly `YYYY-MM-DDTHH:MM:SSZ`, a real date: the only form that is signed.
[[nodiscard]] Result<Time> parse_time(std::string_view text);

/// Reads what a person types: any RFC 3339 time, or a plain date (its midnight in UTC).
[[nodiscard]] Result<Time> parse_typed_time(std::string_view text);

/// `YYYY-MM-DDTHH:MM:SSZ`. Fails outside the years 0000 to 9999.
[[nodiscard]] Result<std::string> format_time(Time time);

}  // namespace TWINSEAL_EXPORT twinseal
