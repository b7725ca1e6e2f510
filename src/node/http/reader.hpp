// Takes requests or responses from a stream, one after another.
#pragma once

#include <cstddef>
#include <expected>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "node/http/stream.hpp"

namespace twinseal::http {

struct Message {
  // A request's.
  std::string method;
  std::string target;
  std::optional<std::string> host;
  std::optional<std::string> origin;
  bool expects_continue = false;
  // A response's.
  unsigned status = 0;

  std::string content_type;
  bool keep_alive = false;
  std::string body;
};

struct Fault {
  // What a server answers.
  unsigned status;
  Error error;
};

using Outcome = std::expected<void, Fault>;

class Reader {
 public:
  // Told the size that the body has been said to reach, before it is read: once the head is whole,
  // and again for each chunk.
  using Admit = std::function<Outcome(std::size_t size)>;

  Reader(Stream& stream, std::size_t max_body);

  // Waits for a message's first byte.
  [[nodiscard]] Result<void> await(Deadline deadline);
  [[nodiscard]] bool has_unread() const { return begin_ < end_; }

  // After a fault, the message holds what was understood, and no other can be read.
  [[nodiscard]] Outcome read_request(Message& message, Deadline deadline, const Admit& admit);
  [[nodiscard]] Outcome read_response(Message& message, Deadline deadline, bool head_only);

 private:
  template <class Parser>
  Outcome read(Parser& parser, Deadline deadline, const Admit& admit);
  template <class Parser>
  Outcome read_more(Parser& parser, Deadline deadline);
  Result<std::size_t> fill(Deadline deadline);

  Stream& stream_;
  std::size_t max_body_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace twinseal::http
