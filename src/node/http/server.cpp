// Accepting connections, and keeping count of their threads.
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "node/http/conversation.hpp"
#include "node/http/http.hpp"

namespace twinseal::http {
namespace {

using namespace std::chrono_literals;

// A connection has one of the `max_connections` seats only from its handshake to its last answer.
// Before and after, or when turned away, it stands. If too many stand, the one that has stood
// longest makes way, so strangers can neither take the seats nor block the door.
constexpr std::size_t kMaxStanding = 128;
constexpr std::ptrdiff_t kPrivilegedSeats = 16;
constexpr std::chrono::milliseconds kLeastStay = 500ms;
constexpr std::chrono::milliseconds kLongestHandshake = 5s;
// After a lack of descriptors, threads or memory.
constexpr std::chrono::milliseconds kPause = 20ms;

struct Connection {
  // Closed once the thread has nothing left to do.
  Descriptor socket;
  bool seated = false;
  // Whose seat it has, unless that is one of the common ones.
  std::optional<settle::TlsFingerprint> privilege;
  Clock::time_point standing_since = Clock::now();
  std::atomic<bool> answering = false;
  std::thread thread;
};

class ThreadedServer final : public Server {
 public:
  ThreadedServer(ServerOptions options, std::function<Response(const Request&)> handle,
                 Descriptor listener, Descriptor bell)
      : service_{.options = std::move(options), .handle = std::move(handle)},
        listener_(std::move(listener)),
        bell_(std::move(bell)),
        acceptor_([this] { accept_until_stopped(); }) {}
  ThreadedServer(const ThreadedServer&) = delete;
  ThreadedServer& operator=(const ThreadedServer&) = delete;
  ThreadedServer(ThreadedServer&&) = delete;
  ThreadedServer& operator=(ThreadedServer&&) = delete;

  ~ThreadedServer() override {
    service_.stopping = true;
    ring();
    acceptor_.join();
    listener_ = Descriptor();
    {
      const std::scoped_lock lock(mutex_);
      for (const Connection& connection : connections_) {
        if (connection.socket && !connection.answering) hang_up(connection.socket.get());
      }
    }
    for (Connection& connection : connections_) connection.thread.join();
  }

  Address address() const override { return service_.options.address; }
  std::size_t connections() const override { return seated_; }

 private:
  void ring() const { eventfd_write(bell_.get(), 1); }

  void accept_until_stopped() {
    bool pause = false;
    while (!service_.stopping) {
      std::array<pollfd, 2> wanted = {
          {{.fd = bell_.get(), .events = POLLIN}, {.fd = listener_.get(), .events = POLLIN}}};
      ::poll(wanted.data(), pause ? 1 : 2, pause ? static_cast<int>(kPause.count()) : -1);
      eventfd_t rings = 0;
      if (wanted[0].revents != 0) eventfd_read(bell_.get(), &rings);
      reap();
      pause = wanted[1].revents != 0 && !(make_way() && accept_one());
    }
  }

  void reap() {
    const std::scoped_lock lock(mutex_);
    connections_.remove_if([](Connection& connection) {
      if (connection.socket) return false;
      connection.thread.join();
      return true;
    });
  }

  // Whether another may stand now.
  bool make_way() {
    const std::scoped_lock lock(mutex_);
    if (connections_.size() - seated_ < kMaxStanding) return true;
    const Connection& longest = *std::ranges::min_element(connections_, {}, [](const auto& one) {
      return one.seated ? Clock::time_point::max() : one.standing_since;
    });
    if (longest.socket && Clock::now() - longest.standing_since >= kLeastStay) {
      hang_up(longest.socket.get());
    }
    return false;
  }

  bool accept_one() {
    Descriptor socket = accept_from(listener_.get());
    if (!socket) return errno == EAGAIN || errno == ECONNABORTED;
    try {
      std::list<Connection> fresh(1);
      Connection& connection = fresh.front();
      connection.socket = std::move(socket);
      const std::scoped_lock lock(mutex_);
      connection.thread = std::thread([this, &connection] { attend(connection); });
      connections_.splice(connections_.end(), fresh);
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  void attend(Connection& connection) {
    const int socket = connection.socket.get();
    try {
      converse(connection);
    } catch (...) {
      hang_up(socket);
    }
    stand(connection);
    if (!service_.stopping) linger(socket, after(service_.options.patience));
    const std::scoped_lock lock(mutex_);
    connection.socket = Descriptor();
    ring();
  }

  void converse(Connection& connection) {
    const Deadline deadline = after(std::min(service_.options.patience, kLongestHandshake));
    Result<Stream> stream = Stream::open(connection.socket.get(), service_.options.tls, deadline);
    if (!stream) return;
    Conversation conversation(service_, *stream, connection.answering);
    if (seat(connection, service_.is_privileged(*stream) ? stream->peer() : std::nullopt)) {
      conversation.serve();
    } else {
      conversation.turn_away();
    }
    stream->close(after(kLeastStay));
  }

  bool seat(Connection& connection, const std::optional<settle::TlsFingerprint>& privilege) {
    const std::scoped_lock lock(mutex_);
    const std::ptrdiff_t alike = std::ranges::count_if(connections_, [&](const Connection& other) {
      return other.seated && other.privilege == privilege;
    });
    connection.privilege = privilege;
    connection.seated = privilege ? alike < kPrivilegedSeats
                                  : std::cmp_less(alike, service_.options.max_connections);
    if (connection.seated) ++seated_;
    return connection.seated;
  }

  void stand(Connection& connection) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(connection.seated, false)) return;
    --seated_;
    connection.standing_since = Clock::now();
  }

  Service service_;
  Descriptor listener_;
  // Wakes the acceptor.
  Descriptor bell_;

  // Guards the list, its members' sockets and seats, and changes to `seated_`.
  std::mutex mutex_;
  std::list<Connection> connections_;
  std::atomic<std::size_t> seated_ = 0;

  std::thread acceptor_;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::listen(ServerOptions options,
                                               std::function<Response(const Request&)> handle) {
  Result<Descriptor> listener = listen_at(options.address, options.tls.has_value());
  if (!listener) return pass_on(listener);
  Result<Address> bound = local_address(listener->get());
  if (!bound) return pass_on(bound);
  options.address = *bound;

  Descriptor bell(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!bell) return io_failure("listen at", bound->text(), errno);
  try {
    return std::make_unique<ThreadedServer>(std::move(options), std::move(handle),
                                            std::move(*listener), std::move(bell));
  } catch (const std::system_error& error) {
    return io_failure("start a thread for", bound->text(), error.code().value());
  }
}

}  // namespace twinseal::http
