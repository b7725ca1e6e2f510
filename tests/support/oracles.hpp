// OpenSSL's answers, for comparing ours with.
#pragma once

#include <cstddef>

#include <twinseal/bytes.hpp>

namespace twinseal::test {

// `size` bytes of the digest or XOF that OpenSSL calls `algorithm`.
Bytes openssl_hash(const char* algorithm, ByteView message, std::size_t size);

// OpenSSL's verdict on an ML-DSA-65 signature. Before 3.5 it has none, and our own stands in.
bool accepts_ml_dsa_65(ByteView key, ByteView message, ByteView context, ByteView signature);

}  // namespace twinseal::test
