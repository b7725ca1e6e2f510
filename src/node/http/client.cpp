#include <algorithm>
#include <mutex>
#include <utility>

#include <twinseal/text.hpp>

#include "node/http/http.hpp"
#include "node/http/reader.hpp"
#include "node/http/spelling.hpp"

namespace twinseal::http {
namespace {

Result<std::string> request_head(const Request& request, const Address& address) {
  const std::string host = address.text();
  if (request.method.empty() || !std::ranges::all_of(request.method, is_unreserved) ||
      !fits_in_header(request.content_type) || !fits_in_header(host)) {
    return fail(Reason::invalid_argument, "the method, host or content type cannot be sent");
  }
  std::string head =
      fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n", request.method, target_of(request), host);
  if (!request.content_type.empty()) head += "Content-Type: " + request.content_type + "\r\n";
  if (!request.body.empty() || (request.method != "GET" && request.method != "HEAD")) {
    head += fmt::format("Content-Length: {}\r\n", request.body.size());
  }
  return head + "\r\n";
}

}  // namespace

class Client::Impl {
 public:
  Impl(Address address, std::optional<settle::TlsContext> tls, std::size_t max_body)
      : address_(std::move(address)), tls_(std::move(tls)), max_body_(max_body) {}

  Result<Response> send(const Request& request, Deadline deadline) {
    Result<Response> response = exchange(request, deadline);
    if (response) return response;
    disconnect();
    const Error error = is_stopped() ? stopped().error() : response.error();
    return fail(error.reason == Reason::malformed ? Reason::io_error : error.reason, "{}: {}",
                printable(address_.text()), error.message);
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    if (socket_) hang_up(socket_.get());
  }

 private:
  static Result<void> stopped() { return fail(Reason::io_error, "the client has been stopped"); }

  bool is_stopped() {
    const std::scoped_lock lock(mutex_);
    return stopped_;
  }

  Result<Response> exchange(const Request& request, Deadline deadline) {
    const Result<std::string> head = request_head(request, address_);
    if (!head) return pass_on(head);

    // If an exception left an exchange unfinished, its answer must not be taken for this one's.
    const bool kept = std::exchange(reusable_, false);
    Result<void> asked = kept ? ask(*head, request.body, deadline) : Result<void>();
    if (!kept || (!asked && Clock::now() < deadline)) {
      asked = connect(deadline);
      if (asked) asked = ask(*head, request.body, deadline);
    }
    if (!asked) return pass_on(asked);

    Message answer;
    while (answer.status < 200) {
      answer = {};
      const Outcome read = reader_->read_response(answer, deadline, request.method == "HEAD");
      if (!read) return std::unexpected(read.error().error);
    }
    reusable_ = answer.keep_alive && sent_whole_ && !reader_->has_unread();
    if (!reusable_) disconnect();
    return Response{answer.status, std::move(answer.content_type), std::move(answer.body)};
  }

  // Succeeds once an answer begins. A server that stopped reading may have said why.
  Result<void> ask(const std::string& head, std::string_view body, Deadline deadline) {
    if (is_stopped()) return stopped();
    sent_whole_ = stream_->write(head, body, deadline).has_value();
    return reader_->await(deadline);
  }

  Result<void> connect(Deadline deadline) {
    disconnect();
    if (is_stopped()) return stopped();
    const Result<void> connected = connect_to(address_, deadline, [this](Descriptor socket) {
      const std::scoped_lock lock(mutex_);
      socket_ = std::move(socket);
      if (stopped_) hang_up(socket_.get());
    });
    if (!connected) return pass_on(connected);
    Result<Stream> stream = Stream::open(socket_.get(), tls_, deadline);
    if (!stream) return pass_on(stream);
    reader_.emplace(stream_.emplace(std::move(*stream)), max_body_);
    return {};
  }

  void disconnect() {
    reader_.reset();
    stream_.reset();
    const std::scoped_lock lock(mutex_);
    socket_ = Descriptor();
  }

  Address address_;
  std::optional<settle::TlsContext> tls_;
  std::size_t max_body_;

  // Guards `stopped_`, and changes to `socket_`.
  std::mutex mutex_;
  bool stopped_ = false;
  Descriptor socket_;

  std::optional<Stream> stream_;
  std::optional<Reader> reader_;
  bool sent_whole_ = false;
  bool reusable_ = false;
};

Client::Client(Address address, std::optional<settle::TlsContext> tls, std::size_t max_body)
    : impl_(std::make_unique<Impl>(std::move(address), std::move(tls), max_body)) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

Result<Response> Client::send(const Request& request, std::chrono::milliseconds patience) {
  return impl_->send(request, after(patience));
}

void Client::stop() { impl_->stop(); }

}  // namespace twinseal::http
