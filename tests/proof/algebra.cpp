#include "proof/algebra.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace twinseal::settle::proof::reference {
namespace {

Element unscaled_vanishing(std::size_t level, std::size_t point) {
  Element product = kOne;
  for (std::size_t root = 0; root < std::size_t{1} << level; ++root) {
    product = product * embedded_vartime(static_cast<Small>(point ^ root));
  }
  return product;
}

}  // namespace

Element bitwise_product(Element a, const Element& b) {
  Element product;
  for (std::size_t bit = 0; bit < 128; ++bit) {
    if (((bit < 64 ? b.low : b.high) >> bit % 64 & 1) != 0) product += a;
    a = {a.low << 1 ^ (a.high >> 63) * 0x87, a.high << 1 | a.low >> 63};
  }
  return product;
}

Element power(const Element& base, __uint128_t exponent) {
  Element result = kOne;
  for (Element square = base; exponent != 0; exponent >>= 1, square = square * square) {
    if ((exponent & 1) != 0) result = result * square;
  }
  return result;
}

Element inverse(const Element& a) { return power(a, ~__uint128_t{1}); }

Small narrowed(const Element& element) {
  static const auto by_low_word = [] {
    std::unordered_map<std::uint64_t, Small> all;
    for (std::size_t i = 0; i < 1U << kSmallBits; ++i) {
      all[embedded_vartime(static_cast<Small>(i)).low] = static_cast<Small>(i);
    }
    return all;
  }();
  const Small value = by_low_word.at(element.low);
  if (embedded_vartime(value) != element) throw std::out_of_range("not in K");
  return value;
}

Element random_element(test::Random& random) { return {random.next(), random.next()}; }

Elements random_elements(test::Random& random, std::size_t count) {
  Elements elements(count);
  for (Element& element : elements) element = random_element(random);
  return elements;
}

Elements sum(ElementView a, ElementView b) {
  Elements total(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) total[i] = a[i] + b[i];
  return total;
}

// Gauss and Jordan's elimination, with the identity on the right.
std::optional<Matrix> inverted(Matrix matrix) {
  const std::size_t size = matrix.size();
  for (std::size_t i = 0; i < size; ++i) {
    matrix[i].resize(2 * size);
    matrix[i][size + i] = kOne;
  }
  for (std::size_t i = 0; i < size; ++i) {
    std::size_t pivot = i;
    while (pivot < size && matrix[pivot][i] == Element{}) ++pivot;
    if (pivot == size) return std::nullopt;
    std::swap(matrix[i], matrix[pivot]);
    const Element scale = inverse(matrix[i][i]);
    for (Element& cell : matrix[i]) cell = cell * scale;
    for (std::size_t row = 0; row < size; ++row) {
      const Element factor = matrix[row][i];
      if (row != i) kernels().scale_add(matrix[row], factor, matrix[i].data());
    }
  }
  for (Elements& row : matrix) row.erase(row.begin(), row.begin() + std::ssize(matrix));
  return matrix;
}

Elements times(const Matrix& matrix, ElementView vector) {
  Elements product(matrix.size());
  for (std::size_t i = 0; i < matrix.size(); ++i) product[i] = dot(vector, matrix[i]);
  return product;
}

Element vanishing(std::size_t level, std::size_t point) {
  static const auto scales = [] {
    std::array<Element, kSmallBits> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = inverse(unscaled_vanishing(i, std::size_t{1} << i));
    }
    return all;
  }();
  return scales[level] * unscaled_vanishing(level, point);
}

Elements basis_at(std::size_t point, std::size_t count) {
  Elements basis = {kOne};
  for (std::size_t level = 0; basis.size() < count; ++level) {
    const Element v = vanishing(level, point);
    for (std::size_t j = 0; j < std::size_t{1} << level; ++j) basis.push_back(v * basis[j]);
  }
  basis.resize(count);
  return basis;
}

Element value_at(ElementView coefficients, std::size_t point) {
  static std::vector<Elements> bases(std::size_t{1} << kSmallBits);
  Elements& basis = bases[point];
  if (basis.size() < coefficients.size())
    basis = basis_at(point, std::bit_ceil(coefficients.size()));
  return dot(coefficients, basis);
}

Elements interpolated(ElementView values) {
  static std::map<std::size_t, Matrix> inverses;
  Matrix& matrix = inverses[values.size()];
  if (matrix.empty()) {
    for (std::size_t point = 0; point < values.size(); ++point) {
      matrix.push_back(basis_at(point, values.size()));
    }
    matrix = inverted(matrix).value();
  }
  return times(matrix, values);
}

Elements eq(ElementView point) {
  Elements table(std::size_t{1} << point.size(), kOne);
  for (std::size_t i = 0; i < table.size(); ++i) {
    for (std::size_t bit = 0; bit < point.size(); ++bit) {
      table[i] = table[i] * ((i >> bit & 1) != 0 ? point[bit] : kOne + point[bit]);
    }
  }
  return table;
}

}  // namespace twinseal::settle::proof::reference
