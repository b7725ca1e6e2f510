// Verifying groups, their chains and their objects.
#include <algorithm>
#include <utility>

#include <twinseal/receipt.hpp>

#include "base/fail.hpp"
#include "merkle/proofs.hpp"
#include "receipt/group.hpp"
#include "receipt/hashes.hpp"
#include "signed/batch.hpp"
#include "signed/chain.hpp"
#include "signed/signatures.hpp"
#include "signed/trust.hpp"

namespace twinseal {
namespace {

using signed_item::refused;
using Verdicts = std::vector<Checked<VerifiedReceipt>>;

// So many items are judged together, which keeps the scratch memory in the processor's cache.
constexpr std::size_t kStride = 256;

// Which of an accepted group's objects have been accepted.
class Attendance {
 public:
  void begin(std::uint64_t place, std::uint64_t leaf_count) {
    earlier_ = total();
    place_ = place;
    absent_ = leaf_count;
    misplaced_ = 0;
    seen_.clear();
  }

  // `object_id` is below the group's `leaf_count`.
  void mark(std::size_t object_id) {
    if (object_id < seen_.size()) {
      ++misplaced_;
      if (seen_[object_id]) return;
      seen_[object_id] = true;
    } else {
      if (object_id > seen_.size()) seen_.resize(object_id);
      seen_.push_back(true);
    }
    --absent_;
  }

  [[nodiscard]] Completeness total() const {
    Completeness sum = earlier_;
    sum.missing += absent_;
    sum.misplaced += misplaced_;
    if (!sum.first_place && (absent_ > 0 || misplaced_ > 0)) sum.first_place = place_;
    return sum;
  }

 private:
  Completeness earlier_;
  std::uint64_t place_ = 0;
  std::uint64_t absent_ = 0;
  std::uint64_t misplaced_ = 0;
  std::vector<bool> seen_;  // Up to the greatest so far.
};

// What the objects that follow a group are checked against.
struct AcceptedGroup {
  std::uint64_t track_alias;
  std::uint64_t group_id;
  ReceiptHash root_hash;
  std::uint64_t leaf_count;
  VerifiedReceipt verified;
};

// A group between the checks of its members and of its signatures.
struct PendingGroup {
  Result<Time> time;
  std::string payload;
  SignatureStatus status = SignatureStatus::malformed;
};

Error proof_error(merkle::ProofStatus status, const ObjectReceipt& object,
                  std::uint64_t leaf_count) {
  switch (status) {
    case merkle::ProofStatus::no_such_leaf:
      return fail(Reason::merkle_proof_invalid, "it is object {}, but its group has only {}",
                  object.object_id, leaf_count)
          .error();
    case merkle::ProofStatus::wrong_length:
      return fail(Reason::merkle_proof_invalid, "its proof has {} siblings, and must have {}",
                  object.siblings.size(), merkle::depth_of(leaf_count))
          .error();
    default:
      return {Reason::merkle_proof_invalid,
              "its proof does not lead to the group's root: the group does not have this content "
              "hash in this place, or the proof was changed"};
  }
}

}  // namespace

class ReceiptVerifier::Impl {
 public:
  Impl(Trust trust, Policy policy, ChainCheck chains)
      : trust_(std::move(trust)),
        policy_(std::move(policy)),
        verifier_(signed_item::verifier_of(policy_)),
        follows_chains_(chains == ChainCheck::follow) {}

  void verify(std::span<const ReceiptItem> items, Verdicts& verdicts) {
    check_signatures(items);
    auto pending = pending_.begin();
    for (auto item = items.begin(); item != items.end();) {
      const auto objects_end = std::find_if_not(item, items.end(), [](const ReceiptItem& each) {
        return std::holds_alternative<ObjectReceipt>(each.receipt);
      });
      if (objects_end != item) {
        verify_objects({item, objects_end}, verdicts);
        item = objects_end;
        continue;
      }
      if (const auto* group = std::get_if<GroupReceipt>(&item->receipt)) {
        verdicts.push_back(conclude(*group, *pending++));
        follow(item->place, group, verdicts.back());
      } else {
        const auto& unreadable = std::get<UnreadableReceipt>(item->receipt);
        verdicts.emplace_back(refused(unreadable.error));
        if (unreadable.is_group) follow(item->place, nullptr, verdicts.back());
      }
      ++item;
    }
  }

  [[nodiscard]] Completeness completeness() const { return attendance_.total(); }

 private:
  // Leaves an entry in `pending_` for each group.
  void check_signatures(std::span<const ReceiptItem> items) {
    pending_.clear();
    std::vector<const GroupReceipt*> groups;
    for (const ReceiptItem& item : items) {
      if (const auto* group = std::get_if<GroupReceipt>(&item.receipt)) groups.push_back(group);
    }
    if (groups.empty()) return;

    pending_.resize(groups.size());
    std::vector<SignedMessage> batch;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      // The caller may have made the group itself, and not through a reader.
      pending_[i].time = receipt::check_members(*groups[i]);
      if (!pending_[i].time) continue;
      pending_[i].payload = receipt::payload_of(*groups[i]);
      batch.push_back(receipt::signed_message(*groups[i], pending_[i].payload));
    }
    if (!verifier_) return;
    const std::vector<SignatureStatus> statuses = verifier_->verify_batch(batch);
    auto status = statuses.begin();
    for (PendingGroup& each : pending_) {
      if (each.time) each.status = *status++;
    }
  }

