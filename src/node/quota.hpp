// How much of the tree of notes, and of the node's time for proofs, each client may use up.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>

#include <twinseal/settle/ledger/node.hpp>

namespace twinseal::settle::ledger {

// A certificate. All who come over plain loopback are one client.
using ClientId = std::optional<TlsFingerprint>;

struct Charge {
  ClientId client;
  // When the client's period began.
  Seconds period = 0;
  std::size_t leaves = 0;
  std::size_t proofs = 0;
};

// A request is charged in full when it is queued, so that no burst gets past the quota. What it did
// not use is given back: its proofs if it settles, and otherwise its leaves. Threads may share one.
class Quota {
 public:
  explicit Quota(const NodeLimits& limits) : limits_(limits) {}

  // Sets its period. Fails with `busy`, or with `limit_exceeded` if no period could hold it.
  [[nodiscard]] Result<void> take(Charge& charge, Seconds now);
  void give_back(const Charge& charge);

 private:
  NodeLimits limits_;
  std::mutex mutex_;
  // Only clients that have a role get here, so it stays small.
  std::map<ClientId, Charge> used_;
};

}  // namespace twinseal::settle::ledger
