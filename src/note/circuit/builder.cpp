#include "note/circuit/builder.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "note/circuit/sha512_template.hpp"

namespace twinseal::settle::notes {
namespace {

using proof::Wire;

constexpr std::size_t kBlockBits = 1024;
constexpr std::size_t kDigestBits = 512;

// A circuit is fixed, so whatever can go wrong in building one goes wrong the first time.
void insist(bool condition) {
  if (!condition) std::abort();
}

// The wire of a string's bit, in words that start at `offset`.
Wire string_wire(std::size_t slot, std::size_t offset, std::size_t bit) {
  return static_cast<Wire>(slot * kShape.slot_size() + offset + (bit ^ 63U));
}

// Counts through the offsets from `first` to `end` of one slot after another.
Wire nth_place(std::size_t count, std::size_t first, std::size_t end) {
  return static_cast<Wire>(count / (end - first) * kShape.slot_size() + first +
                           count % (end - first));
}

}  // namespace

Bits joined(std::initializer_list<Bits> parts) {
  Bits bits;
  for (const Bits& part : parts) bits.insert(bits.end(), part.begin(), part.end());
  return bits;
}

Bits slice(const Bits& bits, std::size_t first, std::size_t count) {
  insist(first + count <= bits.size());
  const std::span part = std::span(bits).subspan(first, count);
  return {part.begin(), part.end()};
}

Builder::Builder(std::size_t slots, std::span<const Tag> tags)
    : layout_{.shape = kShape, .slots = slots, .common = sha512_template()},
      known_in_(slots * kShape.slot_size()) {
  insist(layout_.common.size() == Offset::kScratch);
  for (const Tag tag : tags) {
    first_bits_[tag] = 8 * layout_.input_size;
    layout_.input_size += kDigestBits / 8;
  }
}

Sum Builder::one() { return Sum(kShape.one()); }

Bits Builder::public_input(std::size_t bits) {
  layout_.input_size += (bits + 7) / 8;
  Bits value;
  for (std::size_t bit = 8 * layout_.input_size - bits; bit < 8 * layout_.input_size; ++bit) {
    const Wire wire = nth_place(publics_used_++, Offset::kInputs, kShape.one());
    layout_.inputs.push_back({wire, static_cast<std::uint32_t>(bit)});
    value.emplace_back(wire);
  }
  return value;
}

Bits Builder::private_input(std::string_view name, std::size_t bits) {
  PrivateInput& input = private_inputs_.emplace_back(name);
  Bits value;
  while (value.size() < bits) {
    const Wire wire = input.wires.emplace_back(next_scratch());
    const Sum& bit = value.emplace_back(wire);
    add_glue("an input is a bit", wire, bit, bit, bit);
  }
  return value;
}

Sum Builder::define(const Sum& a, const Sum& b, const Sum& c) {
  const Wire wire = next_scratch();
  add_glue("a derived wire has its value", wire, a, b, c + Sum(wire));
  solve_for(wire);
  return Sum(wire);
}

void Builder::require(std::string_view rule, const Sum& a, const Sum& b, const Sum& c) {
  add_glue(rule, nth_place(assertions_used_++, Offset::kChainingValue, kShape.slot_size()), a, b,
           c);
}

void Builder::require_equal(std::string_view rule, const Bits& x, const Bits& y,
                            const Sum& condition) {
  insist(x.size() == y.size());
  for (std::size_t i = 0; i < x.size(); ++i) require(rule, condition, x[i] + y[i], {});
}

// FIPS 180-4, section 5.1.2. The length counts the tag's block.
Bits Builder::hash(Tag tag, const Bits& message) {
  insist(message.size() % 8 == 0 && message.size() < kBlockBits - 128);
  Bits block = message;
  block.push_back(one());
  block.resize(kBlockBits);
  for (std::size_t bit = 0; bit < 16; ++bit) {
    if (((kBlockBits + message.size()) >> bit & 1) != 0) block[kBlockBits - 1 - bit] = one();
  }

  Slot slot = next_slot(tag);
  for (std::size_t i = 0; i < kBlockBits; ++i) {
    require(i < message.size() ? "a hash takes its message" : "a hash has its padding", {}, {},
            Sum(slot.message[i]) + block[i]);
    solve_for(slot.message[i]);
  }
  seal(slot);
  return std::move(slot.output);
}

Bits Builder::parent(const Bits& child, const Bits& place) {
  insist(4 * child.size() == kBlockBits && place.size() == 2);
  // Exactly one of these is 1, given that both of the place's are bits.
  const Sum both = define(place[0], place[1], {});
  const std::array selectors = {one() + place[0] + place[1] + both, place[1] + both,
                                place[0] + both, both};
  const Slot slot = next_slot(Tag::node);
  private_inputs_.push_back({"children", slot.message});
  for (std::size_t i = 0; i < kBlockBits; ++i) {
    require("the path passes through its nodes", selectors[i / child.size()],
            Sum(slot.message[i]) + child[i % child.size()], {});
    // So that a prover need not find the nodes on the path itself.
    solve_for(slot.message[i]);
  }
  seal(slot);
  return slice(slot.output, 0, child.size());
}

Relation Builder::finish() && {
  insist(slots_used_ == layout_.slots);
  passes_.resize(std::ranges::max(known_in_) + 1);
  return {proof::Circuit(std::move(layout_)), std::move(private_inputs_), std::move(passes_),
          std::move(rules_)};
}

Builder::Slot Builder::next_slot(Tag tag) {
  const std::size_t index = slots_used_++;
  insist(index < layout_.slots);
  Slot slot;
  for (std::size_t bit = 0; bit < kBlockBits; ++bit) {
    slot.message.push_back(string_wire(index, Offset::kMessage, bit));
  }
  for (std::size_t bit = 0; bit < kDigestBits; ++bit) {
    slot.output.emplace_back(string_wire(index, Offset::kOutput, bit));
    layout_.inputs.push_back({string_wire(index, Offset::kChainingValue, bit),
                              static_cast<std::uint32_t>(first_bits_.at(tag) + bit)});
  }
  return slot;
}

void Builder::seal(const Slot& slot) {
  std::uint8_t pass = 0;
  for (const Wire wire : slot.message) pass = std::max(pass, known_in_[wire]);
  ++pass;
  for (const Sum& bit : slot.output) known_in_[bit.wires().front()] = pass;
}

Wire Builder::next_scratch() {
  const Wire wire = nth_place(scratch_used_++, Offset::kScratch, Offset::kChainingValue);
  insist(wire < known_in_.size());
  return wire;
}

void Builder::add_glue(std::string_view rule, Wire place, const Sum& a, const Sum& b,
                       const Sum& c) {
  add_gate(layout_.glue, a, b, c);
  layout_.glue_places.push_back(place);
  rules_.push_back(rule);
}

void Builder::solve_for(Wire wire) {
  const proof::Gates& glue = layout_.glue;
  const std::size_t gate = glue.size() - 1;
  std::uint8_t& pass = known_in_[wire];
  for (const proof::Sums* sums : {&glue.a, &glue.b, &glue.c}) {
    for (const Wire read : (*sums)[gate]) pass = std::max(pass, known_in_[read]);
  }
  passes_.resize(std::max<std::size_t>(passes_.size(), pass + 1));
  passes_[pass].push_back({static_cast<std::uint32_t>(gate), wire});
}

}  // namespace twinseal::settle::notes
