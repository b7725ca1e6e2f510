// A public key with everything that verification derives from it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <twinseal/bytes.hpp>

#include "mldsa/poly.hpp"

namespace twinseal::mldsa {

// Immutable, the same for every instruction set, and made only from the encoded key.
class PreparedKey {
 public:
  // Every string of `params.public_key_size()` bytes is a key.
  PreparedKey(const Params& params, ByteView encoded);

  static constexpr std::size_t size_in_bytes(const Params& params) {
    return params.k * (params.l + 1) * sizeof(NttPoly) + params.public_key_size();
  }

  [[nodiscard]] const Params& params() const { return *params_; }
  [[nodiscard]] ByteView encoded() const { return encoded_; }
  [[nodiscard]] const Hash& tr() const { return tr_; }

  // A row of A, in [0, q), and then that row's NTT(-t1 2^d), with magnitudes below 11 q. Its
  // product with (z, c) is the row of A z - c t1 2^d.
  [[nodiscard]] std::span<const NttPoly> row(std::size_t index) const {
    return {&rows_[index * (params_->l + 1)], params_->l + 1};
  }

 private:
  const Params* params_;
  Bytes encoded_;
  Hash tr_{};
  std::unique_ptr<NttPoly[]> rows_;
};

}  // namespace twinseal::mldsa
