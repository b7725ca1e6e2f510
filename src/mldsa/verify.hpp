// ML-DSA verification (FIPS 204, Algorithm 8), of one signature or many.
#pragma once

#include <span>
#include <vector>

#include <twinseal/bytes.hpp>

#include "mldsa/message.hpp"
#include "mldsa/prepared_key.hpp"

namespace twinseal::mldsa {

struct Item {
  const Params* params;
  ByteView key;
  Message message;
  ByteView signature;
  // Optional, and ignored unless it was made from `key`.
  const PreparedKey* prepared = nullptr;
};

// Whether each item holds, whatever the lengths of its key and signature. Items share hashing
// lanes, and nothing else. Working memory grows with the batch.
std::vector<bool> verify(std::span<const Item> items);

bool verify(const PreparedKey& key, const Message& message, ByteView signature);

}  // namespace twinseal::mldsa
