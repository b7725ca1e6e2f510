// The public side of threshold ML-DSA: reading responses, judging them and combining them.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <twinseal/bytes.hpp>

#include "threshold/lattice.hpp"
#include "threshold/parameters.hpp"

namespace twinseal::settle::threshold {

// A bit for each slot, low bit first, and then z for each that is set. It borrows its bytes.
class Response {
 public:
  static std::optional<Response> parse(ByteView bytes, std::size_t slots);

  [[nodiscard]] std::size_t slots() const { return answers_.size(); }
  [[nodiscard]] bool accepted(std::size_t slot) const { return !answers_[slot].empty(); }

  // Of an accepted slot. Gives (-γ1, γ1].
  void z(std::size_t slot, std::size_t column, mldsa::Poly& out) const;

 private:
  std::vector<ByteView> answers_;
};

// Recovers what a signer's responses would be if the half for s2 were sent too.
class ResponseAuditor {
 public:
  // `t` is the image of the signer's part.
  ResponseAuditor(const mldsa::PreparedKey& key, const RowVector& t);

  // (z, w + c t - A z), centred, for an accepted slot.
  void complete(const Response& response, ByteView reveal, std::size_t slot,
                const Challenge& challenge, LongVector& whole) const;

  // Whether each of those is as short as an honest signer's always is.
  [[nodiscard]] bool is_honest(const Response& response, ByteView reveal,
                               std::span<const Challenge> challenges, const Radii& radii) const;

 private:
  // Each row of A, and then that row's NTT(-t).
  std::vector<mldsa::NttPoly> rows_;
};

// The ML-DSA signature of a slot that all accepted, unless it falls outside FIPS 204's bounds. It
// has not been verified.
std::optional<Bytes> combine_slot(const mldsa::PreparedKey& key, std::span<const ByteView> reveals,
                                  std::span<const Response> responses, std::size_t slot,
                                  const Challenge& challenge);

}  // namespace twinseal::settle::threshold
