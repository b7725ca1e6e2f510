// What bundles, wallets and the ledger must agree on about names.
#pragma once

#include <cstddef>

namespace twinseal::settle::notes {

// Of any name on a ledger. It stands here because a bundle names assets and parties, and knows
// nothing of the ledger.
inline constexpr std::size_t kMaxNameSize = 64;

}  // namespace twinseal::settle::notes
