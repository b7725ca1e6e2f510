// Following the ledger: what each settled bundle means to a wallet.
#pragma once

#include <span>

#include "note/wallet/session.hpp"

namespace twinseal::settle::notes {

// As `Wallet::scan`.
Result<void> scan_bundles(const Session& session, std::span<const Settled> bundles);

}  // namespace twinseal::settle::notes
