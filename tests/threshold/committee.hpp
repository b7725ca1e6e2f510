// Parties in scratch folders, and the means to make them lie.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <twinseal/settle/threshold.hpp>

#include "keylog/fixture.hpp"
#include "support/results.hpp"
#include "threshold/files.hpp"
#include "threshold/message.hpp"
#include "threshold/share.hpp"
#include "threshold/vault.hpp"

namespace twinseal::settle::threshold {

namespace fs = std::filesystem;
using test::fails_with;
using test::must;
using Messages = std::vector<Bytes>;
using Seats = std::vector<Seat>;
using Edit = std::function<void(Bytes&)>;

inline constexpr Seat kAlice = 0;
inline constexpr Seat kBob = 1;
inline constexpr Seat kCarol = 2;
inline constexpr Seat kDave = 3;
inline constexpr std::array<std::string_view, 4> kNames = {"alice", "bob", "carol", "dave"};
inline constexpr std::string_view kText = "pay 15722";

class NeedsMlKem : public testing::Test {
 protected:
  void SetUp() override;
};

Bytes file_at(const fs::path& path);
void put_file(const fs::path& path, ByteView contents);

Bytes payload_of(ByteView message);
Messages operator+(Messages first, const Messages& second);

// Overwrites some of `bytes`.
void put_at(Bytes& bytes, std::size_t offset, ByteView part);

bool verifies(const Group& group, ByteView signature, std::string_view text = kText);
std::unique_ptr<Share> share_in(const Vault& vault, const Id& group);

// Whether one of many tries gives a signature. Any failure but bad luck is thrown.
bool eventually_signs(const Group& group, const std::function<Result<Bytes>()>& try_once);

template <class Log>
Log having(Log log, const Messages& messages) {
  for (const Bytes& message : messages) must(log.add(message));
  return log;
}

// The message that must be due.
template <class Log>
Bytes next_of(Party& party, Log& log) {
  return must(party.advance(log)).value();
}

// All that a party sends before it waits or refuses.
template <class Log>
Messages all_from(Party& party, Log& log) {
  Messages sent;
  for (auto next = party.advance(log); next && *next; next = party.advance(log)) {
    sent.push_back(**next);
  }
  return sent;
}

class Committee {
 public:
  Committee(std::size_t threshold, std::size_t parties);

  Party& operator[](Seat seat) { return parties_.at(seat); }
  [[nodiscard]] const Plan& plan() const { return *plan_; }
  [[nodiscard]] fs::path path(Seat seat) const { return folder_ / kNames.at(seat); }
  [[nodiscard]] Vault vault(Seat seat) const { return must(Vault::open(path(seat), {})); }

  // A copy of a party's folder as it is now, which nobody should ever make.
  [[nodiscard]] fs::path clone(Seat seat);

  // Runs an honest ceremony, and gives its messages by round and seat.
  Messages make_key();
  [[nodiscard]] const Group& group() const { return group_.value(); }

  // With the most slots, unless they are given.
  [[nodiscard]] Proposal propose(Seats signers, std::uint32_t slots = 0) const;
  [[nodiscard]] Attempt open(const Proposal& proposal, const Messages& messages = {}) const;

  // Runs an honest attempt, and gives its messages by round and seat.
  Messages answer(const Proposal& proposal);

  [[nodiscard]] Bytes signed_by(Seat seat, const Heading& heading, const Id& view,
                                ByteView payload) const;

  // With another payload, which its sender has signed.
  [[nodiscard]] Bytes altered(ByteView message, const Edit& edit) const;

 private:
  test::Folder folder_;
  std::vector<Party> parties_;
  std::optional<Plan> plan_;
  std::optional<Group> group_;
  std::size_t clones_ = 0;
};

// Two of three, with a key. Alice is honest, and Bob has a second copy of his folder to lie with.
class WithKey : public NeedsMlKem {
 protected:
  static constexpr std::uint32_t kSlots = 3;

  void SetUp() override;

  Committee& committee() { return *committee_; }
  Party& alice() { return committee()[kAlice]; }
  Party& bob() { return committee()[kBob]; }
  Party& other_bob() { return *other_bob_; }
  const Group& group() { return committee().group(); }
  Proposal propose(std::uint32_t slots = kSlots) {
    return committee().propose({kAlice, kBob}, slots);
  }
  Attempt open(const Proposal& proposal, const Messages& messages = {}) {
    return committee().open(proposal, messages);
  }

  // All that a party sends once it has approved, given these messages.
  Messages replies(Party& party, const Proposal& proposal, const Messages& messages = {});

  std::uint64_t slots_answered() { return must(alice().holding(group().id())).slots_answered; }

 private:
  std::optional<Committee> committee_;
  std::optional<Party> other_bob_;
};

}  // namespace twinseal::settle::threshold
