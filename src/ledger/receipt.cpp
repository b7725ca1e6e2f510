// Verifying receipts.
#include <twinseal/settle/ledger/forms.hpp>

#include "ledger/binary.hpp"
#include "ledger/hashing.hpp"
#include "ledger/rosters.hpp"
#include "merkle/proofs.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr std::size_t kMaxKnownCertificates = 4096;

Result<void> check_inclusion(const Receipt& receipt) {
  if (receipt.transaction.id() != receipt.id) {
    return fail(Reason::content_mismatch, "the transaction is not the one that has this id");
  }
  const Hash leaf =
      hash_of(domain::kLeaf, receipt.id, receipt.signatures, bytes_of(packed(receipt.outcome)));
  const merkle::Proof<Hash> proof{receipt.index, receipt.proof};
  merkle::ProofChecker<NodeHash> checker;
  if (checker.check({&proof, 1}, {&leaf, 1}, receipt.header.count, receipt.header.root).front() ==
      merkle::ProofStatus::valid) {
    return {};
  }
  return fail(Reason::merkle_proof_invalid,
              "block {} does not have this transaction, with this outcome, at this place",
              receipt.header.height);
}

}  // namespace

Hash Header::hash() const { return hash_of(domain::kHeader, encode(*this)); }

Result<void> ReceiptVerifier::check_certified(const Profile& profile, const Header& header,
                                              const Certificate& certificate) {
  if (header.genesis != genesis_.hash()) {
    return fail(Reason::wrong_scope, "block {} is of the ledger whose genesis is {}", header.height,
                to_hex(header.genesis));
  }
  if (header.profile != profile.hash()) {
    return fail(Reason::invalid_block,
                "block {} is not of epoch {}, to which the hand-overs before it lead",
                header.height, profile.epoch);
  }
  const Hash hash = header.hash();
  if (const auto known = known_.find(hash); known != known_.end() && known->second == certificate)
    return {};

  const Result<Validators> validators = Validators::of(genesis_, profile);
  if (!validators) return pass_on(validators);
  ++checked_;
  if (const Result<void> holds = validators->verify(header, certificate); !holds) return holds;
  if (known_.size() == kMaxKnownCertificates) known_.clear();
  known_[hash] = certificate;
  return {};
}

Result<const Profile*> ReceiptVerifier::walk(const std::vector<HandOver>& hand_overs) {
  const Profile* profile = &genesis_.charter().profile;
  std::uint64_t height = 0;
  for (const auto& [header, certificate, next] : hand_overs) {
    if (const auto holds = check_certified(*profile, header, certificate); !holds)
      return pass_on(holds);
    if (header.height <= height || header.next_profile != next.hash() ||
        next.epoch != profile->epoch + 1) {
      return fail(Reason::invalid_block, "block {} does not hand over to that profile",
                  header.height);
    }
    if (profile->epoch < ends_.size() && header != ends_[profile->epoch]) {
      return fail(Reason::invalid_block, "epoch {} is known to have ended otherwise",
                  profile->epoch);
    }
    // The rest of a profile is for its validators, and later releases may allow more in it.
    if (const auto fit = check_validators(next.validators, genesis_.charter().mode); !fit)
      return pass_on(fit);
    profile = &next;
    height = header.height;
  }
  return profile;
}

Result<Profile> ReceiptVerifier::learn(const Epochs& epochs) {
  const Result<const Profile*> profile = walk(epochs.hand_overs);
  if (!profile) return pass_on(profile);
  while (ends_.size() < epochs.hand_overs.size())
    ends_.push_back(epochs.hand_overs[ends_.size()].header);
  return **profile;
}

Result<void> ReceiptVerifier::check_final(const Header& header, const Certificate& certificate,
                                          const std::vector<HandOver>& hand_overs) {
  const Result<const Profile*> profile = walk(hand_overs);
  if (!profile) return pass_on(profile);
  if (const auto holds = check_certified(**profile, header, certificate); !holds) return holds;
  const std::size_t epoch = hand_overs.size();
  if (epoch > 0 && header.height <= hand_overs.back().header.height) {
    return fail(Reason::invalid_block, "the block is no later than its epoch's start");
  }
  if (epoch < ends_.size() && header.height >= ends_[epoch].height && header != ends_[epoch]) {
    return fail(Reason::invalid_block, "epoch {} ended with another block {}", epoch,
                ends_[epoch].height);
  }
  return {};
}

Result<void> ReceiptVerifier::verify(const Receipt& receipt) {
  if (const auto holds = check_final(receipt.header, receipt.certificate, receipt.hand_overs);
      !holds)
    return holds;
  if (receipt.transaction.genesis != genesis_.hash())
    return fail(Reason::wrong_scope, "the transaction is for another ledger");
  if (const Result<void> included = check_inclusion(receipt); !included) return included;
  if (!receipt.outcome.refusal) return {};
  return fail(Reason::transaction_refused,
              "the ledger refused the transaction in block {}, as {}, and nothing moved",
              receipt.header.height, name_of(*receipt.outcome.refusal));
}

}  // namespace twinseal::settle::ledger
