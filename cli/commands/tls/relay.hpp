// Standard input to the peer, and the peer to the output.
#pragma once

#include <twinseal/settle/tls.hpp>

#include "commands/tls/sockets.hpp"
#include "output.hpp"

namespace twinseal::cli {

// Returns once both directions have ended, or the connection has failed. A standard stream that
// fails throws.
[[nodiscard]] Result<void> relay(settle::TlsConnection& connection, const Socket& socket,
                                 Output& output);

}  // namespace twinseal::cli
