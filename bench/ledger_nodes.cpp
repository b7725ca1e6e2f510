#include "ledger_nodes.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <thread>

#include <twinseal/files.hpp>
#include <twinseal/settle/ledger/forms.hpp>

#include "ledger_load.hpp"
#include "node/http/http.hpp"
#include "tls_parties.hpp"

namespace twinseal::bench {
namespace {

constexpr std::size_t kEtcdMembers = 3;
constexpr double kSecondsToStart = 60;

void write_private(const std::string& path, ByteView contents) {
  AtomicFile file = must(AtomicFile::create(path, {.secret = true}));
  expect(file.write(contents) && file.commit());
}

Result<http::Response> http_get(const std::string& address, const std::string& path) {
  http::Client client(must(http::Address::parse(address)), std::nullopt, 1 << 20);
  return client.send({.path = path}, std::chrono::seconds(5));
}

// Until a GET succeeds. If the process ends first, its log says why.
void await_health(Process& process, const std::string& address, const std::string& path,
                  const std::string& log) {
  const Moment start = std::chrono::steady_clock::now();
  while (process.running() && seconds_since(start) < kSecondsToStart) {
    const Result<http::Response> answer = http_get(address, path);
    if (answer && answer->status == 200) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  std::ostringstream said;
  said << std::ifstream(log).rdbuf();
  throw std::runtime_error(fmt::format("a server did not start:\n{}", said.str()));
}

}  // namespace

Nodes::Nodes(LedgerRun run, const Market& market)
    : run_(std::move(run)), addresses_(market.validators().size()), nodes_(addresses_.size()) {
  const std::size_t count = nodes_.size();
  for (std::size_t i = 0; i < count; ++i) std::filesystem::create_directory(path(i, ""));
  const std::vector<std::string> settings =
      count > 1 ? cluster_settings(count) : std::vector<std::string>(1);
  for (std::size_t i = 0; i < count; ++i) {
    addresses_[i] = reserve_address();
    write_private(path(i, "genesis.json"), bytes_of(ledger::json_of(market.genesis().charter())));
    write_private(path(i, "validator.key"), market.validators()[i].encode().expose());
    write_private(path(i, "node.json"),
                  bytes_of(fmt::format(R"({{"kind":"twinseal.node","version":1,"listen":"{}"{}}})",
                                       addresses_[i], settings[i])));
    start(i);
  }
  for (std::size_t i = 0; i < count; ++i) await(i);
}

// A socket that is bound and does not listen keeps the port from strangers, but not from a server
// that asks for it with SO_REUSEADDR.
std::string Nodes::reserve_address() {
  const int port = ports_.emplace_back(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)).get();
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const int on = 1;
  expect(port >= 0 && bind(port, generic, size) == 0 && getsockname(port, generic, &size) == 0 &&
         setsockopt(port, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0);
  return fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
}

std::vector<std::string> Nodes::start_etcd() {
  std::vector<std::string> clients(kEtcdMembers);
  std::vector<std::string> peers(kEtcdMembers);
  std::vector<std::string> members(kEtcdMembers);
  for (std::size_t i = 0; i < kEtcdMembers; ++i) {
    clients[i] = reserve_address();
    peers[i] = "http://" + reserve_address();
    members[i] = fmt::format("etcd{}={}", i, peers[i]);
  }
  const auto log = [&](std::size_t i) { return folder_.path(fmt::format("etcd{}.log", i)); };
  for (std::size_t i = 0; i < kEtcdMembers; ++i) {
    const std::string name = fmt::format("etcd{}", i);
    etcd_.emplace_back(
        std::vector<std::string>{run_.etcd, "--name=" + name, "--data-dir=" + folder_.path(name),
                                 "--listen-client-urls=http://" + clients[i],
                                 "--advertise-client-urls=http://" + clients[i],
                                 "--listen-peer-urls=" + peers[i],
                                 "--initial-advertise-peer-urls=" + peers[i],
                                 fmt::format("--initial-cluster={}", fmt::join(members, ","))},
        log(i));
  }
  for (std::size_t i = 0; i < kEtcdMembers; ++i) {
    await_health(etcd_[i], clients[i], "/health", log(i));
  }
  return clients;
}

// Writes each node's certificates, and gives the members that its node.json needs for them.
std::vector<std::string> Nodes::cluster_settings(std::size_t count) {
  const std::vector<std::string> etcd = start_etcd();
  const TlsParties parties;
  std::vector<std::string> settings(count);
  std::vector<std::string> peers(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name = fmt::format("v{}", i + 1);
    const std::string address = reserve_address();
    const TlsParty party = parties.certify(name);
    write_private(path(i, "tls.key"), party.key.encode().expose());
    write_private(path(i, "tls.crt"), bytes_of(party.certificate.pem()));
    write_private(path(i, "ca.crt"), bytes_of(parties.authority.certificate.pem()));
    peers[i] = fmt::format(R"({{"name":"{}","address":"{}","fingerprint":"{}"}})", name, address,
                           to_hex(party.certificate.fingerprint()));
    settings[i] = fmt::format(
        R"(,"tls":{{"listen":"{}","key":"tls.key","certificate":"tls.crt","authority":"ca.crt"}})",
        address);
  }
  for (std::string& each : settings) {
    each += fmt::format(R"(,"peers":[{}],"etcd":["{}"])", fmt::join(peers, ","),
                        fmt::join(etcd, R"(",")"));
  }
  return settings;
}

std::string Nodes::path(std::size_t node, std::string_view name) const {
  return folder_.path(fmt::format("v{}/{}", node + 1, name));
}

void Nodes::start(std::size_t node) {
  nodes_[node].emplace(std::vector<std::string>{run_.command, "node", path(node, "")},
                       path(node, "log"));
}

void Nodes::await(std::size_t node) {
  await_health(*nodes_[node], addresses_[node], "/v1/health", path(node, "log"));
}

std::uint64_t Nodes::height() const { return must(client_of(addresses_[0]).status()).height; }

double Nodes::restart() {
  const std::uint64_t before = height();
  nodes_[0].reset();
  const Moment started = std::chrono::steady_clock::now();
  start(0);
  await(0);
  expect(height() == before);
  return seconds_since(started);
}

std::vector<StepTotal> Nodes::steps() const {
  std::vector<StepTotal> totals;
  for (const std::string& address : addresses_) {
    std::istringstream lines(must(http_get(address, "/metrics")).body);
    // As in: twinseal_step_seconds_sum{step="order"} 0.25
    for (std::string line; std::getline(lines, line);) {
      const bool sum = line.starts_with("twinseal_step_seconds_sum{");
      if (!sum && !line.starts_with("twinseal_step_seconds_count{")) continue;
      const std::size_t label = line.find('"') + 1;
      const std::string step = line.substr(label, line.rfind('"') - label);
      const auto known = std::ranges::find(totals, step, &StepTotal::step);
      StepTotal& total = known != totals.end() ? *known : totals.emplace_back(step);
      (sum ? total.seconds : total.count) += std::stod(line.substr(line.rfind(' ')));
    }
  }
  expect(!totals.empty());
  return totals;
}

}  // namespace twinseal::bench
