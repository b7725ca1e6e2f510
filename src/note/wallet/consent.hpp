// Whether a wallet agrees to a bundle that may have others' actions too. A proof signs all of it.
#pragma once

#include <cstddef>
#include <vector>

#include "note/wallet/session.hpp"

namespace twinseal::settle::notes {

bool shares_an_action(const KeptDraft& draft, const Bundle& bundle);

struct Consent {
  // Valid while the book is.
  const KeptDraft* draft;
  // Where each of its actions is in the bundle.
  std::vector<std::size_t> places;
};

// Fails as `Wallet::prove` does.
Result<Consent> consent_to(const Session& session, const Bundle& bundle);

}  // namespace twinseal::settle::notes
