#include "commands/authority/typed.hpp"

#include <fmt/core.h>

#include <charconv>
#include <limits>

#include <twinseal/text.hpp>
#include <twinseal/time.hpp>

#include "commands/authority/names.hpp"

namespace twinseal::cli {
namespace {

// Nothing unless `text` is a count of `unit`s that can be added to `base`.
std::optional<settle::Seconds> seconds_after(settle::Seconds base, std::string_view text,
                                             settle::Seconds unit) {
  settle::Seconds count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || unit == 0 ||
      count > (std::numeric_limits<settle::Seconds>::max() - base) / unit) {
    return std::nullopt;
  }
  return base + count * unit;
}

settle::Seconds unit_of(char letter) {
  return letter == 's' ? 1 : letter == 'm' ? 60 : letter == 'h' ? 3600 : letter == 'd' ? 86400 : 0;
}

}  // namespace

settle::Suite typed_suite(std::string_view name, std::string_view flag) {
  for (const settle::SuiteInfo& info : settle::suites()) {
    if (same_name(name, info.name)) return info.suite;
  }
  throw Failure(fmt::format("{}: there is no suite \"{}\"", flag, printable(name)),
                "\"twinseal suites\" lists them");
}

settle::Purpose typed_purpose(std::string_view name, std::string_view flag) {
  std::string names;
  for (std::uint16_t number = 1; settle::check_purpose(settle::Purpose{number}); ++number) {
    const std::string_view listed = name_of(settle::Purpose{number});
    if (same_name(name, listed)) return settle::Purpose{number};
    names += fmt::format("{}{}", names.empty() ? "" : ", ", listed);
  }
  throw Failure(fmt::format("{}: there is no purpose \"{}\"", flag, printable(name)),
                "the purposes are " + names);
}

std::string_view kind_of(settle::Suite suite) {
  if (suite == settle::Suite::composite) return "hybrid";
  return suite == settle::Suite::ed25519 ? "classical" : name_of(suite);
}

settle::Seconds seconds_now() {
  return static_cast<settle::Seconds>(now().time_since_epoch().count());
}

settle::Seconds typed_seconds(const std::optional<std::string>& text, std::string_view flag) {
  if (!text) return seconds_now();
  const std::string_view typed = trimmed(*text);
  std::optional<settle::Seconds> time;
  if (typed.starts_with('@')) {
    time = seconds_after(0, typed.substr(1), 1);
  } else if (typed.starts_with('+')) {
    time = seconds_after(seconds_now(), typed.substr(1, typed.size() - 2), unit_of(typed.back()));
  } else if (const auto count = must(parse_typed_time(typed), flag).time_since_epoch().count();
             count >= 0) {
    time = static_cast<settle::Seconds>(count);
  }
  if (time) return *time;
  throw Failure(fmt::format("{}: \"{}\" is no time from 1970 on", flag, printable(typed)),
                "give one such as 2030-01-31T17:00:00Z, @1896109200, or +15m (s, m, h or d)");
}

void set_validity(settle::KeyRecord& record, const ValidityOptions& options,
                  settle::Seconds default_start) {
  record.not_before =
      options.not_before ? typed_seconds(options.not_before, "--not-before") : default_start;
  record.not_after =
      typed_seconds(options.not_after.value_or("9999-12-31T23:59:59Z"), "--not-after");
}

}  // namespace twinseal::cli
