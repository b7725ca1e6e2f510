// Making blocks as one of several validators. docs/operating.md gives the steps, and why they are
// safe: a validator signs one header at each height, and two quorums share an honest validator.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "node/order.hpp"
#include "node/peers.hpp"

namespace twinseal::settle::ledger {

// One thread runs it, and another may stop it.
class Cluster {
 public:
  Cluster(Desk& desk, Machine& machine, const SigningKey& key, Board& board,
          std::vector<std::unique_ptr<Link>> links, const std::vector<http::Address>& etcd);

  // Returns when the desk closes.
  [[nodiscard]] Result<void> run();
  // Ends the calls that it is waiting on.
  void stop();

 private:
  // A peer that is within reach, as it stood at the start of this step.
  struct Neighbour {
    Link* link;
    std::shared_ptr<const Stance> stance;
    std::optional<std::uint16_t> seat;
  };

  struct PeerVote {
    Vote vote;
    bool holds = false;
  };

  struct Offer {
    Attempt attempt;
    std::shared_ptr<const Proposal> proposal;
    Header header;
    Clock::time_point made;
    bool replicated = false;
  };

  // All that is forgotten when a block becomes final.
  struct Contest {
    // What the machine has pending.
    std::shared_ptr<const Proposal> applied;
    std::optional<Hash> choice;
    // Proposals that are passed over until then.
    std::map<Hash, Clock::time_point> shunned;
    std::map<const Link*, PeerVote> votes;
    // The last echo of each peer that made this validator read etcd.
    std::map<const Link*, Hash> echoes;
    std::optional<Clock::time_point> first_vote;
    std::optional<Clock::time_point> first_wish;
    std::optional<Clock::time_point> first_activity;
    std::optional<Clock::time_point> first_behind;
  };

  // Those that return a flag say whether there is more to do at once.
  Result<bool> step();
  void note_if_seatless();
  void look_around();
  void report();
  Result<bool> catch_up();
  void distrust(const Neighbour& peer, const Error& cause);
  Result<void> conclude(const FinalBlock& made);
  Result<bool> vote_and_count();

  // cluster_choice.cpp: which proposal this validator backs.
  Result<std::optional<Hash>> choose();
  std::vector<Hash> favourites() const;
  bool is_timely(const Hash& digest, Seconds time) const;
  Result<bool> adopt(const Hash& digest);
  Result<std::optional<std::string>> obtain(const Hash& digest);

  // cluster_offer.cpp: its own proposals.
  Result<bool> propose();
  Result<bool> make_offer();
  Result<bool> reject(Attempt attempt);
  void withdraw_offer();
  [[nodiscard]] bool is_my_turn();
  void lap(Step step);

  [[nodiscard]] std::uint64_t height() const { return machine_->tip().height + 1; }
  [[nodiscard]] bool has_voted() const { return vote_ && vote_->header.height >= height(); }
  // Whether this validator, if it has a seat, and the seated peers that pass `test` are a quorum.
  [[nodiscard]] bool is_quorum(const std::function<bool(const Neighbour&)>& test) const;

  Desk* desk_;
  Machine* machine_;
  const SigningKey* key_;
  Board* board_;
  std::vector<std::unique_ptr<Link>> links_;
  Order order_;

  std::vector<Neighbour> neighbours_;
  std::optional<std::uint16_t> seat_;
  std::optional<Vote> vote_;
  std::optional<Offer> offer_;
  Contest contest_;
  // Peers that failed to give what they claimed to have, and until when they are not asked again.
  std::map<const Link*, Clock::time_point> unreliable_;
};

// Whether `span` has passed since the first call with this `start`.
[[nodiscard]] inline bool has_lasted(std::optional<Clock::time_point>& start,
                                     Clock::duration span) {
  if (!start) start = Clock::now();
  return Clock::now() - *start >= span;
}

}  // namespace twinseal::settle::ledger
