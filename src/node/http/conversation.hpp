// The server's side of one connection: requests in, responses out.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>

#include "node/http/http.hpp"
#include "node/http/reader.hpp"

namespace twinseal::http {

// What all of a server's connections share.
struct Service {
  ServerOptions options;
  std::function<Response(const Request&)> handle;
  std::atomic<std::size_t> body_bytes = 0;
  std::atomic<bool> stopping = false;

  [[nodiscard]] bool is_privileged(const Stream& stream) const {
    return stream.peer() && std::ranges::count(options.privileged, *stream.peer()) > 0;
  }
};

class Conversation {
 public:
  // `answering` is true from before a handler is called until its response has left.
  Conversation(Service& service, Stream& stream, std::atomic<bool>& answering)
      : service_(service),
        stream_(stream),
        answering_(answering),
        reader_(stream, service.is_privileged(stream) ? service.options.max_privileged_body
                                                      : service.options.max_body) {}
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  Conversation(Conversation&&) = delete;
  Conversation& operator=(Conversation&&) = delete;
  ~Conversation() { release_room(); }

  void serve();

  // Answers the first request with 429.
  void turn_away();

 private:
  bool serve_one();
  Outcome receive(Message& message, Request& request);
  Outcome make_room(std::size_t size);
  void release_room();
  Response answer(const Request& request) const;
  Response refusal(const Fault& fault) const;
  bool respond(const Response& response, const Message& asked, bool keep_alive);

  Service& service_;
  Stream& stream_;
  std::atomic<bool>& answering_;
  Reader reader_;
  // Our part of the service's `body_bytes`.
  std::size_t room_ = 0;
};

}  // namespace twinseal::http
