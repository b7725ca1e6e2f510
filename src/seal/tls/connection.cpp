// Driving one connection over a socket, with deadlines.
#include <poll.h>

#include <algorithm>
#include <limits>
#include <mutex>
#include <utility>

#include <twinseal/settle/tls.hpp>

#include "base/descriptor.hpp"
#include "seal/tls/native.hpp"
#include "seal/tls/socket_bio.hpp"

namespace twinseal::settle {
namespace {

using std::chrono::milliseconds;

class Deadline {
 public:
  explicit Deadline(std::optional<milliseconds> allowed) : allowed_(allowed) {}

  Result<void> wait_for(pollfd wanted) const {
    while (true) {
      const auto spent = std::chrono::floor<milliseconds>(Clock::now() - start_);
      if (allowed_ && spent >= *allowed_) {
        return fail(Reason::timed_out, "timed out after waiting {} ms for the peer", spent.count());
      }
      const milliseconds longest(std::numeric_limits<int>::max());
      const milliseconds left = allowed_ ? std::min(*allowed_ - spent, longest) : longest;
      const int ready = ::poll(&wanted, 1, static_cast<int>(left.count()));
      if (ready > 0) return {};
      if (ready < 0 && errno != EINTR) return io_failure("wait for", "the peer", errno);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  std::optional<milliseconds> allowed_;
  Clock::time_point start_ = Clock::now();
};

bool is_alert_from_peer(unsigned long error) {
  return ERR_GET_LIB(error) == ERR_LIB_SSL && ERR_GET_REASON(error) >= SSL_AD_REASON_OFFSET;
}

}  // namespace

class TlsConnection::Impl {
 public:
  Impl(const TlsContext& context, int socket, const TlsTimeouts& timeouts)
      : timeouts_(timeouts), transport_{.socket = socket}, ssl_(tls::new_connection(context)) {
    tls::attach(ssl_.get(), transport_);
  }

  Result<void> handshake() {
    const Result<void> done = drive(Step::handshake, [&] { return SSL_do_handshake(ssl_.get()); });
    if (!done) return fail(Reason::handshake_failed, "{}", done.error().message);
    Result<TlsCertificate> peer = tls::verified_peer(ssl_.get());
    if (!peer) return pass_on(peer);
    peer_ = std::move(*peer);
    transport_.in_handshake = false;
    accepted_by_peer_ = SSL_is_server(ssl_.get()) == 1;
    return {};
  }

  const TlsCertificate& peer() const noexcept { return *peer_; }

  Result<std::size_t> read(std::span<std::uint8_t> buffer) {
    if (buffer.empty()) return fail(Reason::invalid_argument, "there is no room to read into");
    std::size_t count = 0;
    const Result<void> done = drive(Step::read, [&] {
      const int outcome = SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), &count);
      if (outcome == 1) accepted_by_peer_ = true;
      return outcome;
    });
    if (!done) return pass_on(done);
    return count;
  }

  Result<void> write(ByteView bytes) {
    if (closed_) return fail(Reason::invalid_argument, "this side of the connection is closed");
    std::size_t count = 0;
    return drive(Step::write, [&] {
      return bytes.empty() ? 1 : SSL_write_ex(ssl_.get(), bytes.data(), bytes.size(), &count);
    });
  }

  // A second `SSL_shutdown` would read, and drop what the peer is still sending.
  Result<void> close() {
    if (closed_) return {};
    Result<void> done = drive(Step::write, [&] { return SSL_shutdown(ssl_.get()) < 0 ? -1 : 1; });
    closed_ = done.has_value();
    return done;
  }

 private:
  enum class Step : std::uint8_t { handshake, read, write };

