// The gateway spells bytes in base64, and leaves out what is false, zero or empty.
#include "node/etcd.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>

#include "base/base64.hpp"
#include "base/fail.hpp"
#include "json/elements.hpp"
#include "json/object.hpp"
#include "json/string.hpp"

namespace twinseal::etcd {
namespace {

constexpr std::size_t kMaxAnswer = std::size_t{64} << 20;

std::string encoded(std::string_view bytes) { return to_base64(bytes_of(bytes)); }

// The members that name [from, to), unless that is empty. To etcd, an empty end means one key, and
// an end of one zero byte means all keys. No key is empty.
std::optional<std::string> interval(std::string_view from, std::string_view to) {
  if (from.empty()) from = std::string_view("\0", 1);
  if (from >= to) return std::nullopt;
  return fmt::format(R"("key":"{}","range_end":"{}")", encoded(from), encoded(to));
}

Result<json::Object> object_in(std::string_view text) {
  return json::Object::parse(text, kMaxAnswer, Reason::malformed, json::Numbers::as_written);
}

std::optional<std::string> bytes_in(const json::Object& object, std::string_view name) {
  const json::Member* member = object.find(name);
  if (member == nullptr) return std::string();
  const std::optional<std::string_view> text = member->spelt_string();
  return text ? from_base64(*text) : std::nullopt;
}

// Those of a RangeResponse to a request with this limit.
std::optional<std::vector<Pair>> pairs_in(std::string_view text, std::size_t limit) {
  const Result<json::Object> range = object_in(text);
  if (!range) return std::nullopt;
  const std::string_view list = range->value_of("kvs");
  if (!list.empty() && !list.starts_with('[')) return std::nullopt;

  std::vector<Pair> pairs;
  json::Elements elements(list);
  while (const std::optional<std::string_view> element = elements.next()) {
    const Result<json::Object> pair = object_in(*element);
    if (!pair || pairs.size() == limit) return std::nullopt;
    std::optional<std::string> key = bytes_in(*pair, "key");
    std::optional<std::string> value = bytes_in(*pair, "value");
    if (!key || !value || key->empty()) return std::nullopt;
    if (!pairs.empty() && *key <= pairs.back().key) return std::nullopt;
    pairs.push_back({std::move(*key), std::move(*value)});
  }
  if (pairs.size() < limit && range->value_of("more") == "true") return std::nullopt;
  return pairs;
}

// What the key holds after the transaction that `claim` sends.
std::optional<std::string> value_after(std::string_view text, std::string_view key,
                                       std::string_view offered) {
  const Result<json::Object> answer = object_in(text);
  if (!answer) return std::nullopt;
  json::Elements responses(answer->value_of("responses"));
  const Result<json::Object> response = object_in(responses.next().value_or(""));
  if (!response || responses.next()) return std::nullopt;

  if (answer->value_of("succeeded") == "true") {
    if (response->find("response_put") == nullptr) return std::nullopt;
    return std::string(offered);
  }
  auto pairs = pairs_in(response->value_of("response_range"), 1);
  if (!pairs || pairs->empty() || pairs->front().key != key) return std::nullopt;
  return std::move(pairs->front().value);
}

// Every answer has a header, so another server's `{}` does not pass for an empty range.
Result<std::string> body_of(Result<http::Response> response) {
  if (!response) return pass_on(response);
  const Result<json::Object> answer = object_in(response->body);
  if (response->status == 200) {
    if (answer && answer->value_of("header").starts_with('{')) return std::move(response->body);
    return fail(Reason::io_error, "the answer is not etcd's: {}", json::excerpt(response->body));
  }
  const json::Member* message = answer ? answer->find("message") : nullptr;
  const auto words = message != nullptr ? message->spelt_string() : std::nullopt;
  return fail(Reason::io_error, "status {}: {}", response->status,
              json::excerpt(words ? json::unescape(*words) : response->body));
}

std::unexpected<Error> senseless_answer() {
  return fail(Reason::io_error, "etcd's answer does not fit the request");
}

}  // namespace

Client::Client(const std::vector<http::Address>& members, std::chrono::milliseconds patience)
    : patience_(patience) {
  members_.reserve(members.size());
  for (const http::Address& member : members) {
    members_.emplace_back(member, std::nullopt, kMaxAnswer);
  }
}

// A key that does not exist compares as if it were created at revision 0.
Result<std::string> Client::claim(std::string_view key, std::string_view value) {
  const Result<std::string> answer = call(
      "/v3/kv/txn", fmt::format(R"({{"compare":[{{"key":"{0}","target":"CREATE","result":"EQUAL",)"
                                R"("create_revision":"0"}}],)"
                                R"("success":[{{"request_put":{{"key":"{0}","value":"{1}"}}}}],)"
                                R"("failure":[{{"request_range":{{"key":"{0}"}}}}]}})",
                                encoded(key), encoded(value)));
  if (!answer) return pass_on(answer);
  if (auto held = value_after(*answer, key, value)) return std::move(*held);
  move_on();
  return senseless_answer();
}

Result<std::vector<Pair>> Client::range(std::string_view from, std::string_view to,
                                        std::size_t limit) {
  const std::optional<std::string> keys = interval(from, to);
  // To etcd, a limit of 0 is none.
  if (!keys || limit == 0) return std::vector<Pair>();
  limit = std::min<std::size_t>(limit, std::numeric_limits<std::int32_t>::max());
  const Result<std::string> answer =
      call("/v3/kv/range", fmt::format(R"({{{},"limit":"{}"}})", *keys, limit));
  if (!answer) return pass_on(answer);
  auto pairs = pairs_in(*answer, limit);
  if (pairs && (pairs->empty() || (pairs->front().key >= from && pairs->back().key < to))) {
    return std::move(*pairs);
  }
  move_on();
  return senseless_answer();
}

Result<void> Client::erase(std::string_view from, std::string_view to) {
  const std::optional<std::string> keys = interval(from, to);
  if (!keys) return {};
  const Result<std::string> answer = call("/v3/kv/deleterange", '{' + *keys + '}');
  if (!answer) return pass_on(answer);
  return {};
}

void Client::stop() {
  for (http::Client& member : members_) member.stop();
}

void Client::move_on() { current_ = (current_ + 1) % members_.size(); }

Result<std::string> Client::call(const std::string& path, const std::string& json) {
  if (members_.empty()) return fail(Reason::invalid_argument, "no member of etcd is named");
  const http::Request request = {
      .method = "POST", .path = path, .content_type = "application/json", .body = json};
  std::string causes;
  for (std::size_t tried = 0; tried < members_.size(); ++tried) {
    Result<std::string> body = body_of(members_[current_].send(request, patience_));
    if (body) return body;
    causes += fmt::format("; member {}: {}", current_ + 1, body.error().message);
    move_on();
  }
  return fail(Reason::io_error, "etcd did not serve the request{}", causes);
}

}  // namespace twinseal::etcd
