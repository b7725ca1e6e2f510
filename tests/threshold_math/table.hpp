// The committees' parameters, written apart from the product's table.
#pragma once

#include <array>
#include <cstddef>
#include <ostream>

namespace twinseal::settle::threshold {

struct TableRow {
  std::size_t t;
  std::size_t n;
  // The most secrets that one signer uses.
  std::size_t m;
  // All t signers accept a slot with a chance of 2^-e.
  double e;
  // The chance that a slot gives a signature.
  double p;

  friend std::ostream& operator<<(std::ostream& out, const TableRow& row) {
    return out << row.t << "_of_" << row.n;
  }
};

// Up to six parties, e is that of ePrint 2026/013.
// clang-format off
inline constexpr std::array<TableRow, 19> kTable = {{
    {2, 2,  1, 1.9, 0.212},
    {2, 3,  2, 2.5, 0.129},
    {3, 3,  1, 2.8, 0.0777},
    {2, 4,  2, 2.5, 0.129},
    {3, 4,  2, 4.0, 0.0340},
    {4, 4,  1, 4.4, 0.0272},
    {2, 5,  3, 3.0, 0.0880},
    {3, 5,  4, 5.2, 0.0112},
    {4, 5,  3, 7.0, 0.00337},
    {5, 5,  1, 5.6, 0.00852},
    {2, 6,  3, 2.9, 0.0889},
    {3, 6,  5, 6.0, 0.00711},
    {4, 6,  5, 8.8, 0.000843},
    {5, 6,  3, 9.0, 0.000558},
    {6, 6,  1, 6.9, 0.00268},
    {2, 7,  4, 3.2, 0.0648},
    {3, 7,  7, 6.6, 0.00345},
    {2, 8,  4, 3.2, 0.0648},
    {3, 8, 10, 7.7, 0.00139},
}};
// clang-format on

constexpr TableRow table_row(std::size_t t, std::size_t n) {
  for (const TableRow& row : kTable) {
    if (row.t == t && row.n == n) return row;
  }
  return {};
}

}  // namespace twinseal::settle::threshold
