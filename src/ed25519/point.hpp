// Points of edwards25519, -x^2 + y^2 = 1 + d x^2 y^2, and their encodings (RFC 8032, section 5.1).
#pragma once

#include <optional>
#include <span>

#include "ed25519/field.hpp"

namespace twinseal::ed25519 {

inline constexpr Element kCurveD = {
    {0x34dca135978a3, 0x1a8283b156ebd, 0x5e7a26001c029, 0x739c663a03cbb, 0x52036cee2b6ff}};
inline constexpr Element kTwiceD = (kCurveD + kCurveD).carried();

// (x / z, y / z), with x y = z t. Each coordinate is no larger than a product. `F` is `Element`,
// or a vector of them.
template <class F>
struct Extended {
  F::Sum x, y, z, t;
};

// A point made ready to be added: y + x, y - x and 2 d x y, all tight.
template <class F>
struct Addend {
  F y_plus_x, y_minus_x, xy2d;
};

// The same over a common denominator z.
template <class F>
struct ProjectiveAddend {
  Addend<F> numerators;
  F twice_z;
};

using Point = Extended<Element>;

inline constexpr Point kIdentity = {.x = kZero, .y = kOne, .z = kOne, .t = kZero};

const Point& base_point();

constexpr Point negated(const Point& point) {
  return {.x = negated(point.x), .y = point.y, .z = point.z, .t = negated(point.t)};
}

// Whether `encoding` stands for one of the eight points of small order, canonically or not.
bool encodes_small_order(EncodingView encoding);

// Each key's point, or nothing unless it is the canonical encoding of a point of large order.
void decode_keys(std::span<const EncodingView> keys, std::span<std::optional<Point>> points);
std::optional<Point> decode_key(EncodingView key);

// `addend` + [scalar] `point`, all public. Nothing unless `decode_key` takes both points, and the
// scalar is below L.
std::optional<Encoding> plus_multiple(EncodingView addend, EncodingView scalar, EncodingView point);

// Whether it is the canonical encoding of a point of order L. For public points.
bool has_prime_order(EncodingView encoding);

// Shares one inversion among all the points.
void encode_points(std::span<const Point> points, std::span<Encoding> encodings);

}  // namespace twinseal::ed25519
