#include "hash/kernels/blake3_kernels.hpp"

#include <array>
#include <cstdint>
#include <cstring>

#include "base/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/kernels/blake3_kernels.cpp"
#include <hwy/foreach_target.h>

#include "hash/kernels/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace twinseal::hash::HWY_NAMESPACE {
namespace {

constexpr std::size_t kLanes = hn::MaxLanes(hn::CappedTag<std::uint32_t, kBlake3MaxLanes>());

// The specification's Table 2.
constexpr std::array<std::size_t, 16> kPermutation = {2, 6,  3,  10, 7, 0,  4,  13,
                                                      1, 11, 12, 5,  9, 14, 15, 8};

// `b` is ready last, so where latency counts it must be added last.
template <class Words, class Word>
HWY_INLINE Word sum(Word a, Word message, Word b) {
  if constexpr (requires { Words::settled(a); }) {
    return Words::settled(a + message) + b;
  } else {
    return a + message + b;
  }
}

// The specification's G.
template <class Words, class Word>
HWY_INLINE void mix(Word& a, Word& b, Word& c, Word& d, Word x, Word y) {
  a = sum<Words>(a, x, b);
  d = Words::template rotate_right<16>(d ^ a);
  c = c + d;
  b = Words::template rotate_right<12>(b ^ c);
  a = sum<Words>(a, y, b);
  d = Words::template rotate_right<8>(d ^ a);
  c = c + d;
  b = Words::template rotate_right<7>(b ^ c);
}

template <class Words, class Matrix>
HWY_INLINE void run_rounds(Matrix& v, Matrix& m) {
#pragma GCC unroll 7
  for (int round = 0; round < 7; ++round) {
    // Four columns, then four diagonals.
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) {
      const std::size_t slope = i / 4;
      mix<Words>(v[i % 4], v[4 + (i + slope) % 4], v[8 + (i + 2 * slope) % 4],
                 v[12 + (i + 3 * slope) % 4], m[2 * i], m[2 * i + 1]);
    }
    const auto before = m;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < 16; ++i) m[i] = before[kPermutation[i]];
  }
}

template <class Words>
HWY_NOINLINE void compress_words(Blake3Lanes& state, const Blake3Blocks& blocks) {
  auto m = Words::read(blocks);
  decltype(m) v;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) {
    v[i] = Words::load(state.chaining[i].data());
    v[8 + i % 4] = Words::all(kBlake3Iv[i % 4]);
  }
  v[12] = Words::load(state.counter_low.data());
  v[13] = Words::load(state.counter_high.data());
  v[14] = Words::load(state.block_size.data());
  v[15] = Words::load(state.flags.data());

  run_rounds<Words>(v, m);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) Words::store(v[i] ^ v[i + 8], state.chaining[i].data());
}

void compress(Blake3Lanes& state, std::size_t busy, const Blake3Blocks& blocks) {
  if (kLanes == 1 || busy == 1) {
    compress_words<PlainWords<std::uint32_t>>(state, blocks);
  } else {
    compress_words<VectorWords<kLanes, std::uint32_t>>(state, blocks);
  }
}

// The length and the flags of the block that starts at `done`, in a message of one chunk.
HWY_INLINE std::array<std::uint32_t, 2> describe_block(std::size_t done, std::size_t size) {
  const bool last = size - done <= 64;
  return {last ? static_cast<std::uint32_t>(size - done) : 64,
          (done == 0 ? kChunkStart : 0) | (last ? kChunkEnd | kRoot : 0)};
}

#if HWY_TARGET == HWY_AVX2
// One state, with a row of its 4 by 4 matrix in each vector.
struct Rows {
  static constexpr hn::Full128<std::uint32_t> kTag{};
  using Row = hn::Vec<decltype(kTag)>;

  static HWY_INLINE Row of(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    return Row{_mm_setr_epi32(a, b, c, d)};
  }

