// The native backend's verifier: the key cache in front of our Ed25519 and ML-DSA.
#pragma once

#include <cstddef>
#include <span>

#include "suite/backend.hpp"
#include "suite/key_cache.hpp"

namespace twinseal::suite {

class NativeVerifier final : public Verifier::Impl {
 public:
  explicit NativeVerifier(std::size_t cache_bytes) : cache_(cache_bytes) {}

  void verify(std::span<const BatchItem> items, std::span<SignatureStatus> statuses) override;
  void prepare(const PublicKey& key) override;
  [[nodiscard]] std::size_t cached_bytes() const override { return cache_.size_in_bytes(); }

 private:
  KeyCache cache_;
};

}  // namespace twinseal::suite
