// A validator's own proposals: made in its turn, stored by a quorum, and then put to etcd.
#include <algorithm>

#include <twinseal/settle/ledger/forms.hpp>

#include "node/cluster.hpp"

namespace twinseal::settle::ledger {
namespace {

using namespace std::chrono_literals;

// How long a validator defers to one whose turn it is.
constexpr auto kCourtesy = 500ms;
// After this an offer is made anew, so that its time stays near the clock's.
constexpr auto kOfferLifetime = 10s;

}  // namespace

Result<bool> Cluster::propose() {
  if (offer_ && Clock::now() - offer_->made > kOfferLifetime) withdraw_offer();
  if (!offer_) {
    // Otherwise this validator may be behind, and would reject by a state that is stale. A lower
    // height proves nothing: a peer shows 0 while it starts.
    const bool current =
        is_quorum([&](const Neighbour& peer) { return peer.stance->height == height(); });
    if (!current || !order_.trouble().empty() || has_voted() ||
        desk_->is_early(machine_->tip().time) || !is_my_turn()) {
      return false;
    }
    return make_offer();
  }

  const Hash& digest = offer_->proposal->digest;
  if (!is_quorum([&](const Neighbour& peer) { return peer.link->has_stored(digest); }))
    return false;
  if (!std::exchange(offer_->replicated, true)) lap(Step::replicate);
  if (std::ranges::count(order_.digests(), digest) > 0) return false;
  order_.claim(digest);
  lap(Step::order);
  return order_.trouble().empty();
}

// Turns only save work, and give every validator's clients a share: etcd decides.
bool Cluster::is_my_turn() {
  const std::size_t seats = machine_->validators().size();
  const auto rank_of = [&](std::optional<std::uint16_t> seat) {
    return seat ? (*seat + seats - height() % seats) % seats : seats;
  };
  const bool outranked = std::ranges::any_of(neighbours_, [&](const Neighbour& peer) {
    return peer.stance->waiting != 0 && peer.stance->height + 1 >= height() &&
           rank_of(peer.seat) < rank_of(seat_);
  });
  return !outranked || has_lasted(contest_.first_wish, kCourtesy);
}

Result<bool> Cluster::make_offer() {
  contest_.applied.reset();
  Attempt attempt = desk_->propose(*machine_);
  const Draft* const draft = machine_->pending();
  if (draft == nullptr) return reject(std::move(attempt));

  const Bytes bytes = encode(draft->block);
  const auto proposal = std::make_shared<const Proposal>(
      Proposal{height(), hash_of(domain::kProposal, bytes), std::string(text_of(bytes))});
  contest_.applied = proposal;
  offer_ = Offer{std::move(attempt), proposal, draft->block.header, Clock::now()};
  for (const auto& link : links_) link->offer(proposal);
  if (const auto kept = board_->keep("", height(), proposal->bytes); !kept) return pass_on(kept);
  return true;
}

// No block will vouch for these rejections, so etcd is asked whether one has overtaken them.
Result<bool> Cluster::reject(Attempt attempt) {
  const std::size_t known = order_.digests().size();
  order_.refresh();
  if (!order_.trouble().empty() || order_.digests().size() != known) {
    desk_->retry(std::move(attempt));
    return true;
  }
  if (const Result<void> told = desk_->answer(attempt, nullptr); !told) return pass_on(told);
  contest_.first_activity.reset();
  return true;
}

void Cluster::withdraw_offer() {
  if (!offer_) return;
  desk_->retry(std::move(offer_->attempt));
  offer_.reset();
  for (const auto& link : links_) link->offer(nullptr);
}

void Cluster::lap(Step step) {
  if (offer_ && contest_.applied && contest_.applied->digest == offer_->proposal->digest) {
    desk_->metrics().lap(step, offer_->attempt.lap);
  }
}

}  // namespace twinseal::settle::ledger
