#include "node/processes.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

#include "node/http/socket.hpp"
#include "support/results.hpp"

namespace twinseal::test {
namespace {

void check_call(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

}  // namespace

void await(std::string_view what, const std::function<bool()>& condition) {
  const http::Deadline deadline = http::after(std::chrono::seconds(90));
  while (!condition()) {
    if (http::Clock::now() > deadline)
      throw std::runtime_error(fmt::format("gave up waiting for {}", what));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

std::optional<std::string> etcd_program() {
  if (const char* const named = secure_getenv("ETCD")) return named;
  const std::string unpacked = TWINSEAL_SOURCE_DIR "/build/etcd/usr/bin/etcd";
  return std::filesystem::exists(unpacked) ? std::optional(unpacked) : std::nullopt;
}

Workplace::Workplace() {
  std::string name = std::filesystem::temp_directory_path() / "twinseal-cluster-XXXXXX";
  check_call(mkdtemp(name.data()) != nullptr, "mkdtemp");
  folder_ = name;
}

Workplace::~Workplace() {
  constexpr std::size_t kShown = 1500;
  std::error_code ignored;
  if (testing::Test::HasFailure() || std::uncaught_exceptions() > 0) {
    for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
      if (entry.path().extension() != ".log") continue;
      const std::string said = said_by(entry.path().stem());
      std::cerr << entry.path() << ":\n"
                << said.substr(said.size() - std::min(said.size(), kShown));
    }
  }
  std::filesystem::remove_all(folder_, ignored);
}

std::string Workplace::said_by(const std::string& name) const {
  std::ostringstream said;
  said << std::ifstream(log(name)).rdbuf();
  return said.str();
}

// A socket that is bound and does not listen keeps the port from strangers, but not from a server
// that asks for it with SO_REUSEADDR.
http::Address Workplace::reserve_address() {
  const int port = ports_.emplace_back(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)).get();
  const sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int on = 1;
  check_call(bind(port, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
                 setsockopt(port, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0,
             "bind");
  return must(http::local_address(port));
}

Process::Process(std::vector<std::string> arguments, const std::filesystem::path& log) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  const Descriptor output = open_at(AT_FDCWD, log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  id_ = fork();
  check_call(id_ >= 0, "fork");
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(output.get(), STDOUT_FILENO);
  dup2(output.get(), STDERR_FILENO);
  execv(argv[0], argv.data());
  _exit(127);
}

Process::~Process() {
  signal(SIGKILL);
  if (id_ > 0) waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (id_ > 0) kill(id_, number);
}

int Process::exit_status() {
  int status = 0;
  await("a process to end", [&] { return waitpid(id_, &status, WNOHANG) == id_; });
  id_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Etcd::Etcd(Workplace& place, const std::string& name, std::size_t size)
    : place_(&place), members_(size) {
  for (std::size_t i = 0; i < size; ++i) {
    members_[i].name = fmt::format("{}-{}", name, i);
    members_[i].clients = place.reserve_address();
    members_[i].peers = place.reserve_address();
  }
  wipe();
}

void Etcd::start(std::size_t member) {
  std::string founders;
  for (const Member& each : members_)
    founders += fmt::format(",{}=http://{}", each.name, each.peers.text());
  auto& [name, clients, peers, process] = members_.at(member);
  process.emplace(std::vector<std::string>{etcd_program().value(), "--name=" + name,
                                           "--data-dir=" + place_->path(name).string(),
                                           "--listen-client-urls=http://" + clients.text(),
                                           "--advertise-client-urls=http://" + clients.text(),
                                           "--listen-peer-urls=http://" + peers.text(),
                                           "--initial-advertise-peer-urls=http://" + peers.text(),
                                           "--initial-cluster=" + founders.substr(1)},
                  place_->log(name));
}

void Etcd::wipe() {
  for (Member& member : members_) {
    member.process.reset();
    std::filesystem::remove_all(place_->path(member.name));
  }
  for (std::size_t i = 0; i < members_.size(); ++i) start(i);
}

std::vector<http::Address> Etcd::addresses() const {
  std::vector<http::Address> addresses;
  addresses.reserve(members_.size());
  for (const Member& member : members_) addresses.push_back(member.clients);
  return addresses;
}

std::size_t Etcd::leader() const {
  std::size_t member = 0;
  await("etcd to have a leader", [&] {
    member = (member + 1) % members_.size();
    const auto answer = http::Client(members_[member].clients, std::nullopt, 1U << 20U)
                            .send({.path = "/metrics"}, std::chrono::seconds(5));
    return answer && answer->body.contains("\netcd_server_is_leader 1");
  });
  return member;
}

std::vector<etcd::Pair> Etcd::contents() const {
  Result<std::vector<etcd::Pair>> pairs;
  await("etcd to answer", [&] {
    pairs = etcd::Client(addresses()).range("", "\xff", 10'000);
    return pairs.has_value();
  });
  return *pairs;
}

}  // namespace twinseal::test
