// Prints the speed table. See docs/performance.md.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <exception>
#include <fstream>
#include <map>

#include <twinseal/runtime.hpp>

#include "base/decimal.hpp"
#include "report.hpp"

namespace twinseal::bench {
namespace {

using Options = std::map<std::string, std::string>;

constexpr std::string_view kLedgerPart = "ledger";
constexpr std::string_view kThresholdPart = "threshold";
constexpr std::string_view kNotesPart = "notes";

Options read_options(std::span<char*> arguments) {
  Options options = {{"--command", ""},
                     {"--chart", ""},
                     {"--only", ""},
                     {"--etcd", ""},
                     {"--ledger-percent", "100"}};
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string flag = arguments[i];
    if (flag == "--check") {
      options.try_emplace(flag);
    } else if (options.contains(flag) && ++i < arguments.size()) {
      options[flag] = arguments[i];
    } else {
      throw std::runtime_error(
          "usage: twinseal_bench [--command PATH] [--chart FILE.svg] [--only PART_OF_A_NAME] "
          "[--only ledger|threshold|notes] [--ledger-percent 0..100] [--etcd PATH] [--check]");
    }
  }
  return options;
}

// Rows run in a shuffled order, so that a change in the machine's speed falls on all alike.
void interleave_repetitions(char* program) {
  std::string flag = "--benchmark_enable_random_interleaving=true";
  std::array arguments = {program, flag.data()};
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
}

// Returns how many targets were missed.
int print_rows(Options& options) {
  std::vector<Row> rows = signature_rows();
  std::ranges::move(c_api_rows(), std::back_inserter(rows));
  std::ranges::move(key_log_rows(), std::back_inserter(rows));
  std::ranges::move(receipt_rows(), std::back_inserter(rows));
  std::ranges::move(quorum_rows(), std::back_inserter(rows));
  std::ranges::move(seal_rows(), std::back_inserter(rows));
  std::ranges::move(tls_rows(), std::back_inserter(rows));
  if (!options["--command"].empty()) {
    std::ranges::move(command_rows(options["--command"]), std::back_inserter(rows));
  }
  std::erase_if(rows, [&](const Row& row) {
    return row.name != kUnitRow && !row.name.contains(options["--only"]);
  });

  const Runtime in_use = must(runtime());
  const std::string caption = fmt::format(
      "U is one libsodium {} Ed25519 verification. Kernels: {}, {}. OpenSSL {}.",
      in_use.libsodium_version, in_use.kernels, in_use.ed25519_kernels, in_use.openssl_version);
  const std::vector<Figure> figures = measure(rows);
  const Table results = table(figures, in_use.ed25519_kernels == "avx512-ifma");
  fmt::print("{}\n\n{}", caption, results.markdown);

  const std::string& path = options["--chart"];
  if (!path.empty() && !(std::ofstream(path) << chart(figures, caption) << std::flush)) {
    throw std::runtime_error("cannot write " + path);
  }
  return results.missed_targets;
}

// Returns how many targets were missed.
int print_part(Table (*part)(const Row& unit)) {
  const std::vector<Row> rows = signature_rows();
  const Table results = part(*std::ranges::find(rows, kUnitRow, &Row::name));
  fmt::print("\n{}", results.markdown);
  return results.missed_targets;
}

// Nothing if the ledger is to be left out.
std::optional<LedgerRun> ledger_run(Options& options) {
  const std::optional<std::uint64_t> percent = whole_number(options["--ledger-percent"]);
  if (!percent || *percent > 100) throw std::runtime_error("--ledger-percent takes 0 to 100");
  const std::filesystem::path command = options["--command"];
  if (options["--only"] == kLedgerPart) {
    if (command.empty()) throw std::runtime_error("the ledger's part needs --command");
  } else if (command.empty() || !options["--only"].empty()) {
    return std::nullopt;
  }
  if (*percent == 0) return std::nullopt;
  std::filesystem::path etcd = options["--etcd"];
  if (etcd.empty()) etcd = command.parent_path() / "etcd/usr/bin/etcd";
  if (!std::filesystem::exists(etcd)) {
    throw std::runtime_error("there is no " + etcd.string() + "; name etcd with --etcd");
  }
  return LedgerRun{.command = command, .etcd = etcd, .percent = *percent};
}

// Fails only under --check, if a target was missed.
bool run(std::span<char*> arguments) {
  if (arguments.size() == 3 && arguments[1] == kProveOnceFlag) {
    prove_once(arguments[2]);
    return true;
  }
  Options options = read_options(arguments);
  const std::optional<LedgerRun> ledger = ledger_run(options);
  interleave_repetitions(arguments[0]);

  int missed = options["--only"] == kLedgerPart ? 0 : print_rows(options);
  // A party's inbox needs OpenSSL 3.5.
  if (options["--only"] == kThresholdPart ||
      (options["--only"].empty() && must(runtime()).has_openssl_backend)) {
    missed += print_part(threshold_table);
  }
  if (options["--only"] == kNotesPart || options["--only"].empty())
    missed += print_part(notes_table);
  if (ledger) {
    std::fflush(stdout);
    const Table results = ledger_table(*ledger);
    fmt::print("\n{}", results.markdown);
    missed += results.missed_targets;
  }
  return missed == 0 || !options.contains("--check");
}

}  // namespace
}  // namespace twinseal::bench

int main(int argc, char** argv) try {
  return twinseal::bench::run({argv, static_cast<std::size_t>(argc)}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "twinseal_bench: %s\n", error.what());
  return 2;
}
