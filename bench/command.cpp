// The whole command's rows: start-up, reading, JSON and signatures, per record.
#include <fmt/core.h>

#include <fstream>
#include <memory>

#include "process.hpp"
#include "rows.hpp"

namespace twinseal::bench {
namespace {

constexpr std::size_t kRecords = 10'000;

// A key, a log and its signed form, in a temporary folder.
class Workshop {
 public:
  explicit Workshop(std::filesystem::path command) : command_(std::move(command)) {
    std::ofstream log(path("log"));
    for (std::size_t i = 0; i < kRecords; ++i) {
      log << fmt::format(
                 R"({{"seq":{0},"event":"payment.settled","account":"acct-{1:06}","amount":{2},)"
                 R"("currency":"EUR","issued_at":"2026-03-02T09:15:00Z","memo":"{3:x>280}"}})",
                 i, i % 977, 100 + i * 7919 % 250'000, i)
          << '\n';
    }
    log.close();
    run({"keygen", "-o", path("signer")});
    run({"sign", "-k", path("signer.key"), "--lines", "-o", path("signed"), path("log")});
  }

  [[nodiscard]] std::string path(std::string_view name) const { return folder_.path(name); }

  // Discards what the command prints, and demands that it succeeds.
  void run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), command_);
    expect(Process(std::move(arguments)).finish());
  }

 private:
  std::filesystem::path command_;
  TemporaryFolder folder_;
};

struct Invocation {
  std::filesystem::path command;
  bool signs;
  std::string threads;

  Work operator()() const {
    static const Workshop workshop(command);
    return [*this] {
      workshop.run({signs ? "sign" : "verify", signs ? "-k" : "-p",
                    workshop.path(signs ? "signer.key" : "signer.pub"), "--threads", threads,
                    "--lines", workshop.path(signs ? "log" : "signed")});
      return Pass{kRecords};
    };
  }
};

}  // namespace

std::vector<Row> command_rows(const std::filesystem::path& command) {
  std::vector<Row> rows;
  for (const bool signs : {false, true}) {
    const std::string work = fmt::format("command: {}, 11 KB records", signs ? "sign" : "verify");
    rows.push_back({work + ", 1 thread", Invocation{command, signs, "1"}, signs ? 2.0 : 0.35});
    rows.push_back({.name = work + ", 2 threads",
                    .set_up = Invocation{command, signs, "2"},
                    .on_one_thread = work + ", 1 thread"});
  }
  return rows;
}

}  // namespace twinseal::bench
