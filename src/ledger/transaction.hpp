// What the signers of a transaction and its validators share.
#pragma once

#include <twinseal/digest.hpp>
#include <twinseal/settle/ledger/transaction.hpp>

namespace twinseal::settle::ledger {

// Of a transaction's binary form.
struct Digests {
  Hash id;
  Sha256Digest body;
};

// `instruction_for`, of a transaction that has been checked.
[[nodiscard]] Result<SigningInput> instruction_with(const Digests& digests, const Genesis& genesis,
                                                    const Transaction& transaction,
                                                    const Signer& signer, Suite suite);

// Fails with `wrong_scope`, or as `Transaction::check` does.
[[nodiscard]] Result<void> check_for(const Genesis& genesis, const Transaction& transaction);

[[nodiscard]] inline bool is_governed(const Body& body) {
  const std::vector<std::string_view> signers = signers_of(body);
  return !signers.empty() && signers.front() == kGovernance;
}

}  // namespace twinseal::settle::ledger
