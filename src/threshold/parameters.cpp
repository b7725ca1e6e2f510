#include "threshold/parameters.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "base/fail.hpp"

namespace twinseal::settle::threshold {
namespace {

struct Committee {
  Size size;
  Radii radii;
};

// Up to six parties, the radii and the even slots are those of Celi, del Pino, Espitau, Niot and
// Prest (ePrint 2026/013, Figure 10). The last four rows follow from the same formulas.
// clang-format off
constexpr std::array<Committee, 19> kCommittees = {{
    {{2, 2,    3,   20}, {501495, 501613}},
    {{2, 3,    5,   34}, {540212, 540378}},
    {{3, 3,    9,   57}, {510387, 510504}},
    {{2, 4,    6,   34}, {540212, 540378}},
    {{3, 4,   20,  134}, {506761, 506928}},
    {{4, 4,   26,  168}, {433594, 433711}},
    {{2, 5,    8,   51}, {552371, 552575}},
    {{3, 5,   62,  410}, {552909, 553145}},
    {{4, 5,  205, 1366}, {474331, 474535}},
    {{5, 5,   78,  539}, {425914, 426032}},
    {{2, 6,    8,   50}, {571208, 571412}},
    {{3, 6,   95,  646}, {536793, 537058}},
    {{4, 6,  804, 5460}, {488704, 488969}},
    {{5, 6, 1200, 8252}, {461324, 461529}},
    {{6, 6,  250, 1714}, {414896, 415013}},
    {{2, 7,   11,   69}, {598399, 598636}},
    {{3, 7,  201, 1334}, {578242, 578556}},
    {{2, 8,   11,   69}, {598399, 598636}},
    {{3, 8,  500, 3322}, {593969, 594346}},
}};
// clang-format on

const Committee* find_committee(std::size_t threshold, std::size_t parties) {
  const auto* const found = std::ranges::find_if(kCommittees, [&](const Committee& committee) {
    return committee.size.threshold == threshold && committee.size.parties == parties;
  });
  return found == kCommittees.end() ? nullptr : found;
}

// A matching by augmenting paths, among seats renumbered so that the signers come first.
class Partition {
 public:
  explicit Partition(const Size& size) : parts_(size.threshold) {
    const std::vector<Set> sets = secret_sets(size);
    most_ = (sets.size() + size.threshold - 1) / size.threshold;
    for (const Set set : sets) {
      Set visited = 0;
      if (!place(set, visited)) std::abort();
    }
  }

  [[nodiscard]] const std::set<Set>& part(std::size_t signer) const { return parts_[signer]; }

 private:
  bool place(Set set, Set& visited) {
    for (Seat signer = 0; signer < parts_.size(); ++signer) {
      if (contains(set & ~visited, signer) && parts_[signer].size() < most_) {
        parts_[signer].insert(set);
        return true;
      }
    }
    for (Seat signer = 0; signer < parts_.size(); ++signer) {
      if (!contains(set & ~visited, signer)) continue;
      visited |= Set{1} << signer;
      for (const Set other : parts_[signer]) {
        if (!place(other, visited)) continue;
        parts_[signer].erase(other);
        parts_[signer].insert(set);
        return true;
      }
    }
    return false;
  }

  std::vector<std::set<Set>> parts_;
  std::size_t most_;
};

}  // namespace

std::span<const Size> sizes() noexcept {
  static constexpr auto kSizes = [] {
    std::array<Size, kCommittees.size()> all{};
    std::ranges::transform(kCommittees, all.begin(), &Committee::size);
    return all;
  }();
  return kSizes;
}

Result<Size> find_size(std::size_t threshold, std::size_t parties) {
  if (const Committee* const found = find_committee(threshold, parties)) return found->size;
  return fail(Reason::invalid_argument,
              "threshold signing has no {}-of-{}: it takes any threshold from 2 for up to 6 "
              "parties, and 2 or 3 for 7 or 8. A quorum certificate works for any committee",
              threshold, parties);
}

Radii radii_of(const Size& size) { return find_committee(size.threshold, size.parties)->radii; }

Set set_of(std::span<const Seat> seats) {
  Set set = 0;
  for (const Seat seat : seats) set |= Set{1} << seat;
  return set;
}

std::vector<Set> secret_sets(const Size& size) {
  std::vector<Set> sets;
  for (Set set = 0; set < Set{1} << size.parties; ++set) {
    if (std::popcount(set) + size.threshold == size.parties + 1) sets.push_back(set);
  }
  return sets;
}

std::vector<Set> sets_held(const Size& size, Seat seat) {
  std::vector<Set> sets = secret_sets(size);
  std::erase_if(sets, [&](Set set) { return !contains(set, seat); });
  return sets;
}

std::vector<Set> sets_led(const Size& size, Seat leader, Seat member) {
  std::vector<Set> sets = sets_held(size, member);
  std::erase_if(sets, [&](Set set) { return leader_of(set) != leader; });
  return sets;
}

std::vector<Set> sets_used(const Size& size, Set signers, Seat signer) {
  std::vector<Seat> seats;
  for (const bool signs : {true, false}) {
    for (Seat seat = 0; seat < size.parties; ++seat) {
      if (contains(signers, seat) == signs) seats.push_back(seat);
    }
  }
  const Partition partition(size);
  std::vector<Set> sets;
  for (const Set renumbered : partition.part(std::ranges::find(seats, signer) - seats.begin())) {
    Set& set = sets.emplace_back();
    for (Seat i = 0; i < seats.size(); ++i) set |= (renumbered >> i & 1) << seats[i];
  }
  return sets;
}

}  // namespace twinseal::settle::threshold
