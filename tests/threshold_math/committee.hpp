// A committee whose every secret the test knows, and signing by it with no messages in between.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "support/random.hpp"
#include "threshold/responses.hpp"
#include "threshold/share.hpp"
#include "threshold/slots.hpp"

namespace twinseal::settle::threshold {

// The product's own, unless a test replaces a step.
struct SlotSigner {
  std::function<decltype(commit_to_slots)> commit = commit_to_slots;
  std::function<decltype(respond_in_slots)> respond = respond_in_slots;
};

// What one signer uses of the key, and its image t.
struct Part {
  LongVector secret;
  RowVector image;
};

// The three rounds' results, by signer. `responses` borrows from `answers`.
struct Rounds {
  std::vector<mldsa::Hash> seeds;
  std::vector<Bytes> reveals;
  std::vector<Challenge> challenges;
  std::vector<Bytes> answers;
  std::vector<Response> responses;
};

// The same on every run, but for the members' cards, on which no arithmetic depends.
class KnownCommittee {
 public:
  KnownCommittee(std::size_t threshold, std::size_t parties);

  [[nodiscard]] const Group& group() const { return shares_.front()->group; }
  [[nodiscard]] const Size& size() const { return group().plan().size(); }
  [[nodiscard]] const mldsa::PreparedKey& key() const { return group().impl().ml_dsa; }
  [[nodiscard]] Radii radii() const { return radii_of(size()); }

  // Those of `signers`, in order of seat.
  [[nodiscard]] std::vector<Part> parts(Set signers) const;
  [[nodiscard]] std::vector<Part> parts() const { return parts((Set{1} << size().threshold) - 1); }

  [[nodiscard]] Rounds run(const SlotSigner& signer, std::span<const Part> parts,
                           const mldsa::Hash& mu, std::size_t slots, test::Random& random) const;

  // The ML-DSA signature of each slot that gives one.
  [[nodiscard]] std::vector<Bytes> combine(const Rounds& rounds) const;

  // Each half of a signature. The first throws if it takes far more slots than it should.
  [[nodiscard]] Bytes sign_ml_dsa(Set signers, const mldsa::Hash& mu, test::Random& random) const;
  [[nodiscard]] Bytes sign_ed25519(Set signers, ByteView message, test::Random& random) const;

 private:
  std::vector<std::unique_ptr<Share>> shares_;
};

// Every set of `count` seats out of `parties`.
std::vector<Set> sets_of_size(std::size_t count, std::size_t parties);

std::vector<Seat> seats_in(Set set);

// Appends the columns of `z` in FIPS 204's form.
void append_z(const LongVector& z, Bytes& response);

}  // namespace twinseal::settle::threshold
