// HTTP/1.1 over TCP or hybrid TLS, with a thread for each connection.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/result.hpp>
#include <twinseal/settle/tls.hpp>

namespace twinseal::http {

struct Address {
  std::string host;
  std::uint16_t port = 0;

  // "127.0.0.1:7440", "[::1]:7440" or "node.example:7440". Fails with `invalid_argument`.
  [[nodiscard]] static Result<Address> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  // By its spelling alone: "localhost", 127.0.0.0/8 or ::1.
  [[nodiscard]] bool is_loopback() const;
};

struct Request {
  std::string method = "GET";
  // Neither is percent-encoded here. A query that repeats a name is refused.
  std::string path;
  std::map<std::string, std::string, std::less<>> query;
  // As received: in lower case, and without parameters.
  std::string content_type;
  std::string body;
  // As received over TLS: the client's certificate.
  std::optional<settle::TlsFingerprint> peer;
};

struct Response {
  unsigned status = 200;
  std::string content_type;
  std::string body;
};

struct ServerOptions {
  // With port 0, the system chooses. Without `tls` it must be on loopback, and a request whose Host
  // is not, or that has an Origin other than the server's own, gets 403.
  Address address;
  std::optional<settle::TlsContext> tls;
  // Past these: 413, before the body is read; 429; and 429.
  std::size_t max_body = 0;
  std::size_t max_connections = 0;
  std::size_t max_bodies_in_all = 0;
  // These certificates each have a few connections and a limit of their own, which no other client
  // can use up.
  std::vector<settle::TlsFingerprint> privileged;
  std::size_t max_privileged_body = 0;
  // For a whole request to arrive or a whole response to leave, and between requests.
  std::chrono::milliseconds patience = std::chrono::seconds(30);
  // Words a refusal that the server makes by itself.
  std::function<Response(unsigned status, const Error&)> refusal;
};

class Server {
 public:
  // Many threads call `handle` at once. If it throws, the answer is 500.
  [[nodiscard]] static Result<std::unique_ptr<Server>> listen(
      ServerOptions options, std::function<Response(const Request&)> handle);

  Server() = default;
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  Server(Server&&) = delete;
  Server& operator=(Server&&) = delete;
  // Stops listening, lets the handlers that are running answer, and hangs up on the rest.
  virtual ~Server() = default;

  [[nodiscard]] virtual Address address() const = 0;
  [[nodiscard]] virtual std::size_t connections() const = 0;
};

// Keeps one connection, and makes it anew when it must. For one thread at a time, but for `stop`.
class Client {
 public:
  Client(Address address, std::optional<settle::TlsContext> tls, std::size_t max_body);
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // Any status is a success. Fails with `io_error`, `handshake_failed` or `limit_exceeded`, and
  // names the address. If a kept connection proves dead, the request is sent once more, so it must
  // be safe to repeat.
  [[nodiscard]] Result<Response> send(const Request& request, std::chrono::milliseconds patience);

  // From any thread: fails the call under way, and every later one.
  void stop();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace twinseal::http
