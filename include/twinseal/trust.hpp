// Whose signatures count. A record that only agrees with itself proves nothing.
#pragma once

#include <memory>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/keys.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// Immutable: copies are cheap, and threads may share one.
class Trust {
 public:
  /// These signers and no others. Another Ed25519 key is unconfirmed (`unknown_key`). A listed one
  /// is refused if it signs without its ML-DSA half (`hybrid_downgrade`) or with another
  /// (`pq_key_mismatch`).
  [[nodiscard]] static Trust keys(std::vector<PublicKey> keys);

  /// Any valid signature, whoever made it.
  [[nodiscard]] static Trust any_signer();

  class Impl;
  [[nodiscard]] const Impl& impl() const noexcept { return *impl_; }

 private:
  explicit Trust(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
