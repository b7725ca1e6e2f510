// Verifying the proofs of a block's notes, which is the dearest step of admission and so the last.
#pragma once

#include <set>
#include <span>
#include <utility>
#include <vector>

#include "ledger/admission.hpp"

namespace twinseal::settle::ledger {

// It remembers the requests whose proofs it has lately found to hold, since one that finds no room,
// or whose block loses, comes again. For one thread at a time.
class ProofChecker {
 public:
  // Of the requests that are authorised so far, fails each with a proof that does not hold. It
  // takes up `kMaxBlockProofs`, remembered or not, and says which requests must wait for a later
  // block.
  [[nodiscard]] std::vector<bool> check(const Genesis& genesis, Requests requests,
                                        std::span<const Filed> filed,
                                        std::span<Result<void>> verdicts);

 private:
  // By id, and by the hash that covers the proofs.
  std::set<std::pair<Hash, Hash>> proved_;
};

}  // namespace twinseal::settle::ledger
