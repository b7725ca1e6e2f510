#include "ledger_load.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <thread>

#include <twinseal/settle/ledger/forms.hpp>

#include "authority/sqlite.hpp"
#include "process.hpp"

namespace twinseal::bench {
namespace {

using std::chrono::steady_clock;

// Within one party's window of sequence numbers.
constexpr std::size_t kRequestsPerCall = 250;
constexpr std::size_t kSaturatingClients = 8;
constexpr std::size_t kScheduledClients = 128;
constexpr std::chrono::milliseconds kRest{50};

void settle_all(ledger::Client& client, std::span<const ledger::SignedTransaction> requests) {
  for (const ledger::Submission& result : must(client.submit(requests))) {
    if (result.fate == ledger::Fate::settled) continue;
    const std::string_view why = result.reason ? name_of(*result.reason) : "pending";
    throw std::runtime_error("a request did not settle: " + std::string(why) + ' ' +
                             result.message);
  }
}

std::vector<ledger::Client> connected(const std::string& address, std::size_t count) {
  std::vector<ledger::Client> clients;
  clients.reserve(count);
  while (clients.size() < count) must(clients.emplace_back(client_of(address)).status());
  return clients;
}

double settle_by_calls(const std::string& address, std::span<const ledger::SignedTransaction> all,
                       std::size_t threads) {
  std::vector<ledger::Client> clients = connected(address, threads);
  const std::size_t calls = (all.size() + kRequestsPerCall - 1) / kRequestsPerCall;
  const Moment start = steady_clock::now();
  share_out(calls, threads, [&](std::size_t thread, std::size_t call) {
    const auto rest = all.subspan(call * kRequestsPerCall);
    settle_all(clients[thread], rest.first(std::min(rest.size(), kRequestsPerCall)));
  });
  return seconds_since(start);
}

}  // namespace

void share_out(std::size_t items, std::size_t threads,
               const std::function<void(std::size_t thread, std::size_t item)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> running;
  running.reserve(threads);
  for (std::size_t thread = 0; thread < threads; ++thread) {
    running.push_back(std::async(std::launch::async, [&, thread] {
      for (std::size_t item = next++; item < items; item = next++) work(thread, item);
    }));
  }
  for (std::future<void>& each : running) each.get();
}

ledger::Client client_of(const std::string& address) {
  return must(ledger::Client::create({.address = address}));
}

void settle_in_order(const std::string& address, const Requests& requests) {
  settle_by_calls(address, requests, 1);
}

double saturate(const std::string& address, const Requests& requests) {
  return settle_by_calls(address, requests, kSaturatingClients);
}

std::vector<double> latencies_at(double per_second, const std::string& address,
                                 const Requests& requests) {
  std::vector<ledger::Client> clients = connected(address, kScheduledClients);
  std::vector<double> latencies(requests.size());
  const std::chrono::nanoseconds gap(static_cast<std::int64_t>(1e9 / per_second));
  // The threads start meanwhile.
  const Moment start = steady_clock::now() + kRest;
  share_out(requests.size(), clients.size(), [&](std::size_t thread, std::size_t i) {
    const Moment due = start + gap * static_cast<std::int64_t>(i);
    std::this_thread::sleep_until(due);
    settle_all(clients[thread], {&requests[i], 1});
    latencies[i] = seconds_since(due);
  });
  return latencies;
}

ReceiptTimes time_receipts(const ledger::Genesis& genesis, std::span<const std::string> addresses,
                           const Requests& requests) {
  std::vector<ledger::Client> clients;
  clients.reserve(addresses.size());
  for (const std::string& address : addresses) {
    must(clients.emplace_back(client_of(address)).status());
  }
  ledger::ReceiptVerifier verifier(genesis);
  ReceiptTimes times;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    std::this_thread::sleep_for(kRest);
    ledger::Client& client = clients[i % clients.size()];
    const ledger::Hash id = requests[i].transaction.id();
    const Moment start = steady_clock::now();
    settle_all(client, {&requests[i], 1});
    const double settled = seconds_since(start);
    const ledger::Receipt receipt = must(client.receipt(id));
    const double fetched = seconds_since(start);
    expect(verifier.verify(receipt) && receipt.id == id);
    const double verified = seconds_since(start);
    times.submit.push_back(settled);
    times.fetch.push_back(fetched - settled);
    times.verify.push_back(verified - fetched);
    times.whole.push_back(verified);
  }
  return times;
}

double write_bare(const Requests& requests, std::size_t commits) {
  const TemporaryFolder folder;
  expect(std::ofstream(folder.path("bare.db")).good());
  sqlite::Database database =
      must(sqlite::Database::open(folder.path("bare.db"), {"an empty file", 0, 0}));
  // As a node sets them.
  for (const char* sql :
       {"PRAGMA journal_mode = WAL", "PRAGMA synchronous = FULL",
        "PRAGMA wal_autocheckpoint = 16384", "CREATE TABLE requests (request BLOB)"}) {
    expect(database.run(sql).has_value());
  }

  double seconds = 0;
  for (std::size_t commit = 0; commit < commits; ++commit) {
    const std::size_t first = requests.size() * commit / commits;
    std::vector<Bytes> rows(requests.size() * (commit + 1) / commits - first);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = ledger::encode(requests[first + i]);

    const Moment start = steady_clock::now();
    expect(database.run("BEGIN").has_value());
    for (const Bytes& row : rows) {
      expect(database.run("INSERT INTO requests VALUES (?)", {text_of(row)}).has_value());
    }
    expect(database.run("COMMIT").has_value());
    seconds += seconds_since(start);
  }
  return seconds;
}

}  // namespace twinseal::bench
