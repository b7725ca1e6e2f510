// What a threshold signature costs each party, beside a quorum certificate of the same committee.
// An attempt's cost depends on its luck, so these are means, and U is measured between attempts.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include <twinseal/settle/threshold.hpp>
#include <twinseal/verifier.hpp>

#include "base/isa.hpp"
#include "process.hpp"
#include "report.hpp"

namespace twinseal::bench {
namespace {

namespace joint = settle::threshold;

constexpr const char* kMemoryFolder = "/dev/shm";
constexpr std::size_t kJointMessageSize = 512;
constexpr std::size_t kPassesPerMean = 8;

void succeed(const Result<void>& result) {
  if (!result) throw std::runtime_error(result.error().message);
}

// The mean cost of some work, against that of U at the same moments.
class Meter {
 public:
  explicit Meter(Work unit) : unit_(std::move(unit)) {}

  void run(const Work& work) {
    units_.add(unit_);
    items_.add(work);
  }

  [[nodiscard]] double milliseconds() const { return 1e3 * items_.mean(); }
  [[nodiscard]] double units() const { return items_.mean() / units_.mean(); }

 private:
  struct Total {
    std::chrono::duration<double> time{};
    std::size_t items = 0;

    void add(const Work& work) {
      const auto start = std::chrono::steady_clock::now();
      items += work().items;
      time += std::chrono::steady_clock::now() - start;
    }
    [[nodiscard]] double mean() const { return time.count() / static_cast<double>(items); }
  };

  Work unit_;
  Total units_;
  Total items_;
};

// Each party has its own copy of the exchange, as on its own machine, and so verifies every message
// itself. Returns the bytes that they sent in all.
template <class Exchange>
std::size_t play(const std::vector<joint::Party*>& parties, std::vector<Exchange>& copies) {
  for (std::size_t i = 0; i < parties.size(); ++i) succeed(parties[i]->approve(copies[i]));
  std::size_t sent = 0;
  for (std::size_t round = 0; round < Exchange::kRounds; ++round) {
    for (std::size_t i = 0; i < parties.size(); ++i) {
      const Bytes message = must(parties[i]->advance(copies[i])).value_or(Bytes());
      expect(!message.empty());
      sent += message.size();
      for (std::size_t other = 0; other < copies.size(); ++other) {
        if (other != i) succeed(copies[other].add(message));
      }
    }
  }
  return sent;
}

class JointCommittee {
 public:
  JointCommittee(const joint::Size& size, const std::filesystem::path& place)
      : size_(size), folder_(place) {
    while (parties_.size() < size.parties) {
      const std::string name = fmt::format("party-{}", parties_.size());
      parties_.push_back(must(joint::Party::create(folder_.path(name), name)));
    }
  }

  // These two count an item for each party that takes part.
  Pass make_key() {
    std::vector<joint::Member> members;
    std::vector<joint::Party*> all;
    for (joint::Party& party : parties_) {
      members.push_back(party.member());
      all.push_back(&party);
    }
    const joint::Plan plan = must(joint::Plan::create(size_.threshold, members));
    std::vector<joint::Ceremony> copies;
    while (copies.size() < all.size()) copies.emplace_back(plan);
    sent_ = play(all, copies) / all.size();
    // This last step stores the share.
    for (std::size_t i = 0; i < all.size(); ++i) expect(!must(all[i]->advance(copies[i])));
    group_ = must(copies[0].group());
    return Pass{all.size()};
  }

  // The signers change from one attempt to the next.
  Pass attempt(std::uint32_t slots) {
    std::vector<joint::Seat> seats(size_.threshold);
    std::ranges::generate(seats, [this] { return next_seat_++ % size_.parties; });
    joint::Proposal proposal = must(joint::Proposal::create(group(), seats, message_));
    proposal.slots = slots;
    std::vector<joint::Party*> signers;
    std::vector<joint::Attempt> copies;
    for (const joint::Seat seat : seats) {
      signers.push_back(&parties_[seat]);
      copies.push_back(must(joint::Attempt::open(group(), proposal)));
    }
    sent_ = play(signers, copies) / signers.size();
    for (const joint::Attempt& copy : copies) {
      Result<Bytes> signature = copy.combine();
      lucky_ = signature || signature.error().reason != Reason::no_signature;
      if (lucky_) signature_ = must(std::move(signature));
    }
    return Pass{signers.size()};
  }

  // Of the last signature, by a verifier that has prepared the key.
  [[nodiscard]] Work verifying() const {
    const Verifier verifier = must(Verifier::create());
    verifier.prepare(group().public_key());
    return [this, verifier] {
      constexpr std::size_t kTimes = 64;
      for (std::size_t i = 0; i < kTimes; ++i) {
        expect(verifier.verify(group().public_key(), message_, signature_) ==
               SignatureStatus::valid);
      }
      return Pass{kTimes};
    };
  }

  [[nodiscard]] std::string name() const {
    return fmt::format("{}-of-{}", size_.threshold, size_.parties);
  }
  [[nodiscard]] const joint::Size& size() const { return size_; }
  // By each party, in the last exchange.
  [[nodiscard]] std::size_t sent() const { return sent_; }
  [[nodiscard]] bool lucky() const { return lucky_; }
  [[nodiscard]] std::size_t signature_size() const { return signature_.size(); }

