// Confirmation: whether a signer whose signatures hold is one that the verifier trusts.
#pragma once

#include <memory>
#include <span>
#include <utility>

#include <twinseal/keys.hpp>
#include <twinseal/time.hpp>
#include <twinseal/trust.hpp>

#include "signed/signatures.hpp"

namespace twinseal {

class Trust::Impl {
 public:
  virtual ~Impl() = default;

  [[nodiscard]] static Trust share(std::shared_ptr<const Impl> impl) {
    return Trust(std::move(impl));
  }

  // The signer's key, if it is trusted for an item of this time: the one that the item states, or
  // else the verifier's. A key is valid between whole seconds, so a fraction must be rounded down.
  [[nodiscard]] virtual Checked<PublicKey> confirm(const signed_item::Signer& signer,
                                                   Time time) const = 0;

  // The keys to try on a signature that does not name its signer. The one that fits must still be
  // confirmed. Fails if there is no such list.
  [[nodiscard]] virtual Result<std::span<const PublicKey>> listed_keys() const = 0;
};

namespace signed_item {

// WAI hybrid signatures, section 6.1, step 4a: `listed` has the signer's Ed25519 key, and must have
// its ML-DSA key too, or like it none.
[[nodiscard]] Result<void> match_form(const PublicKey& listed, const Signer& signer);

}  // namespace signed_item
}  // namespace twinseal
