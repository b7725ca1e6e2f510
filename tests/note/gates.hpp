// Reading a circuit's gates without the prover's help, and giving its wires false values.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include <twinseal/settle/notes/bundle.hpp>

#include "note/circuit/relation.hpp"
#include "proof/elements.hpp"

namespace twinseal::settle::notes::model {

using proof::Wire;
using Rules = std::set<std::string_view>;

// The template's gates belong to no rule of a relation, so they go by these names.
inline constexpr std::string_view kMessageRule = "a message is bits";
inline constexpr std::string_view kCompressionRule = "a compression is SHA-512's";

// Wires that a gate reads, and that are neither public, nor an input that a gate forces to be a
// bit, nor fixed by one gate from such wires. A prover is free to choose them.
std::vector<Wire> loose_wires(const proof::Layout& layout, std::span<const PrivateInput> inputs);

// Bits of the public input that no gate reads.
std::vector<std::size_t> unread_bits(const proof::Layout& layout);

// With 0 = 0 in that gate's place.
proof::Gates without(const proof::Gates& gates, std::size_t gate);

// The wire of a bit of a string whose words start at an offset of a slot.
Wire wire_of(std::size_t slot, std::size_t offset, std::size_t bit);

// What the template's gates make of one block. It throws unless they then all hold.
Sha512Digest compress(const proof::Gates& gates, const Sha512Digest& state, ByteView block);

// Wires that are to have these values, whatever their gates say.
using Pins = std::map<Wire, bool>;

// Values for every wire of a bundle's only action.
struct Assignment {
  // All that is not pinned is derived as usual, from what is pinned too.
  template <class Scene>
  explicit Assignment(const Scene& scene, const Pins& pins = {})
      : relation(&Scene::relation()),
        bundle(scene.bundle()),
        input(scene.input()),
        wires(relation->solve(input, private_input(scene.witness).expose())) {
    if (!pins.empty()) pin(pins);
  }

  void pin(const Pins& pins);

  [[nodiscard]] Rules broken() const;
  // Over K, with one wire changed. If it is of a message, its compression follows it.
  [[nodiscard]] Rules broken_with(Wire wire, proof::Small value) const;

  [[nodiscard]] Sha512Digest output_of(std::size_t slot) const;

  // What the prover makes of these wires, true or not.
  [[nodiscard]] Bytes forced_proof() const;

  const Relation* relation;
  Bundle bundle;
  Bytes input;
  proof::Wires wires;
};

}  // namespace twinseal::settle::notes::model
