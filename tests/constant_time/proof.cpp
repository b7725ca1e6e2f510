#include "constant_time/proof.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include "constant_time/marks.hpp"
#include "proof/prover.hpp"
#include "proof/samples.hpp"
#include "proof/verifier.hpp"

namespace twinseal::settle::proof {
namespace {

Wires secret_wires(const Sample& sample) {
  Wires wires = sample.bits();
  mark_secret(wires.words().data(), wires.words().size_bytes());
  return wires;
}

Blinding secret_blinding(const Sample& sample, const Wires& wires) {
  std::array<std::uint8_t, 32> fresh = {1};
  mark_secret(fresh.data(), fresh.size());
  Blinding blinding(sample.circuit);
  blinding.draw(sample.statement(), wires, fresh);
  return blinding;
}

}  // namespace

// Verifying branches on every byte of a proof, so it also shows that all were released.
void check_prover() {
  // The second has more rows than a block holds, and an odd number of slots.
  for (const Recipe& recipe : {Recipe{kSmallShape, 2}, Recipe{kWideShape, 23}}) {
    const Sample sample = sample_of(recipe);
    const Wires wires = secret_wires(sample);
    for (const Isa isa : supported_isas()) {
      use_isa(isa);
      const Proof proof = prove(sample.statement(), wires, secret_blinding(sample, wires));
      if (!verify(sample.statement(), proof.encode())) std::abort();
      const std::string_view name = kernels().name;
      std::printf("checked the prover on %zu slots: %.*s\n", recipe.slots,
                  static_cast<int>(name.size()), name.data());
    }
  }
}

void leak_blinding() {
  const Sample sample = sample_of({});
  if (secret_blinding(sample, sample.bits()).wire_masks.expose()[0] % 2 == 0) std::puts("even");
}

}  // namespace twinseal::settle::proof
