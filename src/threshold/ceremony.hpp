// The public side of the key ceremony (ePrint 2026/013, Appendix D, with Pedersen's for FROST).
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "threshold/exchange.hpp"
#include "threshold/group.hpp"

namespace twinseal::settle::threshold {

struct CeremonyRound {
  enum : std::uint8_t {
    deal = 1,       // A `Deal`.
    open_coin,      // The coin.
    commit_values,  // A commitment to t_S, for each set that the sender leads.
    open_values,    // Each of those t_S.
    confirm,        // The group's id.
  };
};

using Coin = std::array<std::uint8_t, 32>;

struct Deal {
  // This checks its shape alone.
  static std::optional<Deal> parse(ByteView payload, const Size& size);
  [[nodiscard]] Bytes encode() const;

  Id coin_commitment{};
  // Each coefficient times the base point.
  std::vector<frost::Element> polynomial;
  frost::Proof proof{};
  // By seat: a packet (see packets.hpp), and nothing for the sender itself.
  std::vector<Bytes> packets;
};

class CeremonyLog final : public Exchange::Impl {
 public:
  explicit CeremonyLog(Plan plan);

  static CeremonyLog& of(const Ceremony& ceremony) {
    return static_cast<CeremonyLog&>(ceremony.impl());
  }

  [[nodiscard]] const Plan& plan() const override { return plan_; }

  [[nodiscard]] Id commit_to_coin(Seat seat, ByteView coin) const;
  [[nodiscard]] Id commit_to_value(Set set, ByteView value) const;

  // Each of these needs the rounds that it reads to be complete.

  [[nodiscard]] Deal deal(Seat seat) const;

  // R: all the coins, once each has opened its commitment.
  [[nodiscard]] Result<Bytes> coins() const;
  [[nodiscard]] mldsa::Seed rho(ByteView coins) const;

  [[nodiscard]] Id value_commitment(Set set) const;

  // From the first four rounds.
  [[nodiscard]] Result<Group> unconfirmed_group() const;

  // As `Ceremony::group`.
  [[nodiscard]] Result<Group> confirmed_group() const;

 private:
  [[nodiscard]] bool is_well_formed(std::size_t round, Seat sender,
                                    ByteView payload) const override;
  [[nodiscard]] std::size_t rounds_in_view(std::size_t round) const override { return round - 1; }

  // The set's entry, of `size` bytes, in its leader's message.
  [[nodiscard]] ByteView entry(std::size_t round, Set set, std::size_t size) const;

  Plan plan_;
};

}  // namespace twinseal::settle::threshold
