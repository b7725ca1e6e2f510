#include "proof/field.hpp"

#include <array>

namespace twinseal::settle::proof {

Element embedded(Small value) {
  static const auto powers = [] {
    std::array<Element, kSmallBits> all = {kOne};
    for (std::size_t i = 1; i < all.size(); ++i) all[i] = all[i - 1] * kGenerator;
    return all;
  }();
  Element sum;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < powers.size(); ++i) sum += powers[i].times_bit(value >> i);
  return sum;
}

Element embedded_vartime(Small value) {
  static const auto by_byte = [] {
    std::array<std::array<Element, 256>, 2> tables;
    for (std::size_t byte = 0; byte < 256; ++byte) {
      tables[0][byte] = embedded(static_cast<Small>(byte));
      tables[1][byte] = embedded(static_cast<Small>(byte << 8));
    }
    return tables;
  }();
  return by_byte[0][value & 255] + by_byte[1][value >> 8];
}

Elements eq_table(ElementView point) {
  Elements table(std::size_t{1} << point.size());
  table[0] = kOne;
  for (std::size_t bit = 0; bit < point.size(); ++bit) {
    const std::span clear = std::span(table).first(std::size_t{1} << bit);
    const std::span set = std::span(table).subspan(clear.size(), clear.size());
    kernels().scale_add(set, point[bit], clear.data());
    kernels().add(memory_of(clear), memory_of(set).data());
  }
  return table;
}

}  // namespace twinseal::settle::proof
