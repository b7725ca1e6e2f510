// The arithmetic that keys and slots share: images under (A | I), and challenges.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <twinseal/bytes.hpp>

#include "mldsa/prepared_key.hpp"
#include "threshold/vectors.hpp"

namespace twinseal::settle::threshold {

using PackedRows = std::array<std::uint8_t, kPackedRowsSize>;
using Transforms = std::array<mldsa::NttPoly, kColumns>;

// The key with this ρ and t1 = 0, whose matrix is that of every key with this ρ.
mldsa::PreparedKey matrix_of(const mldsa::Seed& rho);

// A v1 + v2, in [0, q). Takes magnitudes below q, and leaves v1's transform in `scratch`.
void image(const mldsa::PreparedKey& key, const LongVector& v, Transforms& scratch, RowVector& out);

// t_S: the image of the secret that `seed` expands to.
PackedRows public_value(const mldsa::PreparedKey& key, const mldsa::Hash& seed);

// Whether `packed` is `count` row vectors, with every coefficient below q.
bool are_packed_rows(ByteView packed, std::size_t count);

// The row vector at `index` in such a list.
ByteView packed_rows_at(ByteView packed, std::size_t index);

// The sum of the row vectors at `index` in each list, in [0, q).
void sum_rows(std::span<const ByteView> lists, std::size_t index, RowVector& sum);

// pkEncode(ρ, t1), where t is the sum of `values`.
Bytes public_key_of(const mldsa::Seed& rho, std::span<const ByteView> values);

// c~ of FIPS 204.
using Challenge = std::array<std::uint8_t, kMlDsa.commitment_hash_size()>;

// For each slot, from every signer's list of w.
std::vector<Challenge> challenges_of(const mldsa::Hash& mu, std::span<const ByteView> reveals);

// c = SampleInBall(c~).
mldsa::Poly expand_challenge(const Challenge& challenge);

// The operands of `times_challenge`. Takes magnitudes below 2^15.
void turn(const LongVector& v, TurnedVector& turned);
ChallengeTerms challenge_terms(const mldsa::Poly& c);

}  // namespace twinseal::settle::threshold
