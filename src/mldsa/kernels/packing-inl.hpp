// Between coefficients and bit fields. Every width is even, so four fields make whole bytes: a
// *quad*, which a 128-bit block of a vector takes or gives with one byte shuffle.
#if defined(TWINSEAL_MLDSA_PACKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINSEAL_MLDSA_PACKING_INL
#undef TWINSEAL_MLDSA_PACKING_INL
#else
#define TWINSEAL_MLDSA_PACKING_INL
#endif

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include <twinseal/bytes.hpp>

#include "mldsa/kernels/vector-inl.hpp"
#include "mldsa/poly.hpp"

HWY_BEFORE_NAMESPACE();
namespace twinseal::mldsa::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
inline constexpr std::size_t kVectorSize = 4 * kLanes;

template <unsigned kBits>
struct alignas(64) FieldLayout {
  static constexpr std::size_t kQuadSize = kBits / 2;
  static constexpr std::uint8_t kZeroByte = 0x80;

  constexpr FieldLayout() {
    from_even.fill(kZeroByte);
    from_odd.fill(kZeroByte);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::size_t block = lane / 4;
      const std::size_t field = lane % 4;
      const std::size_t quad_start = block * kQuadSize;
      const std::size_t bit = field * kBits;
      words[lane] = static_cast<std::int32_t>(quad_start / 4 + field);
      shifts[lane] = static_cast<std::int32_t>(bit % 8);
      for (std::size_t byte = 0; byte < 4; ++byte) {
        to_lanes[4 * lane + byte] = static_cast<std::uint8_t>(quad_start % 4 + bit / 8 + byte);
        if (8 * byte >= bit % 8 + kBits) continue;
        (field % 2 == 0 ? from_even : from_odd)[16 * block + bit / 8 + byte] =
            static_cast<std::uint8_t>(4 * field + byte);
      }
    }
  }

  std::array<std::int32_t, kLanes> words{};   // Brings each quad into its own block.
  std::array<std::int32_t, kLanes> shifts{};  // Where each field starts in its first byte.
  std::array<std::uint8_t, kVectorSize> to_lanes{};
  // Neighbouring fields may share a byte, so even and odd ones move separately.
  std::array<std::uint8_t, kVectorSize> from_even{};
  std::array<std::uint8_t, kVectorSize> from_odd{};
};

template <unsigned kBits>
inline constexpr FieldLayout<kBits> kLayout;

HWY_INLINE Ints load_bytes(const std::uint8_t* bytes) {
  return hn::BitCast(kInts, hn::LoadU(hn::ScalableTag<std::uint8_t>(), bytes));
}

// Reads `kVectorSize` bytes, and gives the low `kKeep` bits of each of the first fields.
template <unsigned kBits, unsigned kKeep = kBits>
HWY_INLINE Ints read_fields(const std::uint8_t* bytes) {
  const auto& layout = kLayout<kBits>;
  const Ints quads =
      hn::TableLookupLanes(load_bytes(bytes), hn::SetTableIndices(kInts, layout.words.data()));
  Ints fields = hn::TableLookupBytes(quads, load_bytes(layout.to_lanes.data()));
  if constexpr (kBits % 8 != 0) fields = fields >> load(layout.shifts[0]);
  return fields & all((1 << kKeep) - 1);
}

template <unsigned kBits>
HWY_INLINE void write_fields(Ints fields, std::uint8_t* out) {
  const auto& layout = kLayout<kBits>;
  const Ints shifted = fields << load(layout.shifts[0]);
  alignas(64) std::array<std::int32_t, kLanes> quads;
  store(hn::TableLookupBytesOr0(shifted, load_bytes(layout.from_even.data())) |
            hn::TableLookupBytesOr0(shifted, load_bytes(layout.from_odd.data())),
        quads[0]);
#pragma GCC unroll 4
  for (std::size_t block = 0; block < kLanes / 4; ++block) {
    std::memcpy(out + block * kBits / 2, &quads[4 * block], kBits / 2);
  }
}
#endif

