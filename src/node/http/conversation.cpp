#include "node/http/conversation.hpp"

#include <utility>

#include "node/http/spelling.hpp"

namespace twinseal::http {
namespace {

std::unexpected<Fault> refuse(unsigned status, Reason reason, std::string message) {
  return std::unexpected(Fault{status, {reason, std::move(message)}});
}

// Any web page can make its reader's browser call loopback, under a name of the page's own too.
Outcome check_caller_is_local(const Message& message) {
  const std::string host = message.host.value_or("");
  Result<Address> address = Address::parse(host);
  if (!address) address = Address::parse(host + ":80");
  if (!address || !address->is_loopback()) {
    return refuse(403, Reason::invalid_argument, "the Host header must name a loopback address");
  }
  if (message.origin && *message.origin != "http://" + host) {
    return refuse(403, Reason::invalid_argument, "a page of another origin may not call here");
  }
  return {};
}

// Clients go by the number, so the phrase only names its class.
std::string_view phrase_of(unsigned status) {
  if (status < 300) return "OK";
  if (status < 400) return "Redirected";
  return status < 500 ? "Refused" : "Failed";
}

}  // namespace

void Conversation::serve() {
  while (!service_.stopping && reader_.await(after(service_.options.patience))) {
    const bool go_on = serve_one();
    answering_ = false;
    if (!go_on) return;
  }
}

void Conversation::turn_away() {
  const Outcome full = refuse(
      429, Reason::busy,
      fmt::format("the server has its limit of {} connections", service_.options.max_connections));
  Message message;
  const Outcome read = reader_.read_request(message, after(service_.options.patience),
                                            [&](std::size_t /*size*/) { return Outcome(full); });
  if (!read) respond(refusal(read.error()), message, false);
}

bool Conversation::serve_one() {
  Message message;
  Request request;
  const Outcome received = receive(message, request);
  request.body = std::move(message.body);
  // Set before `stopping` is read, as the server sets that before it reads this.
  answering_ = received.has_value();
  if (service_.stopping) return false;
  const Response response = received ? answer(request) : refusal(received.error());
  std::string().swap(request.body);
  release_room();

  const bool keep_alive = received && message.keep_alive && !service_.stopping;
  return respond(response, message, keep_alive) && keep_alive;
}

Outcome Conversation::receive(Message& message, Request& request) {
  const Deadline deadline = after(service_.options.patience);
  bool head_checked = false;
  return reader_.read_request(message, deadline, [&](std::size_t size) -> Outcome {
    if (std::exchange(head_checked, true)) return make_room(size);
    if (!service_.options.tls) {
      if (const Outcome local = check_caller_is_local(message); !local) return pass_on(local);
    }
    if (const auto target = read_target(message.target, request); !target) {
      return std::unexpected(Fault{400, target.error()});
    }
    request.method = message.method;
    request.content_type = message.content_type;
    request.peer = stream_.peer();
    if (const Outcome room = make_room(size); !room) return pass_on(room);
    if (!message.expects_continue) return {};
    const Result<void> sent = stream_.write("HTTP/1.1 100 Continue\r\n\r\n", {}, deadline);
    if (!sent) return std::unexpected(Fault{408, sent.error()});
    return {};
  });
}

Outcome Conversation::make_room(std::size_t size) {
  if (service_.is_privileged(stream_)) return {};
  const std::size_t more = size - room_;
  const std::size_t limit = service_.options.max_bodies_in_all;
  std::size_t taken = service_.body_bytes;
  do {
    if (more > limit - taken) {
      return refuse(429, Reason::busy,
                    fmt::format("the server holds at most {} bytes of requests at once", limit));
    }
  } while (!service_.body_bytes.compare_exchange_weak(taken, taken + more));
  room_ = size;
  return {};
}

void Conversation::release_room() { service_.body_bytes -= std::exchange(room_, 0); }

// What an exception says is not for the caller.
Response Conversation::answer(const Request& request) const {
  const auto failure = [this] {
    return refusal({500, {Reason::unavailable, "the server failed while answering"}});
  };
  try {
    Response response = service_.handle(request);
    if (response.status < 200 || response.status > 599 || !fits_in_header(response.content_type)) {
      return failure();
    }
    return response;
  } catch (...) {
    return failure();
  }
}

Response Conversation::refusal(const Fault& fault) const {
  if (service_.options.refusal) return service_.options.refusal(fault.status, fault.error);
  return {fault.status, "text/plain; charset=utf-8", fault.error.message + '\n'};
}

bool Conversation::respond(const Response& response, const Message& asked, bool keep_alive) {
  const bool has_body = response.status != 204 && response.status != 304;
  std::string head = fmt::format("HTTP/1.1 {} {}\r\nX-Content-Type-Options: nosniff\r\n",
                                 response.status, phrase_of(response.status));
  if (!response.content_type.empty()) head += "Content-Type: " + response.content_type + "\r\n";
  if (has_body) head += fmt::format("Content-Length: {}\r\n", response.body.size());
  if (response.status == 429) head += "Retry-After: 1\r\n";
  if (!keep_alive) head += "Connection: close\r\n";
  head += "\r\n";
  std::string_view body;
  if (has_body && asked.method != "HEAD") body = response.body;
  return stream_.write(std::move(head), body, after(service_.options.patience)).has_value();
}

}  // namespace twinseal::http
