// TCP sockets. None of them blocks: every wait is a `poll` with a deadline.
#pragma once

#include <chrono>
#include <functional>

#include <twinseal/result.hpp>

#include "base/descriptor.hpp"
#include "node/http/http.hpp"

namespace twinseal::http {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;

// A patience too long for the clock counts as a year.
[[nodiscard]] Deadline after(std::chrono::milliseconds patience);

// False, with `errno` set, if the socket is not ready in time.
[[nodiscard]] bool wait_until_ready(int socket, short event, Deadline deadline);

// Without `anywhere`, an address that proves not to be on loopback is refused.
[[nodiscard]] Result<Descriptor> listen_at(const Address& address, bool anywhere);

[[nodiscard]] Result<Address> local_address(int socket);

// No descriptor, with `errno` set, if it fails.
[[nodiscard]] Descriptor accept_from(int listener);

// Each socket that is tried goes to `keep`, which owns it from then on, so that another thread can
// hang up on it. The last one is connected, if this succeeds.
[[nodiscard]] Result<void> connect_to(const Address& address, Deadline deadline,
                                      const std::function<void(Descriptor)>& keep);

// Ends every wait on the socket, from any thread.
void hang_up(int socket) noexcept;

// Says that all is sent, and drops what arrives until the peer stops. To close a socket with unread
// input resets it, and the peer may lose what it was sent.
void linger(int socket, Deadline deadline);

}  // namespace twinseal::http
