// Private notes on a ledger: wrapping what a wallet makes, and feeding it what has settled.
// EXPERIMENTAL.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/ledger/block.hpp>
#include <twinseal/settle/ledger/client.hpp>
#include <twinseal/settle/notes/wallet.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

/// The first 32 bytes of its hash.
[[nodiscard]] notes::Net net_of(const Genesis& genesis);

/// The `proof_systems` of a profile that admits every kind of action. It builds their circuits.
[[nodiscard]] std::vector<notes::CircuitId> note_circuits();

/// The bundle's one transaction, which each of `signers_of` its body has still to sign.
[[nodiscard]] SignedTransaction request_for(const Genesis& genesis, notes::Bundle bundle,
                                            std::vector<Bytes> proofs = {});

/// Fails as the verifier does, and with `content_mismatch` for the receipt of another kind.
[[nodiscard]] Result<notes::Settled> settled_of(ReceiptVerifier& verifier, const Receipt& receipt);

/// Is told how many bundles the wallet has scanned, and how many the ledger has.
using SyncProgress = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// Brings a wallet as far as the node is when it is first asked, a batch at a time. Each receipt is
/// verified first, so a node can only hold back the latest. What was scanned before a failure
/// stays. Fails with `wrong_scope` for another ledger's wallet, with `chain_broken` if the node
/// leaves one out, and otherwise as the client, the verifier and the wallet do.
[[nodiscard]] Result<void> sync(notes::Wallet& wallet, Client& node, const Genesis& genesis,
                                const SyncProgress& progress = {});

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
