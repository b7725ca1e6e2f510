// The ledger's tables: one node in each mode, and five validators on etcd.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "ledger_load.hpp"
#include "ledger_nodes.hpp"
#include "report.hpp"

namespace twinseal::bench {
namespace {

constexpr double kSteadyRate = 1000;

struct Sizes {
  explicit Sizes(std::size_t percent)
      : accounts(100 * percent),
        young(300 * percent),
        old(3000 * percent),
        receipts(std::max<std::size_t>(20, 2 * percent)) {}

  std::size_t accounts;
  // The transactions after which a node is restarted. Slices of the first size are signed at once.
  std::size_t young;
  std::size_t old;
  std::size_t receipts;
};

double milliseconds_at(std::size_t percentile, std::vector<double> seconds) {
  return seconds_at_percentile(std::move(seconds), percentile) * 1e3;
}

double mean_milliseconds(const std::vector<double>& seconds) {
  return 1e3 * std::reduce(seconds.begin(), seconds.end()) / static_cast<double>(seconds.size());
}

// Returns how many transactions that took.
std::size_t open_accounts(const Market& market, const std::string& address) {
  Requests requests = market.enrolments();
  settle_in_order(address, requests);
  const std::size_t enrolments = requests.size();
  requests = market.issues();
  settle_in_order(address, requests);
  return enrolments + requests.size();
}

struct Footprint {
  double megabytes;
  double restart_milliseconds;
  double restarted_megabytes;
};

// Memory as the load left it, and the median of five restarts.
Footprint footprint_of(Nodes& nodes) {
  const double megabytes = nodes.resident_megabytes();
  std::vector<double> restarts(5);
  for (double& seconds : restarts) seconds = nodes.restart();
  return {megabytes, milliseconds_at(50, restarts), nodes.resident_megabytes()};
}

struct OneNode {
  double per_second = 0;
  double bare_per_second = 0;
  double per_block = 0;
  std::vector<double> latencies;
  Footprint young{};
  Footprint old{};
};

OneNode measure_one_node(const LedgerRun& run, settle::Mode mode, std::size_t transactions) {
  const Sizes sizes(run.percent);
  Market market(mode, 1, sizes.accounts);
  Nodes nodes(run, market);
  const std::string& address = nodes.addresses()[0];
  OneNode found;

  const std::size_t opening = open_accounts(market, address);
  saturate(address, market.trades(sizes.young - opening));
  found.young = footprint_of(nodes);

  // After a restart every key is met once, before anything is timed.
  const auto warm_up = [&] { saturate(address, market.trades(sizes.accounts / 2)); };
  warm_up();
  found.latencies = latencies_at(kSteadyRate, address, market.trades(sizes.accounts));
  // The memory that those many connections took is no growth with age.
  nodes.restart();
  warm_up();

  const std::size_t timed = transactions - sizes.young - 2 * sizes.accounts;
  const std::uint64_t first_height = nodes.height();
  double seconds = 0;
  double bare_seconds = 0;
  for (std::size_t done = 0; done < timed; done += sizes.young) {
    const Requests slice = market.trades(std::min(sizes.young, timed - done));
    const std::uint64_t height = nodes.height();
    seconds += saturate(address, slice);
    bare_seconds += write_bare(slice, nodes.height() - height);
  }
  const auto count = static_cast<double>(timed);
  found.per_second = count / seconds;
  found.bare_per_second = count / bare_seconds;
  found.per_block = count / static_cast<double>(nodes.height() - first_height);
  found.old = footprint_of(nodes);
  return found;
}

// A table of a label, two figures and a target.
class Sheet {
 public:
  void head(std::string_view title, std::string_view left, std::string_view right) {
    table_.markdown += '\n' + fmt::format(kLine, title, left, right, "target");
    table_.markdown += fmt::format("|{0:-<48}|{0:-<10}:|{0:-<10}:|{0:-<30}|\n", "");
  }

  void row(std::string_view label, std::optional<double> left, std::optional<double> right,
           int decimals, std::string_view target = "", bool met = true) {
    const auto shown = [&](std::optional<double> figure) {
      return figure ? fmt::format("{:.{}f}", *figure, decimals) : "";
    };
    const std::string verdict =
        target.empty() ? "" : fmt::format("{}, {}", target, judge(met, table_.missed_targets));
    table_.markdown += fmt::format(kLine, label, shown(left), shown(right), verdict);
  }

  [[nodiscard]] const Table& table() const { return table_; }

