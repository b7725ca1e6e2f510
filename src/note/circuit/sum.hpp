// Sums of wires, which cost no gate.
#pragma once

#include <algorithm>
#include <iterator>
#include <span>
#include <vector>

#include "proof/circuit.hpp"

namespace twinseal::settle::notes {

// The empty sum is 0.
class Sum {
 public:
  Sum() = default;
  explicit Sum(proof::Wire wire) : wires_{wire} {}

  // Ascending.
  [[nodiscard]] std::span<const proof::Wire> wires() const { return wires_; }

  friend Sum operator+(const Sum& a, const Sum& b) {
    Sum sum;
    sum.wires_.reserve(a.wires_.size() + b.wires_.size());
    std::ranges::set_symmetric_difference(a.wires_, b.wires_, std::back_inserter(sum.wires_));
    return sum;
  }

 private:
  std::vector<proof::Wire> wires_;
};

// Appends a b + c = 0.
inline void add_gate(proof::Gates& gates, const Sum& a, const Sum& b, const Sum& c) {
  gates.a.append(a.wires());
  gates.b.append(b.wires());
  gates.c.append(c.wires());
}

// Bit after bit of x + y, from the lowest, at a wire and a gate each. `define(a, b, c)` makes the
// wire a b + c. The carry into a bit is left implicit, as the sum of its three bits.
class Adder {
 public:
  Sum next(const Sum& x, const Sum& y, const auto& define) {
    Sum bit = define(left_, right_, carry_ + x + y);
    // The carry out is the majority of x, y and the carry in: left right + carry.
    left_ = bit + x;
    right_ = bit + y;
    carry_ = left_ + y;
    return bit;
  }

 private:
  Sum left_;
  Sum right_;
  Sum carry_;
};

}  // namespace twinseal::settle::notes
