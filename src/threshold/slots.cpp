#include "threshold/slots.hpp"

#include <memory>

#include "base/secret.hpp"
#include "mldsa/kernels/poly_kernels.hpp"
#include "threshold/kernels/slot_kernels.hpp"
#include "threshold/masks.hpp"

namespace twinseal::settle::threshold {
namespace {

struct SlotSpace {
  Transforms scratch;
  RowVector w;
  PackedRows packed;
  TurnedVector part;
  LongVector shift;
};

void pack_image(const mldsa::PreparedKey& key, const Mask& mask, SlotSpace& space,
                std::uint8_t* out) {
  image(key, mask.rounded, space.scratch, space.w);
  slot_kernels().pack(space.w, out);
  // Round 2 publishes it, and e hides y in it.
  declassify(out, kPackedRowsSize);
}

// Turns v1 into γ1 - (y + v1), as FIPS 204 packs z. Says whether all of that fits 20 bits.
bool add_mask(const Mask& mask, LongVector& shift) {
  std::int32_t bits = 0;
  for (std::size_t poly = 0; poly < kColumns; ++poly) {
    for (std::size_t i = 0; i < mldsa::kN; ++i) {
      shift[poly][i] = kMlDsa.gamma1 - mask.rounded[poly][i] - shift[poly][i];
      bits |= shift[poly][i];
    }
  }
  return bits >> kMlDsa.z_bits() == 0;
}

// Appends z, if the slot is accepted.
bool answer_slot(const Mask& mask, const Challenge& challenge, double radius, SlotSpace& space,
                 Bytes& response) {
  // A part sums at most 10 secrets, so no value passes 10 β = 1960.
  slot_kernels().times_challenge(space.part, challenge_terms(expand_challenge(challenge)),
                                 space.shift);
  const int within = is_within(mask.x, space.shift, radius);
  const int fits = add_mask(mask, space.shift);
  // The chance of acceptance does not depend on the secret. Nothing else of a rejection leaves.
  if (declassified(within & fits) == 0) return false;

  constexpr std::size_t kPolySize = mldsa::packed_size(kMlDsa.z_bits());
  for (std::size_t poly = 0; poly < kColumns; ++poly) {
    // An accepted z is uniform in the smaller ball, whatever the secret.
    declassify(&space.shift[poly], sizeof(mldsa::Poly));
    response.resize(response.size() + kPolySize);
    mldsa::poly_kernels().pack(space.shift[poly], kMlDsa.z_bits(),
                               &response[response.size() - kPolySize]);
  }
  return true;
}

[[gnu::noinline]] Bytes commit_unwiped(const mldsa::PreparedKey& key, Masks masks,
                                       std::size_t slots) {
  const auto space = std::make_unique_for_overwrite<Secret<SlotSpace>>();
  Bytes reveal(slots * kPackedRowsSize);
  for (std::size_t slot = 0; slot < slots; ++slot) {
    pack_image(key, masks.next(), space->expose(), &reveal[slot * kPackedRowsSize]);
  }
  return reveal;
}

[[gnu::noinline]] std::optional<Bytes> respond_unwiped(const mldsa::PreparedKey& key, Masks masks,
                                                       double radius, const LongVector& part,
                                                       ByteView reveal,
                                                       std::span<const Challenge> challenges) {
  const auto secret_space = std::make_unique_for_overwrite<Secret<SlotSpace>>();
  SlotSpace& space = secret_space->expose();
  turn(part, space.part);
  // With room for all, so that growing leaves no copy that a failure could not wipe.
  Bytes response((challenges.size() + 7) / 8);
  response.reserve(response.size() + challenges.size() * kMlDsa.z_size());
  for (std::size_t slot = 0; slot < challenges.size(); ++slot) {
    const Mask& mask = masks.next();
    pack_image(key, mask, space, space.packed.data());
    if (text_of(space.packed) != text_of(packed_rows_at(reveal, slot))) {
      wipe(response.data(), response.size());
      return std::nullopt;
    }
    if (answer_slot(mask, challenges[slot], radius, space, response)) {
      response[slot / 8] |= static_cast<std::uint8_t>(1U << slot % 8);
    }
  }
  return response;
}

}  // namespace

Bytes commit_to_slots(const mldsa::PreparedKey& key, const Radii& radii, const mldsa::Hash& seed,
                      std::size_t slots) {
  Bytes reveal = commit_unwiped(key, Masks(seed, radii.mask, slots), slots);
  wipe_stack();
  return reveal;
}

bool is_within(const RealVector& x, const LongVector& v, double radius) {
  return slot_kernels().shifted_squared_length(x, v) <= radius * radius;
}

std::optional<Bytes> respond_in_slots(const mldsa::PreparedKey& key, const Radii& radii,
                                      const mldsa::Hash& seed, const LongVector& part,
                                      ByteView reveal, std::span<const Challenge> challenges) {
  std::optional<Bytes> response = respond_unwiped(key, Masks(seed, radii.mask, challenges.size()),
                                                  radii.response, part, reveal, challenges);
  wipe_stack();
  return response;
}

}  // namespace twinseal::settle::threshold
