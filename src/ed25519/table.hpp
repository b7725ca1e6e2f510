// Multiples of one point, from which any other is a sum with no doubling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "ed25519/point.hpp"
#include "ed25519/scalar.hpp"

namespace twinseal::ed25519 {

// Two cache lines, and two vector loads.
struct alignas(64) TableEntry {
  Addend<Element> addend;
  std::uint64_t padding;
};

inline constexpr TableEntry kIdentityEntry = {
    .addend = {.y_plus_x = kOne, .y_minus_x = kOne, .xy2d = kZero}};

// Row i holds [m 2^(width i)] point for each m from 1 to 2^(width - 1). It is immutable, and the
// same for every instruction set.
class Table {
 public:
  Table(const Point& point, unsigned width);

  static constexpr std::size_t size_in_bytes(unsigned width) {
    return (digit_count(width) << (width - 1)) * sizeof(TableEntry);
  }

  [[nodiscard]] unsigned width() const { return width_; }
  [[nodiscard]] std::size_t rows() const { return digit_count(width_); }

  // The entry for a digit's magnitude. That of zero is the identity.
  [[nodiscard]] const TableEntry* entry(std::size_t row, unsigned magnitude) const {
    return &entries_[magnitude == 0 ? 0 : (row << (width_ - 1)) + magnitude];
  }

 private:
  unsigned width_;
  std::unique_ptr<TableEntry[]> entries_;
};

}  // namespace twinseal::ed25519
