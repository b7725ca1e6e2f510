// The signatures that rows verify.
#pragma once

#include <cstddef>
#include <span>

#include <twinseal/keys.hpp>

namespace twinseal::bench {

inline constexpr std::size_t kBatchSize = 64;

struct Sample {
  PublicKey key;
  Bytes message;
  Bytes signature;
};

using Samples = std::span<const Sample>;

// Made once for each pair of arguments. The signers take equal shares, in a random order.
Samples samples(KeyKind kind, std::size_t signers);

}  // namespace twinseal::bench
