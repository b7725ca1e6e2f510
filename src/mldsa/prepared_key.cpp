#include "mldsa/prepared_key.hpp"

#include <vector>

#include "hash/shake.hpp"
#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/sampling.hpp"

namespace twinseal::mldsa {

PreparedKey::PreparedKey(const Params& params, ByteView encoded)
    : params_(&params),
      encoded_(encoded.begin(), encoded.end()),
      rows_(std::make_unique_for_overwrite<NttPoly[]>(params.k * (params.l + 1))) {
  const std::size_t entries = params.k * params.l;
  const auto samplers = std::make_unique_for_overwrite<MatrixEntrySampler[]>(entries);

  // tr is a long serial hash, so it takes one lane while the others expand A.
  std::vector<hash::ShakeJob> jobs;
  jobs.reserve(1 + entries);
  jobs.push_back({.input = {encoded}, .output = tr_});
  for (std::size_t i = 0; i < entries; ++i) {
    jobs.push_back(samplers[i].start(encoded.first(sizeof(Seed)), i / params.l, i % params.l));
  }
  hash::shake(jobs);

  const PolyKernels& kernels = poly_kernels();
  const hash::ShakeJob* job = &jobs[1];
  NttPoly* next = rows_.get();
  for (std::size_t row = 0; row < params.k; ++row) {
    for (std::size_t column = 0; column < params.l; ++column) {
      MatrixEntrySampler::finish_vartime(*job++, *next++);
    }
    Poly minus_t1;
    kernels.unpack(encoded.subspan(sizeof(Seed) + row * packed_size(kT1Bits)), kT1Bits, 0, kD,
                   minus_t1);
    kernels.ntt(minus_t1, *next++);
  }
}

}  // namespace twinseal::mldsa
