// Other programs on loopback, and waiting for what they do.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.hpp"
#include "node/etcd.hpp"

namespace twinseal::test {

// Throws, and names `what`, if that has not come true after a long time.
void await(std::string_view what, const std::function<bool()>& condition);

// What ETCD names, or else what set-up unpacks, if it is there.
std::optional<std::string> etcd_program();

// Is removed when it is destroyed. If the test has failed, the ends of its logs are shown first.
class Workplace {
 public:
  Workplace();
  Workplace(const Workplace&) = delete;
  Workplace& operator=(const Workplace&) = delete;
  Workplace(Workplace&&) = delete;
  Workplace& operator=(Workplace&&) = delete;
  ~Workplace();

  [[nodiscard]] std::filesystem::path path(std::string_view name) const { return folder_ / name; }
  [[nodiscard]] std::filesystem::path log(const std::string& name) const {
    return path(name + ".log");
  }
  [[nodiscard]] std::string said_by(const std::string& name) const;
  // One that stays ours while its server is down.
  [[nodiscard]] http::Address reserve_address();

 private:
  std::filesystem::path folder_;
  std::vector<Descriptor> ports_;
};

// Gets SIGKILL when it is destroyed, or when the thread that made it ends.
class Process {
 public:
  Process(std::vector<std::string> arguments, const std::filesystem::path& log);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  Process(Process&&) = delete;
  Process& operator=(Process&&) = delete;
  ~Process();

  void signal(int number) const;
  // Waits for its end. A signal gives -1.
  [[nodiscard]] int exit_status();

 private:
  pid_t id_ = 0;
};

class Etcd {
 public:
  Etcd(Workplace& place, const std::string& name, std::size_t size);

  void start(std::size_t member);
  void kill(std::size_t member) { members_.at(member).process.reset(); }
  // Starts it anew, at the same addresses and with no data.
  void wipe();

  [[nodiscard]] std::vector<http::Address> addresses() const;
  [[nodiscard]] std::size_t leader() const;
  // Once it answers.
  [[nodiscard]] std::vector<etcd::Pair> contents() const;

 private:
  struct Member {
    std::string name;
    http::Address clients;
    http::Address peers;
    std::optional<Process> process;
  };

  Workplace* place_;
  std::vector<Member> members_;
};

}  // namespace twinseal::test
