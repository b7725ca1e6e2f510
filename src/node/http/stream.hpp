// The bytes of one connection, with or without TLS.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <twinseal/settle/tls.hpp>

#include "node/http/alarm.hpp"
#include "node/http/socket.hpp"

namespace twinseal::http {

class Stream {
 public:
  // The socket stays the caller's, and must outlive the result.
  [[nodiscard]] static Result<Stream> open(int socket, const std::optional<settle::TlsContext>& tls,
                                           Deadline deadline);

  [[nodiscard]] std::optional<settle::TlsFingerprint> peer() const;

  // Zero at the end of the stream.
  [[nodiscard]] Result<std::size_t> read(std::span<char> buffer, Deadline deadline);

  [[nodiscard]] Result<void> write(std::string head, std::string_view body, Deadline deadline);

  // Ends TLS in good order, if it can.
  void close(Deadline deadline);

 private:
  explicit Stream(int socket) : socket_(socket) {}
  Result<void> write_all(std::string_view bytes, Deadline deadline);

  int socket_;
  std::optional<settle::TlsConnection> tls_;
  // TLS has one time-out for all its calls, and ours differ from call to call.
  std::unique_ptr<Alarm> alarm_;
};

}  // namespace twinseal::http
