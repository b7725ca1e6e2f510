#include "hash/kernels/hash_kernels.hpp"

#include <array>
#include <cstdint>

#include "base/kernels/targets.hpp"
#include "hash/kernels/constants.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/kernels/hash_kernels.cpp"
#include <hwy/foreach_target.h>

#include "hash/kernels/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace twinseal::hash::HWY_NAMESPACE {
namespace {

constexpr std::size_t kLanes = hn::MaxLanes(hn::CappedTag<std::uint64_t, kMaxLanes>());

// FIPS 202, section 3.2. The word at (x, y) has the index x + 5y.
template <class Words>
class Keccak {
 public:
  static HWY_NOINLINE void permute(KeccakStates& states, const Sources* in, const Sinks* out) {
    State a;
    State b;
#pragma GCC unroll 25
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = Words::load(states.words[i].data());
    if (in != nullptr) {
      const auto block = Words::read(*in);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < block.size(); ++i) a[i] = a[i] ^ block[i];
    }
    for (std::size_t i = 0; i < kIotaConstants.size(); i += 2) {
      round(a, b, kIotaConstants[i]);
      round(b, a, kIotaConstants[i + 1]);
    }
#pragma GCC unroll 25
    for (std::size_t i = 0; i < a.size(); ++i) Words::store(a[i], states.words[i].data());
    if (out != nullptr) Words::write(a.data(), *out);
  }

 private:
  using Word = typename Words::Word;
  using Row = std::array<Word, 5>;
  using State = std::array<Word, 25>;

  // The word that theta, rho and pi bring to (x, y).
  template <std::size_t kX, std::size_t kY>
  static HWY_INLINE Word moved(const State& in, const Row& theta) {
    constexpr std::size_t kColumn = (kX + 3 * kY) % 5;
    constexpr std::size_t kFrom = kColumn + (5 * kX);
    return Words::template rotate_right<(64 - kRhoOffsets[kFrom]) % 64>(in[kFrom] ^ theta[kColumn]);
  }

  template <std::size_t kY>
  static HWY_INLINE void chi(const State& in, const Row& theta, State& out) {
    const Row row = {moved<0, kY>(in, theta), moved<1, kY>(in, theta), moved<2, kY>(in, theta),
                     moved<3, kY>(in, theta), moved<4, kY>(in, theta)};
#pragma GCC unroll 5
    for (std::size_t x = 0; x < 5; ++x) {
      out[x + (5 * kY)] = row[x] ^ Words::not_and(row[(x + 1) % 5], row[(x + 2) % 5]);
    }
  }

  static HWY_INLINE void round(const State& in, State& out, std::uint64_t iota) {
    Row parity;
#pragma GCC unroll 5
    for (std::size_t x = 0; x < 5; ++x) {
      parity[x] = Words::xor3(Words::xor3(in[x], in[x + 5], in[x + 10]), in[x + 15], in[x + 20]);
    }
    Row theta;
#pragma GCC unroll 5
    for (std::size_t x = 0; x < 5; ++x) {
      theta[x] = parity[(x + 4) % 5] ^ Words::template rotate_right<63>(parity[(x + 1) % 5]);
    }
    chi<0>(in, theta, out);
    chi<1>(in, theta, out);
    chi<2>(in, theta, out);
    chi<3>(in, theta, out);
    chi<4>(in, theta, out);
    out[0] = out[0] ^ Words::all(iota);
  }
};

void keccak(KeccakStates& states, [[maybe_unused]] std::size_t busy, const Sources* in,
            const Sinks* out) {
#if HWY_TARGET == HWY_SCALAR
  Keccak<PlainWords<>>::permute(states, in, out);
#else
  // With rotations, three-way logic and 32 registers, a narrow vector beats the general registers.
  using Narrow = std::conditional_t<HWY_TARGET == HWY_AVX3, VectorWords<2>, PlainWords<>>;
  if (busy <= (HWY_TARGET == HWY_AVX3 ? 2 : 1)) {
    Keccak<Narrow>::permute(states, in, out);
  } else {
    Keccak<VectorWords<kLanes>>::permute(states, in, out);
  }
#endif
}

using ShaWords = VectorWords<kLanes>;
using ShaWord = ShaWords::Word;

// FIPS 180-4, section 4.1.3.
template <int kA, int kB, int kC>
HWY_INLINE ShaWord big_sigma(ShaWord x) {
  return hn::Xor3(hn::RotateRight<kA>(x), hn::RotateRight<kB>(x), hn::RotateRight<kC>(x));
}

template <int kA, int kB, int kShift>
HWY_INLINE ShaWord small_sigma(ShaWord x) {
  return hn::Xor3(hn::RotateRight<kA>(x), hn::RotateRight<kB>(x), hn::ShiftRight<kShift>(x));
}

HWY_INLINE ShaWord choose(ShaWord x, ShaWord y, ShaWord z) { return ((y ^ z) & x) ^ z; }

HWY_INLINE ShaWord majority(ShaWord x, ShaWord y, ShaWord z) { return (x & y) | (z & (x | y)); }

// Sixteen steps of FIPS 180-4, section 6.4.2. The variables a to h turn by renaming, not moving.
template <bool kExtendSchedule>
HWY_INLINE void sixteen_steps(std::array<ShaWord, 8>& v, std::array<ShaWord, 16>& w,
                              const std::uint64_t* constants) {
#pragma GCC unroll 16
  for (std::size_t t = 0; t < 16; ++t) {
    if constexpr (kExtendSchedule) {
      w[t] = w[t] + small_sigma<1, 8, 7>(w[(t + 1) % 16]) + w[(t + 9) % 16] +
             small_sigma<19, 61, 6>(w[(t + 14) % 16]);
    }
    const std::size_t a = (16 - t) % 8;
    const std::size_t e = (a + 4) % 8;
    const ShaWord t1 = v[(a + 7) % 8] + ShaWords::all(constants[t]) + w[t] +
                       choose(v[e], v[(e + 1) % 8], v[(e + 2) % 8]) + big_sigma<14, 18, 41>(v[e]);
    const ShaWord t2 = big_sigma<28, 34, 39>(v[a]) + majority(v[a], v[(a + 1) % 8], v[(a + 2) % 8]);
    v[(a + 3) % 8] = v[(a + 3) % 8] + t1;
    v[(a + 7) % 8] = t1 + t2;
  }
}

void sha512(LaneWords<8>& hashes, const Sources& blocks) {
  std::array<ShaWord, 8> v;
  std::array<ShaWord, 16> w = ShaWords::read(blocks);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < v.size(); ++i) v[i] = ShaWords::load(hashes.words[i].data());
#pragma GCC unroll 16
  for (std::size_t i = 0; i < w.size(); ++i) w[i] = ShaWords::swap_bytes(w[i]);
  sixteen_steps<false>(v, w, kSha512Constants.data());
  for (std::size_t t = 16; t < kSha512Constants.size(); t += 16) {
    sixteen_steps<true>(v, w, &kSha512Constants[t]);
  }
#pragma GCC unroll 8
  for (std::size_t i = 0; i < v.size(); ++i) {
    ShaWords::store(ShaWords::load(hashes.words[i].data()) + v[i], hashes.words[i].data());
  }
}

constexpr HashKernels kHashKernels = {.lanes = kLanes, .keccak = keccak, .sha512 = sha512};

}  // namespace
}  // namespace twinseal::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const twinseal::hash::HashKernels& twinseal::hash::hash_kernels(Isa isa) {
  return TWINSEAL_FOR_ISA(isa, kHashKernels);
}
#endif
