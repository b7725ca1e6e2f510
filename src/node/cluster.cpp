// The loop, catching up, voting, and making a certificate.
#include "node/cluster.hpp"

#include <algorithm>

namespace twinseal::settle::ledger {
namespace {

using namespace std::chrono_literals;

// Everything urgent rings. This is for the time-outs.
constexpr auto kClusterTick = 50ms;
// A peer that is ahead by the block in hand means that the last shares are on their way.
constexpr auto kCatchUpGrace = 40ms;
constexpr auto kDistrust = 10s;
constexpr auto kStall = 5s;
constexpr std::uint64_t kFarBehind = 16;
constexpr std::uint64_t kTrimEvery = 64;

}  // namespace

Cluster::Cluster(Desk& desk, Machine& machine, const SigningKey& key, Board& board,
                 std::vector<std::unique_ptr<Link>> links, const std::vector<http::Address>& etcd)
    : desk_(&desk),
      machine_(&machine),
      key_(&key),
      board_(&board),
      links_(std::move(links)),
      order_(desk.genesis().hash(), etcd) {}

void Cluster::stop() {
  order_.stop();
  for (const auto& link : links_) link->stop();
}

Result<void> Cluster::run() {
  Result<std::optional<Vote>> last = desk_->archive().vote();
  if (!last) return pass_on(last);
  vote_ = std::move(*last);
  order_.turn_to(height());
  note_if_seatless();
  while (!desk_->work().closed()) {
    const std::uint64_t seen = desk_->work().rings();
    const Result<bool> more = step();
    if (!more) return pass_on(more);
    if (!*more) desk_->work().wait(seen, Clock::now() + kClusterTick);
  }
  return {};
}

// It is no fault in a newcomer, but nothing else would give away a wrong key file.
void Cluster::note_if_seatless() {
  if (machine_->validators().seat_of(key_->public_key())) return;
  desk_->log(fmt::format("the key {} has no seat in epoch {}, so this node signs nothing",
                         key_->public_key().fingerprint(), machine_->profile().epoch));
}

Result<bool> Cluster::step() {
  look_around();
  if (const Result<bool> moved = catch_up(); !moved || *moved) return moved;

  const Result<std::optional<Hash>> choice = choose();
  if (!choice) return pass_on(choice);
  contest_.choice = *choice;
  const bool waiting = offer_ || desk_->has_work(*machine_);
  board_->post({height(), static_cast<std::uint8_t>(waiting), contest_.choice, vote_});
  if (!waiting && !contest_.choice) contest_.first_activity = contest_.first_wish = std::nullopt;
  report();
  if (contest_.choice) return vote_and_count();
  return waiting ? propose() : false;
}

void Cluster::look_around() {
  const Validators& validators = machine_->validators();
  seat_ = validators.seat_of(key_->public_key());
  neighbours_.clear();
  for (const auto& link : links_) {
    std::shared_ptr<const Stance> stance = link->stance();
    if (!stance) continue;
    std::optional<std::uint16_t> seat = validators.seat_named(link->name());
    if (seat == seat_) seat.reset();
    neighbours_.push_back({link.get(), stance, seat});

    const std::optional<Vote>& vote = stance->vote;
    if (!vote || vote->header.height != height() || vote->share.seat != seat) continue;
    auto& [known, holds] = contest_.votes[link.get()];
    if (known != *vote) {
      known = *vote;
      holds = validators.verify(vote->header, vote->share).has_value();
    }
  }
}

bool Cluster::is_quorum(const std::function<bool(const Neighbour&)>& test) const {
  const auto others = std::ranges::count_if(
      neighbours_, [&](const Neighbour& peer) { return peer.seat && test(peer); });
  return others + (seat_ ? 1 : 0) >= machine_->validators().threshold();
}

void Cluster::report() {
  const Validators& validators = machine_->validators();
  if (!is_quorum([](const Neighbour& /*peer*/) { return true; })) {
    desk_->report(fmt::format("fewer than {} of the {} validators are within reach",
                              validators.threshold(), validators.size()));
  } else if (!order_.trouble().empty()) {
    desk_->report(order_.trouble());
  } else if (has_lasted(contest_.first_activity, kStall)) {
    desk_->report(fmt::format(
        "the validators do not agree on block {}: compare their clocks, and what etcd tells each{}",
        height(),
        has_voted() ? fmt::format(". This one has signed the proposal {}", to_hex(vote_->digest))
                    : ""));
  } else {
    desk_->report("");
  }
}

Result<bool> Cluster::catch_up() {
  for (const Neighbour& peer : neighbours_) {
    if (peer.stance->height <= height() || Clock::now() < unreliable_[peer.link]) continue;
    if (contest_.choice && !has_lasted(contest_.first_behind, kCatchUpGrace)) break;
    const Result<Block> block = peer.link->fetch_block(height());
    const Result<FinalBlock> made = block ? machine_->follow(*block) : pass_on(block);
    if (made) {
      if (const Result<void> kept = conclude(*made); !kept) return pass_on(kept);
      if (peer.stance->height > height() + kFarBehind) desk_->report("it is catching up");
      return true;
    }
    if (block && is_local(made.error().reason)) return pass_on(made);
    if (machine_->pending() == nullptr) contest_.applied.reset();
    distrust(peer, made.error());
  }
  return false;
}

void Cluster::distrust(const Neighbour& peer, const Error& cause) {
  unreliable_[peer.link] = Clock::now() + kDistrust;
  desk_->log(fmt::format("the validator {} did not give block {}: {}", peer.link->name(), height(),
                         cause.message));
}

// The echoes bind nobody. They keep validators from spending their one signature on a block that
// too few others can sign, as they would if etcd showed two orders.
Result<bool> Cluster::vote_and_count() {
  const Header header = machine_->pending()->block.header;
  const auto echoes = [&](const Neighbour& peer) { return peer.stance->echo == contest_.choice; };
  if (seat_ && !has_voted() && is_quorum(echoes) && !desk_->is_early(header.time)) {
    lap(Step::agree);
    Result<Share> share = machine_->validators().sign(header, *key_);
    if (!share) return pass_on(share);
    Vote vote{*contest_.choice, header, std::move(*share)};
    if (const auto kept = desk_->archive().keep_vote(vote, contest_.applied->bytes); !kept)
      return pass_on(kept);
    vote_ = std::move(vote);
    lap(Step::sign);
    return true;
  }

  Certificate certificate;
  if (vote_ && vote_->header == header && vote_->share.seat == seat_)
    certificate.push_back(vote_->share);
  for (const auto& [link, examined] : contest_.votes) {
    if (examined.holds && examined.vote.header == header)
      certificate.push_back(examined.vote.share);
  }
  const std::uint16_t threshold = machine_->validators().threshold();
  if (certificate.size() < threshold) return false;
  std::ranges::sort(certificate, {}, &Share::seat);
  certificate.resize(threshold);
  lap(Step::certify);
  if (const Result<void> kept = conclude(machine_->commit(std::move(certificate))); !kept)
    return pass_on(kept);
  return true;
}

Result<void> Cluster::conclude(const FinalBlock& made) {
  if (const Result<void> kept = desk_->publish(made); !kept) return kept;
  const Header& header = made.block.header;
  if (offer_ && offer_->header == header) {
    desk_->metrics().lap(Step::store, offer_->attempt.lap);
    if (const Result<void> told = desk_->answer(offer_->attempt, &made); !told) return told;
    offer_->attempt = {};
  }
  withdraw_offer();
  contest_ = {};
  order_.turn_to(height());
  if (made.next_profile) note_if_seatless();

  // etcd forgets a height once every validator has passed it.
  if (header.height % kTrimEvery == 0 && neighbours_.size() == links_.size()) {
    std::uint64_t lowest = header.height;
    for (const Neighbour& peer : neighbours_) lowest = std::min(lowest, peer.stance->height);
    order_.erase_below(lowest);
  }
  return {};
}

}  // namespace twinseal::settle::ledger
