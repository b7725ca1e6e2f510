// The rules of a raw signature, whether its message is a file or is in memory.
#pragma once

#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>

#include "signed/family.hpp"

namespace twinseal::record {

inline constexpr signed_item::Family kRaw = {.malformed = Reason::malformed,
                                             .bad_key = Reason::bad_key,
                                             .bad_signature = Reason::bad_signature};

// Fails with `reserved_prefix` if a signature of a message that opens so could be a record's too.
[[nodiscard]] Result<void> check_raw_opening(ByteView opening, ByteView context);

}  // namespace twinseal::record
