#include "note/gates.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "note/circuit/sha512_template.hpp"
#include "note/proofs.hpp"
#include "note/scenes.hpp"
#include "proof/prover.hpp"

namespace twinseal::settle::notes::model {
namespace {

using proof::Gates;
using proof::Layout;
using proof::Small;

constexpr std::size_t kSlotSize = kShape.slot_size();

// One for each wire.
using Marks = std::vector<std::uint8_t>;

void mark_read(const Gates& gates, Marks& marks) {
  for (const proof::Sums* sums : {&gates.a, &gates.b, &gates.c}) {
    for (const Wire wire : sums->wires()) marks[wire] = 1;
  }
}

Marks read_wires(const Layout& layout) {
  Marks in_slot(kSlotSize);
  mark_read(layout.common, in_slot);
  Marks read;
  for (std::size_t slot = 0; slot < layout.slots; ++slot) {
    read.insert(read.end(), in_slot.begin(), in_slot.end());
  }
  mark_read(layout.glue, read);
  return read;
}

// Those with a gate w w + w = 0.
Marks forced_bits(const Gates& gates, std::size_t wires) {
  Marks bits(wires);
  for (std::size_t gate = 0; gate < gates.size(); ++gate) {
    const std::span<const Wire> a = gates.a[gate];
    if (a.size() == 1 && std::ranges::equal(a, gates.b[gate]) &&
        std::ranges::equal(a, gates.c[gate])) {
      bits[a[0]] = 1;
    }
  }
  return bits;
}

// A gate leaves a wire one value if that is all it does not know, once, and outside the product.
std::optional<Wire> wire_fixed_by(const Gates& gates, std::size_t gate, const Marks& fixed) {
  const auto is_open = [&](Wire wire) { return fixed[wire] == 0; };
  if (std::ranges::count_if(gates.c[gate], is_open) != 1 ||
      std::ranges::any_of(gates.a[gate], is_open) || std::ranges::any_of(gates.b[gate], is_open)) {
    return std::nullopt;
  }
  return *std::ranges::find_if(gates.c[gate], is_open);
}

// Says whether it fixed any more.
bool sweep(const Gates& gates, Marks& fixed) {
  bool more = false;
  for (std::size_t gate = 0; gate < gates.size(); ++gate) {
    if (const std::optional<Wire> wire = wire_fixed_by(gates, gate, fixed)) {
      fixed[*wire] = 1;
      more = true;
    }
  }
  return more;
}

// The offsets that the template fixes, given a message, a chaining value and the constant.
std::vector<std::size_t> fixed_by_template(const Gates& gates) {
  Marks given(kSlotSize);
  std::fill_n(&given[Offset::kMessage], 1024, 1);
  std::fill_n(&given[Offset::kChainingValue], 512, 1);
  given[kShape.one()] = 1;
  Marks fixed = given;
  while (sweep(gates, fixed)) {
  }
  std::vector<std::size_t> offsets;
  for (std::size_t offset = 0; offset < kSlotSize; ++offset) {
    if (fixed[offset] != given[offset]) offsets.push_back(offset);
  }
  return offsets;
}

// A public wire that is not listed is 0, and no gate has a reason to read it.
Marks given_wires(const Layout& layout, std::span<const PrivateInput> inputs) {
  Marks given(layout.slots * kSlotSize);
  for (std::size_t slot = 0; slot < layout.slots; ++slot) {
    given[slot * kSlotSize + kShape.one()] = 1;
  }
  for (const proof::PublicWire& input : layout.inputs) given[input.wire] = 1;
  const Marks by_template = forced_bits(layout.common, kSlotSize);
  const Marks by_glue = forced_bits(layout.glue, given.size());
  for (const PrivateInput& input : inputs) {
    for (const Wire wire : input.wires) given[wire] = by_template[wire % kSlotSize] | by_glue[wire];
  }
  return given;
}

// A bit for each slot, which is 0 where the gate holds.
std::uint64_t template_errors(const Gates& gates, std::size_t gate, const proof::Wires& wires) {
  return (wires.sums(gates.a[gate]) & wires.sums(gates.b[gate])) ^ wires.sums(gates.c[gate]);
}

std::uint64_t error_of(const Gates& glue, std::size_t gate, const proof::Wires& wires) {
  return (wires.sum(glue.a[gate]) & wires.sum(glue.b[gate])) ^ wires.sum(glue.c[gate]);
}

Small error_over_k(const Gates& gates, std::size_t gate, const auto& value_of) {
  const auto sum = [&](std::span<const Wire> wires) {
    Small total = 0;
    for (const Wire wire : wires) total ^= value_of(wire);
    return total;
  };
  const Small a = sum(gates.a[gate]);
  const Small b = sum(gates.b[gate]);
  const Small product = (a | b) > 1 ? proof::small_product(a, b) : static_cast<Small>(a & b);
  return product ^ sum(gates.c[gate]);
}

void run_template(const Gates& gates, proof::Wires& wires) {
  for (std::size_t gate = Offset::kDerived; gate < gates.size(); ++gate) {
    wires.words()[gate] ^= template_errors(gates, gate, wires);
  }
}

std::string_view template_rule(std::size_t gate) {
  return gate < Offset::kDerived ? kMessageRule : kCompressionRule;
}

Rules broken_in_template(const Gates& gates, const proof::Wires& wires) {
  Rules rules;
  for (std::size_t gate = 0; gate < gates.size(); ++gate) {
    if (template_errors(gates, gate, wires) != 0) rules.insert(template_rule(gate));
  }
  return rules;
}

Sha512Digest digest_in(const proof::Wires& wires, std::size_t slot) {
  Sha512Digest digest{};
  for (std::size_t bit = 0; bit < 8 * digest.size(); ++bit) {
    digest[bit / 8] |=
        static_cast<std::uint8_t>(wires[wire_of(slot, Offset::kOutput, bit)] << (7 - bit % 8));
  }
  return digest;
}

}  // namespace

std::vector<Wire> loose_wires(const Layout& layout, std::span<const PrivateInput> inputs) {
  const std::vector<std::size_t> derived = fixed_by_template(layout.common);
  Marks fixed = given_wires(layout, inputs);
  Marks compressed(layout.slots);
  for (bool more = true; more;) {
    more = sweep(layout.glue, fixed);
    for (std::size_t slot = 0; slot < layout.slots; ++slot) {
      const std::span marks = std::span(fixed).subspan(slot * kSlotSize, kSlotSize);
      if (compressed[slot] != 0 || std::ranges::min(marks.subspan(Offset::kMessage, 1024)) == 0 ||
          std::ranges::min(marks.subspan(Offset::kChainingValue, 512)) == 0) {
        continue;
      }
      for (const std::size_t offset : derived) marks[offset] = 1;
      compressed[slot] = 1;
      more = true;
    }
  }
  const Marks read = read_wires(layout);
  std::vector<Wire> loose;
  for (Wire wire = 0; wire < read.size(); ++wire) {
    if (read[wire] > fixed[wire]) loose.push_back(wire);
  }
  return loose;
}

std::vector<std::size_t> unread_bits(const Layout& layout) {
  const Marks read = read_wires(layout);
  Marks reached(8 * layout.input_size);
  for (const auto& [wire, bit] : layout.inputs) reached[bit] |= read[wire];
  std::vector<std::size_t> unread;
  for (std::size_t bit = 0; bit < reached.size(); ++bit) {
    if (reached[bit] == 0) unread.push_back(bit);
  }
  return unread;
}

Gates without(const Gates& gates, std::size_t gate) {
  Gates rest;
  for (const auto sums : {&Gates::a, &Gates::b, &Gates::c}) {
    for (std::size_t i = 0; i < gates.size(); ++i) {
      (rest.*sums).append(i == gate ? std::span<const Wire>() : (gates.*sums)[i]);
    }
  }
  return rest;
}

Wire wire_of(std::size_t slot, std::size_t offset, std::size_t bit) {
  return static_cast<Wire>(slot * kSlotSize + offset + bit / 64 * 64 + (63 - bit % 64));
}

Sha512Digest compress(const Gates& gates, const Sha512Digest& state, ByteView block) {
  proof::Wires wires(kShape);
  const auto load = [&](std::size_t offset, ByteView bytes) {
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
      wires.add(wire_of(0, offset, bit), bytes[bit / 8] >> (7 - bit % 8) & 1U);
    }
  };
  load(Offset::kMessage, block);
  load(Offset::kChainingValue, state);
  wires.add(kShape.one(), 1);
  run_template(gates, wires);
  if (!broken_in_template(gates, wires).empty()) throw std::logic_error("a gate does not hold");
  return digest_in(wires, 0);
}

