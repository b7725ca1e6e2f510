// OpenSSL's answers, for comparing ours with.
#pragma once

#include <cstddef>

#include <twinseal/bytes.hpp>

namespace twinseal::test {

// `size` bytes of the digest or XOF that OpenSSL calls `algorithm`.
Bytes openssl_hash(const char* algorithm, ByteView message, std::size_t size);

}  // namespace twinseal::test
