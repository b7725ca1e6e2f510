// Confirming signers against a log's head (WAI hybrid signatures, section 6.1).
#pragma once

#include <twinseal/key_log.hpp>
#include <twinseal/trust.hpp>

namespace twinseal::key_log {

[[nodiscard]] Trust trust_head(SharedRevision head, bool requires_hybrid);

// Leaves every item unconfirmed, for this reason. If a head was known before, the keys that it
// revoked stay refused.
[[nodiscard]] Trust trust_nobody(Error why, const SharedRevision& last_head = nullptr);

}  // namespace twinseal::key_log
