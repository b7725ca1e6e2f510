// The exponentiations and the group law, written once for any representation `F` of the field. An
// `F` can be multiplied; products and sums are `F::Sum`s, and turning one into an `F` carries it.
// No sum has more than four terms, and only a single product or a tight element is subtracted.
//
// The group law is that of Hisil, Wong, Carter and Dawson (2008). It is complete: it has no
// exception for the identity, equal points or points of small order.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ed25519/point.hpp"

namespace twinseal::ed25519 {

// a^(2^count) * b.
template <class F>
F square_then_multiply(const F& a, int count, const F& b) {
  F power = a;
  for (int i = 0; i < count; ++i) power = square(power);
  return power * b;
}

// z^((p - 5) / 8) = z^(2^252 - 3). `onesN` is z^(2^N - 1).
template <class F>
F root_power(const F& z) {
  const F ones2 = square_then_multiply(z, 1, z);
  const F ones4 = square_then_multiply(ones2, 2, ones2);
  const F ones5 = square_then_multiply(ones4, 1, z);
  const F ones10 = square_then_multiply(ones5, 5, ones5);
  const F ones20 = square_then_multiply(ones10, 10, ones10);
  const F ones40 = square_then_multiply(ones20, 20, ones20);
  const F ones50 = square_then_multiply(ones40, 10, ones10);
  const F ones100 = square_then_multiply(ones50, 50, ones50);
  const F ones200 = square_then_multiply(ones100, 100, ones100);
  const F ones250 = square_then_multiply(ones200, 50, ones50);
  return square_then_multiply(ones250, 2, z);
}

// z^(p - 2), since p - 2 = 8 (2^252 - 3) + 3.
template <class F>
F inverse(const F& z) {
  return square_then_multiply(root_power(z), 3, square_then_multiply(z, 1, z));
}

// Montgomery's trick: one inversion and three multiplications each. No value may be zero.
template <class F>
void invert_all(std::span<F> values) {
  if (values.empty()) return;
  std::vector<F> products(values.begin(), values.end());
  for (std::size_t i = 1; i < values.size(); ++i) products[i] = products[i - 1] * values[i];
  F remaining = inverse(products.back());
  for (std::size_t i = values.size() - 1; i > 0; --i) {
    const F value = values[i];
    values[i] = remaining * products[i - 1];
    remaining = remaining * value;
  }
  values[0] = remaining;
}

// (e / g, h / f): what a doubling or an addition gives before its last multiplications.
template <class F>
struct Completed {
  F e, f, g, h;

  [[nodiscard, gnu::always_inline]] Extended<F> extended() const {
    return {.x = e * f, .y = g * h, .z = f * g, .t = e * h};
  }
};

// Doubling has no use for t.
template <class F>
[[gnu::always_inline]] inline Completed<F> double_xyz(const typename F::Sum& x,
                                                      const typename F::Sum& y,
                                                      const typename F::Sum& z) {
  const auto xx = square(F(x));
  const auto yy = square(F(y));
  const auto zz = square(F(z));
  const auto h = xx + yy;
  const auto g = xx - yy;
  return {.e = h - square(F(x + y)), .f = zz + zz + g, .g = g, .h = h};
}

// [2^count] point, for a count of at least 1.
template <class F>
Extended<F> doubled(const Extended<F>& point, unsigned count) {
  Extended<F> p = point;
  while (true) {
    const Completed<F> c = double_xyz<F>(p.x, p.y, p.z);
    p.x = c.e * c.f;
    p.y = c.g * c.h;
    p.z = c.f * c.g;
    if (--count == 0) return {.x = p.x, .y = p.y, .z = p.z, .t = c.e * c.h};
  }
}

// `d` is twice the product of both points' z, and at most two terms.
template <class F>
[[gnu::always_inline]] inline Extended<F> add_over(const Extended<F>& p, const Addend<F>& q,
                                                   const typename F::Sum& d) {
  const auto a = F(p.y - p.x) * q.y_minus_x;
  const auto b = F(p.y + p.x) * q.y_plus_x;
  const auto c = F(p.t) * q.xy2d;
  return Completed<F>{.e = b - a, .f = d - c, .g = d + c, .h = b + a}.extended();
}

template <class F>
Extended<F> operator+(const Extended<F>& p, const ProjectiveAddend<F>& q) {
  return add_over(p, q.numerators, F(p.z) * q.twice_z);
}

template <class F>
Addend<F> addend_of(const F& x, const F& y, const F& xy) {
  return {.y_plus_x = (y + x).carried(), .y_minus_x = (y - x).carried(), .xy2d = xy * F(kTwiceD)};
}

template <class F>
ProjectiveAddend<F> addend_of(const Extended<F>& p) {
  return {.numerators = addend_of<F>(p.x, p.y, p.t), .twice_z = p.z + p.z};
}

}  // namespace twinseal::ed25519
