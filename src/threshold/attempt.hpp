// The public side of an attempt to sign.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "threshold/exchange.hpp"
#include "threshold/group.hpp"

namespace twinseal::settle::threshold {

struct AttemptRound {
  enum : std::uint8_t {
    commit = 1,  // A hash of W, and FROST's two commitments.
    reveal,      // W.
    respond,     // FROST's response, and a `Response`.
  };
};

// What both halves sign.
struct Subject {
  // Of the proposal's message.
  Sha512Digest digest;
  // M′ of the composite.
  Bytes message;
  mldsa::Hash mu;
};

// What the first two rounds ask of each signer.
struct Questions {
  // By slot.
  std::vector<Challenge> challenges;
  frost::Signing frost;
};

class AttemptLog final : public Exchange::Impl {
 public:
  // The proposal fits the group.
  AttemptLog(Group group, Proposal proposal, Subject subject);

  static AttemptLog& of(const Attempt& attempt) { return static_cast<AttemptLog&>(attempt.impl()); }

  [[nodiscard]] const Plan& plan() const override { return group_.plan(); }
  [[nodiscard]] const Group& group() const { return group_; }
  [[nodiscard]] const Proposal& proposal() const { return proposal_; }

  // Once two rounds are complete, all views agree, and each W opens its commitment. Valid while
  // this object lives.
  [[nodiscard]] Result<const Questions*> questions();

  [[nodiscard]] Result<Bytes> combine();
  [[nodiscard]] Result<std::vector<Seat>> blame();

  // By their digests: the W that signers in this process have committed to, and not yet revealed.
  // It only saves them making it again.
  std::map<Id, Bytes> withheld;

 private:
  [[nodiscard]] bool is_well_formed(std::size_t round, Seat sender,
                                    ByteView payload) const override;
  // The commitments fix the second round.
  [[nodiscard]] std::size_t rounds_in_view(std::size_t /*round*/) const override { return 1; }

  [[nodiscard]] Result<void> check_openings() const;
  [[nodiscard]] Result<const Questions*> answered_questions();

  Group group_;
  Proposal proposal_;
  Subject subject_;
  std::optional<Questions> questions_;
};

}  // namespace twinseal::settle::threshold
