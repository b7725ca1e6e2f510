// The algorithms of `CurveKernels`, for any number of lanes. `Lanes` supplies:
//
//   kCount, F                    how many elements an `F` holds
//   pack, unpack                 between an `F` and an array of tight elements
//   load(entries)                an `Addend<F>` from a table entry per lane
//   choose(mask, yes, no)        lane i from `yes` if bit i is set
//
// Lanes past the end of the input repeat its last item, and their results are dropped.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <span>
#include <vector>

#include "ed25519/formulas.hpp"
#include "ed25519/kernels/curve_kernels.hpp"

namespace twinseal::ed25519 {

template <class Lanes>
class LaneAlgorithms {
 public:
  static void root_powers(std::span<Element> values) {
    for (std::size_t first = 0; first < values.size(); first += kCount) {
      Elements group;
      for (std::size_t lane = 0; lane < kCount; ++lane) group[lane] = at(values, first + lane);
      group = Lanes::unpack(root_power(Lanes::pack(group)));
      std::copy_n(group.begin(), std::min(kCount, values.size() - first), &values[first]);
    }
  }

  static void multiply(std::span<Point> points, std::span<const Scalar> scalars) {
    for (std::size_t first = 0; first < points.size(); first += kCount) {
      unpack(product(pack(points.subspan(first)), scalars.subspan(first)), points.subspan(first));
    }
  }

  static void sum_rows(std::span<const TableSum> sums, std::span<Point> points) {
    for (std::size_t first = 0; first < sums.size(); first += kCount) {
      unpack(sum(sums.subspan(first)), points.subspan(first, sums.size() - first));
    }
  }

  static void fill_rows(std::span<const Point> points, std::span<TableEntry> entries) {
    const std::size_t row_size = entries.size() / points.size();
    const std::size_t rows_at_once = std::max(kCount, kEntriesPerInversion / row_size);
    for (std::size_t first = 0; first < points.size(); first += rows_at_once) {
      const std::size_t rows = std::min(rows_at_once, points.size() - first);
      fill_some_rows(points.subspan(first, rows), entries.subspan(first * row_size), row_size);
    }
  }

 private:
  using F = Lanes::F;
  static constexpr std::size_t kCount = Lanes::kCount;
  using Elements = std::array<Element, kCount>;

  static constexpr unsigned kWindow = 4;
  using Multiples = std::array<ProjectiveAddend<F>, (1 << (kWindow - 1)) + 1>;

  // Enough to make the inversion cheap, and few enough to stay in the processor's cache.
  static constexpr std::size_t kEntriesPerInversion = 512;

  // Far enough ahead to hide a read from main memory.
  static constexpr std::size_t kPrefetchDistance = 4;

  // One addition of a table sum.
  struct Step {
    std::array<const TableEntry*, kCount> entries;
    unsigned negative;
  };

  template <class T>
  static const T& at(std::span<T> items, std::size_t index) {
    return items[std::min(index, items.size() - 1)];
  }

  static Extended<F> identity() {
    return {.x = F(kZero), .y = F(kOne), .z = F(kOne), .t = F(kZero)};
  }

  static F pack(std::span<const Point> points, Element Point::* coordinate) {
    Elements elements;
    for (std::size_t lane = 0; lane < kCount; ++lane) elements[lane] = at(points, lane).*coordinate;
    return Lanes::pack(elements);
  }

  static Extended<F> pack(std::span<const Point> points) {
    return {.x = pack(points, &Point::x),
            .y = pack(points, &Point::y),
            .z = pack(points, &Point::z),
            .t = pack(points, &Point::t)};
  }

  static void unpack(const Extended<F>& packed, std::span<Point> points) {
    const Elements x = Lanes::unpack(packed.x);
    const Elements y = Lanes::unpack(packed.y);
    const Elements z = Lanes::unpack(packed.z);
    const Elements t = Lanes::unpack(packed.t);
    for (std::size_t lane = 0; lane < std::min(kCount, points.size()); ++lane) {
      points[lane] = {.x = x[lane], .y = y[lane], .z = z[lane], .t = t[lane]};
    }
  }

  [[gnu::always_inline]] static Addend<F> choose(unsigned mask, const Addend<F>& yes,
                                                 const Addend<F>& no) {
    return {.y_plus_x = Lanes::choose(mask, yes.y_plus_x, no.y_plus_x),
            .y_minus_x = Lanes::choose(mask, yes.y_minus_x, no.y_minus_x),
            .xy2d = Lanes::choose(mask, yes.xy2d, no.xy2d)};
  }

  [[gnu::always_inline]] static Addend<F> negate_where(unsigned mask, const Addend<F>& q) {
    return choose(mask, {.y_plus_x = q.y_minus_x, .y_minus_x = q.y_plus_x, .xy2d = -q.xy2d}, q);
  }

