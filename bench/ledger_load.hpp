// Ways of putting requests to nodes. Each throws unless every request settles.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <twinseal/settle/ledger/client.hpp>

#include "ledger_market.hpp"

namespace twinseal::bench {

using Moment = std::chrono::steady_clock::time_point;

inline double seconds_since(Moment start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Gives each item to the next thread that is free. What one throws is thrown here.
void share_out(std::size_t items, std::size_t threads,
               const std::function<void(std::size_t thread, std::size_t item)>& work);

ledger::Client client_of(const std::string& address);

void settle_in_order(const std::string& address, const Requests& requests);

// The seconds that it takes, with the node's queue never empty.
double saturate(const std::string& address, const Requests& requests);

// Sends one at a time on a fixed schedule, whatever has become of those before. Each one's seconds
// count from when it was due.
std::vector<double> latencies_at(double per_second, const std::string& address,
                                 const Requests& requests);

struct ReceiptTimes {
  // In seconds, for each request.
  std::vector<double> submit, fetch, verify, whole;
};

// Takes the nodes in turn, and lets them rest between requests.
ReceiptTimes time_receipts(const ledger::Genesis& genesis, std::span<const std::string> addresses,
                           const Requests& requests);

// The seconds that SQLite alone takes to keep the requests, a row each, in that many commits.
double write_bare(const Requests& requests, std::size_t commits);

}  // namespace twinseal::bench
