// Drafting what moves a wallet's own notes. Each is as the `Wallet` function of its name, for a
// wallet that can spend.
#pragma once

#include <string_view>

#include "note/wallet/session.hpp"

namespace twinseal::settle::notes {

// What every draft asks of its arguments.
Result<void> check_asset_name(std::string_view asset);
Result<void> check_quantity(const Quantity& quantity);
Result<void> check_address(const Session& session, const Address& address);

// What a wallet gives, in at most `most_actions`.
struct Paying {
  const Address* to;
  Quantity quantity;
  std::string_view message;
  std::size_t most_actions = kMaxActions;
  // What it must get in return, if this is an exchange.
  Quantity due;
};

Result<Bundle> draft_payment(const Session& session, const Paying& paying, const Framing& framing);
Result<Bundle> draft_deposit(const Session& session, const Address& to, const Crossing& crossing,
                             const Framing& framing);
Result<Bundle> draft_withdrawal(const Session& session, const Quantity& quantity,
                                std::string_view party, const Framing& framing);
Result<Bundle> draft_merge(const Session& session, std::string_view asset, const Framing& framing);
Result<Bundle> draft_claim(const Session& session, const Disclosure& disclosure,
                           const Framing& framing);

}  // namespace twinseal::settle::notes
