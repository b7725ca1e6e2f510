#include "threshold_math/variants.hpp"

#include <algorithm>
#include <cmath>

#include "mldsa/kernels/poly_kernels.hpp"
#include "threshold/kernels/slot_kernels.hpp"

namespace twinseal::settle::threshold {
namespace {

// The product's masks, after `change`.
Sampler changed(const std::function<void(Mask& mask, double radius)>& change) {
  return [=](const mldsa::Hash& seed, double radius, std::size_t slots, const MaskVisitor& visit) {
    product_sampler()(seed, radius, slots, [&](const Mask& right) {
      Mask mask = right;
      change(mask, radius);
      visit(mask);
    });
  };
}

// Masks whose `count` values come from `shape` of normal ones, and are then scaled as usual.
Sampler reshaped(std::size_t count, double (*shape)(double normal)) {
  return changed([=](Mask& mask, double radius) {
    const double deviation = radius / std::sqrt(kSphereDimension);
    for (std::size_t i = 0; i < mask.x.size(); ++i) {
      mask.x[i] = i < count ? shape(mask.x[i] / deviation) : 0;
    }
    slot_kernels().scale_and_round(mask.x, radius, mask.rounded);
  });
}

Bytes commit_with(const Sampler& sampler, const mldsa::PreparedKey& key, const Radii& radii,
                  const mldsa::Hash& seed, std::size_t slots) {
  Bytes reveal;
  sampler(seed, radii.mask, slots, [&](const Mask& mask) {
    Transforms scratch;
    RowVector w;
    image(key, mask.rounded, scratch, w);
    reveal.resize(reveal.size() + kPackedRowsSize);
    slot_kernels().pack(w, &reveal[reveal.size() - kPackedRowsSize]);
  });
  return reveal;
}

Bytes respond_with(const Sampler& sampler, const AcceptanceRule& rule, const Radii& radii,
                   const mldsa::Hash& seed, const LongVector& part,
                   std::span<const Challenge> challenges) {
  Bytes response((challenges.size() + 7) / 8);
  std::size_t next = 0;
  sampler(seed, radii.mask, challenges.size(), [&](const Mask& mask) {
    const std::size_t slot = next++;
    LongVector z = shift_of(challenges[slot], part);
    if (!rule(mask.x, z, radii.response)) return;
    for (std::size_t poly = 0; poly < kColumns; ++poly) {
      std::ranges::transform(z[poly], mask.rounded[poly], z[poly].begin(), std::plus());
    }
    response[slot / 8] |= static_cast<std::uint8_t>(1U << slot % 8);
    append_z(z, response);
  });
  return response;
}

}  // namespace

Sampler product_sampler() {
  return [](const mldsa::Hash& seed, double radius, std::size_t slots, const MaskVisitor& visit) {
    Masks masks(seed, radius, slots);
    for (std::size_t slot = 0; slot < slots; ++slot) visit(masks.next());
  };
}

SlotSigner signer_with(const Sampler& sampler, const AcceptanceRule& rule) {
  return {.commit = std::bind_front(commit_with, sampler),
          .respond = [=](const mldsa::PreparedKey& /*key*/, const Radii& radii,
                         const mldsa::Hash& seed, const LongVector& part, ByteView /*reveal*/,
                         std::span<const Challenge> challenges) {
            return respond_with(sampler, rule, radii, seed, part, challenges);
          }};
}

LongVector shift_of(const Challenge& challenge, const LongVector& secret) {
  const mldsa::PolyKernels& kernels = mldsa::poly_kernels();
  mldsa::NttPoly c;
  kernels.ntt(expand_challenge(challenge), c);
  LongVector shift;
  for (std::size_t poly = 0; poly < shift.size(); ++poly) {
    mldsa::NttPoly factor;
    kernels.ntt(secret[poly], factor);
    kernels.dot({&factor, 1}, &c, shift[poly]);
    kernels.centre(shift[poly]);
  }
  return shift;
}

namespace broken {

Sampler without_error_term() {
  return changed([](Mask& mask, double /*radius*/) {
    std::fill(mask.rounded.begin() + kColumns, mask.rounded.end(), mldsa::Poly{});
  });
}

Sampler on_a_narrow_grid() {
  return reshaped(kSphereDimension, [](double normal) { return std::round(64 * normal); });
}

Sampler on_the_sphere() {
  return reshaped(kDimension, [](double normal) { return normal; });
}

Sampler from_a_cube() {
  return reshaped(kSphereDimension, [](double normal) { return std::erf(normal / std::sqrt(2)); });
}

Sampler too_short() {
  return changed([](Mask& mask, double radius) {
    slot_kernels().scale_and_round(mask.x, 0.98 * radius, mask.rounded);
  });
}

Sampler same_in_each_slot() {
  return [](const mldsa::Hash& seed, double radius, std::size_t slots, const MaskVisitor& visit) {
    for (std::size_t slot = 0; slot < slots; ++slot) product_sampler()(seed, radius, 1, visit);
  };
}

Sampler same_in_each_attempt() {
  return [](const mldsa::Hash& /*seed*/, double radius, std::size_t slots,
            const MaskVisitor& visit) { product_sampler()({}, radius, slots, visit); };
}

bool never_rejects(const RealVector& /*x*/, const LongVector& /*v*/, double /*radius*/) {
  return true;
}

bool ignores_the_secret(const RealVector& x, const LongVector& /*v*/, double radius) {
  return is_within(x, {}, radius);
}

bool ignores_s2(const RealVector& x, const LongVector& v, double radius) {
  LongVector columns{};
  std::copy_n(v.begin(), kColumns, columns.begin());
  return is_within(x, columns, radius);
}

bool ignores_the_rows(const RealVector& x, const LongVector& v, double radius) {
  RealVector columns{};
  std::copy_n(x.begin(), kColumns * mldsa::kN, columns.begin());
  return ignores_s2(columns, v, radius);
}

}  // namespace broken
}  // namespace twinseal::settle::threshold