  // The same value, which the compiler may not regroup with what follows.
  static HWY_INLINE Row settled(Row row) {
    asm("" : "+x"(row.raw));
    return row;
  }

  // By whole bytes, one shuffle does the work of two shifts.
  template <int kBits>
  static HWY_INLINE Row rotate_right(Row row) {
    if constexpr (kBits % 8 == 0) {
      constexpr std::uint32_t kOrder = std::rotr(0x03020100U, kBits);
      return hn::TableLookupBytes(
          row, of(kOrder, kOrder + 0x04040404, kOrder + 0x08080808, kOrder + 0x0c0c0c0c));
    } else {
      return hn::RotateRight<kBits>(row);
    }
  }
};

void hash_single(const std::uint8_t* message, std::size_t size, std::uint8_t* digest) {
  const Rows::Row iv = hn::LoadU(Rows::kTag, kBlake3Iv.data());
  Rows::Row a = iv;
  Rows::Row b = hn::LoadU(Rows::kTag, kBlake3Iv.data() + 4);
  for (std::size_t done = 0; done < size; done += 64) {
    const auto [block_size, flags] = describe_block(done, size);
    Rows::Row c = iv;
    Rows::Row d = Rows::of(0, 0, block_size, flags);
    std::array<std::size_t, 16> order = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const auto m = [&](std::size_t i) {
      std::uint32_t word = 0;
      std::memcpy(&word, message + done + 4 * order[i], sizeof word);
      return word;
    };
#pragma GCC unroll 7
    for (int round = 0; round < 7; ++round) {
      mix<Rows>(a, b, c, d, Rows::of(m(0), m(2), m(4), m(6)), Rows::of(m(1), m(3), m(5), m(7)));
      // The diagonals are lined up under `b`, which is ready last and so does not move.
      a = hn::Shuffle2103(a);
      c = hn::Shuffle0321(c);
      d = hn::Shuffle1032(d);
      mix<Rows>(a, b, c, d, Rows::of(m(14), m(8), m(10), m(12)),
                Rows::of(m(15), m(9), m(11), m(13)));
      a = hn::Shuffle0321(a);
      c = hn::Shuffle2103(c);
      d = hn::Shuffle1032(d);
      const auto before = order;
#pragma GCC unroll 16
      for (std::size_t i = 0; i < 16; ++i) order[i] = before[kPermutation[i]];
    }
    a = a ^ c;
    b = b ^ d;
  }
  std::memcpy(digest, &a.raw, sizeof a.raw);
  std::memcpy(digest + sizeof a.raw, &b.raw, sizeof b.raw);
}
#else
// Plain words, for AVX-512 too: each vector operation of Zen 5 takes two cycles, and all of these
// wait for the one before.
void hash_single(const std::uint8_t* message, std::size_t size, std::uint8_t* digest) {
  std::array<std::uint32_t, 16> v;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) v[i] = kBlake3Iv[i];
  for (std::size_t done = 0; done < size; done += 64) {
    const auto [block_size, flags] = describe_block(done, size);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) v[8 + i] = kBlake3Iv[i];
    v[12] = v[13] = 0;
    v[14] = block_size;
    v[15] = flags;
    std::array<std::uint32_t, 16> m;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < 16; ++i) std::memcpy(&m[i], message + done + 4 * i, 4);
    run_rounds<PlainWords<std::uint32_t>>(v, m);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) v[i] ^= v[i + 8];
  }
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) std::memcpy(digest + 4 * i, &v[i], 4);
}
#endif

constexpr Blake3Kernels kBlake3Kernels = {
    .lanes = kLanes, .compress = compress, .hash_single = hash_single};

}  // namespace
}  // namespace twinseal::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const twinseal::hash::Blake3Kernels& twinseal::hash::blake3_kernels(Isa isa) {
  return TWINSEAL_FOR_ISA(isa, kBlake3Kernels);
}
#endif
