#include "node/http/reader.hpp"

// Beast asserts that a last chunk is not cut after its fourth byte, which is up to the peer. It
// copes with that all the same.
#define BOOST_DISABLE_ASSERTS
#include <algorithm>
#include <boost/beast/http/basic_parser.hpp>
#include <utility>

#include <twinseal/text.hpp>

#include "node/http/spelling.hpp"

namespace twinseal::http {
namespace {

namespace beast = boost::beast::http;
using ParseError = boost::beast::error_code;
using Text = boost::beast::string_view;

constexpr std::size_t kMaxHead = std::size_t{1} << 14;
constexpr std::size_t kBufferSize = std::size_t{1} << 16;

template <bool IsRequest>
class MessageParser final : public beast::basic_parser<IsRequest> {
 public:
  MessageParser(Message& message, std::size_t max_body) : message_(message) {
    this->header_limit(kMaxHead);
    this->body_limit(max_body);
  }

  [[nodiscard]] std::size_t announced() const { return announced_; }

 private:
  void on_request_impl(beast::verb /*known*/, Text method, Text target, int version,
                       ParseError& /*error*/) override {
    message_.method = method;
    message_.target = target;
    is_old_ = version < 11;
  }

  void on_response_impl(int status, Text /*reason*/, int /*version*/,
                        ParseError& /*error*/) override {
    message_.status = status;
  }

  void on_field_impl(beast::field name, Text /*spelling*/, Text text, ParseError& error) override {
    // What follows a chunked body has not been through the server's checks.
    if (this->is_header_done()) return;
    const std::string_view value = text;
    if (name == beast::field::host || name == beast::field::origin) {
      auto& kept = name == beast::field::host ? message_.host : message_.origin;
      if (kept) error = beast::error::bad_field;
      kept = in_lower_case(value);
    } else if (name == beast::field::content_type) {
      message_.content_type = in_lower_case(trimmed(value.substr(0, value.find(';'))));
    } else if (name == beast::field::expect) {
      message_.expects_continue = !is_old_ && in_lower_case(value) == "100-continue";
    } else if (name == beast::field::transfer_encoding && in_lower_case(value) != "chunked") {
      // Beast would take such a body for the next request.
      error = beast::error::bad_transfer_encoding;
    }
  }

  void on_header_impl(ParseError& /*error*/) override {
    message_.keep_alive = !is_old_ && this->keep_alive();
    announced_ = this->content_length().value_or(0);
  }

  void on_body_init_impl(const boost::optional<std::uint64_t>& /*size*/,
                         ParseError& /*error*/) override {
    message_.body.reserve(announced_);
  }

  std::size_t on_body_impl(Text bytes, ParseError& /*error*/) override {
    message_.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  void on_chunk_header_impl(std::uint64_t size, Text /*extensions*/,
                            ParseError& /*error*/) override {
    announced_ += size;
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text bytes, ParseError& error) override {
    return on_body_impl(bytes, error);
  }

  void on_finish_impl(ParseError& /*error*/) override {}

  Message& message_;
  std::size_t announced_ = 0;
  bool is_old_ = false;
};

std::unexpected<Fault> fault_of(const ParseError& error, std::size_t max_body) {
  if (error == beast::error::body_limit) {
    return std::unexpected(
        Fault{413, {Reason::limit_exceeded, fmt::format("the body is over {} bytes", max_body)}});
  }
  if (error == beast::error::header_limit) {
    return std::unexpected(Fault{
        431, {Reason::limit_exceeded, fmt::format("the headers are over {} bytes", kMaxHead)}});
  }
  return std::unexpected(
      Fault{400, {Reason::malformed, "this is not HTTP/1.1: " + error.message()}});
}

}  // namespace

Reader::Reader(Stream& stream, std::size_t max_body)
    : stream_(stream), max_body_(max_body), buffer_(kBufferSize) {}

Result<std::size_t> Reader::fill(Deadline deadline) {
  if (begin_ > 0) std::copy(buffer_.data() + begin_, buffer_.data() + end_, buffer_.data());
  end_ -= std::exchange(begin_, 0);
  Result<std::size_t> count = stream_.read(std::span(buffer_).subspan(end_), deadline);
  end_ += count.value_or(0);
  return count;
}

Result<void> Reader::await(Deadline deadline) {
  if (has_unread()) return {};
  const Result<std::size_t> count = fill(deadline);
  if (!count) return pass_on(count);
  if (*count == 0) return fail(Reason::io_error, "the peer hung up");
  return {};
}

template <class Parser>
Outcome Reader::read_more(Parser& parser, Deadline deadline) {
  // Beast sets no limit on a chunk's own header, or on the headers after the last.
  if (end_ - begin_ >= kMaxHead) return fault_of(beast::error::header_limit, max_body_);
  const Result<std::size_t> count = fill(deadline);
  if (!count) return std::unexpected(Fault{408, count.error()});
  if (*count > 0) return {};
  ParseError error;
  if (parser.is_header_done()) parser.put_eof(error);
  if (parser.is_done()) return {};
  return std::unexpected(Fault{400, {Reason::io_error, "the peer hung up within a message"}});
}

// Beast stops after the head and after each chunk's header, so `admit` comes before the bytes.
template <class Parser>
Outcome Reader::read(Parser& parser, Deadline deadline, const Admit& admit) {
  std::size_t head_size = 0;
  std::optional<std::size_t> admitted;
  while (!parser.is_done()) {
    const bool in_head = !parser.is_header_done();
    ParseError error = beast::error::need_more;
    if (has_unread()) {
      const boost::asio::const_buffer unread(buffer_.data() + begin_, end_ - begin_);
      const std::size_t used = parser.put(unread, error);
      begin_ += used;
      if (in_head) head_size += used;
    }
    // Beast counts afresh in each call.
    if (head_size > kMaxHead) error = beast::error::header_limit;

    Outcome step;
    if (error == beast::error::need_more) {
      step = read_more(parser, deadline);
    } else if (error) {
      step = fault_of(error, max_body_);
    } else if (parser.is_header_done() && admitted != parser.announced()) {
      admitted = parser.announced();
      step = admit(*admitted);
    }
    if (!step) return step;
  }
  return {};
}

Outcome Reader::read_request(Message& message, Deadline deadline, const Admit& admit) {
  MessageParser<true> parser(message, max_body_);
  return read(parser, deadline, admit);
}

Outcome Reader::read_response(Message& message, Deadline deadline, bool head_only) {
  MessageParser<false> parser(message, max_body_);
  parser.skip(head_only);
  return read(parser, deadline, [](std::size_t /*size*/) { return Outcome(); });
}

}  // namespace twinseal::http
