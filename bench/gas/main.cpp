// Measures the precompile's worst cases on the portable path, and sets them beside its prices.
// See docs/precompile.md.
#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <exception>
#include <numeric>
#include <utility>
#include <vector>

#include "base/isa.hpp"
#include "hash/shake.hpp"
#include "mldsa/signature.hpp"
#include "precompile/gas.hpp"
#include "precompile/harness.hpp"

namespace twinseal::precompile {
namespace {

constexpr double kGasPerSecond = 100e6;
constexpr double kHeadroom = 2;

// What no measurement meets: a sampler that runs out of its stream and starts again, for an entry
// of A (six permutations) and for the challenge (two), and a message that just spills into a block.
constexpr double kSpareBytes = (6 + 2 + 1) * hash::rate_of(hash::Xof::shake256);

constexpr std::size_t kRounds = 100;
constexpr std::size_t kCallsPerRound = 10;
constexpr std::size_t kLongMessageSize = std::size_t{1} << 20;

// The uses that take a key to each tier of the cache, from the top, and enough keys to fill it.
struct Filling {
  std::size_t uses;
  std::size_t keys;
};
constexpr std::array<Filling, 4> kFillings = {{{266, 4400}, {10, 4400}, {2, 2200}, {1, 7200}}};

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// Makes the calls that cost most. Each signature has z in range and every hint that it may, so it
// fails only the last comparison. The keys differ only at their ends, so that the cache's index
// reads the whole of each one that it meets.
class Adversary {
 public:
  explicit Adversary(const mldsa::Params& params) : params_(&params) {
    for (std::uint8_t seed = 0; seed < 64; ++seed) {
      Bytes signature = signed_call(params.set, Bytes(32, seed), {}, {}).signature;
      const std::span<std::uint8_t> hints = std::span(signature).last(params.omega + params.k);
      std::iota(hints.begin(), hints.end(), seed);
      for (std::size_t row = 0; row < params.k; ++row) {
        hints[params.omega + row] = static_cast<std::uint8_t>(params.omega * (row + 1) / params.k);
      }
      if (!mldsa::SignatureView::parse(params, signature)) {
        throw std::logic_error("the worst signature would be refused early");
      }
      signatures_.push_back(std::move(signature));
    }
  }

  Call with_new_key() {
    Bytes key(params_->public_key_size(), 0x5a);
    // Scattered, so that consecutive keys take different paths through the index.
    const std::uint32_t scattered = ++count_ * 0x9e3779b1U;
    std::memcpy(&key[key.size() - sizeof scattered], &scattered, sizeof scattered);
    return {.set = params_->set,
            .key = std::move(key),
            .signature = signatures_[count_ % signatures_.size()]};
  }

  // Counts as uses of the key, but is quick: the signature fails its first check.
  static void use(const Node& node, Call call, std::size_t times) {
    call.signature.back() = 0xff;
    const std::string input = call.input(Form::with_key);
    for (std::size_t i = 0; i < times; ++i) {
      static_cast<void>(node.verify(Form::with_key, input, nullptr, nullptr));
    }
  }

  void fill(const Node& node) {
    for (const auto [uses, keys] : kFillings) {
      for (std::size_t i = 0; i < keys; ++i) use(node, with_new_key(), uses);
    }
    if (node.cached_bytes() < kRoomyCache / 100 * 99) throw std::logic_error("the cache has room");
  }

 private:
  const mldsa::Params* params_;
  std::vector<Bytes> signatures_;
  std::uint32_t count_ = 0;
};

double seconds_of(const Node& node, Form form, const Call& call) {
  State state;
  state.add(call.key);
  const std::string input = call.input(form);
  const double start = cpu_seconds();
  const Outcome outcome = node.verify(form, input, state);
  const double seconds = cpu_seconds() - start;
  if (outcome != kInvalid) throw std::logic_error("a forgery was not found invalid");
  return seconds;
}

// The mean time of a call with a key that `node` has met so many times before.
double seconds_after(std::size_t uses, const Node& node, Form form, Adversary& adversary) {
  double total = 0;
  for (std::size_t i = 0; i < kCallsPerRound; ++i) {
    const Call call = adversary.with_new_key();
    Adversary::use(node, call, uses);
    total += seconds_of(node, form, call);
  }
  return total / kCallsPerRound;
}

double rounded_up(double value, double step) { return std::ceil(value / step) * step; }

// One parameter set's cases. Each keeps its best round, which other programs disturbed least.
class Trial {
 public:
  explicit Trial(const mldsa::Params& params) : adversary_(params) {
    adversary_.fill(full_);
    for (Costs& costs : best_) costs.fill(INFINITY);
  }

