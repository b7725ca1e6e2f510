// Making blocks as a ledger's only validator.
#pragma once

#include "node/desk.hpp"

namespace twinseal::settle::ledger {

// Fails unless `key` alone can certify the next block.
[[nodiscard]] Result<void> check_sole_validator(const Machine& machine, const SigningKey& key);

// Returns when the desk closes.
[[nodiscard]] Result<void> run_alone(Desk& desk, Machine& machine, const SigningKey& key);

}  // namespace twinseal::settle::ledger
