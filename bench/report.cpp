#include "report.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace twinseal::bench {
namespace {

constexpr int kRepetitions = 25;
constexpr double kSecondsPerRepetition = 0.04;

struct Timings {
  Work work;
  std::size_t items_per_pass = 0;
  std::vector<double> seconds_per_pass;
  std::vector<double> latencies;
};

using TimingsByName = std::map<std::string, Timings>;

class Collector : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(TimingsByName& timings) : timings_(timings) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      timings_[run.run_name.function_name].seconds_per_pass.push_back(
          run.real_accumulated_time / static_cast<double>(run.iterations));
    }
  }

 private:
  TimingsByName& timings_;
};

void time_passes(benchmark::State& state, const Row* row, Timings* timings) {
  if (!timings->work) timings->work = row->set_up();
  while (state.KeepRunning()) {
    const Pass pass = timings->work();
    timings->items_per_pass = pass.items;
    timings->latencies.insert(timings->latencies.end(), pass.latencies.begin(),
                              pass.latencies.end());
  }
}

std::string against_target(const Figure& figure, bool has_ifma, int& missed) {
  const Row& row = *figure.row;
  if (row.target == 0) return {};
  if (row.target_needs_ifma && !has_ifma) return fmt::format("{:.2f} with IFMA", row.target);
  return fmt::format("{:.2f}, {}", row.target, judge(figure.units <= row.target, missed));
}

std::string speed_ups(std::span<const Figure> figures) {
  std::string text;
  for (const Figure& two : figures) {
    for (const Figure& one : figures) {
      if (one.row->name != two.row->on_one_thread) continue;
      text += fmt::format("- {}: {:.2f} times as fast\n", two.row->name, one.units / two.units);
    }
  }
  return text.empty() ? text
                      : "\nTwo threads against one (the command's target is 1.7):\n\n" + text;
}

// Each row that names another by `base`, as a multiple of that one's time.
std::string overheads(std::span<const Figure> figures, std::string Row::* base,
                      std::string_view title, double target, int& missed) {
  std::string text;
  for (const Figure& ours : figures) {
    const auto theirs = std::ranges::find(figures, ours.row->*base,
                                          [](const Figure& figure) { return figure.row->name; });
    if (theirs == figures.end()) continue;
    const double ratio = ours.units / theirs->units;
    text += fmt::format("- {}: {:.3f} times the time, {}\n", ours.row->name, ratio,
                        judge(ratio <= target, missed));
  }
  if (text.empty()) return text;
  return fmt::format("\n{} (the target is {}):\n\n{}", title, target, text);
}

std::string classical_beside_hybrid(std::span<const Figure> figures) {
  constexpr std::string_view kLine = "| {:<11} | {:>13} | {:>10} | {:>16} | {:>13} |\n";
  std::string text;
  for (const std::string_view operation :
       {"sign", "verify", "encapsulate", "decapsulate", "handshake"}) {
    const auto side = [&](bool hybrid) {
      return std::ranges::find_if(figures, [&](const Figure& figure) {
        const std::optional<Comparison>& place = figure.row->compared;
        return place && place->operation == operation && place->hybrid == hybrid;
      });
    };
    const auto classical = side(false);
    const auto hybrid = side(true);
    if (classical == figures.end() || hybrid == figures.end()) continue;
    text += fmt::format(kLine, operation, fmt::format("{:.1f}", classical->microseconds),
                        fmt::format("{:.1f}", hybrid->microseconds),
                        classical->row->compared->bytes, hybrid->row->compared->bytes);
  }
  if (text.empty()) return text;
  return '\n' +
         fmt::format(kLine, "work", "classical, µs", "hybrid, µs", "classical, bytes",
                     "hybrid, bytes") +
         fmt::format("|{0:-<13}|{0:-<14}:|{0:-<11}:|{0:-<17}:|{0:-<14}:|\n", "") + text;
}

}  // namespace

double seconds_at_percentile(std::vector<double> seconds, std::size_t percentile) {
  std::ranges::sort(seconds);
  return seconds[seconds.size() * percentile / 100];
}

std::vector<Figure> measure(std::span<const Row> rows) {
  TimingsByName timings;
  for (const Row& row : rows) {
    // The registry owns what it is given. NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks)
    benchmark::RegisterBenchmark(row.name.c_str(), time_passes, &row, &timings[row.name])
        ->UseRealTime()
        ->MinTime(kSecondsPerRepetition)
        ->Repetitions(kRepetitions);
  }
  Collector collector(timings);
  benchmark::RunSpecifiedBenchmarks(&collector);

  // A shared machine switches between speeds, and two rows' medians can fall on different ones.
  const auto fastest = [](const Timings& found) {
    return 1e6 * std::ranges::min(found.seconds_per_pass) /
           static_cast<double>(found.items_per_pass);
  };
  const double unit = fastest(timings[std::string(kUnitRow)]);
  std::vector<Figure> figures;
  for (const Row& row : rows) {
    const Timings& found = timings[row.name];
    figures.push_back(
        {.row = &row, .microseconds = fastest(found), .units = fastest(found) / unit});
    if (!found.latencies.empty()) {
      figures.back().p99_microseconds = 1e6 * seconds_at_percentile(found.latencies, 99);
    }
  }
  return figures;
}

Table table(std::span<const Figure> figures, bool has_ifma) {
  int missed = 0;
  constexpr std::string_view kLine = "| {:<54} | {:>7} | {:>6} | {:>7} | {:<14} |\n";
  std::string text = fmt::format(kLine, "work, per item", "µs", "U", "p99, µs", "target, U");
  text += fmt::format("|{0:-<56}|{0:-<8}:|{0:-<7}:|{0:-<8}:|{0:-<16}|\n", "");
  for (const Figure& figure : figures) {
    const auto& [row, microseconds, units, p99] = figure;
    text += fmt::format(kLine, row->name, fmt::format("{:.2f}", microseconds),
                        fmt::format("{:.3f}", units), p99 ? fmt::format("{:.0f}", *p99) : "",
                        against_target(figure, has_ifma, missed));
  }
  text += speed_ups(figures);
  text += overheads(figures, &Row::in_cpp, "The C API against C++", 1.05, missed);
  text += overheads(figures, &Row::in_openssl, "Against the bare OpenSSL calls", 1.2, missed);
  text += classical_beside_hybrid(figures);
  return {.markdown = text, .missed_targets = missed};
}

}  // namespace twinseal::bench
