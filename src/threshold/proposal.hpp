// What a proposal must be like.
#pragma once

#include <twinseal/settle/threshold/exchange.hpp>

namespace twinseal::settle::threshold {

// Fails as `Attempt::open` does.
Result<void> check_proposal(const Proposal& proposal, const Group& group);

}  // namespace twinseal::settle::threshold
