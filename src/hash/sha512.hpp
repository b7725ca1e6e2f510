// SHA-512 (FIPS 180-4) of many public messages at once.
#pragma once

#include <span>

#include "hash/job.hpp"

namespace twinseal::hash {

// Fills every job's output, which has 64 bytes.
void sha512(std::span<const Job> jobs);

// The same, always on this library's kernels. `sha512` leaves a few messages to OpenSSL instead.
void sha512_on_lanes(std::span<const Job> jobs);

}  // namespace twinseal::hash
