#include "ed25519/point.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "ed25519/formulas.hpp"
#include "ed25519/kernels/curve_kernels.hpp"

namespace twinseal::ed25519 {
namespace {

constexpr std::uint8_t kSignBit = 0x80;

constexpr Element kSqrtMinusOne = {
    {0x61b274a0ea0b0, 0xd5a5fc8f189d, 0x7ef5e9cbd0c60, 0x78595a6804c9e, 0x2b8324804fc1d}};

// The points of order 8 have this y, or its negative.
constexpr Element kOrderEightY = {
    {0x7b2c28f95e826, 0x6513e9868b604, 0x6b37f57c263bf, 0x4589c99e36982, 0x5fc536d88023}};

bool is_canonical(EncodingView encoding) {
  Encoding y = Element::decode(encoding).encode();
  if ((encoding.back() & kSignBit) != 0) y.back() |= kSignBit;
  return std::ranges::equal(y, encoding);
}

// x^2 = u / v.
struct XSquared {
  explicit XSquared(const Element& y) : u(square(y) - kOne), v(kCurveD * square(y) + kOne) {}
  Element u, v;
};

// RFC 8032, section 5.1.3, from step 3. Its step 4, on x = 0, only concerns points of small order.
std::optional<Point> finish_decoding(EncodingView key, const Element& power) {
  if (!is_canonical(key) || encodes_small_order(key)) return std::nullopt;
  const Element y = Element::decode(key);
  const auto [u, v] = XSquared(y);
  Element x = u * power;
  if (v * square(x) != u) x = x * kSqrtMinusOne;
  if (v * square(x) != u) return std::nullopt;
  if (x.is_odd() != ((key.back() & kSignBit) != 0)) x = negated(x);
  return Point{.x = x, .y = y, .z = kOne, .t = x * y};
}

}  // namespace

const Point& base_point() {
  static const Point base = [] {
    const Element y = Element{{4}} * inverse(Element{{5}});
    return decode_key(y.encode()).value();
  }();
  return base;
}

bool encodes_small_order(EncodingView encoding) {
  static const std::array<Encoding, 5> small_ys = {kZero.encode(), kOne.encode(),
                                                   negated(kOne).encode(), kOrderEightY.encode(),
                                                   negated(kOrderEightY).encode()};
  const Encoding y = Element::decode(encoding).encode();
  return std::ranges::find(small_ys, y) != small_ys.end();
}

void decode_keys(std::span<const EncodingView> keys, std::span<std::optional<Point>> points) {
  // The candidate root is u (u v)^((p - 5) / 8), which squares to u / v or -u / v if either can.
  std::vector<Element> powers;
  powers.reserve(keys.size());
  for (const EncodingView key : keys) {
    const auto [u, v] = XSquared(Element::decode(key));
    powers.push_back(u * v);
  }
  curve_kernels().root_powers(powers);
  for (std::size_t i = 0; i < keys.size(); ++i) points[i] = finish_decoding(keys[i], powers[i]);
}

std::optional<Point> decode_key(EncodingView key) {
  std::optional<Point> point;
  decode_keys({&key, 1}, {&point, 1});
  return point;
}

bool has_prime_order(EncodingView encoding) {
  // L is 2^252 and these, the higher first.
  constexpr std::array<std::uint64_t, 2> kLowWords = {0x14def9dea2f79cd6, 0x5812631a5cf5d3ed};
  const std::optional<Point> point = decode_key(encoding);
  if (!point) return false;
  const ProjectiveAddend<Element> addend = addend_of(*point);
  Point multiple = *point;
  unsigned doublings = 252 - 128;
  for (const std::uint64_t word : kLowWords) {
    for (int bit = 63; bit >= 0; --bit) {
      ++doublings;
      if ((word >> bit & 1) != 0)
        multiple = doubled(multiple, std::exchange(doublings, 0)) + addend;
    }
  }
  Encoding encoded{};
  encode_points({&multiple, 1}, {&encoded, 1});
  return encoded == kOne.encode();
}

void encode_points(std::span<const Point> points, std::span<Encoding> encodings) {
  std::vector<Element> inverses(points.size());
  std::ranges::transform(points, inverses.begin(), &Point::z);
  invert_all<Element>(inverses);
  for (std::size_t i = 0; i < points.size(); ++i) {
    encodings[i] = (points[i].y * inverses[i]).encode();
    if ((points[i].x * inverses[i]).is_odd()) encodings[i].back() |= kSignBit;
  }
}

}  // namespace twinseal::ed25519
