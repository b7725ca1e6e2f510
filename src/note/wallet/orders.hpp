// Reservations, from the owner's side and the venue's. Each is as the `Wallet` function of its
// name, for a wallet that can spend.
#pragma once

#include <optional>
#include <string>

#include "note/wallet/session.hpp"

namespace twinseal::settle::notes {

Result<Bundle> draft_reservation(const Session& session, const Address& venue,
                                 const Quantity& quantity, const Limit& limit,
                                 const Framing& framing);
Result<Bundle> draft_refund(const Session& session, std::uint64_t position, const Framing& framing);
Result<std::string> write_ticket(const Session& session, std::uint64_t position,
                                 const Address& venue);

Result<Order> enter_ticket(const Session& session, std::string_view text, Seconds now);
Result<Bundle> draft_fill(const Session& session, const Take& first,
                          const std::optional<Take>& second, const Framing& framing);

}  // namespace twinseal::settle::notes
