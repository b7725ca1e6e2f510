#include "threshold/signer.hpp"

#include "threshold/files.hpp"
#include "threshold/hashing.hpp"
#include "threshold/packets.hpp"
#include "threshold/slots.hpp"

namespace twinseal::settle::threshold {
namespace {

Payload make_reveal(const AttemptLog& log, Seat seat, const OneUseSecrets& secrets) {
  Bytes reveal = commit_to_slots(log.group().impl().ml_dsa, radii_of(log.plan().size()),
                                 secrets.seed, log.proposal().slots);
  const Id digest = payload_digest(log.id(), seat, reveal);
  return {std::move(reveal), digest};
}

std::unexpected<Error> masks_differ() {
  return fail(Reason::diverged, "this machine does not reproduce the masks that it committed to");
}

}  // namespace

void draw_attempt_secrets(const Share& share, const Id& attempt, OneUseSecrets& secrets) {
  SecretArray<128> random;
  random_bytes(random.expose());
  const std::span fresh(random.expose());
  Fields seeds;
  for (const auto& [set, seed] : share.secrets.seeds) seeds.emplace_back(seed.expose());
  hash_into(secrets.seed, "nonce", {fresh.first<64>(), joined(seeds).expose(), attempt});
  const frost::Scalar& scalar = share.secrets.scalar.expose();
  frost::derive_nonce(fresh.subspan<64, 32>(), scalar, secrets.nonces.hiding);
  frost::derive_nonce(fresh.last<32>(), scalar, secrets.nonces.binding);
}

Result<Bytes> commit_to_attempt(AttemptLog& log, Seat seat, const OneUseSecrets& secrets) {
  const std::optional<frost::Commitment> nonces = frost::commit(seat, secrets.nonces);
  if (!nonces) return zero_scalar();
  Payload reveal = make_reveal(log, seat, secrets);
  log.withheld[reveal.digest] = std::move(reveal.bytes);
  return copy_of(joined({reveal.digest, nonces->hiding, nonces->binding}).expose());
}

Result<Payload> reveal_to_attempt(AttemptLog& log, Seat seat, const OneUseSecrets& secrets) {
  const Id commitment = Reader(log.payload(AttemptRound::commit, seat)).array<sizeof(Id)>();
  if (auto kept = log.withheld.extract(commitment))
    return Payload{std::move(kept.mapped()), commitment};
  Payload reveal = make_reveal(log, seat, secrets);
  if (reveal.digest != commitment) return masks_differ();
  return reveal;
}

Result<Bytes> respond_to_attempt(AttemptLog& log, const Share& share,
                                 const OneUseSecrets& secrets) {
  const Result<const Questions*> asked = log.questions();
  if (!asked) return pass_on(asked);
  const auto part = std::make_unique_for_overwrite<Secret<LongVector>>();
  share.part(set_of(log.senders()), part->expose());
  std::optional<Bytes> response = respond_in_slots(
      share.group.impl().ml_dsa, radii_of(log.plan().size()), secrets.seed, part->expose(),
      log.payload(AttemptRound::reveal, share.seat), (*asked)->challenges);
  if (!response) return masks_differ();
  const frost::Scalar scalar =
      (*asked)->frost.respond(share.seat, secrets.nonces, share.secrets.scalar.expose());
  response->insert(response->begin(), scalar.begin(), scalar.end());
  return std::move(*response);
}

}  // namespace twinseal::settle::threshold
