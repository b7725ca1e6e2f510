// Servers on loopback, at ports that the system chooses.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "node/http/http.hpp"
#include "support/results.hpp"

namespace twinseal::test {

// Only a test that fails waits for this long.
inline constexpr std::chrono::seconds kLong(20);

inline http::ServerOptions small_limits() {
  return {.address = {"127.0.0.1", 0},
          .max_body = 1000,
          .max_connections = 8,
          .max_bodies_in_all = 1500};
}

inline std::unique_ptr<http::Server> serve(
    std::function<http::Response(const http::Request&)> handle,
    http::ServerOptions options = small_limits()) {
  return must(http::Server::listen(std::move(options), std::move(handle)));
}

}  // namespace twinseal::test
