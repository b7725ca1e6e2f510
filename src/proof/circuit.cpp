#include "proof/circuit.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace twinseal::settle::proof {
namespace {

bool are_distinct(std::vector<Wire> wires) {
  std::ranges::sort(wires);
  return std::ranges::adjacent_find(wires) == wires.end();
}

bool reads_below(const Gates& gates, std::size_t bound) {
  return std::ranges::all_of(std::array{&gates.a, &gates.b, &gates.c}, [&](const Sums* sums) {
    return sums->size() == gates.size() &&
           std::ranges::all_of(sums->wires(), [&](Wire wire) { return wire < bound; });
  });
}

bool is_sound(const Layout& layout) {
  const Shape& shape = layout.shape;
  const std::size_t wires = layout.slots * shape.slot_size();
  const auto is_glue = [&](Wire place) {
    return place < wires && place % shape.slot_size() >= layout.common.size();
  };
  std::vector<Wire> inputs;
  for (const auto& [wire, bit] : layout.inputs) {
    const std::size_t offset = wire % shape.slot_size();
    if (wire >= wires || offset < shape.first_public() || offset == shape.one() ||
        bit / 8 >= layout.input_size) {
      return false;
    }
    inputs.push_back(wire);
  }
  return shape.slot_bits <= 6 && layout.slots >= 1 && layout.slots <= 1U << shape.slot_bits &&
         shape.first_public() < shape.slot_size() && shape.column_bits >= shape.row_bits &&
         std::max(shape.opened, shape.pads()) <= shape.row_size() &&
         shape.row_size() + shape.columns() <= 1U << 16 &&
         layout.common.size() <= shape.slot_size() &&
         reads_below(layout.common, shape.slot_size()) && reads_below(layout.glue, wires) &&
         layout.glue_places.size() == layout.glue.size() &&
         std::ranges::all_of(layout.glue_places, is_glue) && are_distinct(layout.glue_places) &&
         are_distinct(std::move(inputs));
}

// Numbers of 32 bits, little-endian. Each list comes after its length.
Digest id_of(const Layout& layout) {
  std::vector<std::uint32_t> listing;
  const auto add = [&](auto... numbers) {
    (listing.push_back(static_cast<std::uint32_t>(numbers)), ...);
  };
  const auto add_list = [&](std::span<const Wire> wires) {
    add(wires.size());
    listing.insert(listing.end(), wires.begin(), wires.end());
  };
  const Shape& shape = layout.shape;
  add(shape.row_bits, shape.opened, shape.column_bits, shape.offset_bits, shape.slot_bits,
      shape.committed_rows, layout.slots);
  for (const Gates* gates : {&layout.common, &layout.glue}) {
    add(gates->size());
    for (std::size_t gate = 0; gate < gates->size(); ++gate) {
      for (const Sums* sums : {&gates->a, &gates->b, &gates->c}) add_list((*sums)[gate]);
    }
  }
  add_list(layout.glue_places);
  add(layout.input_size, layout.inputs.size());
  for (const auto& [wire, bit] : layout.inputs) add(wire, bit);

  Digest id{};
  RunningHash()
      .add(bytes_of("twinseal/proof/v1/circuit"))
      .add(memory_of(std::span(listing)))
      .read(id);
  return id;
}

}  // namespace

Circuit::Circuit(Layout layout) : layout_(std::move(layout)) {
  if (!is_sound(layout_)) std::abort();
  id_ = id_of(layout_);
}

std::vector<Wire> Circuit::public_ones(ByteView input) const {
  std::vector<Wire> ones;
  ones.reserve(slots() + layout_.inputs.size());
  for (std::size_t slot = 0; slot < slots(); ++slot) {
    ones.push_back(static_cast<Wire>(slot * shape().slot_size() + shape().one()));
  }
  for (const auto& [wire, bit] : layout_.inputs) {
    if ((input[bit / 8] << bit % 8 & 0x80) != 0) ones.push_back(wire);
  }
  return ones;
}

}  // namespace twinseal::settle::proof
