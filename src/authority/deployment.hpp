// A deployment policy within a longer binary format.
#pragma once

#include <twinseal/settle/deployment.hpp>

#include "base/wire.hpp"

namespace twinseal::settle {

// The inverse of `Deployment::encode`. Fails with `invalid_encoding` or `unknown_version`.
[[nodiscard]] Result<Deployment> read_deployment(Reader& in);

}  // namespace twinseal::settle
