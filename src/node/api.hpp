// A node's HTTP routes, and who may use each. docs/openapi.json describes them.
#pragma once

#include <twinseal/settle/ledger/node.hpp>

#include "node/desk.hpp"
#include "node/http/http.hpp"
#include "node/peers.hpp"

namespace twinseal::settle::ledger {

// A request without a certificate came over loopback, and is the operator's. `board` is null for a
// validator that has no peers.
[[nodiscard]] http::Response serve(Desk& desk, Board* board, const NodeConfig& config,
                                   const http::Request& request);

}  // namespace twinseal::settle::ledger
