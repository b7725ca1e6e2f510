// From what people type to settle's values. Failures name `flag`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <twinseal/settle/key_record.hpp>
#include <twinseal/settle/suite.hpp>

#include "commands/authority/authority.hpp"

namespace twinseal::cli {

[[nodiscard]] settle::Suite typed_suite(std::string_view name, std::string_view flag);
[[nodiscard]] settle::Purpose typed_purpose(std::string_view name, std::string_view flag);

// The suite's name or, for core's two, "hybrid" and "classical".
[[nodiscard]] std::string_view kind_of(settle::Suite suite);

[[nodiscard]] settle::Seconds seconds_now();

// RFC 3339, a date, "@" and Unix seconds, or "+" and a span from now, such as +15m. Absent, it is
// now.
[[nodiscard]] settle::Seconds typed_seconds(const std::optional<std::string>& text,
                                            std::string_view flag);

// Without --not-after, the record lasts until the end of the year 9999.
void set_validity(settle::KeyRecord& record, const ValidityOptions& options,
                  settle::Seconds default_start);

// The value of a flag that only some uses of its command need.
template <class T>
[[nodiscard]] const T& needed(const std::optional<T>& value, std::string_view flag) {
  if (!value) throw Failure(std::string(flag) + " is required");
  return *value;
}

}  // namespace twinseal::cli
