// One signer's side of an attempt. It keeps nothing, so the rule that masks and nonces answer only
// once is for its caller to keep: see turn.hpp.
#pragma once

#include "threshold/attempt.hpp"
#include "threshold/share.hpp"

namespace twinseal::settle::threshold {

// A ceremony has only a seed.
struct OneUseSecrets {
  mldsa::Hash seed;
  frost::Nonces nonces;
};

// From the system's generator, hedged with the share.
void draw_attempt_secrets(const Share& share, const Id& attempt, OneUseSecrets& secrets);

// The payload of round 1.
Result<Bytes> commit_to_attempt(AttemptLog& log, Seat seat, const OneUseSecrets& secrets);

// The payload of round 2, and its digest. The log holds this signer's commitment.
Result<Payload> reveal_to_attempt(AttemptLog& log, Seat seat, const OneUseSecrets& secrets);

// The payload of round 3. The log holds this signer's own two messages.
Result<Bytes> respond_to_attempt(AttemptLog& log, const Share& share, const OneUseSecrets& secrets);

}  // namespace twinseal::settle::threshold
