#include "threshold/dealing.hpp"

#include "threshold/files.hpp"
#include "threshold/hashing.hpp"
#include "threshold/packets.hpp"

namespace twinseal::settle::threshold {
namespace {

// A dealer has no seat, so a packet from one goes from its recipient's seat to the same.
Route dealt_route(const Group& group, Seat seat) { return {group.id(), seat, seat}; }

Result<Group> deal_group(const Plan& plan, const Contribution& dealer) {
  mldsa::Seed rho{};
  random_bytes(rho);
  const mldsa::PreparedKey matrix = matrix_of(rho);
  Packet everything;
  dealer.fill(0, secret_sets(plan.size()), everything);
  PublicValues values;
  for (const auto& [set, key] : everything.keys) {
    Secret<mldsa::Hash> seed;
    derive_set_seed(plan.id(), set, key.expose(), {}, seed.expose());
    values[set] = public_value(matrix, seed.expose());
  }
  const Result<std::vector<frost::Element>> polynomial = dealer.public_polynomial();
  return polynomial ? make_group(plan, true, rho, values, *polynomial) : pass_on(polynomial);
}

}  // namespace

Result<Dealing> Dealing::deal_knowing_the_key(const Plan& plan) {
  SecretArray<64> seed;
  random_bytes(seed.expose());
  const Contribution dealer(seed.expose(), plan.size());
  Result<Group> group = deal_group(plan, dealer);
  if (!group) return pass_on(group);
  Dealing dealing = {.group = std::move(*group)};
  for (Seat seat = 0; seat < plan.size().parties; ++seat) {
    Packet packet;
    dealer.fill(seat, sets_held(plan.size(), seat), packet);
    Result<Bytes> sealed =
        seal_packet(packet, dealt_route(dealing.group, seat), plan.members()[seat]);
    if (!sealed) return pass_on(sealed);
    dealing.sealed_shares.push_back(std::move(*sealed));
  }
  return dealing;
}

Result<Dealing> Dealing::parse(ByteView contents) {
  Result<Reader> in = read_file_header(contents, FileKind::dealing);
  if (!in) return pass_on(in);
  const ByteView group_bytes = in->sized();
  if (!in->ok()) return damaged(FileKind::dealing);
  Result<Group> group = Group::parse(group_bytes);
  if (!group) return pass_on(group);
  Dealing dealing = {.group = std::move(*group)};
  for (Seat seat = 0; seat < dealing.group.plan().size().parties; ++seat) {
    dealing.sealed_shares.push_back(copy_of(in->sized()));
  }
  if (!in->at_end()) return damaged(FileKind::dealing);
  return dealing;
}

Bytes Dealing::encode() const {
  std::string bytes = file_header(FileKind::dealing);
  Writer(bytes).sized(group.encode());
  for (const Bytes& sealed : sealed_shares) Writer(bytes).sized(sealed);
  return copy_of(bytes);
}

Result<std::unique_ptr<Share>> open_dealt_share(const Dealing& dealing, Seat seat,
                                                const SealingKey& inbox) {
  // Otherwise a dealer could pass its key off as a ceremony's.
  if (!dealing.group.dealt()) {
    return fail(Reason::invalid_key, "the dealing's group does not say that it was dealt");
  }
  const Plan& plan = dealing.group.plan();
  Packet packet;
  if (seat >= dealing.sealed_shares.size() ||
      !open_packet(dealing.sealed_shares[seat], dealt_route(dealing.group, seat),
                   sets_held(plan.size(), seat), inbox, packet)) {
    return fail(Reason::invalid_ciphertext, "the dealing has no share that this party can open");
  }
  auto share = std::make_unique<Share>(dealing.group, seat);
  share->secrets.scalar.expose() = packet.value.expose();
  for (const auto& [set, key] : packet.keys) {
    derive_set_seed(plan.id(), set, key.expose(), {}, share->secrets.seeds[set].expose());
  }
  if (const Result<void> fits = share->check(); !fits) return pass_on(fits);
  return share;
}

}  // namespace twinseal::settle::threshold