  Checked<VerifiedReceipt> conclude(const GroupReceipt& group, const PendingGroup& pending) {
    if (!pending.time) return refused(pending.time.error());
    if (!verifier_) return signed_item::unconfirmed(verifier_.error());
    const auto valid = signed_item::judge(pending.status, !group.pq_key.empty(), receipt::kFamily,
                                          policy_.require_hybrid);
    if (!valid) return refused(valid.error());
    auto signer = trust_.impl().confirm({.ed25519 = group.signer_pubkey, .ml_dsa = group.pq_key},
                                        *pending.time);
    if (!signer) return pass_on(signer);
    if (follows_chains_) {
      const auto chained =
          chains_.extend(group.signer_pubkey, {.hash = receipt::link_hash(group, pending.payload),
                                               .parent = group.parent,
                                               .group_id = group.group_id});
      if (!chained) return pass_on(chained);
    }
    return VerifiedReceipt{std::make_shared<const PublicKey>(std::move(*signer))};
  }

  // Makes this the group of the objects that follow. `group` is null only if it was unreadable.
  void follow(std::uint64_t place, const GroupReceipt* group,
              const Checked<VerifiedReceipt>& verdict) {
    if (group != nullptr && verdict) {
      group_ = AcceptedGroup{group->track_alias, group->group_id, group->root_hash,
                             group->leaf_count, *verdict};
      attendance_.begin(place, group->leaf_count);
      return;
    }
    const Rejection& cause = verdict.error();
    group_ = std::unexpected(Rejection{
        {Reason::group_not_accepted,
         fmt::format("its group is {} ({})", name_of(cause.verdict), name_of(cause.reason))},
        cause.verdict});
  }

  void verify_objects(std::span<const ReceiptItem> items, Verdicts& verdicts) {
    if (!group_) {
      verdicts.insert(verdicts.end(), items.size(), pass_on(group_));
      return;
    }
    proofs_.resize(items.size());
    leaves_.resize(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      const auto& object = std::get<ObjectReceipt>(items[i].receipt);
      proofs_[i] = {.index = object.object_id, .siblings = object.siblings};
      leaves_[i] = object.content_hash;
    }
    receipt::TreeHash::leaves(leaves_, leaves_);
    const auto statuses = checker_.check(proofs_, leaves_, group_->leaf_count, group_->root_hash);
    for (std::size_t i = 0; i < items.size(); ++i) {
      verdicts.push_back(conclude(std::get<ObjectReceipt>(items[i].receipt), statuses[i]));
    }
  }

  Checked<VerifiedReceipt> conclude(const ObjectReceipt& object, merkle::ProofStatus status) {
    if (object.track_alias != group_->track_alias || object.group_id != group_->group_id) {
      return refused(fail(Reason::group_mismatch,
                          "it is of group {} on track {}, but follows group {} on track {}",
                          object.group_id, object.track_alias, group_->group_id,
                          group_->track_alias)
                         .error());
    }
    if (object.leaf_index != object.object_id || object.direction_bits != object.object_id) {
      return refused({Reason::merkle_proof_invalid,
                      R"("object_id", "leaf_index" and "direction_bits" are not all the same)"});
    }
    if (status != merkle::ProofStatus::valid) {
      return refused(proof_error(status, object, group_->leaf_count));
    }
    attendance_.mark(object.object_id);
    return group_->verified;
  }

  Trust trust_;
  Policy policy_;
  Result<Verifier> verifier_;
  bool follows_chains_;
  signed_item::Chains chains_;
  // The last group, or else the verdict of every object.
  Checked<AcceptedGroup> group_ = refused({Reason::group_not_accepted, "no group comes before it"});
  Attendance attendance_;

  std::vector<PendingGroup> pending_;
  std::vector<merkle::Proof<ReceiptHash>> proofs_;
  std::vector<ReceiptHash> leaves_;
  merkle::ProofChecker<receipt::TreeHash> checker_;
};

ReceiptVerifier::ReceiptVerifier(Trust trust, Policy policy, ChainCheck chains)
    : impl_(std::make_unique<Impl>(std::move(trust), std::move(policy), chains)) {}
ReceiptVerifier::ReceiptVerifier(ReceiptVerifier&& other) noexcept = default;
ReceiptVerifier& ReceiptVerifier::operator=(ReceiptVerifier&& other) noexcept = default;
ReceiptVerifier::~ReceiptVerifier() = default;

Verdicts ReceiptVerifier::verify(std::span<const ReceiptItem> items) {
  Verdicts verdicts;
  verdicts.reserve(items.size());
  for (std::size_t done = 0; done < items.size(); done += kStride) {
    impl_->verify(items.subspan(done, std::min(kStride, items.size() - done)), verdicts);
  }
  return verdicts;
}

Completeness ReceiptVerifier::completeness() const { return impl_->completeness(); }

Checked<void> check_content(const ObjectReceipt& object, const ReceiptHash& given) {
  if (given == object.content_hash) return {};
  return refused({Reason::content_mismatch, "the content is not what was signed"});
}

}  // namespace twinseal