 private:
  static constexpr std::string_view kLine = "| {:<46} | {:>9} | {:>9} | {:<28} |\n";
  Table table_{};
};

void show_speed(Sheet& sheet, const OneNode& classical, const OneNode& hybrid) {
  sheet.head("one node", "classical", "hybrid");
  sheet.row("DvPs a second, at saturation", classical.per_second, hybrid.per_second, 0,
            "hybrid 5,000", hybrid.per_second >= 5000);
  sheet.row("bare SQLite: the same bytes and commits", classical.bare_per_second,
            hybrid.bare_per_second, 0);
  sheet.row("DvPs in a commit", classical.per_block, hybrid.per_block, 0);
  for (const std::size_t percentile : {50, 95, 99}) {
    const double base = milliseconds_at(percentile, classical.latencies);
    const double ours = milliseconds_at(percentile, hybrid.latencies);
    sheet.row(fmt::format("at 1,000 a second: p{}, ms", percentile), base, ours, 2,
              percentile == 95 ? "hybrid adds 5" : "", ours - base <= 5);
  }
}

// "No growth" leaves a fifth for noise, and a restart 20 ms more.
void show_growth(Sheet& sheet, const Sizes& sizes, const Footprint& young, const Footprint& old) {
  sheet.head("one hybrid node, after transactions", std::to_string(sizes.young),
             std::to_string(sizes.old));
  const double early = young.restart_milliseconds;
  const double late = old.restart_milliseconds;
  sheet.row("restart after a kill, ms", early, late, 0, "1,000 and no growth",
            std::max(early, late) <= 1000 && late <= 1.2 * early + 20);
  sheet.row("resident memory under load, MB", young.megabytes, old.megabytes, 0, "no growth",
            old.megabytes <= 1.2 * young.megabytes);
  sheet.row("resident memory after the restart, MB", young.restarted_megabytes,
            old.restarted_megabytes, 0);
}

void measure_cluster(Sheet& sheet, const LedgerRun& run) {
  const Sizes sizes(run.percent);
  Market market(settle::Mode::on, 5, sizes.accounts);
  const Nodes nodes(run, market);
  open_accounts(market, nodes.addresses()[0]);
  // Each validator proposes once, and so has its links open.
  time_receipts(market.genesis(), nodes.addresses(), market.trades(nodes.addresses().size()));

  const Requests requests = market.trades(sizes.receipts);
  const std::vector<StepTotal> before = nodes.steps();
  const ReceiptTimes times = time_receipts(market.genesis(), nodes.addresses(), requests);

  sheet.head("five validators and three etcd members, ms", "mean", "p95");
  const auto show = [&](std::string_view label, const std::vector<double>& seconds,
                        std::string_view target = "") {
    const double p95 = milliseconds_at(95, seconds);
    sheet.row(label, mean_milliseconds(seconds), p95, 2, target, p95 <= 100);
  };
  show("from submitting to a verified receipt", times.whole, "100");
  show("client: submit, and wait until it is final", times.submit);
  show("client: fetch the receipt", times.fetch);
  show("client: verify it", times.verify);
  const std::vector<StepTotal> after = nodes.steps();
  for (std::size_t i = 0; i < after.size(); ++i) {
    const double count = after[i].count - before.at(i).count;
    if (count <= 0) continue;
    sheet.row(fmt::format("proposer: {}, {:.1f} times for each DvP", after[i].step,
                          count / static_cast<double>(requests.size())),
              1e3 * (after[i].seconds - before[i].seconds) / count, {}, 2);
  }
}

}  // namespace

Table ledger_table(const LedgerRun& run) {
  const Sizes sizes(run.percent);
  const OneNode classical = measure_one_node(run, settle::Mode::off, 3 * sizes.young);
  const OneNode hybrid = measure_one_node(run, settle::Mode::on, sizes.old);
  Sheet sheet;
  show_speed(sheet, classical, hybrid);
  show_growth(sheet, sizes, hybrid.young, hybrid.old);
  measure_cluster(sheet, run);

  const std::string caption = fmt::format(
      "The ledger over HTTP, with {} accounts on distinct keys, at {}% of the full size.\n"
      "Its files are under {}, which must be on a disk: TMPDIR moves them.\n",
      sizes.accounts, run.percent, std::filesystem::temp_directory_path().string());
  return {caption + sheet.table().markdown, sheet.table().missed_targets};
}

}  // namespace twinseal::bench
