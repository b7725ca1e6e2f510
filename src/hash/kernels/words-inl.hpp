// The two kinds of word that the hashes are written over: `N` lanes of a vector register, or one
// general register. This file is compiled once for each Highway target.
#if defined(TWINSEAL_HASH_WORDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINSEAL_HASH_WORDS_INL
#undef TWINSEAL_HASH_WORDS_INL
#else
#define TWINSEAL_HASH_WORDS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "hash/kernels/hash_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace twinseal::hash::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <std::size_t N, class T = std::uint64_t>
struct VectorWords {
  static constexpr hn::CappedTag<T, N> kTag{};
  using Word = hn::Vec<decltype(kTag)>;

  static HWY_INLINE Word load(const T* from) { return hn::Load(kTag, from); }
  static HWY_INLINE void store(Word word, T* to) { hn::Store(word, kTag, to); }
  static HWY_INLINE Word all(T value) { return hn::Set(kTag, value); }
  static HWY_INLINE Word not_and(Word a, Word b) { return hn::AndNot(a, b); }

  // MemorySanitizer mistakes AVX-512's intrinsic for a use of its operands.
  static HWY_INLINE Word xor3(Word a, Word b, Word c) {
    return HWY_IS_MSAN ? a ^ b ^ c : hn::Xor3(a, b, c);
  }

  // The first words of each lane's block, as one vector for each word.
  static HWY_INLINE std::array<Word, kMovedWords> read(
      std::span<const std::uint8_t* const> blocks) {
    std::array<Word, kMovedWords> words;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kMovedWords; ++i) {
      words[i] = load_bytes(blocks[i % N] + i / N * N * sizeof(T));
      if (i % N == N - 1) transpose(&words[i + 1 - N]);
    }
    return words;
  }

  static HWY_INLINE void write(Word* words, const Sinks& blocks) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kMovedWords; ++i) {
      if (i % N == 0) transpose(&words[i]);
      store_bytes(words[i], blocks[i % N] + i / N * N * sizeof(T));
    }
  }

  static HWY_INLINE Word swap_bytes(Word word) {
#if HWY_TARGET == HWY_SCALAR
    return all(std::byteswap(word.raw));
#else
    alignas(16) static constexpr std::uint64_t kOrder[] = {0x0001020304050607, 0x08090a0b0c0d0e0f};
    return hn::TableLookupBytes(word, hn::LoadDup128(kTag, kOrder));
#endif
  }

  template <int kBits>
  static HWY_INLINE Word rotate_right(Word word) {
    if constexpr (kBits == 0) {
      return word;
    } else {
      return hn::RotateRight<kBits>(word);
    }
  }

 private:
  // A block may start at any address, so it is never seen through a pointer to words.
  static HWY_INLINE Word load_bytes(const std::uint8_t* from) {
#if HWY_TARGET == HWY_SCALAR
    T word = 0;
    std::memcpy(&word, from, sizeof word);
    return all(word);
#else
    return hn::BitCast(kTag, hn::LoadU(hn::CappedTag<std::uint8_t, sizeof(T) * N>(), from));
#endif
  }

  static HWY_INLINE void store_bytes(Word word, std::uint8_t* to) {
#if HWY_TARGET == HWY_SCALAR
    std::memcpy(to, &word.raw, sizeof word.raw);
#else
    constexpr hn::CappedTag<std::uint8_t, sizeof(T) * N> kOctets;
    hn::StoreU(hn::BitCast(kOctets, word), kOctets, to);
#endif
  }

  static HWY_INLINE void transpose([[maybe_unused]] Word* rows) {
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
    for (std::size_t round = 1; round < N; round *= 2) {
      std::array<Word, N> mixed;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < N; i += 2) {
        mixed[i] = hn::ConcatEven(kTag, rows[i + 1], rows[i]);
        mixed[i + 1] = hn::ConcatOdd(kTag, rows[i + 1], rows[i]);
      }
#pragma GCC unroll 16
      for (std::size_t i = 0; i < N; ++i) rows[i / 2 + i % 2 * N / 2] = mixed[i];
    }
#endif
  }
};

template <class T = std::uint64_t>
struct PlainWords {
  using Word = T;

  static HWY_INLINE Word load(const T* from) { return *from; }
  static HWY_INLINE void store(Word word, T* to) { *to = word; }
  static HWY_INLINE Word all(T value) { return value; }
  static HWY_INLINE Word xor3(Word a, Word b, Word c) { return a ^ b ^ c; }
  static HWY_INLINE Word not_and(Word a, Word b) { return ~a & b; }

  static HWY_INLINE std::array<Word, kMovedWords> read(
      std::span<const std::uint8_t* const> blocks) {
    std::array<Word, kMovedWords> words;
    std::memcpy(words.data(), blocks[0], sizeof words);
    return words;
  }

  static HWY_INLINE void write(const Word* words, const Sinks& blocks) {
    std::memcpy(blocks[0], words, kMovedWords * sizeof(T));
  }

  template <int kBits>
  static HWY_INLINE Word rotate_right(Word word) {
    return std::rotr(word, kBits);
  }
};

}  // namespace twinseal::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
