// Prints the speed table. See docs/performance.md.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <exception>
#include <fstream>
#include <map>

#include <twinseal/runtime.hpp>

#include "report.hpp"

namespace twinseal::bench {
namespace {

using Options = std::map<std::string, std::string>;

Options read_options(std::span<char*> arguments) {
  Options options = {{"--command", ""}, {"--chart", ""}, {"--only", ""}};
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string flag = arguments[i];
    if (flag == "--check") {
      options.try_emplace(flag);
    } else if (options.contains(flag) && ++i < arguments.size()) {
      options[flag] = arguments[i];
    } else {
      throw std::runtime_error(
          "usage: twinseal_bench [--command PATH] [--chart FILE.svg] [--only PART_OF_A_NAME] "
          "[--check]");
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

// Fails only under --check, if a target was missed.
bool run(std::span<char*> arguments) {
  Options options = read_options(arguments);
  interleave_repetitions(arguments[0]);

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
  return results.missed_targets == 0 || !options.contains("--check");
}

}  // namespace
}  // namespace twinseal::bench

int main(int argc, char** argv) try {
  return twinseal::bench::run({argv, static_cast<std::size_t>(argc)}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "twinseal_bench: %s\n", error.what());
  return 2;
}
