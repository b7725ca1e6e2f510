#include "threshold_math/committee.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include <twinseal/settle/suite.hpp>

#include "mldsa/kernels/poly_kernels.hpp"
#include "support/edwards.hpp"

namespace twinseal::settle::threshold {
namespace {

// Nothing is ever sealed to these inboxes, so a build without ML-KEM can have them too.
Plan plan_of_strangers(std::size_t threshold, std::size_t parties) {
  constexpr Suite kInbox = Suite::x25519_ml_kem_768;
  std::vector<Member> members;
  for (Seat seat = 0; seat < parties; ++seat) {
    const Bytes inbox(find_suite(kInbox)->key_size, static_cast<std::uint8_t>(seat + 1));
    members.push_back({.name = "seat" + std::to_string(seat),
                       .identity = SecretKey::generate(KeyKind::hybrid).value().public_key(),
                       .inbox = SuiteKey::from_bytes(kInbox, inbox).value()});
  }
  return Plan::create(threshold, std::move(members)).value();
}

}  // namespace

KnownCommittee::KnownCommittee(std::size_t threshold, std::size_t parties) {
  test::Random random(10 * threshold + parties);
  const Plan plan = plan_of_strangers(threshold, parties);
  const mldsa::Seed rho = random.array<32>();
  const mldsa::PreparedKey matrix = matrix_of(rho);
  std::map<Set, mldsa::Hash> seeds;
  PublicValues values;
  for (const Set set : secret_sets(plan.size())) {
    seeds[set] = random.array<64>();
    values[set] = public_value(matrix, seeds[set]);
  }
  std::vector<frost::Scalar> polynomial;
  std::vector<frost::Element> public_polynomial;
  while (polynomial.size() < threshold) {
    polynomial.push_back(test::random_scalar(random));
    public_polynomial.push_back(test::times_base(polynomial.back()));
  }

  const Group made = make_group(plan, true, rho, values, public_polynomial).value();
  for (Seat seat = 0; seat < parties; ++seat) {
    Share& share = *shares_.emplace_back(std::make_unique<Share>(made, seat));
    frost::evaluate(polynomial, seat, share.secrets.scalar.expose());
    for (const Set set : sets_held(plan.size(), seat)) {
      share.secrets.seeds[set].expose() = seeds[set];
    }
  }
}

std::vector<Part> KnownCommittee::parts(Set signers) const {
  std::vector<Part> all;
  for (const Seat seat : seats_in(signers)) {
    Part& part = all.emplace_back();
    shares_[seat]->part(signers, part.secret);
    std::vector<ByteView> values;
    for (const Set set : sets_used(size(), signers, seat)) {
      values.emplace_back(group().impl().values.at(set));
    }
    sum_rows(values, 0, part.image);
  }
  return all;
}

Rounds KnownCommittee::run(const SlotSigner& signer, std::span<const Part> parts,
                           const mldsa::Hash& mu, std::size_t slots, test::Random& random) const {
  Rounds rounds;
  while (rounds.seeds.size() < parts.size()) {
    rounds.seeds.push_back(random.array<64>());
    rounds.reveals.push_back(signer.commit(key(), radii(), rounds.seeds.back(), slots));
  }
  rounds.challenges =
      challenges_of(mu, std::vector<ByteView>(rounds.reveals.begin(), rounds.reveals.end()));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    rounds.answers.push_back(signer
                                 .respond(key(), radii(), rounds.seeds[i], parts[i].secret,
                                          rounds.reveals[i], rounds.challenges)
                                 .value());
    rounds.responses.push_back(Response::parse(rounds.answers.back(), slots).value());
  }
  return rounds;
}

std::vector<Bytes> KnownCommittee::combine(const Rounds& rounds) const {
  const std::vector<ByteView> reveals(rounds.reveals.begin(), rounds.reveals.end());
  std::vector<Bytes> signatures;
  for (std::size_t slot = 0; slot < rounds.challenges.size(); ++slot) {
    const auto accepted = [&](const Response& response) { return response.accepted(slot); };
    if (!std::ranges::all_of(rounds.responses, accepted)) continue;
    std::optional<Bytes> signature =
        combine_slot(key(), reveals, rounds.responses, slot, rounds.challenges[slot]);
    if (signature) signatures.push_back(std::move(*signature));
  }
  return signatures;
}

Bytes KnownCommittee::sign_ml_dsa(Set signers, const mldsa::Hash& mu, test::Random& random) const {
  constexpr std::size_t kSlots = 8;
  const std::vector<Part> used = parts(signers);
  // All of these fail with a chance of 0.01^5.
  for (std::size_t tried = 0; tried < 5 * size().most_slots; tried += kSlots) {
    std::vector<Bytes> signatures = combine(run({}, used, mu, kSlots, random));
    if (!signatures.empty()) return std::move(signatures.front());
  }
  throw std::runtime_error("no slot gave a signature");
}

Bytes KnownCommittee::sign_ed25519(Set signers, ByteView message, test::Random& random) const {
  std::map<Seat, frost::Nonces> nonces;
  std::vector<frost::Commitment> commitments;
  for (const Seat seat : seats_in(signers)) {
    nonces[seat] = {test::random_scalar(random), test::random_scalar(random)};
    commitments.push_back(frost::commit(seat, nonces[seat]).value());
  }
  const frost::Signing signing =
      frost::Signing::create(group().impl().ed25519, message, commitments).value();
  std::vector<frost::Scalar> responses;
  for (const Seat seat : seats_in(signers)) {
    responses.push_back(
        signing.respond(seat, nonces[seat], shares_[seat]->secrets.scalar.expose()));
  }
  const auto signature = signing.aggregate(responses);
  return {signature.begin(), signature.end()};
}

std::vector<Set> sets_of_size(std::size_t count, std::size_t parties) {
  std::vector<Set> sets;
  for (Set set = 0; set >> parties == 0; ++set) {
    if (std::cmp_equal(std::popcount(set), count)) sets.push_back(set);
  }
  return sets;
}

std::vector<Seat> seats_in(Set set) {
  std::vector<Seat> seats;
  for (; set != 0; set &= set - 1) seats.push_back(std::countr_zero(set));
  return seats;
}

void append_z(const LongVector& z, Bytes& response) {
  constexpr std::size_t kPolySize = mldsa::packed_size(kMlDsa.z_bits());
  for (mldsa::Poly poly : std::span(z).first<kColumns>()) {
    for (std::int32_t& value : poly) value = kMlDsa.gamma1 - value;
    response.resize(response.size() + kPolySize);
    mldsa::poly_kernels().pack(poly, kMlDsa.z_bits(), &response[response.size() - kPolySize]);
  }
}

}  // namespace twinseal::settle::threshold
