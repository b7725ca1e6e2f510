// The committees that can sign, and which of them holds and uses which secret.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <twinseal/settle/threshold/group.hpp>

namespace twinseal::settle::threshold {

inline constexpr std::size_t kMaxParties = 8;
inline constexpr std::size_t kMaxThreshold = 6;

// A mask is drawn from the ball of radius r′, and a response must lie in that of radius r.
struct Radii {
  double response;
  double mask;
};

// `size` is one of `sizes()`.
Radii radii_of(const Size& size);

// Seats, as the bits of a mask.
using Set = std::uint32_t;

constexpr bool contains(Set set, Seat seat) { return (set >> seat & 1) != 0; }
constexpr Seat leader_of(Set set) { return static_cast<Seat>(std::countr_zero(set)); }

Set set_of(std::span<const Seat> seats);

// Every set of n - t + 1 parties, ascending. Each has a secret, and the key is the sum of them all.
std::vector<Set> secret_sets(const Size& size);

// Those that `seat` belongs to.
std::vector<Set> sets_held(const Size& size, Seat seat);

// Those that `leader` leads and `member` belongs to. A leader belongs to all that it leads.
std::vector<Set> sets_led(const Size& size, Seat leader, Seat member);

// Those that `signer` uses when `signers` sign. Each set goes to one signer, and none gets more
// than its even share, rounded up, as the radii assume.
std::vector<Set> sets_used(const Size& size, Set signers, Seat signer);

}  // namespace twinseal::settle::threshold