  void run_a_round() {
    for (const Form form : kForms) {
      const auto growing = [&] {
        malloc_trim(0);  // So that the cache has to take its pages from the kernel.
        return seconds_after(1, Node(), form, adversary_);
      };
      const Costs costs = {seconds_after(2, full_, form, adversary_),
                           seconds_after(0, Node(0), form, adversary_),
                           seconds_after(0, full_, form, adversary_),
                           seconds_after(1, full_, form, adversary_), growing()};
      Costs& best = best_[std::to_underlying(form)];
      std::ranges::transform(best, costs, best.begin(), std::ranges::min);
    }
  }

  // Prints a form's row, and returns its margin.
  double report(Form form, double per_byte) {
    const Costs& costs = best_[std::to_underlying(form)];
    const Call shortest = adversary_.with_new_key();
    const double needed = (std::ranges::max(costs) + kSpareBytes * per_byte) * kGasPerSecond;
    const auto lookup = static_cast<double>(form == Form::by_hash ? kLookupGas : 0);
    const std::uint64_t price = required_gas(form, shortest.input(form));
    const double margin = (static_cast<double>(price) - lookup) / needed;

    fmt::print("| {} | {} ", std::to_underlying(shortest.set),
               form == Form::by_hash ? "hash" : "key");
    for (const double seconds : costs) fmt::print("| {:.0f} ", 1e6 * seconds);
    fmt::print("| {:.0f} | {} | {:.2f} |\n", rounded_up(kHeadroom * needed + lookup, 1000), price,
               margin);
    return margin;
  }

 private:
  using Costs = std::array<double, 5>;

  Adversary adversary_;
  Node full_;
  std::array<Costs, kForms.size()> best_{};
};

bool prices_cover_this_machine() {
  use_isa(Isa::portable);
  std::vector<Trial> trials(mldsa::kParams.begin(), mldsa::kParams.end());
  Call lengthy = Adversary(mldsa::kParams[0]).with_new_key();
  lengthy.message.resize(kLongMessageSize);

  // The cases take turns, so that a change in the machine's speed falls on all alike.
  double per_byte = INFINITY;
  for (std::size_t round = 0; round < kRounds; ++round) {
    for (Trial& trial : trials) trial.run_a_round();
    per_byte = std::min(per_byte, seconds_of(Node(), Form::with_key, lengthy) / kLongMessageSize);
  }

  fmt::print(
      "The portable path, in microseconds of CPU time; gas at {:.0f} million a second.\n\n"
      "| set | form | expanded | no cache | miss, evict | promote, evict | promote, grow "
      "| base derived here | least price | margin |\n"
      "|---|---|---|---|---|---|---|---|---|---|\n",
      kGasPerSecond / 1e6);
  double least = INFINITY;
  for (Trial& trial : trials) {
    for (const Form form : kForms) least = std::min(least, trial.report(form, per_byte));
  }

  const double needed = 32 * per_byte * kGasPerSecond;
  const std::uint64_t price = find_prices(TWINSEAL_PRECOMPILE_GAS_V1)->per_word;
  const double margin = static_cast<double>(price) / needed;
  fmt::print("\nA word of message: {:.0f} ns. Derived here: {:.0f}. Price: {}. Margin: {:.2f}.\n",
             32e9 * per_byte, rounded_up(kHeadroom * needed, 1), price, margin);
  return std::min(least, margin) >= 1;
}

}  // namespace
}  // namespace twinseal::precompile

int main() try {
  if (twinseal::precompile::prices_cover_this_machine()) return 0;
  std::fputs("twinseal_gas: this machine is too slow for version 1 at that rate\n", stderr);
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "twinseal_gas: error: %s\n", error.what());
  return 2;
}
