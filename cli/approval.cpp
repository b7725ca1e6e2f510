#include "approval.hpp"

#include <fcntl.h>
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
  const bool asked = write_all(terminal, std::string(shown) + "Approve this? [y/N] ");
  const ssize_t count = asked ? read(terminal, answer.data(), answer.size()) : 0;
  close(terminal);
  const std::string_view typed =
      trimmed({answer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))});
  if (!same_name(typed, "y") && !same_name(typed, "yes")) {
    throw Failure("not approved, so nothing was signed", "", ExitStatus::refused);
  }
}

}  // namespace twinseal::cli
