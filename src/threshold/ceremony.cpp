#include "threshold/ceremony.hpp"

#include <algorithm>
#include <numeric>

#include "threshold/files.hpp"
#include "threshold/hashing.hpp"
#include "threshold/packets.hpp"

namespace twinseal::settle::threshold {
namespace {

std::vector<Seat> every_seat(const Plan& plan) {
  std::vector<Seat> seats(plan.size().parties);
  std::iota(seats.begin(), seats.end(), Seat{0});
  return seats;
}

}  // namespace

std::optional<Deal> Deal::parse(ByteView payload, const Size& size) {
  Reader in(payload);
  Deal deal = {.coin_commitment = in.array<sizeof(Id)>()};
  deal.polynomial.resize(size.threshold);
  for (frost::Element& coefficient : deal.polynomial) coefficient = in.array<sizeof coefficient>();
  deal.proof = {in.array<sizeof(frost::Element)>(), in.array<sizeof(frost::Scalar)>()};
  for (Seat seat = 0; seat < size.parties; ++seat) {
    const ByteView packet = in.sized();
    if (packet.size() > kMaxPacketSize) return std::nullopt;
    deal.packets.push_back(copy_of(packet));
  }
  if (!in.at_end()) return std::nullopt;
  return deal;
}

Bytes Deal::encode() const {
  std::string bytes;
  Writer out(bytes);
  out.bytes(coin_commitment);
  for (const frost::Element& coefficient : polynomial) out.bytes(coefficient);
  out.bytes(proof.r).bytes(proof.s);
  for (const Bytes& packet : packets) out.sized(packet);
  return copy_of(bytes);
}

CeremonyLog::CeremonyLog(Plan plan)
    : Impl(FileKind::ceremony_message, plan.id(), every_seat(plan)), plan_(std::move(plan)) {}

bool CeremonyLog::is_well_formed(std::size_t round, Seat sender, ByteView payload) const {
  const std::size_t led = sets_led(plan_.size(), sender, sender).size();
  switch (round) {
    case CeremonyRound::deal: {
      const std::optional<Deal> deal = Deal::parse(payload, plan_.size());
      return deal && deal->packets[sender].empty() &&
             std::ranges::all_of(deal->polynomial, frost::is_element) &&
             frost::verify(deal->proof, deal->polynomial.front(), id(), sender);
    }
    case CeremonyRound::open_coin:
      return payload.size() == sizeof(Coin);
    case CeremonyRound::commit_values:
      return payload.size() == led * sizeof(Id);
    case CeremonyRound::open_values:
      return are_packed_rows(payload, led);
    default:
      return payload.size() == sizeof(Id);
  }
}

Id CeremonyLog::commit_to_coin(Seat seat, ByteView coin) const {
  return hash_of("dkg-coin", {id(), little_endian(seat), coin});
}

Id CeremonyLog::commit_to_value(Set set, ByteView value) const {
  return hash_of("dkg-pub", {id(), little_endian(set), value});
}

Deal CeremonyLog::deal(Seat seat) const {
  return *Deal::parse(payload(CeremonyRound::deal, seat), plan_.size());
}

Result<Bytes> CeremonyLog::coins() const {
  Bytes coins;
  for (const Seat seat : senders()) {
    const ByteView coin = payload(CeremonyRound::open_coin, seat);
    if (commit_to_coin(seat, coin) != deal(seat).coin_commitment) {
      return misbehaved(seat, "revealed another coin than it had committed to");
    }
    coins.insert(coins.end(), coin.begin(), coin.end());
  }
  return coins;
}

mldsa::Seed CeremonyLog::rho(ByteView coins) const {
  return hash_of<sizeof(mldsa::Seed)>("dkg-rho", {id(), coins});
}

ByteView CeremonyLog::entry(std::size_t round, Set set, std::size_t size) const {
  const Seat leader = leader_of(set);
  const std::vector<Set> led = sets_led(plan_.size(), leader, leader);
  return payload(round, leader).subspan((std::ranges::find(led, set) - led.begin()) * size, size);
}

Id CeremonyLog::value_commitment(Set set) const {
  return Reader(entry(CeremonyRound::commit_values, set, sizeof(Id))).array<sizeof(Id)>();
}

Result<Group> CeremonyLog::unconfirmed_group() const {
  const Result<Bytes> all_coins = coins();
  if (!all_coins) return pass_on(all_coins);
  PublicValues values;
  for (const Set set : secret_sets(plan_.size())) {
    const ByteView value = entry(CeremonyRound::open_values, set, kPackedRowsSize);
    if (commit_to_value(set, value) != value_commitment(set)) {
      return misbehaved(leader_of(set), "revealed another public value than it had committed to");
    }
    std::ranges::copy(value, values[set].begin());
  }

  std::vector<std::vector<frost::Element>> terms(plan_.size().threshold);
  for (const Seat seat : senders()) {
    const Deal dealt = deal(seat);
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i].push_back(dealt.polynomial[i]);
  }
  std::vector<frost::Element> polynomial(terms.size());
  std::ranges::transform(terms, polynomial.begin(), [](const std::vector<frost::Element>& each) {
    return frost::sum_of(each).value_or(frost::Element{});
  });
  Result<Group> group = make_group(plan_, false, rho(*all_coins), values, polynomial);
  if (group) return group;
  return fail(Reason::misbehaved, "a member chose its polynomial to cancel the others': {}",
              group.error().message);
}

Result<Group> CeremonyLog::confirmed_group() const {
  if (const Result<void> complete = check_complete(rounds()); !complete) return pass_on(complete);
  Result<Group> group = unconfirmed_group();
  if (!group) return group;
  for (const Seat seat : senders()) {
    if (!std::ranges::equal(payload(CeremonyRound::confirm, seat), group->id())) {
      return misbehaved(seat, "confirmed another group than these messages make");
    }
  }
  return group;
}

Ceremony::Ceremony(Plan plan) : Exchange(std::make_unique<CeremonyLog>(std::move(plan))) {}

const Plan& Ceremony::plan() const noexcept { return impl().plan(); }

Result<Group> Ceremony::group() const { return CeremonyLog::of(*this).confirmed_group(); }

}  // namespace twinseal::settle::threshold