void Assignment::pin(const Pins& pins) {
  for (const auto& [wire, bit] : pins) wires.add(wire, wires[wire] ^ (bit ? 1U : 0U));
  const Layout& layout = relation->circuit.layout();
  for (const std::vector<Step>& steps : relation->passes) {
    for (const auto& [gate, wire] : steps) {
      if (!pins.contains(wire)) wires.add(wire, error_of(layout.glue, gate, wires));
    }
    run_template(layout.common, wires);
  }
}

Rules Assignment::broken() const {
  const Layout& layout = relation->circuit.layout();
  Rules rules = broken_in_template(layout.common, wires);
  for (std::size_t gate = 0; gate < layout.glue.size(); ++gate) {
    if (error_of(layout.glue, gate, wires) != 0) rules.insert(relation->rules[gate]);
  }
  return rules;
}

Rules Assignment::broken_with(Wire wire, Small value) const {
  const Layout& layout = relation->circuit.layout();
  const std::size_t changed = wire % kSlotSize;
  std::vector<Small> slot(kSlotSize);
  for (std::size_t offset = 0; offset < kSlotSize; ++offset) {
    slot[offset] = static_cast<Small>(wires[static_cast<Wire>(wire - changed + offset)]);
  }
  slot[changed] = value;

  Rules rules;
  for (std::size_t gate = 0; gate < layout.common.size(); ++gate) {
    const Small error = error_over_k(layout.common, gate, [&](Wire read) { return slot[read]; });
    if (changed < Offset::kDerived && gate >= Offset::kDerived) {
      slot[gate] ^= error;
    } else if (error != 0) {
      rules.insert(template_rule(gate));
    }
  }
  const auto value_of = [&](Wire read) {
    return read / kSlotSize == wire / kSlotSize ? slot[read % kSlotSize]
                                                : static_cast<Small>(wires[read]);
  };
  for (std::size_t gate = 0; gate < layout.glue.size(); ++gate) {
    if (error_over_k(layout.glue, gate, value_of) != 0) rules.insert(relation->rules[gate]);
  }
  return rules;
}

Sha512Digest Assignment::output_of(std::size_t slot) const { return digest_in(wires, slot); }

Bytes Assignment::forced_proof() const {
  return proof::prove({&relation->circuit, session_of(bundle.id(scene_hashes().net()), 0), input},
                      wires);
}

}  // namespace twinseal::settle::notes::model
