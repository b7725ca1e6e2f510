// What a signer or a sampler gives away. A signature that verifies shows none of this. All are
// seeded, and each verdict's bound is one that a right signer misses less than once in 10,000.
#pragma once

#include <cstddef>

#include "threshold_math/variants.hpp"

namespace twinseal::settle::threshold {

struct Verdict {
  double measured;
  double least;
  double most;

  [[nodiscard]] bool holds() const { return least <= measured && measured <= most; }
};

// Of the answers of the signer that uses the most secrets.
struct Conduct {
  // How many standard errors its share of accepted slots is from (r / r′)^D.
  Verdict acceptance;
  // How many standard errors its responses lean along c s.
  Verdict independence;
};

Conduct conduct_of(const SlotSigner& signer, const KnownCommittee& committee, std::size_t slots);

// The share of slots that give a signature, over `chance`, from 500 signatures.
Verdict success_rate(const SlotSigner& signer, const KnownCommittee& committee, double chance);

// At how many of the 256 positions of the NTT some y has A y = w, in the worst of some slots.
Verdict solvable_positions(const SlotSigner& signer, const KnownCommittee& committee);

// How many vectors it judges wrongly, of some whose outcome depends on the rows alone.
Verdict misjudged_rows(const AcceptanceRule& rule, double radius);

// Of some hundreds of masks, from two seeds.
struct Spread {
  // Kolmogorov's distance of (|x| / r′)^D from uniform, times the root of the count.
  Verdict lengths;
  // How many standard errors the worst polynomial's mean, or variance, is from 0, or r′² / (D + 2).
  Verdict deviation;
  // The fourth moment over the square of the second, which is 3 for a bell.
  Verdict kurtosis;
  // The fewest distinct values in one mask's y.
  Verdict distinct_values;
  // How many masks repeat an earlier one.
  Verdict repeats;
};

Spread spread_of(const Sampler& sampler, double radius);

}  // namespace twinseal::settle::threshold
