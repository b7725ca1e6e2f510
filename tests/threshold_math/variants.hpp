// Signers and samplers that are broken on purpose, to show that the checks for leaks can fail.
#pragma once

#include <cstddef>
#include <functional>

#include "threshold/masks.hpp"
#include "threshold_math/committee.hpp"

namespace twinseal::settle::threshold {

// Shows `visit` the mask of each slot in turn.
using MaskVisitor = std::function<void(const Mask& mask)>;
using Sampler = std::function<void(const mldsa::Hash& seed, double radius, std::size_t slots,
                                   const MaskVisitor& visit)>;

// Whether to answer with the mask x, when the secret would move it by v.
using AcceptanceRule = std::function<decltype(is_within)>;

Sampler product_sampler();

// With `product_sampler` and `is_within`, it gives the product's bytes.
SlotSigner signer_with(const Sampler& sampler, const AcceptanceRule& rule);

// c times `secret`, centred.
LongVector shift_of(const Challenge& challenge, const LongVector& secret);

namespace broken {

Sampler without_error_term();
Sampler on_a_narrow_grid();
Sampler on_the_sphere();
Sampler from_a_cube();
Sampler too_short();
Sampler same_in_each_slot();
Sampler same_in_each_attempt();

bool never_rejects(const RealVector& x, const LongVector& v, double radius);

// These two reject as often as they should.
bool ignores_the_secret(const RealVector& x, const LongVector& v, double radius);
bool ignores_s2(const RealVector& x, const LongVector& v, double radius);

// Measures only the half that is sent.
bool ignores_the_rows(const RealVector& x, const LongVector& v, double radius);

}  // namespace broken
}  // namespace twinseal::settle::threshold
