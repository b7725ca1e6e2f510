// A circuit of one layer. Wires hold bits, and a gate says (A W)(B W) + C W = 0, where A, B and C
// are sums of wires. Every slot has the same template of gates, and a list of glue ties the slots
// together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "proof/hashing.hpp"
#include "proof/shape.hpp"

namespace twinseal::settle::proof {

// slot 2^offset_bits + offset. Gates are numbered in the same way.
using Wire = std::uint32_t;

// A sum of wires for each gate.
class Sums {
 public:
  void append(std::span<const Wire> sum) {
    wires_.insert(wires_.end(), sum.begin(), sum.end());
    bounds_.push_back(static_cast<std::uint32_t>(wires_.size()));
  }

  [[nodiscard]] std::size_t size() const { return bounds_.size() - 1; }
  [[nodiscard]] std::span<const Wire> operator[](std::size_t gate) const {
    return std::span(wires_).subspan(bounds_[gate], bounds_[gate + 1] - bounds_[gate]);
  }

  // All of them, one after another.
  [[nodiscard]] std::span<const Wire> wires() const { return wires_; }

 private:
  std::vector<Wire> wires_;
  std::vector<std::uint32_t> bounds_ = {0};
};

struct Gates {
  [[nodiscard]] std::size_t size() const { return a.size(); }

  Sums a;
  Sums b;
  Sums c;
};

// Bit 0 of the public input is the highest of its first byte.
struct PublicWire {
  Wire wire;
  std::uint32_t bit;
};

struct Layout {
  Shape shape;
  std::size_t slots = 0;
  // The template. Gate i is at offset i of each slot, and its wires are offsets in the same slot.
  Gates common;
  Gates glue;
  // Each glue gate's number.
  std::vector<Wire> glue_places;
  // In bytes.
  std::size_t input_size = 0;
  // Public wires that are not listed are 0, but for the constant 1 that ends each slot.
  std::vector<PublicWire> inputs;
};

// Every wire's value. The word at an offset has that wire of each slot, with slot 0 lowest.
class Wires {
 public:
  explicit Wires(const Shape& shape) : offset_bits_(shape.offset_bits), words_(shape.slot_size()) {}

  [[nodiscard]] std::span<std::uint64_t> words() { return words_.expose(); }
  [[nodiscard]] std::span<const std::uint64_t> words() const { return words_.expose(); }

  // These take and give 0 or 1.
  [[nodiscard]] std::uint64_t operator[](Wire wire) const {
    return words()[offset_of(wire)] >> (wire >> offset_bits_) & 1;
  }
  void add(Wire wire, std::uint64_t bit) {
    words()[offset_of(wire)] ^= bit << (wire >> offset_bits_);
  }

  [[nodiscard]] std::uint64_t sum(std::span<const Wire> wires) const {
    std::uint64_t total = 0;
    for (const Wire wire : wires) total ^= (*this)[wire];
    return total;
  }

  // In every slot at once.
  [[nodiscard]] std::uint64_t sums(std::span<const Wire> offsets) const {
    std::uint64_t totals = 0;
    for (const Wire offset : offsets) totals ^= words()[offset];
    return totals;
  }

 private:
  [[nodiscard]] std::size_t offset_of(Wire wire) const { return wire & (words().size() - 1); }

  std::size_t offset_bits_;
  SecretVector<std::uint64_t> words_;
};

// Immutable. Circuits are made by code, and never read from anyone.
class Circuit {
 public:
  // Aborts if a number is out of range, or two gates or public wires have one place.
  explicit Circuit(Layout layout);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Shape& shape() const { return layout_.shape; }
  [[nodiscard]] std::size_t slots() const { return layout_.slots; }
  // How many are committed, over K.
  [[nodiscard]] std::size_t rows() const { return slots() * shape().committed_rows; }

  // SHA-256 of a listing of the whole layout.
  [[nodiscard]] const Digest& id() const { return id_; }

  // The public wires that are 1. `input` has the layout's size.
  [[nodiscard]] std::vector<Wire> public_ones(ByteView input) const;

 private:
  Layout layout_;
  Digest id_{};
};

}  // namespace twinseal::settle::proof
