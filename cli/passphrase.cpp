#include "passphrase.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include <twinseal/files.hpp>
#include <twinseal/text.hpp>

#include "failure.hpp"

namespace twinseal::cli {
namespace {

constexpr std::size_t kMaxPassphraseFileSize = 4096;
constexpr std::array kFatalSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

// What a signal handler needs to give the terminal its echo back.
struct SavedTerminal {
  int descriptor = -1;
  termios modes{};
};
SavedTerminal saved_terminal;

void restore_terminal() { tcsetattr(saved_terminal.descriptor, TCSAFLUSH, &saved_terminal.modes); }

extern "C" void restore_terminal_and_die(int signal) {
  restore_terminal();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

// The controlling terminal, which does not echo while this object lives, however the command ends.
class SilentTerminal {
 public:
  explicit SilentTerminal(std::string_view key_name)
      : descriptor_(open("/dev/tty", O_RDWR | O_CLOEXEC)) {
    if (descriptor_ < 0 || tcgetattr(descriptor_, &saved_terminal.modes) != 0) {
      throw Failure(fmt::format("{} needs a passphrase, and there is no terminal to ask", key_name),
                    "give it with --passphrase-file FILE or --passphrase-env VARIABLE");
    }
    saved_terminal.descriptor = descriptor_;
    replace_handlers(SIG_DFL, restore_terminal_and_die);

    termios silent = saved_terminal.modes;
    silent.c_lflag = (silent.c_lflag | ICANON | ECHONL) & ~tcflag_t{ECHO};
    // After Ctrl-Z and `fg`, the shell would hand the terminal back with its echo on.
    silent.c_cc[VSUSP] = _POSIX_VDISABLE;
    if (tcsetattr(descriptor_, TCSAFLUSH, &silent) != 0) throw system_failure("turn the echo off");
  }

  SilentTerminal(const SilentTerminal&) = delete;
  SilentTerminal& operator=(const SilentTerminal&) = delete;
  SilentTerminal(SilentTerminal&&) = delete;
  SilentTerminal& operator=(SilentTerminal&&) = delete;

  ~SilentTerminal() {
    restore_terminal();
    replace_handlers(restore_terminal_and_die, SIG_DFL);
    close(descriptor_);
  }

  // One line, with its line break.
  [[nodiscard]] SecretBytes ask(std::string_view prompt) const {
    if (write(descriptor_, prompt.data(), prompt.size()) < 0) {
      throw system_failure("write to the terminal");
    }
    SecretBytes line(kMaxPassphraseFileSize);
    const ssize_t count = read(descriptor_, line.expose().data(), line.size());
    if (count < 0) throw system_failure("read from the terminal");
    line.truncate(static_cast<std::size_t>(count));
    return line;
  }

 private:
  // A signal that the caller had the command ignore stays ignored.
  static void replace_handlers(void (*expected)(int), void (*replacement)(int)) {
    for (const int signal : kFatalSignals) {
      const auto previous = std::signal(signal, replacement);
      if (previous != expected) static_cast<void>(std::signal(signal, previous));
    }
  }

  int descriptor_;
};

// The first line of `contents`, without a byte-order mark. Spaces are part of a passphrase.
SecretBytes first_line(const SecretBytes& contents, std::string_view source) {
  std::string_view text = text_of(contents.expose());
  if (text.contains('\0')) throw Failure(fmt::format("{}: a passphrase must be UTF-8", source));
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text = text.substr(0, text.find_first_of("\r\n"));
  if (text.empty()) throw Failure(fmt::format("{}: the passphrase is empty", source));
  return SecretBytes(bytes_of(text));
}

SecretBytes given_passphrase(const PassphraseOptions& options) {
  if (options.file) {
    InputFile file = must(InputFile::open(*options.file));
    return first_line(must(file.read_all(kMaxPassphraseFileSize)), file.name() + ", line 1");
  }
  // The name is not shown, in case it is the passphrase itself, given by mistake.
  const char* const value = std::getenv(options.variable.value_or("").c_str());
  if (value == nullptr || *value == '\0') {
    throw Failure("the variable that --passphrase-env names is empty or not set",
                  "export the variable, and give its name without a \"$\"");
  }
  return SecretBytes(bytes_of(value));
}

}  // namespace

SecretBytes read_passphrase(const PassphraseOptions& options, std::string_view key_name) {
  if (options.given()) return given_passphrase(options);
  const SilentTerminal terminal(key_name);
  return first_line(terminal.ask(fmt::format("Passphrase for {}: ", key_name)), key_name);
}

SecretBytes read_new_passphrase(const PassphraseOptions& options, std::string_view key_name) {
  if (options.given()) return given_passphrase(options);
  const SilentTerminal terminal(key_name);
  SecretBytes passphrase =
      first_line(terminal.ask(fmt::format("New passphrase for {}: ", key_name)), key_name);
  const SecretBytes repeated = first_line(terminal.ask("The same again: "), key_name);
  if (!std::ranges::equal(passphrase.expose(), repeated.expose())) {
    throw Failure("the two passphrases differ");
  }
  return passphrase;
}

}  // namespace twinseal::cli
