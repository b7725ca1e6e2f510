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
    return fail(Reason::wrong_scope, "the receipt is of the ledger whose genesis is {}",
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

Result<void> ReceiptVerifier::verify(const Receipt& receipt) {
  const Profile* profile = &genesis_.charter().profile;
  std::uint64_t height = 0;
  for (const HandOver& step : receipt.hand_overs) {
    if (const auto holds = check_certified(*profile, step.header, step.certificate); !holds)
      return holds;
    if (step.header.height <= height || step.header.next_profile != step.profile.hash() ||
        step.profile.epoch != profile->epoch + 1) {
      return fail(Reason::invalid_block, "block {} does not hand over to that profile",
                  step.header.height);
    }
    if (const Result<void> fit = step.profile.check(genesis_.charter().mode); !fit) return fit;
    profile = &step.profile;
    height = step.header.height;
  }

  if (const auto holds = check_certified(*profile, receipt.header, receipt.certificate); !holds)
    return holds;
  if (receipt.header.height <= height)
    return fail(Reason::invalid_block, "the block is no later than its epoch's start");
  if (receipt.transaction.genesis != genesis_.hash())
    return fail(Reason::wrong_scope, "the transaction is for another ledger");
  if (const Result<void> included = check_inclusion(receipt); !included) return included;
  if (!receipt.outcome.refusal) return {};
  return fail(Reason::transaction_refused,
              "the ledger refused the transaction in block {}, as {}, and nothing moved",
              receipt.header.height, name_of(*receipt.outcome.refusal));
}

}  // namespace twinseal::settle::ledger
