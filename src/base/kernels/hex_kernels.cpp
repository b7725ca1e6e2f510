#include "base/kernels/hex_kernels.hpp"

#include "base/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/kernels/hex_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twinseal::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The digit's value, or more than 15 for any other character.
HWY_INLINE unsigned digit_value(char character) {
  const unsigned code = static_cast<std::uint8_t>(character);
  if (code - '0' < 10) return code - '0';
  return code - 'a' < 6 ? code - 'a' + 10 : 0xff;
}

HWY_INLINE char digit_for(unsigned value) { return "0123456789abcdef"[value]; }

#if HWY_TARGET != HWY_SCALAR
constexpr hn::ScalableTag<std::uint8_t> kOctets;
constexpr hn::ScalableTag<std::uint16_t> kPairs;
constexpr std::size_t kWidth = hn::MaxLanes(kOctets);
using Octets = hn::Vec<decltype(kOctets)>;

// The value of each pair of digits, in the pair's first byte. A character that is no digit sets
// high bits in `seen`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> decode_pairs(Tag octets, const char* hex, hn::Vec<Tag>& seen) {
  const auto text = hn::LoadU(octets, reinterpret_cast<const std::uint8_t*>(hex));
  // Slides '9' up to 255, so that everything above it wraps, and lands '0' to '9' on 0 to 9.
  const auto top = hn::Add(text, hn::Set(octets, 0xff - '9'));
  const auto decimal = hn::Sub(hn::SaturatedSub(top, hn::Set(octets, 6)), hn::Set(octets, 0xf0));
  const auto letter = hn::SaturatedAdd(hn::Sub(text, hn::Set(octets, 'a')), hn::Set(octets, 10));
  const auto digits = hn::Min(decimal, letter);
  seen = hn::Or(seen, digits);
  const auto pairs = hn::BitCast(hn::Repartition<std::uint16_t, Tag>(), digits);
  return hn::BitCast(octets, hn::Or(hn::ShiftLeft<4>(pairs), hn::ShiftRight<8>(pairs)));
}

// For a size of at least one vector.
template <class Tag>
HWY_INLINE bool decode_vectors(Tag octets, const char* hex, std::size_t size, std::uint8_t* out) {
  const std::size_t width = hn::Lanes(octets);
  auto seen = hn::Zero(octets);
  for (std::size_t done = 0; done < size; done += width) {
    done = HWY_MIN(done, size - width);  // The last vector overlaps the one before it.
    const auto first = decode_pairs(octets, hex + 2 * done, seen);
    const auto second = decode_pairs(octets, hex + 2 * done + width, seen);
    hn::StoreU(hn::ConcatEven(octets, second, first), octets, out + done);
  }
  return hn::AllTrue(octets, hn::Lt(seen, hn::Set(octets, 16)));
}
#endif

bool decode(const char* hex, std::size_t size, std::uint8_t* out) {
#if HWY_TARGET != HWY_SCALAR
  if (size >= kWidth) return decode_vectors(kOctets, hex, size, out);
  // A hash or an Ed25519 key is shorter than the widest vectors.
  constexpr hn::CappedTag<std::uint8_t, 32> kNarrow;
  if (size >= hn::MaxLanes(kNarrow)) return decode_vectors(kNarrow, hex, size, out);
#endif
  for (std::size_t done = 0; done < size; ++done) {
    const unsigned high = digit_value(hex[2 * done]);
    const unsigned low = digit_value(hex[2 * done + 1]);
    if ((high | low) > 15) return false;
    out[done] = static_cast<std::uint8_t>(high << 4 | low);
  }
  return true;
}

void encode(const std::uint8_t* bytes, std::size_t size, char* out) {
  std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  constexpr hn::Rebind<std::uint8_t, decltype(kPairs)> kHalf;
  alignas(16) static constexpr char kDigits[] = "0123456789abcdef";
  const Octets digits = hn::LoadDup128(kOctets, reinterpret_cast<const std::uint8_t*>(kDigits));
  for (; done + kWidth / 2 <= size; done += kWidth / 2) {
    const auto wide = hn::PromoteTo(kPairs, hn::LoadU(kHalf, bytes + done));
    const auto nibbles =
        hn::And(hn::Or(hn::ShiftRight<4>(wide), hn::ShiftLeft<8>(wide)), hn::Set(kPairs, 0x0f0f));
    hn::StoreU(hn::TableLookupBytes(digits, hn::BitCast(kOctets, nibbles)), kOctets,
               reinterpret_cast<std::uint8_t*>(out + 2 * done));
  }
#endif
  for (; done < size; ++done) {
    out[2 * done] = digit_for(bytes[done] >> 4);
    out[2 * done + 1] = digit_for(bytes[done] & 15);
  }
}

constexpr HexKernels kHexKernels = {.decode = decode, .encode = encode};

}  // namespace
}  // namespace twinseal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const twinseal::HexKernels& twinseal::hex_kernels(Isa isa) {
  return TWINSEAL_FOR_ISA(isa, kHexKernels);
}
#endif