  // The multiple that each lane's digit asks for.
  static ProjectiveAddend<F> look_up(const Multiples& multiples, std::span<const Scalar> scalars,
                                     std::size_t index) {
    std::array<unsigned, std::tuple_size_v<Multiples>> lanes_wanting{};
    unsigned negative = 0;
    int digit = 0;
    for (std::size_t lane = 0; lane < kCount; ++lane) {
      digit = at(scalars, lane).digit(index, kWindow);
      lanes_wanting[std::abs(digit)] |= 1U << lane;
      negative |= static_cast<unsigned>(digit < 0) << lane;
    }
    ProjectiveAddend<F> q = multiples[std::abs(digit)];
    for (std::size_t m = 0; kCount > 1 && m < multiples.size(); ++m) {
      q.numerators = choose(lanes_wanting[m], multiples[m].numerators, q.numerators);
      q.twice_z = Lanes::choose(lanes_wanting[m], multiples[m].twice_z, q.twice_z);
    }
    return {.numerators = negate_where(negative, q.numerators), .twice_z = q.twice_z};
  }

  static Extended<F> product(const Extended<F>& point, std::span<const Scalar> scalars) {
    Multiples multiples;
    multiples[0] = addend_of(identity());
    multiples[1] = addend_of(point);
    Extended<F> total = point;
    for (std::size_t m = 2; m < multiples.size(); ++m) {
      total = total + multiples[1];
      multiples[m] = addend_of(total);
    }
    total = identity();
    for (std::size_t index = digit_count(kWindow); index-- > 0;) {
      total = total + look_up(multiples, scalars, index);
      if (index > 0) total = doubled(total, kWindow);
    }
    return total;
  }

  static Step plan_step(std::span<const TableSum> sums, std::size_t index) {
    Step step{};
    for (std::size_t lane = 0; lane < kCount; ++lane) {
      step.entries[lane] = &kIdentityEntry;
      if (lane >= sums.size() || index >= sums[lane].row_count) continue;
      const Table& table = *sums[lane].table;
      const std::size_t row = sums[lane].first_row + index;
      const int digit = sums[lane].scalar->digit(row, table.width());
      step.entries[lane] = table.entry(row, std::abs(digit));
      step.negative |= static_cast<unsigned>(digit < 0) << lane;
      __builtin_prefetch(step.entries[lane]);
      __builtin_prefetch(&step.entries[lane]->padding);
    }
    return step;
  }

  static Extended<F> sum(std::span<const TableSum> sums) {
    std::size_t steps = 0;
    for (std::size_t lane = 0; lane < kCount; ++lane) {
      steps = std::max(steps, at(sums, lane).row_count);
    }
    std::array<Step, kPrefetchDistance> planned;
    for (std::size_t i = 0; i < planned.size(); ++i) planned[i] = plan_step(sums, i);

    Extended<F> total = identity();
    for (std::size_t i = 0; i < steps; ++i) {
      Step& step = planned[i % planned.size()];
      const Addend<F> addend = negate_where(step.negative, Lanes::load(step.entries));
      step = plan_step(sums, i + planned.size());
      total = add_over(total, addend, total.z + total.z);
    }
    return total;
  }

  static void fill_some_rows(std::span<const Point> points, std::span<TableEntry> entries,
                             std::size_t row_size) {
    const std::size_t count = (points.size() + kCount - 1) / kCount * row_size;
    std::vector<F> xs(count);
    std::vector<F> ys(count);
    std::vector<F> zs(count);
    for (std::size_t first = 0; first < count; first += row_size) {
      Extended<F> multiple = pack(points.subspan(first / row_size * kCount));
      const ProjectiveAddend<F> once = addend_of(multiple);
      for (std::size_t i = first; i < first + row_size; ++i) {
        if (i > first) multiple = multiple + once;
        xs[i] = multiple.x;
        ys[i] = multiple.y;
        zs[i] = multiple.z;
      }
    }
    invert_all<F>(zs);
    for (std::size_t i = 0; i < count; ++i) {
      const F x = xs[i] * zs[i];
      const F y = ys[i] * zs[i];
      const Addend<F> addend = addend_of<F>(x, y, x * y);
      const Elements y_plus_x = Lanes::unpack(addend.y_plus_x);
      const Elements y_minus_x = Lanes::unpack(addend.y_minus_x);
      const Elements xy2d = Lanes::unpack(addend.xy2d);
      const std::size_t row = i / row_size * kCount;
      for (std::size_t lane = 0; lane < std::min(kCount, points.size() - row); ++lane) {
        entries[((row + lane) * row_size) + (i % row_size)] = {
            .addend = {
                .y_plus_x = y_plus_x[lane], .y_minus_x = y_minus_x[lane], .xy2d = xy2d[lane]}};
      }
    }
  }
};

}  // namespace twinseal::ed25519
