// What private notes cost to prove, verify and find. These are medians, and U is measured between
// the passes.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include <twinseal/runtime.hpp>
#include <twinseal/settle/notes/wallet.hpp>

#include "base/isa.hpp"
#include "ledger_load.hpp"
#include "note/actions.hpp"
#include "note/proofs.hpp"
#include "process.hpp"
#include "proof/kernels/kernels.hpp"
#include "report.hpp"

namespace twinseal::bench {
namespace {

namespace notes = settle::notes;

constexpr settle::Seconds kNoteTime = 1'800'000'000;
constexpr double kMostProvingMebibytes = 512;
constexpr std::size_t kScannedBundles = 32;

notes::Word repeated(std::uint8_t byte) {
  notes::Word word{};
  word.fill(byte);
  return word;
}

const notes::Hashes& bench_hashes() {
  static const notes::Hashes hashes(repeated(1));
  return hashes;
}

// The two notes are the tree's first leaves, and so have one path. Returns the anchor.
notes::Word plant_pair(const std::array<notes::Note, 2>& spent,
                       const std::array<notes::Holding*, 2>& holdings) {
  notes::Tree tree(bench_hashes());
  for (std::size_t i = 0; i < 2; ++i) {
    const std::uint64_t position = tree.append(notes::leaf_of(bench_hashes().commitment(spent[i])));
    *holdings[i] = {spent[i].r, spent[i].value, position, {}, true};
  }
  for (notes::Holding* holding : holdings) holding->path = tree.last_path();
  return tree.root();
}

struct Provable {
  notes::Bundle bundle;
  std::variant<notes::TransferWitness, notes::FillWitness> witness;

