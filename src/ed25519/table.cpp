#include "ed25519/table.hpp"

#include <algorithm>
#include <vector>

#include "ed25519/formulas.hpp"
#include "ed25519/kernels/curve_kernels.hpp"

namespace twinseal::ed25519 {

Table::Table(const Point& point, unsigned width)
    : width_(width),
      entries_(std::make_unique_for_overwrite<TableEntry[]>(1 + (rows() << (width - 1)))) {
  std::vector<Point> row_points = {point};
  while (row_points.size() < rows()) row_points.push_back(doubled(row_points.back(), width));
  entries_[0] = kIdentityEntry;
  curve_kernels().fill_rows(row_points, {&entries_[1], rows() << (width - 1)});
}

}  // namespace twinseal::ed25519
