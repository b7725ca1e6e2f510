#include "threshold/signer.hpp"

#include "threshold/hashing.hpp"
#include "threshold/packets.hpp"
#include "threshold/slots.hpp"

namespace twinseal::settle::threshold {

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

Result<Committed> commit_to_attempt(const AttemptLog& log, Seat seat,
                                    const OneUseSecrets& secrets) {
  const std::optional<frost::Commitment> nonces = frost::commit(seat, secrets.nonces);
  if (!nonces) return zero_scalar();
  Bytes reveal = commit_to_slots(log.group().impl().ml_dsa, radii_of(log.plan().size()),
                                 secrets.seed, log.proposal().slots);
  return Committed{log.encode_commitment(reveal, *nonces), std::move(reveal)};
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
  if (!response) {
    return fail(Reason::diverged, "this machine does not reproduce the masks that it committed to");
  }
  const frost::Scalar scalar =
      (*asked)->frost.respond(share.seat, secrets.nonces, share.secrets.scalar.expose());
  response->insert(response->begin(), scalar.begin(), scalar.end());
  return std::move(*response);
}

}  // namespace twinseal::settle::threshold
