#include "node/quota.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace twinseal::settle::ledger {

Result<void> Quota::take(Charge& charge, Seconds now) {
  if (charge.leaves == 0 && charge.proofs == 0) return {};
  if (charge.leaves > limits_.quota_leaves || charge.proofs > limits_.quota_proofs) {
    return fail(Reason::limit_exceeded,
                "a client may send at most {} new notes and {} proofs at once",
                limits_.quota_leaves, limits_.quota_proofs);
  }
  const std::scoped_lock lock(mutex_);
  Charge& used = used_.try_emplace(charge.client, Charge{.period = now}).first->second;
  // A clock that is set back starts a new period too.
  if (now < used.period || now - used.period >= limits_.quota_seconds) used = {.period = now};

  const Seconds wait = limits_.quota_seconds - (now - used.period);
  if (used.leaves + charge.leaves > limits_.quota_leaves) {
    return fail(
        Reason::busy, "this client may add {} notes in {} s, and has {} left: try again in {} s",
        limits_.quota_leaves, limits_.quota_seconds, limits_.quota_leaves - used.leaves, wait);
  }
  if (used.proofs + charge.proofs > limits_.quota_proofs) {
    return fail(Reason::busy,
                "this client may have {} proofs waiting or rejected in {} s: try again in {} s",
                limits_.quota_proofs, limits_.quota_seconds, wait);
  }
  used.leaves += charge.leaves;
  used.proofs += charge.proofs;
  charge.period = used.period;
  return {};
}

void Quota::give_back(const Charge& charge) {
  if (charge.leaves == 0 && charge.proofs == 0) return;
  const std::scoped_lock lock(mutex_);
  Charge& used = used_[charge.client];
  if (used.period != charge.period) return;
  used.leaves -= std::min(used.leaves, charge.leaves);
  used.proofs -= std::min(used.proofs, charge.proofs);
}

}  // namespace twinseal::settle::ledger
