#include "console.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace twinseal::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDraw{500};
constexpr std::chrono::milliseconds kRedraw{100};
constexpr std::string_view kEraseLine = "\r\x1b[K";

}  // namespace

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      // Whoever shares the descriptor has made it non-blocking.
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

void write_diagnostics(std::string_view text) { static_cast<void>(write_all(STDERR_FILENO, text)); }

std::string error_line(std::string_view message) {
  return fmt::format("twinseal: error: {}\n", message);
}

void print_error(std::string_view message) { write_diagnostics(error_line(message)); }

void print_warning(std::string_view message) {
  write_diagnostics(fmt::format("twinseal: warning: {}\n", message));
}

void print_note(std::string_view message) {
  write_diagnostics(fmt::format("twinseal: {}\n", message));
}

void print_hint(std::string_view hint) {
  if (!hint.empty()) write_diagnostics(fmt::format("twinseal: hint: {}\n", hint));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

ProgressLine::ProgressLine(std::string_view activity, std::optional<std::uint64_t> total_bytes)
    : activity_(activity),
      total_bytes_(total_bytes),
      enabled_(isatty(STDERR_FILENO) != 0),
      next_draw_(std::chrono::steady_clock::now() + kFirstDraw) {}

bool ProgressLine::is_due() {
  if (!enabled_) return false;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return false;
  next_draw_ = now + kRedraw;
  return true;
}

void ProgressLine::draw(std::string_view text) {
  write_diagnostics(fmt::format("{}twinseal: {}: {}", kEraseLine, activity_, text));
  drawn_ = true;
}

void ProgressLine::update(std::uint64_t bytes, std::optional<std::uint64_t> items) {
  if (!is_due()) return;
  std::string line;
  if (items) line += counted(*items, "record") + ", ";
  line += fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
  if (total_bytes_ && *total_bytes_ > 0) {
    line += fmt::format(" ({}%)", std::min(bytes, *total_bytes_) * 100 / *total_bytes_);
  }
  draw(line);
}

void ProgressLine::update_count(std::uint64_t done, std::uint64_t total, std::string_view noun) {
  if (is_due()) draw(fmt::format("{} of {}", done, counted(total, noun)));
}

void ProgressLine::erase() noexcept {
  if (drawn_) write_diagnostics(kEraseLine);
  drawn_ = false;
}

}  // namespace twinseal::cli
