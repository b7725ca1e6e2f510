#include "approval.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include <twinseal/text.hpp>

#include "commands/authority/names.hpp"
#include "console.hpp"
#include "failure.hpp"

namespace twinseal::cli {
namespace {

// Padding can push what matters off the screen, and leave there a copy of a harmless request.
// Bytes stand for columns, which can only count too many.
std::string overflow_warning(int terminal, std::string_view shown) {
  winsize screen{};
  if (ioctl(terminal, TIOCGWINSZ, &screen) != 0 || screen.ws_row == 0 || screen.ws_col == 0) {
    screen = {.ws_row = 24, .ws_col = 80};
  }
  std::size_t rows = 0;
  std::size_t column = 0;
  for (const char c : shown) {
    if (c == '\n' || column == screen.ws_col) {
      ++rows;
      column = 0;
    }
    if (c != '\n') ++column;
  }
  if (rows < screen.ws_row) return "";
  return fmt::format(
      "twinseal: warning: that took {} rows, and the screen has {}: read it from its start\n", rows,
      screen.ws_row);
}

}  // namespace

// The terminal itself is used, since standard error may be going where nobody reads it.
void confirm_on_terminal(std::string_view shown, std::string hint) {
  const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
  if (terminal < 0) {
    write_diagnostics(shown);
    throw Failure("there is no terminal on which to ask whether you approve this", std::move(hint));
  }
  // What was typed before it was shown is no answer.
  tcflush(terminal, TCIFLUSH);
  std::array<char, 256> answer{};
  const bool asked =
      write_all(terminal, shown) &&
      write_all(terminal, overflow_warning(terminal, shown) + "Approve this? [y/N] ");
  const ssize_t count = asked ? read(terminal, answer.data(), answer.size()) : 0;
  close(terminal);
  const std::string_view typed =
      trimmed({answer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))});
  if (!same_name(typed, "y") && !same_name(typed, "yes")) {
    throw Failure("not approved, so nothing was signed", "", ExitStatus::refused);
  }
}

}  // namespace twinseal::cli