 private:
  [[nodiscard]] const joint::Group& group() const {
    if (!group_) throw std::runtime_error("the committee has no key yet");
    return *group_;
  }

  joint::Size size_;
  TemporaryFolder folder_;
  std::vector<joint::Party> parties_;
  std::optional<joint::Group> group_;
  Bytes message_ = Bytes(kJointMessageSize, 1);
  Bytes signature_;
  joint::Seat next_seat_ = 0;
  std::size_t sent_ = 0;
  bool lucky_ = false;
};

struct Attempts {
  std::uint32_t slots;
  std::size_t count;
  double target = 0;
  std::string_view remark{};
};

class ThresholdTable {
 public:
  explicit ThresholdTable(Work unit) : unit_(std::move(unit)) {
    text_ =
        fmt::format(kLine, "threshold signing, means", "ms", "U", "bytes", "signed", "target, U") +
        fmt::format("|{0:-<56}|{0:-<8}:|{0:-<9}:|{0:-<9}:|{0:-<9}:|{0:-<14}|\n", "");
  }

  void add_ceremony(JointCommittee& committee) {
    const Meter meter = metered([&] { return committee.make_key(); }, 2);
    add(committee.name() + ": ceremony, per party", meter, committee.sent());
  }

  void add_attempts(JointCommittee& committee, const Attempts& attempts) {
    std::size_t signatures = 0;
    std::size_t sent = 0;
    const Meter meter = metered(
        [&] {
          Pass pass = committee.attempt(attempts.slots);
          if (committee.lucky()) ++signatures;
          sent += committee.sent();
          return pass;
        },
        attempts.count);
    add(fmt::format("{}: attempt of {} slots, per signer{}", committee.name(), attempts.slots,
                    attempts.remark),
        meter, sent / attempts.count, fmt::format("{} of {}", signatures, attempts.count),
        against(attempts.target, meter));
  }

  void add_verifying_and_certificate(const JointCommittee& committee) {
    const std::string name = committee.name();
    add(name + ": verify the signature", metered(committee.verifying(), kPassesPerMean),
        committee.signature_size());
    const QuorumWork quorum =
        certificate_work(static_cast<std::uint16_t>(committee.size().threshold),
                         static_cast<std::uint16_t>(committee.size().parties));
    add(name + " quorum certificate: sign, per signer", metered(quorum.sign, kPassesPerMean),
        quorum.share_size);
    add(name + " quorum certificate: verify", metered(quorum.verify, kPassesPerMean),
        quorum.approval_size);
  }

  [[nodiscard]] Table finish() const {
    return {.markdown =
                text_ + fmt::format("\nBytes are what one party sends, or what a verifier "
                                    "reads. Folders are in {}, or on disk in {}.\n",
                                    kMemoryFolder, std::filesystem::temp_directory_path().string()),
            .missed_targets = missed_};
  }

 private:
  static constexpr std::string_view kLine = "| {:<54} | {:>7} | {:>8} | {:>8} | {:>8} | {:<12} |\n";

  [[nodiscard]] Meter metered(const Work& work, std::size_t passes) const {
    Meter meter(unit_);
    for (std::size_t pass = 0; pass < passes; ++pass) meter.run(work);
    return meter;
  }

  // The targets are set for vector kernels.
  std::string against(double target, const Meter& meter) {
    if (target == 0 || active_isa() == Isa::portable) return {};
    return fmt::format("{:.0f}, {}", target, judge(meter.units() <= target, missed_));
  }

  void add(const std::string& name, const Meter& meter, std::size_t bytes,
           const std::string& signatures = {}, const std::string& target = {}) {
    text_ += fmt::format(kLine, name, fmt::format("{:.3f}", meter.milliseconds()),
                         fmt::format("{:.2f}", meter.units()), bytes, signatures, target);
  }

  Work unit_;
  std::string text_;
  int missed_ = 0;
};

}  // namespace

Table threshold_table(const Row& unit) {
  ThresholdTable lines(unit.set_up());
  const joint::Size five = must(joint::find_size(3, 5));
  JointCommittee of_five(five, kMemoryFolder);
  lines.add_ceremony(of_five);
  lines.add_attempts(of_five, {.slots = five.even_slots, .count = 40, .target = 140});
  lines.add_attempts(of_five, {.slots = five.most_slots, .count = 10});
  if (const Isa usual = active_isa(); usual != Isa::portable) {
    use_isa(Isa::portable);
    lines.add_attempts(of_five, {.slots = five.even_slots, .count = 20, .remark = ", portable"});
    use_isa(usual);
  }
  lines.add_verifying_and_certificate(of_five);

  const joint::Size seven = must(joint::find_size(3, 7));
  JointCommittee of_seven(seven, kMemoryFolder);
  lines.add_ceremony(of_seven);
  lines.add_attempts(of_seven, {.slots = seven.even_slots, .count = 28, .target = 500});
  lines.add_attempts(of_seven, {.slots = seven.most_slots, .count = 7});
  JointCommittee on_disk(seven, std::filesystem::temp_directory_path());
  on_disk.make_key();
  lines.add_attempts(on_disk, {.slots = seven.even_slots, .count = 14, .remark = ", on disk"});
  lines.add_verifying_and_certificate(of_seven);
  return lines.finish();
}

}  // namespace twinseal::bench
