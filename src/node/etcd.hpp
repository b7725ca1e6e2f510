// The little of etcd that ordering needs, through its v3 JSON gateway.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/result.hpp>

#include "node/http/http.hpp"

namespace twinseal::etcd {

struct Pair {
  std::string key;
  std::string value;
};

// Stays with one member until it fails, and then tries each of the others once, with `patience` for
// each. A call that fails may still have had its effect. For one thread at a time, but for `stop`.
class Client {
 public:
  // Without a leader, a member keeps a call waiting for several seconds before it says so.
  explicit Client(const std::vector<http::Address>& members,
                  std::chrono::milliseconds patience = std::chrono::seconds(1));

  // Sets a key unless it exists, and returns the value that it has then.
  [[nodiscard]] Result<std::string> claim(std::string_view key, std::string_view value);

  // The first `limit` keys in [from, to), in order. The read is linearisable.
  [[nodiscard]] Result<std::vector<Pair>> range(std::string_view from, std::string_view to,
                                                std::size_t limit);

  [[nodiscard]] Result<void> erase(std::string_view from, std::string_view to);

  void stop();

 private:
  Result<std::string> call(const std::string& path, const std::string& json);
  void move_on();

  std::vector<http::Client> members_;
  std::chrono::milliseconds patience_;
  std::size_t current_ = 0;
};

}  // namespace twinseal::etcd
