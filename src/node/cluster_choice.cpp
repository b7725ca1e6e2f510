// Which proposal a validator backs.
#include <algorithm>

#include <twinseal/settle/ledger/forms.hpp>

#include "node/cluster.hpp"

namespace twinseal::settle::ledger {
namespace {

using namespace std::chrono_literals;

constexpr auto kOrderLifetime = 500ms;
constexpr auto kSecondLook = 500ms;
// How long votes may wait for a certificate before they count for more than etcd's order.
constexpr auto kRally = 2s;

}  // namespace

// In this order: what it has signed; what others have signed, if that is not being finished; the
// valid proposal of the lowest round.
Result<std::optional<Hash>> Cluster::choose() {
  // etcd is not watched: the proposer's echo says when there is something to read.
  const bool news = std::ranges::any_of(neighbours_, [&](const Neighbour& peer) {
    const std::optional<Hash>& echo = peer.stance->echo;
    return peer.stance->height == height() && echo &&
           std::ranges::count(order_.digests(), *echo) == 0 &&
           std::exchange(contest_.echoes[peer.link], *echo) != *echo;
  });
  if (news || order_.age() > kOrderLifetime) order_.refresh();

  std::vector<Hash> candidates = favourites();
  if (candidates.empty()) contest_.first_vote.reset();
  if (!has_lasted(contest_.first_vote, kRally)) candidates.clear();
  candidates.insert(candidates.end(), order_.digests().begin(), order_.digests().end());
  if (has_voted()) candidates = {vote_->digest};

  for (const Hash& digest : candidates) {
    const Result<bool> valid = adopt(digest);
    if (!valid) return pass_on(valid);
    if (*valid) return digest;
  }
  return std::nullopt;
}

// Those with the most votes first, and the same order everywhere.
std::vector<Hash> Cluster::favourites() const {
  std::map<Hash, int> counts;
  for (const auto& [link, examined] : contest_.votes) {
    if (examined.holds) ++counts[examined.vote.digest];
  }
  std::vector<Hash> digests;
  digests.reserve(counts.size());
  for (const auto& [digest, count] : counts) digests.push_back(digest);
  std::ranges::stable_sort(digests, std::greater(),
                           [&](const Hash& digest) { return counts[digest]; });
  return digests;
}

// An old proposal is still finished if too many have signed it for any other to become final.
bool Cluster::is_timely(const Hash& digest, Seconds time) const {
  if (desk_->is_early(time)) return false;
  if (!desk_->is_stale(time) || has_voted()) return true;
  const std::size_t votes = std::ranges::count_if(contest_.votes, [&](const auto& entry) {
    return entry.second.holds && entry.second.vote.digest == digest;
  });
  return votes + machine_->validators().threshold() > machine_->validators().size();
}

// Makes a proposal the machine's pending block, if it can be had and is valid. One that is invalid
// is so for every validator. One that is missing or untimely is looked at again.
Result<bool> Cluster::adopt(const Hash& digest) {
  if (contest_.applied && contest_.applied->digest == digest)
    return is_timely(digest, machine_->pending()->block.header.time);
  Clock::time_point& shunned = contest_.shunned[digest];
  if (Clock::now() < shunned) return false;

  Result<std::optional<std::string>> bytes = obtain(digest);
  if (!bytes) return pass_on(bytes);
  shunned = Clock::now() + kSecondLook;
  if (!*bytes) return false;
  const Result<Block> block = decode<Block>(bytes_of(**bytes));
  if (block && !is_timely(digest, block->header.time)) return false;

  contest_.applied.reset();
  Result<void> valid = block ? machine_->apply(*block) : pass_on(block);
  if (valid && !block->certificate.empty())
    valid = fail(Reason::invalid_block, "it has a certificate");
  if (!valid) {
    if (is_local(valid.error().reason)) return pass_on(valid);
    shunned = Clock::time_point::max();
    desk_->log(fmt::format("skipping the proposal {}: {}", to_hex(digest), valid.error().message));
    return false;
  }
  shunned = {};
  contest_.applied =
      std::make_shared<const Proposal>(Proposal{height(), digest, std::move(**bytes)});
  return true;
}

Result<std::optional<std::string>> Cluster::obtain(const Hash& digest) {
  Result<std::optional<std::string>> own = desk_->archive().proposal(height(), digest);
  if (!own || *own) return own;
  for (const Neighbour& peer : neighbours_) {
    if (Clock::now() < unreliable_[peer.link]) continue;
    Result<std::string> bytes = peer.link->fetch_proposal(height(), digest);
    if (bytes) return std::move(*bytes);
    if (bytes.error().reason != Reason::not_found) distrust(peer, bytes.error());
  }
  return std::nullopt;
}

}  // namespace twinseal::settle::ledger
