#include <fcntl.h>
#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <exception>
#include <new>
#include <string_view>

#include <twinseal/text.hpp>

#include "arguments.hpp"
#include "commands/wallet/wallet.hpp"
#include "console.hpp"
#include "failure.hpp"

namespace twinseal::cli {
namespace {

void prepare_process() {
  // A reader that goes away ends the command quietly, even if the parent ignored this signal.
  static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
  // A file past the size limit is then a write error like any other.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));

#ifdef M_TRIM_THRESHOLD
  // Keep a batch's worth of memory for the next batch, but return a huge record's at once.
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif

  // A core dump would hold the secret key.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);

  // Were a standard stream closed, the next file opened would take its place, and messages could
  // land in a key. Each stand-in is opened the wrong way round, so that using it still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

// Any other error would quote the argument.
void refuse_typed_secret_keys(std::span<const char* const> arguments) {
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string_view argument = arguments[i];
    if (argument.contains("AGE-SECRET-KEY-") || argument.contains("PRIVATE KEY-----") ||
        holds_wallet_secret(argument)) {
      throw Failure(fmt::format("argument {} holds a secret key: give the name of its file", i),
                    "other users, and the shell's history, may now have seen it");
    }
  }
}

ExitStatus run_and_report(std::span<const char* const> arguments) {
  try {
    refuse_typed_secret_keys(arguments);
    return run_command_line(arguments);
  } catch (const Failure& failure) {
    print_error(failure.what());
    print_hint(failure.hint());
    return failure.status();
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(printable(error.what()));
  }
  return ExitStatus::trouble;
}

}  // namespace
}  // namespace twinseal::cli

int main(int argc, char** argv) {
  twinseal::cli::prepare_process();
  return static_cast<int>(twinseal::cli::run_and_report({argv, static_cast<std::size_t>(argc)}));
}
