#include "threshold/masks.hpp"

#include <algorithm>
#include <vector>

#include "hash/shake.hpp"
#include "threshold/hashing.hpp"
#include "threshold/kernels/slot_kernels.hpp"

namespace twinseal::settle::threshold {

Masks::Masks(const mldsa::Hash& seed, double radius, std::size_t slots)
    : seed_(&seed), radius_(radius), slots_(slots) {}

const Mask& Masks::next() {
  auto& [words, mask] = space_->expose();
  if (slot_ % words.size() == 0) draw_words();
  slot_kernels().normals(words[slot_++ % words.size()], mask.x);
  slot_kernels().scale_and_round(mask.x, radius_, mask.rounded);
  return mask;
}

void Masks::draw_words() {
  auto& words = space_->expose().words;
  std::array<SecretBytes, hash::kMaxLanes> inputs;
  std::vector<hash::ShakeJob> jobs;
  for (std::size_t i = 0; i < std::min(words.size(), slots_ - slot_); ++i) {
    inputs[i] = hash_input("mask", {*seed_, little_endian(slot_ + i)});
    jobs.push_back({.input = {inputs[i].expose()},
                    .output = {reinterpret_cast<std::uint8_t*>(words[i].data()),
                               kSphereDimension * sizeof(std::uint64_t)}});
  }
  hash::shake(jobs);
}

}  // namespace twinseal::settle::threshold
