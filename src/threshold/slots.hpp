// A signer's side of threshold ML-DSA: Mithril (ePrint 2026/013, Figures 4, 6 and 7).
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include <twinseal/bytes.hpp>

#include "threshold/lattice.hpp"
#include "threshold/parameters.hpp"

namespace twinseal::settle::threshold {

// W: each slot's w = A y + e, packed. Without e, linear algebra would give y, and then the secret.
Bytes commit_to_slots(const mldsa::PreparedKey& key, const Radii& radii, const mldsa::Hash& seed,
                      std::size_t slots);

// Whether x + (v1 / ν, v2) is within `radius`, which is what makes it independent of v. The result
// is still secret.
bool is_within(const RealVector& x, const LongVector& v, double radius);

// What `Response` reads. `part` is the sum of the secrets that this signer uses. Nothing unless
// `seed` gives `reveal` again. A SEED MAY ANSWER ONLY ONE LIST OF CHALLENGES.
std::optional<Bytes> respond_in_slots(const mldsa::PreparedKey& key, const Radii& radii,
                                      const mldsa::Hash& seed, const LongVector& part,
                                      ByteView reveal, std::span<const Challenge> challenges);

}  // namespace twinseal::settle::threshold
