#include "threshold/contributor.hpp"

#include "threshold/files.hpp"
#include "threshold/hashing.hpp"
#include "threshold/packets.hpp"

namespace twinseal::settle::threshold {

Result<Bytes> Contributor::answer(std::size_t round) const {
  switch (round) {
    case CeremonyRound::deal:
      return deal();
    case CeremonyRound::open_coin:
      return coin();
    case CeremonyRound::commit_values:
    case CeremonyRound::open_values:
      return values(round);
    default: {
      const Result<Group> group = log_->unconfirmed_group();
      if (!group) return pass_on(group);
      return copy_of(group->id());
    }
  }
}

Result<std::unique_ptr<Share>> Contributor::share() const {
  Result<Group> group = log_->confirmed_group();
  if (!group) return pass_on(group);
  auto share = std::make_unique<Share>(std::move(*group), seat_);
  if (const auto gathered = gather(*log_->coins(), share->secrets); !gathered) {
    return pass_on(gathered);
  }
  if (const Result<void> fits = share->check(); !fits) return pass_on(fits);
  return share;
}

Bytes Contributor::coin() const { return copy_of(hash_of<sizeof(Coin)>("draw-coin", {seed_})); }

Result<Bytes> Contributor::deal() const {
  const Plan& plan = log_->plan();
  const Contribution own(seed_, plan.size());
  Result<std::vector<frost::Element>> polynomial = own.public_polynomial();
  if (!polynomial) return pass_on(polynomial);
  SecretArray<64> uniform;
  hash_into(uniform.expose(), "draw-proof", {seed_, plan.id(), little_endian(seat_)});
  Secret<frost::Scalar> nonce;
  frost::reduce(uniform.expose(), nonce.expose());
  const auto proof = frost::prove(own.polynomial().front(), nonce.expose(), plan.id(), seat_);
  if (!proof) return zero_scalar();

  Deal deal = {.coin_commitment = log_->commit_to_coin(seat_, coin()),
               .polynomial = std::move(*polynomial),
               .proof = *proof,
               .packets = std::vector<Bytes>(plan.size().parties)};
  for (const Seat to : log_->senders()) {
    if (to == seat_) continue;
    Packet packet;
    own.fill(to, sets_led(plan.size(), seat_, to), packet);
    Result<Bytes> sealed = seal_packet(packet, {plan.id(), seat_, to}, plan.members()[to]);
    if (!sealed) return sealed;
    deal.packets[to] = std::move(*sealed);
  }
  return deal.encode();
}

// Opens every packet that was sent to this seat, and adds its own.
Result<void> Contributor::gather(ByteView coins, ShareSecrets& secrets) const {
  const Plan& plan = log_->plan();
  for (const Seat from : log_->senders()) {
    const Deal deal = log_->deal(from);
    const std::vector<Set> sets = sets_led(plan.size(), from, seat_);
    Packet packet;
    if (from == seat_) {
      Contribution(seed_, plan.size()).fill(seat_, sets, packet);
    } else if (!open_packet(deal.packets[seat_], {plan.id(), from, seat_}, sets, *inbox_, packet)) {
      return log_->misbehaved(from, "sent this party secrets that do not open");
    }
    const std::optional<frost::Element> element = frost::times_base(packet.value.expose());
    if (!element || element != frost::evaluate_in_exponent(deal.polynomial, seat_)) {
      return log_->misbehaved(from, "sent this party a value that is not on its polynomial");
    }
    frost::add_to(secrets.scalar.expose(), packet.value.expose());
    for (const auto& [set, key] : packet.keys) {
      derive_set_seed(plan.id(), set, key.expose(), coins, secrets.seeds[set].expose());
    }
  }
  return {};
}

// Commits to the t_S that it leads or, once every other that it holds fits its commitment, opens
// them.
Result<Bytes> Contributor::values(std::size_t round) const {
  const Result<Bytes> coins = log_->coins();
  if (!coins) return coins;
  ShareSecrets secrets;
  if (const Result<void> gathered = gather(*coins, secrets); !gathered) return pass_on(gathered);

  const mldsa::PreparedKey matrix = matrix_of(log_->rho(*coins));
  const bool opening = round == CeremonyRound::open_values;
  std::string payload;
  for (const auto& [set, seed] : secrets.seeds) {
    const PackedRows value = public_value(matrix, seed.expose());
    const Id commitment = log_->commit_to_value(set, value);
    if (opening && commitment != log_->value_commitment(set)) {
      return log_->misbehaved(leader_of(set),
                              "committed to a public value that does not fit the secret it sent");
    }
    if (leader_of(set) == seat_) Writer(payload).bytes(opening ? ByteView(value) : commitment);
  }
  return copy_of(payload);
}

}  // namespace twinseal::settle::threshold
