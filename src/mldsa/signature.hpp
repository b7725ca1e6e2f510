// The encoding of a signature (FIPS 204, Algorithms 26 and 27): c~, then z, then the hints.
#pragma once

#include <optional>
#include <span>

#include <twinseal/bytes.hpp>

#include "mldsa/poly.hpp"

namespace twinseal::mldsa {

// Takes z in (-gamma1, gamma1], and at most omega hints.
Bytes encode_signature(const Params& params, ByteView commitment_hash, std::span<const Poly> z,
                       std::span<const Poly> hints);

// Borrows a signature whose length and hints are as the standard demands.
class SignatureView {
 public:
  static std::optional<SignatureView> parse(const Params& params, ByteView bytes);

  [[nodiscard]] ByteView commitment_hash() const {
    return bytes_.first(params_->commitment_hash_size());
  }

  // Gives (-gamma1, gamma1].
  void z(std::size_t index, Poly& out) const;

  // Which coefficients of a row have a hint.
  [[nodiscard]] ByteView hints(std::size_t row) const;

 private:
  SignatureView(const Params& params, ByteView bytes) : params_(&params), bytes_(bytes) {}

  const Params* params_;
  ByteView bytes_;
};

}  // namespace twinseal::mldsa
