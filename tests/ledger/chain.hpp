// A ledger of two state machines, whose keys follow from their names.
#pragma once

#include <gtest/gtest.h>

#include <limits>
#include <map>
#include <string>
#include <vector>

#include <twinseal/settle/ledger/forms.hpp>

#include "authority/fixture.hpp"
#include "ledger/machine.hpp"
#include "ledger/model.hpp"
#include "ledger/page.hpp"

namespace twinseal::settle::ledger::tests {

using Requests = std::vector<SignedTransaction>;
using Names = std::vector<std::string>;
using Movements = std::vector<Movement>;

inline constexpr std::uint64_t kMost = std::numeric_limits<std::uint64_t>::max();
inline constexpr Seconds kFar = 1'000'000;

Bytes secret_named(const std::string& name, Suite suite);
const SigningKey& key_named(const std::string& name, Suite suite = Suite::composite);

// Its seats are the prefix and 1, 2 and so on.
Roster a_roster(const std::string& prefix, std::uint16_t threshold, std::size_t size,
                Suite suite = Suite::composite);

// Four of the validators v1 to v5 certify, and two of g1 to g3 govern.
Charter a_charter(Mode mode = Mode::on);

// By the first `count` seats.
Certificate certify(const Hash& genesis, const Profile& profile, const Header& header,
                    std::size_t count);

// A block is proposed by one machine, applied by the other, and held against the model and the
// page.
class Chain {
 public:
  explicit Chain(const Charter& charter = a_charter());

  // Enrols alice, bob, carol and mint, which issues BOND and CASH, and starts the venues pit and
  // ring. Alice and bob get 1,000 of each asset.
  void open_market();

  // A party's first key is its name and ".1".
  [[nodiscard]] KeyRecord record(const std::string& party, const std::string& key,
                                 std::optional<Suite> of = {}) const;
  [[nodiscard]] Enrol enrolment(const KeyRecord& record) const;
  [[nodiscard]] Enrol enrolment(const std::string& party) const;
  [[nodiscard]] Rotate rotation(const std::string& old_key, const std::string& new_key,
                                std::optional<Suite> of = {}) const;
  [[nodiscard]] NewEpoch next_epoch() const;

  // With its parties' next numbers.
  [[nodiscard]] Transaction draft(Body body);
  // Whatever the transaction is, and whether or not that signer has any business with it.
  [[nodiscard]] Signature signature(const Transaction& transaction, const Signer& signer,
                                    std::optional<Suite> of = {}) const;
  [[nodiscard]] SignedTransaction signed_by(const Transaction& transaction,
                                            const std::vector<Signer>& signers) const;
  // By each participant's first key, or by just enough seats.
  [[nodiscard]] SignedTransaction sign(const Transaction& transaction) const;
  [[nodiscard]] SignedTransaction request(Body body) { return sign(draft(std::move(body))); }

  // Makes a block at `time`, if anything is admitted or due. Each fate is "settled", the reason of
  // a refusal, "rejected: " and a reason, or "left" for want of room.
  Names submit(const Requests& candidates);
  std::string fate(const SignedTransaction& candidate) { return submit({candidate}).at(0); }
  std::string run(Body body) { return fate(request(std::move(body))); }
  // Throws unless it settles, and gives its id.
  Hash settle(Body body);
  void settle_all(const std::vector<Body>& bodies);

  // These two leave the machines as they were.
  [[nodiscard]] std::optional<Block> rehearse(const Requests& candidates);
  [[nodiscard]] Result<void> judge(const Block& block);

  // Replaces the proposer with a machine that has only the committed rows and the last header.
  [[nodiscard]] Result<void> restore();
  // Both machines go on as if the last block had left this row.
  void rewrite(const std::string& name, const std::string& value);

  [[nodiscard]] const Movements& moved() const {
    return blocks.back().entries.back().outcome.movements;
  }
  [[nodiscard]] Block certified(std::uint64_t height) const;
  [[nodiscard]] Receipt receipt(std::uint64_t height, std::uint32_t index) const;

  const Genesis genesis;
  const Suite suite;
  Seconds time = kNow;
  std::vector<Block> blocks;
  // Of each block, and then of the next.
  std::vector<Profile> profiles;
  page::Rows rows;
  model::State model;
  // The model knows few of the registry's refusals.
  bool modelled = true;

 private:
  void check(const Block& block);
  [[nodiscard]] Result<Machine> resumed() const;

  std::map<std::string, std::uint64_t, std::less<>> drafted_;
  Machine proposer_;
  Machine follower_;
};

struct Market : Chain {
  explicit Market(const Charter& charter = a_charter()) : Chain(charter) { open_market(); }
};

inline Reserve selling(Amount quantity, Price limit = {1, 1}, Seconds until = kFar) {
  return {"alice", "pit", Side::sell, "BOND", quantity, "CASH", limit, until};
}

inline Reserve buying(Amount quantity, Price limit = {1, 1}, Seconds until = kFar) {
  return {"bob", "pit", Side::buy, "BOND", quantity, "CASH", limit, until};
}

inline Transfer a_transfer(Amount amount = 1) { return {"alice", "bob", "CASH", amount}; }
inline Dvp a_dvp() { return {"alice", "bob", "BOND", 10, "CASH", 25}; }

}  // namespace twinseal::settle::ledger::tests
