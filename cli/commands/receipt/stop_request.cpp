#include "commands/receipt/stop_request.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "failure.hpp"

namespace twinseal::cli {
namespace {

// Readable, for good, once a stop has been asked for.
int stop_event = -1;

void request_stop(int /*signal*/) {
  const int saved = errno;
  eventfd_write(stop_event, 1);
  errno = saved;
}

void listen_for_signals() {
  stop_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (stop_event < 0) throw system_failure("listen for signals");
  for (const int signal : {SIGINT, SIGTERM}) {
    struct sigaction action = {};
    // A shell starts background jobs with SIGINT ignored, and means it.
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = request_stop;
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

Awaited await(const InputFile& input, Deadline deadline) {
  namespace chrono = std::chrono;
  if (stop_event < 0) listen_for_signals();
  std::array<pollfd, 2> watched{
      {{.fd = stop_event, .events = POLLIN}, {.fd = input.descriptor(), .events = POLLIN}}};
  while (true) {
    int timeout = -1;
    if (deadline) {
      const auto left = chrono::ceil<chrono::milliseconds>(*deadline - chrono::steady_clock::now());
      if (left.count() <= 0) return Awaited::deadline;
      timeout = static_cast<int>(left.count());
    }
    const int ready = poll(watched.data(), watched.size(), timeout);
    if (ready > 0) return watched[0].revents != 0 ? Awaited::stop : Awaited::input;
    if (ready < 0 && errno != EINTR) throw system_failure("wait for " + input.name());
  }
}

bool is_ready(const InputFile& input) {
  pollfd watched{.fd = input.descriptor(), .events = POLLIN};
  return poll(&watched, 1, 0) > 0;
}

}  // namespace twinseal::cli
