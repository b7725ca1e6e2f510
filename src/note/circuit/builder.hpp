// Writing the glue that joins compressions into a relation. Each wire that it hands out is public,
// a private input that is forced to be a bit, or defined by one gate from earlier ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "note/circuit/relation.hpp"
#include "note/circuit/sum.hpp"
#include "note/hashes.hpp"

namespace twinseal::settle::notes {

// A string of bytes or a number, with its highest bit first.
using Bits = std::vector<Sum>;

Bits joined(std::initializer_list<Bits> parts);
Bits slice(const Bits& bits, std::size_t first, std::size_t count);

// Inputs are read in the order in which they are declared. Names and rules are literals.
class Builder {
 public:
  // The public input opens with the chaining value of each tag.
  Builder(std::size_t slots, std::span<const Tag> tags);

  [[nodiscard]] static Sum one();

  // Each takes whole bytes, and is their lowest bits.
  Bits public_input(std::size_t bits);
  Bits private_input(std::string_view name, std::size_t bits);

  // A new wire that is a b + c.
  Sum define(const Sum& a, const Sum& b, const Sum& c);

  // a b + c = 0.
  void require(std::string_view rule, const Sum& a, const Sum& b, const Sum& c);
  // Where `condition` is 1. Both have one length.
  void require_equal(std::string_view rule, const Bits& x, const Bits& y,
                     const Sum& condition = one());

  // H_tag of at most 111 bytes, and its first half.
  Bits hash(Tag tag, const Bits& message);
  Bits half_hash(Tag tag, const Bits& message) { return slice(hash(tag, message), 0, 256); }

  // A node of the tree whose children are private inputs, and have `child` at `place`.
  Bits parent(const Bits& child, const Bits& place);

  // All its slots have been used.
  Relation finish() &&;

 private:
  struct Slot {
    std::vector<proof::Wire> message;
    Bits output;
  };

  Slot next_slot(Tag tag);
  void seal(const Slot& slot);
  proof::Wire next_scratch();
  void add_glue(std::string_view rule, proof::Wire place, const Sum& a, const Sum& b, const Sum& c);
  // The last gate is to be solved for `wire`, once all else that it reads is known.
  void solve_for(proof::Wire wire);

  proof::Layout layout_;
  std::vector<PrivateInput> private_inputs_;
  std::vector<std::vector<Step>> passes_;
  std::vector<std::string_view> rules_;
  // For each wire, the pass in which it becomes known.
  std::vector<std::uint8_t> known_in_;
  // Where each one's chaining value is in the public input.
  std::map<Tag, std::size_t> first_bits_;
  std::size_t slots_used_ = 0;
  std::size_t scratch_used_ = 0;
  std::size_t publics_used_ = 0;
  std::size_t assertions_used_ = 0;
};

}  // namespace twinseal::settle::notes