  // It solves the wires too.
  [[nodiscard]] Bytes prove() const {
    return must(std::visit(
        [&](const auto& kind) { return notes::prove(bench_hashes(), bundle, 0, kind); }, witness));
  }
};

Provable some_transfer() {
  const notes::Hashes& hashes = bench_hashes();
  notes::TransferWitness witness = {
      .asset = hashes.asset("cash"),
      .outputs = {{{repeated(2), repeated(3), 400}, {repeated(4), repeated(5), 600}}}};
  auto& [first, second] = witness.inputs;
  first = second = {.sk = repeated(6), .nk = repeated(7)};
  const notes::Word owner = hashes.owner({hashes.public_half(first.sk), first.nk});
  const notes::Word anchor = plant_pair(
      {{{owner, witness.asset, repeated(8), 700}, {owner, witness.asset, repeated(9), 300}}},
      {&first.holding, &second.holding});
  return {{kNoteTime, kNoteTime, "", {notes::transfer_of(hashes, witness, anchor, {})}}, witness};
}

Provable some_fill() {
  const notes::Hashes& hashes = bench_hashes();
  notes::FillWitness witness = {.venue_secret = repeated(2)};
  auto& [seller, buyer] = witness.sides;
  seller = {hashes.asset("bond"),
            repeated(3),
            repeated(4),
            kNoteTime + 1,
            repeated(5),
            3,
            1,
            {},
            100,
            900};
  buyer = {hashes.asset("cash"),
           repeated(6),
           repeated(7),
           kNoteTime + 1,
           repeated(8),
           1,
           3,
           {},
           300,
           700};
  const auto reserved = [&](const notes::FillSide& side, const notes::Word& want) {
    const notes::Word lock = hashes.lock({hashes.public_half(witness.venue_secret), want,
                                          side.payee, side.numerator, side.denominator});
    return notes::Note{hashes.owner({side.ak, side.nk, lock, side.expiry}), side.asset, repeated(9),
                       side.give + side.rest};
  };
  const notes::Word anchor =
      plant_pair({reserved(seller, buyer.asset), reserved(buyer, seller.asset)},
                 {&seller.holding, &buyer.holding});
  return {{kNoteTime, kNoteTime, "", {notes::fill_of(hashes, witness, anchor, repeated(10))}},
          witness};
}

struct ActionKind {
  std::string_view name;
  Provable (*make)();
  // The targets: two in U, and one in bytes.
  double prove;
  double verify;
  double size;
};

constexpr std::array<ActionKind, 2> kActionKinds = {
    {{"TRANSFER", some_transfer, 5000, 400, 477'824},
     {"FILL", some_fill, 6400, 500, notes::kMaxProofSize}}};

double seconds_per_item(const Work& work) {
  const Moment start = std::chrono::steady_clock::now();
  const std::size_t items = work().items;
  return seconds_since(start) / static_cast<double>(items);
}

// What `prove_once` reports.
struct FirstProof {
  double build_seconds = 0;
  double peak_mebibytes = 0;
};

// A new process has built no circuit, and its peak owes nothing to this one's.
FirstProof first_proof(const ActionKind& kind) {
  const TemporaryFolder folder;
  Process child({"/usr/bin/env", fmt::format("TWINSEAL_ISA={}", name_of(active_isa())),
                 std::filesystem::read_symlink("/proc/self/exe"), std::string(kProveOnceFlag),
                 std::string(kind.name)},
                folder.path("figures"));
  FirstProof first;
  expect(child.finish() &&
         std::ifstream(folder.path("figures")) >> first.build_seconds >> first.peak_mebibytes);
  return first;
}

// Deposits between strangers, which is what nearly all of a ledger is to a wallet.
std::vector<notes::Settled> strangers_bundles(const TemporaryFolder& folder, std::size_t count) {
  notes::Wallet stranger = must(notes::Wallet::create(
      folder.path("stranger"), notes::MasterSecret::generate(), bench_hashes().net()));
  const notes::Address address = must(stranger.address());
  std::vector<notes::Settled> all;
  for (std::uint64_t position = 0; all.size() < count;) {
    notes::Bundle bundle =
        must(stranger.deposit(address, {"cash", 1}, "bank", true, {kNoteTime, kNoteTime}));
    expect(stranger.drop(bundle).has_value());
    all.push_back({all.size(), position, kNoteTime, std::move(bundle)});
    position += all.back().bundle.commitments().size();
  }
  return all;
}

class NotesTable {
 public:
  explicit NotesTable(Work unit) : unit_(std::move(unit)) {
    text_ = fmt::format(kLine, "private notes, medians", "ms", "U", "size", "target") +
            fmt::format("|{0:-<56}|{0:-<9}:|{0:-<9}:|{0:-<13}:|{0:-<21}|\n", "");
  }

  void add_action(const ActionKind& kind, std::size_t proofs) {
    const std::string name = fmt::format("{}, {}: ", kind.name, settle::proof::kernels().name);
    const Provable provable = kind.make();
    static_cast<void>(notes::circuit_of(provable.bundle.actions[0]));
    std::array<Bytes, 1> proof;
    std::size_t longest = 0;
    const Work proving = [&] {
      proof[0] = provable.prove();
      longest = std::max(longest, proof[0].size());
      return Pass{1};
    };
    const Work verifying = [&] {
      expect(notes::verify(bench_hashes().net(), provable.bundle, proof).has_value());
      return Pass{1};
    };
    // The targets for time are set for vector kernels.
    const bool judged = active_isa() != Isa::portable;
    add_time(name + "prove", proving, proofs, judged ? kind.prove : 0);
    add_time(name + "verify", verifying, proofs, judged ? kind.verify : 0);
    add_size(name + "the longest proof", static_cast<double>(longest), kind.size, "B");

    const FirstProof first = first_proof(kind);
    add_size(name + "peak memory of proving", first.peak_mebibytes, kMostProvingMebibytes, "MiB");
    add_line(name + "build the circuit, once", first.build_seconds, seconds_per_item(unit_), "");
  }

  void add_scans() {
    constexpr std::size_t kPasses = 5;
    const TemporaryFolder folder;
    const std::vector<notes::Settled> bundles =
        strangers_bundles(folder, kPasses * kScannedBundles);
    const auto add_scan = [&](const std::string& name, notes::Wallet wallet) {
      std::size_t pass = 0;
      const Work scanning = [&] {
        const std::span page =
            std::span(bundles).subspan(pass++ * kScannedBundles, kScannedBundles);
        expect(wallet.scan(page).has_value());
        std::size_t scanned = 0;
        for (const notes::Settled& settled : page) scanned += settled.bundle.commitments().size();
        return Pass{scanned};
      };
      add_time(name, scanning, kPasses, 0);
      const notes::Overview overview = must(wallet.overview());
      expect(overview.scanned == bundles.size() && overview.notes.empty());
    };
    const notes::MasterSecret secret = notes::MasterSecret::generate();
    const notes::Net& net = bench_hashes().net();
    add_scan("scan, per note: a wallet with one address",
             must(notes::Wallet::create(folder.path("new"), secret, net)));
    add_scan("scan, per note: a recovered wallet",
             must(notes::Wallet::recover(folder.path("recovered"), secret, net)));
  }

  [[nodiscard]] Table finish() const {
    return {
        .markdown = text_ + "\nProving includes solving the wires. Scans are of others' notes.\n",
        .missed_targets = missed_};
  }

 private:
  static constexpr std::string_view kLine = "| {:<54} | {:>8} | {:>8} | {:>12} | {:<19} |\n";

  void add_time(const std::string& name, const Work& work, std::size_t passes, double target) {
    std::vector<double> units;
    std::vector<double> items;
    while (items.size() < passes) {
      units.push_back(seconds_per_item(unit_));
      items.push_back(seconds_per_item(work));
    }
    const double unit = seconds_at_percentile(units, 50);
    const double seconds = seconds_at_percentile(items, 50);
    add_line(name, seconds, unit, target == 0 ? "" : against(seconds / unit, target, "U"));
  }

  void add_line(const std::string& name, double seconds, double unit, const std::string& target) {
    text_ += fmt::format(kLine, name, fmt::format("{:.3f}", 1e3 * seconds),
                         fmt::format("{:.1f}", seconds / unit), "", target);
  }

  void add_size(const std::string& name, double size, double target, std::string_view unit) {
    text_ += fmt::format(kLine, name, "", "", fmt::format("{:.0f} {}", size, unit),
                         against(size, target, unit));
  }

  std::string against(double figure, double target, std::string_view unit) {
    return fmt::format("{:.0f} {}, {}", target, unit, judge(figure <= target, missed_));
  }

  Work unit_;
  std::string text_;
  int missed_ = 0;
};

}  // namespace

void prove_once(std::string_view action) {
  const auto* const kind = std::ranges::find(kActionKinds, action, &ActionKind::name);
  if (kind == kActionKinds.end()) throw std::runtime_error("an action is a TRANSFER or a FILL");
  const Provable provable = kind->make();
  const Moment start = std::chrono::steady_clock::now();
  static_cast<void>(notes::circuit_of(provable.bundle.actions[0]));
  const double seconds = seconds_since(start);
  expect(!provable.prove().empty());

  // Unlike getrusage's peak, this one starts afresh with the program.
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  expect(!(status >> kibibytes).fail());
  fmt::print("{} {}\n", seconds, kibibytes / 1024);
}

Table notes_table(const Row& unit) {
  NotesTable lines(unit.set_up());
  const Isa usual = active_isa();
  if (usual != Isa::portable) {
    for (const ActionKind& kind : kActionKinds) lines.add_action(kind, 9);
  }
  use_isa(Isa::portable);
  for (const ActionKind& kind : kActionKinds) lines.add_action(kind, 3);
  use_isa(usual);
  // A wallet needs OpenSSL 3.5.
  if (must(runtime()).has_openssl_backend) lines.add_scans();
  return lines.finish();
}

}  // namespace twinseal::bench
