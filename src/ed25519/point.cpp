#include "ed25519/point.hpp"

#include <algorithm>
#include <array>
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

std::optional<Encoding> plus_multiple(EncodingView addend, EncodingView scalar,
                                      EncodingView point) {
  const std::optional<Scalar> factor = Scalar::parse(scalar);
  const std::optional<Point> start = decode_key(addend);
  std::optional<Point> product = decode_key(point);
  if (!factor || !start || !product) return std::nullopt;
  curve_kernels().multiply({&*product, 1}, {&*factor, 1});
  const Point sum = *product + addend_of(*start);
  Encoding encoded{};
  encode_points({&sum, 1}, {&encoded, 1});
  return encoded;
}

bool has_prime_order(EncodingView encoding) {
  constexpr Encoding kOrderLessOne = {0xec, 0xd3, 0xf5, 0x5c, 0x1a, 0x63, 0x12, 0x58,
                                      0xd6, 0x9c, 0xf7, 0xa2, 0xde, 0xf9, 0xde, 0x14,
                                      0,    0,    0,    0,    0,    0,    0,    0,
                                      0,    0,    0,    0,    0,    0,    0,    0x10};
  return plus_multiple(encoding, kOrderLessOne, encoding) == kOne.encode();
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
