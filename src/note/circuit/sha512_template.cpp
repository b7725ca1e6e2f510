#include "note/circuit/sha512_template.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "hash/kernels/constants.hpp"
#include "note/circuit/sum.hpp"

namespace twinseal::settle::notes {
namespace {

// By weight.
using WordBits = std::array<Sum, 64>;

WordBits word_at(std::size_t offset) {
  WordBits word;
  for (Sum& bit : word) bit = Sum(static_cast<proof::Wire>(offset++));
  return word;
}

WordBits constant_word(std::uint64_t value) {
  WordBits word;
  for (std::size_t b = 0; b < 64; ++b) {
    if ((value >> b & 1) != 0) word[b] = Sum(kShape.one());
  }
  return word;
}

// Section 4.1.3: three rotations, or two and a shift.
WordBits big_sigma(const WordBits& x, std::size_t i, std::size_t j, std::size_t k) {
  WordBits word;
  for (std::size_t b = 0; b < 64; ++b)
    word[b] = x[(b + i) % 64] + x[(b + j) % 64] + x[(b + k) % 64];
  return word;
}

WordBits small_sigma(const WordBits& x, std::size_t i, std::size_t j, std::size_t shift) {
  WordBits word;
  for (std::size_t b = 0; b < 64; ++b) {
    word[b] = x[(b + i) % 64] + x[(b + j) % 64] + (b + shift < 64 ? x[b + shift] : Sum());
  }
  return word;
}

class Compression {
 public:
  Compression() {
    std::vector<WordBits> w;
    for (std::size_t t = 0; t < 16; ++t) {
      for (const Sum& bit : w.emplace_back(word_at(64 * t))) add_gate(gates_, bit, bit, bit);
    }
    for (std::size_t t = 16; t < 80; ++t) {
      WordBits sum = add(w[t - 16], small_sigma(w[t - 15], 1, 8, 7));
      sum = add(sum, w[t - 7]);
      w.push_back(add(sum, small_sigma(w[t - 2], 19, 61, 6)));
    }

    std::array<WordBits, 8> start;
    for (std::size_t i = 0; i < 8; ++i) start[i] = word_at(Offset::kChainingValue + 64 * i);
    std::array<WordBits, 8> state = start;
    for (std::size_t t = 0; t < 80; ++t) round(state, hash::kSha512Constants[t], w[t]);
    for (std::size_t i = 0; i < 8; ++i) add(start[i], state[i]);
  }

  proof::Gates take_gates() { return std::move(gates_); }

 private:
  // The next wire is a b + c.
  Sum define(const Sum& a, const Sum& b, const Sum& c) {
    Sum wire(static_cast<proof::Wire>(gates_.size()));
    add_gate(gates_, a, b, c + wire);
    return wire;
  }

  WordBits add(const WordBits& x, const WordBits& y) {
    WordBits sum;
    Adder adder;
    for (std::size_t b = 0; b < 64; ++b) {
      sum[b] = adder.next(x[b], y[b], [this](const auto&... terms) { return define(terms...); });
    }
    return sum;
  }

  void round(std::array<WordBits, 8>& state, std::uint64_t constant, const WordBits& scheduled) {
    auto& [a, b, c, d, e, f, g, h] = state;
    WordBits choice;
    WordBits majority;
    for (std::size_t i = 0; i < 64; ++i) choice[i] = define(e[i], f[i] + g[i], g[i]);
    for (std::size_t i = 0; i < 64; ++i) majority[i] = define(a[i] + c[i], b[i] + c[i], c[i]);
    WordBits t1 = add(h, big_sigma(e, 14, 18, 41));
    t1 = add(t1, choice);
    t1 = add(t1, constant_word(constant));
    t1 = add(t1, scheduled);
    const WordBits t2 = add(majority, big_sigma(a, 28, 34, 39));
    d = add(d, t1);
    h = add(t1, t2);
    std::ranges::rotate(state, state.end() - 1);
  }

  proof::Gates gates_;
};

}  // namespace

proof::Gates sha512_template() { return Compression().take_gates(); }

}  // namespace twinseal::settle::notes