template <unsigned kBits>
void unpack_fields(ByteView bytes, std::int32_t top, int shift, Poly& out) {
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; i < kN && i * kBits / 8 + kVectorSize <= bytes.size(); i += kLanes) {
    store(all(top) - hn::ShiftLeftSame(read_fields<kBits>(&bytes[i * kBits / 8]), shift), out[i]);
  }
#endif
  for (; i < kN; i += 4) {
    // Each field lies within four bytes of its own quad.
    const std::uint8_t* quad = &bytes[i * kBits / 8];
#pragma GCC unroll 4
    for (unsigned field = 0; field < 4; ++field) {
      const unsigned byte = std::min(field * kBits / 8, kBits / 2 - 4);
      std::uint32_t word = 0;
      std::memcpy(&word, quad + byte, sizeof word);
      const std::uint32_t value = (word >> (field * kBits - 8 * byte)) & ((1U << kBits) - 1);
      out[i + field] = top - static_cast<std::int32_t>(value << shift);
    }
  }
}

template <unsigned kBits>
void pack_fields(const Poly& in, std::uint8_t* out) {
#if HWY_TARGET != HWY_SCALAR
  // Every verification packs w1, and two of its fields make just one byte. MemorySanitizer
  // mistakes AVX-512's narrowing for a use of its operands.
  if constexpr (kBits == 4 && !(HWY_IS_MSAN && HWY_TARGET == HWY_AVX3)) {
    constexpr hn::Rebind<std::uint8_t, decltype(kInts)> kOctets;
    for (std::size_t i = 0; i < kN; i += 2 * kLanes) {
      Ints even = load(in[i]);
      Ints odd = load(in[i + kLanes]);
      deinterleave(even, odd);
      hn::StoreU(hn::DemoteTo(kOctets, even | hn::ShiftLeft<4>(odd)), kOctets, out + i / 2);
    }
    return;
  }
  for (std::size_t i = 0; i < kN; i += kLanes)
    write_fields<kBits>(load(in[i]), out + i * kBits / 8);
#else
  for (std::size_t i = 0; i < kN; i += 4) {
    __uint128_t quad = 0;
#pragma GCC unroll 4
    for (unsigned field = 0; field < 4; ++field) {
      quad |= __uint128_t{static_cast<std::uint32_t>(in[i + field])} << (field * kBits);
    }
    std::memcpy(out + i * kBits / 8, &quad, kBits / 2);
  }
#endif
}

inline void unpack(ByteView bytes, unsigned bits, std::int32_t top, int shift, Poly& out) {
  switch (bits) {
    case 10:
      unpack_fields<10>(bytes, top, shift, out);
      return;
    case 18:
      unpack_fields<18>(bytes, top, shift, out);
      return;
    case 20:
      unpack_fields<20>(bytes, top, shift, out);
      return;
    default:
      std::abort();
  }
}

inline void pack(const Poly& in, unsigned bits, std::uint8_t* out) {
  switch (bits) {
    case 4:
      pack_fields<4>(in, out);
      return;
    case 6:
      pack_fields<6>(in, out);
      return;
    case 10:
      pack_fields<10>(in, out);
      return;
    case 18:
      pack_fields<18>(in, out);
      return;
    case 20:
      pack_fields<20>(in, out);
      return;
    default:
      std::abort();
  }
}

inline bool sample_uniform_vartime(ByteView stream, NttPoly& out) {
  std::size_t count = 0;
  std::size_t used = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; count + kLanes <= kN && used + kVectorSize <= stream.size(); used += 3 * kLanes) {
    const Ints candidates = read_fields<24, 23>(&stream[used]);
    const auto accepted = candidates < all(kQ);
    if (HWY_LIKELY(hn::AllTrue(kInts, accepted))) {
      hn::StoreU(candidates, kInts, &out[count]);
      count += kLanes;
    } else {
      count += hn::CompressStore(candidates, accepted, kInts, &out[count]);
    }
  }
#endif
  for (; count < kN && used + 3 <= stream.size(); used += 3) {
    // Algorithm 14.
    const int candidate = stream[used] | stream[used + 1] << 8 | (stream[used + 2] & 0x7f) << 16;
    if (candidate < kQ) out[count++] = candidate;
  }
  return count == kN;
}

}  // namespace twinseal::mldsa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
