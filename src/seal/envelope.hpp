// What the binary form of an envelope shares with the data that its tag covers.
#pragma once

#include <string>

#include <twinseal/settle/envelope.hpp>

namespace twinseal::settle {

[[nodiscard]] Result<void> check_purpose(SealingPurpose purpose);

// The label, the version, the suite and the purpose.
[[nodiscard]] std::string envelope_header(SealingPurpose purpose);

}  // namespace twinseal::settle
