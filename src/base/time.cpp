#include "base/time.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>

#include <twinseal/text.hpp>

#include "base/fail.hpp"

namespace twinseal {
namespace {

namespace chrono = std::chrono;

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kDateShape = "####-##-##";
constexpr std::string_view kClockShape = "##:##:##";
constexpr Time kFirst = chrono::sys_days(chrono::year(0) / 1 / 1);
constexpr Time kEnd = chrono::sys_days(chrono::year(10000) / 1 / 1);

// In `shape`, '#' stands for any digit.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char found, char wanted) {
    return wanted == '#' ? kDigits.contains(found) : found == wanted;
  });
}

int number(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = (10 * value) + (digit - '0');
  return value;
}

// Removes and returns the first `size` characters, or all if there are fewer.
std::string_view take(std::string_view& text, std::size_t size) {
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<Time> read_date(std::string_view text) {
  if (!has_shape(text, kDateShape)) return std::nullopt;
  const chrono::year_month_day date = chrono::year(number(text.substr(0, 4))) /
                                      number(text.substr(5, 2)) / number(text.substr(8, 2));
  if (!date.ok()) return std::nullopt;
  return chrono::sys_days(date);
}

std::optional<chrono::seconds> read_hours_and_minutes(std::string_view text) {
  if (!has_shape(text, "##:##")) return std::nullopt;
  const int hours = number(text.substr(0, 2));
  const int minutes = number(text.substr(3, 2));
  if (hours > 23 || minutes > 59) return std::nullopt;
  return chrono::hours(hours) + chrono::minutes(minutes);
}

std::optional<chrono::seconds> read_offset(std::string_view text) {
  if (text == "Z" || text == "z") return chrono::seconds(0);
  const std::string_view sign = take(text, 1);
  const std::optional<chrono::seconds> offset = read_hours_and_minutes(text);
  if (!offset || (sign != "+" && sign != "-")) return std::nullopt;
  return sign == "+" ? *offset : -*offset;
}

// RFC 3339, section 5.6. Fractions and leap seconds round down, which keeps their order against
// every whole second.
std::optional<Time> read_rfc3339(std::string_view text) {
  const std::optional<Time> date = read_date(take(text, kDateShape.size()));
  const std::string_view separator = take(text, 1);
  const std::string_view clock = take(text, kClockShape.size());
  if (!date || separator.find_first_of("Tt ") != 0 || !has_shape(clock, kClockShape)) {
    return std::nullopt;
  }
  if (text.starts_with('.') && take(text, text.find_first_not_of(kDigits, 1)).size() == 1) {
    return std::nullopt;
  }

  const std::optional<chrono::seconds> start = read_hours_and_minutes(clock.substr(0, 5));
  const std::optional<chrono::seconds> offset = read_offset(text);
  if (!start || !offset) return std::nullopt;
  const Time minute = *date + *start - *offset;
  const Time next_minute = minute + chrono::minutes(1);
  const bool may_leap = next_minute == chrono::floor<chrono::days>(next_minute);
  const int seconds = number(clock.substr(6));
  if (seconds > (may_leap ? 60 : 59)) return std::nullopt;
  return minute + chrono::seconds(std::min(seconds, 59));
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 48;
  return fmt::format(R"("{}{}")", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

}  // namespace

Time now() { return chrono::floor<chrono::seconds>(chrono::system_clock::now()); }

Result<Time> parse_time(std::string_view text) {
  if (!has_shape(text, "####-##-##T##:##:##Z")) {
    return fail(Reason::invalid_argument, "{} is not a time of the form YYYY-MM-DDTHH:MM:SSZ",
                quote(text));
  }
  const std::optional<Time> time = read_rfc3339(text);
  if (!time || text.ends_with("60Z")) {
    return fail(Reason::invalid_argument, "{} is not a real date and time", quote(text));
  }
  return *time;
}

std::optional<Time> parse_rfc3339(std::string_view text) {
  return text.contains(' ') ? std::nullopt : read_rfc3339(text);
}

Result<Time> parse_typed_time(std::string_view text) {
  text = trimmed(text);
  const std::optional<Time> time =
      text.size() == kDateShape.size() ? read_date(text) : read_rfc3339(text);
  if (time && *time >= kFirst && *time < kEnd) return *time;

  if (time) {
    return fail(Reason::invalid_argument, "{} is outside the years 0000 to 9999", quote(text));
  }
  if (read_rfc3339(std::string(text) + 'Z')) {
    return fail(Reason::invalid_argument,
                "{} has no time zone: add Z for UTC, or an offset such as +01:00", quote(text));
  }
  return fail(Reason::invalid_argument,
              "{} is not a real date or time of the form 2030-01-31 or 2030-01-31T12:00:00Z",
              quote(text));
}

Result<std::string> format_time(Time time) {
  if (time < kFirst || time >= kEnd) {
    return fail(Reason::invalid_argument, "the time is outside the years 0000 to 9999");
  }
  const chrono::sys_days day = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(time - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

}  // namespace twinseal
