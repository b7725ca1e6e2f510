// The limit on a context, which is checked above the backend seam.
#pragma once

#include <twinseal/ml_dsa.hpp>

#include "base/fail.hpp"

namespace twinseal::suite {

[[nodiscard]] inline Result<void> check_context(ByteView context) {
  if (context.size() <= kMaxContextSize) return {};
  return fail(Reason::invalid_argument, "the context has {} bytes, and the limit is {}",
              context.size(), kMaxContextSize);
}

}  // namespace twinseal::suite