  // A failed write is remembered so that `close` cannot pass a part of the stream off as the whole.
  template <class Call>
  Result<void> drive(Step step, const Call& call) {
    std::unique_lock lock(mutex_);
    if (read_failure_) return std::unexpected(*read_failure_);
    if (write_failure_ && step == Step::write) return std::unexpected(*write_failure_);
    Result<void> done = repeat_until_done(step, call, lock);
    if (done) return done;
    if (done.error().reason == Reason::timed_out) {
      // OpenSSL keeps what has come of a record, but a write cannot say how much of it went.
      if (step == Step::read) return done;
      done.error().reason = Reason::io_error;
    }
    (step == Step::write ? write_failure_ : read_failure_) = done.error();
    return done;
  }

  template <class Call>
  Result<void> repeat_until_done(Step step, const Call& call, std::unique_lock<std::mutex>& lock) {
    const Deadline deadline(step == Step::handshake ? timeouts_.handshake : timeouts_.transfer);
    while (true) {
      // `SSL_get_error` needs a queue that was empty before the call.
      ERR_clear_error();
      transport_.error_number = 0;
      const int state = SSL_get_error(ssl_.get(), call());
      const unsigned long error = ERR_peek_error();
      ERR_clear_error();
      if (state == SSL_ERROR_NONE) return {};
      if (state == SSL_ERROR_ZERO_RETURN && step == Step::read) return {};
      if (state != SSL_ERROR_WANT_READ && state != SSL_ERROR_WANT_WRITE) {
        return failure_of(step, error);
      }

      // A writer that awaits the rest of a handshake message keeps the lock, or else a reader could
      // take those bytes and leave it waiting.
      const bool wants_input = state == SSL_ERROR_WANT_READ;
      if (step != Step::write || !wants_input) lock.unlock();
      Result<void> ready = deadline.wait_for(
          {.fd = transport_.socket, .events = wants_input ? short{POLLIN} : short{POLLOUT}});
      if (!lock) lock.lock();
      if (!ready) return ready;
    }
  }

  std::unexpected<Error> failure_of(Step step, unsigned long error) const {
    // An alert of ours may fail to go out, and then what it was for matters more.
    if (error != 0 && !ERR_SYSTEM_ERROR(error)) {
      const bool refused = !accepted_by_peer_ && is_alert_from_peer(error);
      return fail(refused ? Reason::handshake_failed : Reason::io_error, "{}",
                  tls::cause_of_failure(ssl_.get(), error));
    }
    if (transport_.error_number != 0) {
      return io_failure(step == Step::write ? "write to" : "hear from", "the peer",
                        transport_.error_number);
    }
    if (step == Step::handshake) return fail(Reason::io_error, "the peer hung up");
    return fail(Reason::io_error, "the stream was cut short: the peer did not close it with TLS");
  }

  TlsTimeouts timeouts_;
  std::optional<TlsCertificate> peer_;
  // The writer's own.
  bool closed_ = false;

  // Guards all that follows.
  std::mutex mutex_;
  tls::Transport transport_;
  tls::OwnedSsl ssl_;
  bool accepted_by_peer_ = false;
  std::optional<Error> read_failure_;
  std::optional<Error> write_failure_;
};

Result<TlsConnection> TlsConnection::handshake(const TlsContext& context, int socket,
                                               const TlsTimeouts& timeouts) {
  auto impl = std::make_unique<Impl>(context, socket, timeouts);
  if (const auto done = impl->handshake(); !done) return pass_on(done);
  return TlsConnection(std::move(impl));
}

TlsConnection::TlsConnection(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
TlsConnection::TlsConnection(TlsConnection&& other) noexcept = default;
TlsConnection& TlsConnection::operator=(TlsConnection&& other) noexcept = default;
TlsConnection::~TlsConnection() = default;

const TlsCertificate& TlsConnection::peer() const noexcept { return impl_->peer(); }

Result<std::size_t> TlsConnection::read(std::span<std::uint8_t> buffer) {
  return impl_->read(buffer);
}

Result<void> TlsConnection::write(ByteView bytes) { return impl_->write(bytes); }
Result<void> TlsConnection::close() { return impl_->close(); }

}  // namespace twinseal::settle
