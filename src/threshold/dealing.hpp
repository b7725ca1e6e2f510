// Keys from a dealer.
#pragma once

#include <memory>

#include <twinseal/settle/sealing.hpp>

#include "threshold/share.hpp"

namespace twinseal::settle::threshold {

Result<std::unique_ptr<Share>> open_dealt_share(const Dealing& dealing, Seat seat,
                                                const SealingKey& inbox);

}  // namespace twinseal::settle::threshold
