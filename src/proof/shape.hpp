// The sizes of a proof. Products use the defaults; tests also use smaller ones.
#pragma once

#include <cstddef>

namespace twinseal::settle::proof {

struct Shape {
  // A row holds w = 2^row_bits values.
  std::size_t row_bits = 11;
  // t: how many columns are opened, and so how many random coefficients mask each row. At most w.
  std::size_t opened = 140;
  // A row is encoded as n = 2^column_bits symbols. The soundness bound needs k / n below 0.17.
  std::size_t column_bits = 14;
  // A wire's number is slot 2^offset_bits + offset.
  std::size_t offset_bits = 16;
  // At most 6, since a word holds one wire of every slot.
  std::size_t slot_bits = 6;
  // The first so many rows of each slot. The rest, which end in the constant 1, are public.
  std::size_t committed_rows = 30;

  [[nodiscard]] constexpr std::size_t row_size() const { return std::size_t{1} << row_bits; }
  // k.
  [[nodiscard]] constexpr std::size_t coefficients() const { return row_size() + opened; }
  [[nodiscard]] constexpr std::size_t columns() const { return std::size_t{1} << column_bits; }
  [[nodiscard]] constexpr std::size_t slot_size() const { return std::size_t{1} << offset_bits; }
  [[nodiscard]] constexpr std::size_t first_public() const { return committed_rows << row_bits; }
  [[nodiscard]] constexpr std::size_t one() const { return slot_size() - 1; }
  [[nodiscard]] constexpr std::size_t variables() const { return offset_bits + slot_bits; }
  // Two for each round of the two sumchecks. At most w.
  [[nodiscard]] constexpr std::size_t pads() const { return 4 * variables(); }

  // How many coefficients y1 has, and y2 with the w zeros that are not sent.
  [[nodiscard]] constexpr std::size_t linear_size() const {
    return row_size() + coefficients() - 1;
  }
  [[nodiscard]] constexpr std::size_t quadratic_size() const { return 2 * coefficients() - 1; }
};

}  // namespace twinseal::settle::proof
