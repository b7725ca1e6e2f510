// That the circuits leave a prover no freedom, and say what the plain predicates say.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "note/circuit/gadgets.hpp"
#include "note/circuit/sha512_template.hpp"
#include "note/gates.hpp"
#include "note/predicates.hpp"
#include "proof/protocol.hpp"

namespace twinseal::settle::notes::model {
namespace {

std::array<const Relation*, 2> both_relations() { return {&transfer_relation(), &fill_relation()}; }

// Ledgers admit circuits by these. One that differs in any gate is a new circuit.
TEST(NoteCircuits, KeepTheirIds) {
  EXPECT_EQ(to_hex(transfer_circuit()),
            "cca79117c58510ed5b2bd40d1be6c91f22e5f6b4c3e4dc7ea99ac26fd442207a");
  EXPECT_EQ(to_hex(fill_circuit()),
            "667464825b66e7bae7b7438abc507331237e1c9daaf7b499e69254daceb6dc70");
  EXPECT_EQ(circuit_of(Transfer()), transfer_circuit());
  EXPECT_EQ(circuit_of(Fill()), fill_circuit());
}

TEST(NoteCircuits, KeepTheirSizes) {
  EXPECT_EQ(transfer_relation().circuit.slots(), 34U);
  EXPECT_EQ(fill_relation().circuit.slots(), 41U);
  EXPECT_LE(proof::max_proof_size(transfer_relation().circuit), 477'824U);
  EXPECT_LE(proof::max_proof_size(fill_relation().circuit), kMaxProofSize);
}

using BitsByName = std::map<std::string_view, std::size_t>;

BitsByName declared_bits(const Relation& relation) {
  BitsByName bits;
  for (const auto& [name, wires] : relation.private_inputs) bits[name] += wires.size();
  return bits;
}

// All four children of each level are inputs, though the path pins one of them. What a side of a
// fill wants is no input, being the other's asset.
TEST(NoteCircuits, DeclareJustTheirPrivateInputs) {
  EXPECT_EQ(declared_bits(transfer_relation()), (BitsByName{{"asset", 256},
                                                            {"sk", 2 * 256},
                                                            {"nk", 2 * 256},
                                                            {"lock", 2 * 256},
                                                            {"expiry", 2 * 64},
                                                            {"r", 4 * 256},
                                                            {"value", 4 * 64},
                                                            {"position", 2 * 24},
                                                            {"children", 2 * 12 * 4 * 256},
                                                            {"real", 2},
                                                            {"owner", 2 * 256}}));
  EXPECT_EQ(declared_bits(fill_relation()), (BitsByName{{"venue secret", 256},
                                                        {"asset", 2 * 256},
                                                        {"ak", 2 * 256},
                                                        {"nk", 2 * 256},
                                                        {"expiry", 2 * 64},
                                                        {"payee", 2 * 256},
                                                        {"numerator", 2 * 48},
                                                        {"denominator", 2 * 48},
                                                        {"r", 2 * 256},
                                                        {"value", 2 * 64},
                                                        {"position", 2 * 24},
                                                        {"children", 2 * 12 * 4 * 256},
                                                        {"real", 2},
                                                        {"give", 2 * 64},
                                                        {"rest", 2 * 64},
                                                        {"release", 2}}));
}

TEST(NoteCircuits, LeaveNoWireLoose) {
  for (const Relation* relation : both_relations()) {
    EXPECT_EQ(loose_wires(relation->circuit.layout(), relation->private_inputs),
              std::vector<Wire>());
  }
}

TEST(NoteCircuits, ReadAllOfTheirPublicInputs) {
  EXPECT_EQ(unread_bits(fill_relation().circuit.layout()), std::vector<std::size_t>());
  // A transfer's input ends in a byte that holds one bit.
  const proof::Layout& layout = transfer_relation().circuit.layout();
  const std::vector<std::size_t> unread = unread_bits(layout);
  ASSERT_EQ(unread.size(), 7U);
  EXPECT_EQ(unread.front(), 8 * layout.input_size - 8);
  EXPECT_EQ(unread.back(), 8 * layout.input_size - 2);
}

std::size_t first_gate_of(const Relation& relation, std::string_view rule) {
  return std::ranges::find(relation.rules, rule) - relation.rules.begin();
}

TEST(NoteCircuits, WouldShowALooseWireIfAGateWereMissing) {
  for (const Relation* relation : both_relations()) {
    const proof::Layout& whole = relation->circuit.layout();
    proof::Layout layout = whole;
    for (const std::string_view rule : {"an input is a bit", "a derived wire has its value",
                                        "a hash takes its message", "a hash has its padding"}) {
      layout.glue = without(whole.glue, first_gate_of(*relation, rule));
      EXPECT_FALSE(loose_wires(layout, relation->private_inputs).empty()) << rule;
    }
    layout.glue = whole.glue;
    for (const std::size_t gate : {0, 30'000, 59'903}) {
      layout.common = without(whole.common, gate);
      EXPECT_FALSE(loose_wires(layout, relation->private_inputs).empty()) << gate;
    }
    EXPECT_FALSE(loose_wires(whole, std::span(relation->private_inputs).subspan(1)).empty());
  }
}

template <class Scene>
void expect_agreement(std::uint64_t first_seed, std::size_t count) {
  std::size_t accepted = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    Random random(seed);
    Scene scene(random);
    mutate(scene, random);
    const Rules broken = Assignment(scene).broken();
    EXPECT_EQ(broken.empty(), holds(scene)) << seed << ' ' << testing::PrintToString(broken);
    if (broken.empty()) ++accepted;
  }
  // Agreement would mean little if nearly all had one verdict.
  EXPECT_GT(accepted, count / 6);
  EXPECT_LT(accepted, count - count / 6);
}

TEST(NoteCircuits, AgreeWithPlainPredicates) {
  expect_agreement<TransferScene>(0, 40);
  expect_agreement<FillScene>(0, 40);
}

TEST(LongNoteCircuits, AgreeWithPlainPredicates) {
  expect_agreement<TransferScene>(1000, 1500);
  expect_agreement<FillScene>(1000, 1500);
}

// Gadgets on x and y of 64 bits and a factor of 48.
struct Arithmetic {
  // The hashes only make room for the wires.
  Relation build() {
    constexpr std::size_t kSlots = 5;
    Builder builder(kSlots, std::array{Tag::ak});
    for (std::size_t slot = 0; slot < kSlots; ++slot) builder.hash(Tag::ak, {});
    const Bits x = builder.private_input("x", 64);
    const Bits y = builder.private_input("y", 64);
    sum = add(builder, x, y);
    longer_sum = add(builder, sum, x);
    product = multiply(builder, x, builder.private_input("factor", 48));
    greater = {is_greater(builder, x, y)};
    return std::move(builder).finish();
  }

  Bits sum;
  Bits longer_sum;
  Bits product;
  Bits greater;
};

Wide number_in(const proof::Wires& wires, const Bits& bits) {
  Wide number = 0;
  for (const Sum& bit : bits) number = 2 * number + wires.sum(bit.wires());
  return number;
}

TEST(NoteGadgets, AgreeWithIntegersAtTheirBorders) {
  Arithmetic gadgets;
  const Relation relation = gadgets.build();
  EXPECT_EQ(gadgets.sum.size(), 65U);
  EXPECT_EQ(gadgets.longer_sum.size(), 66U);
  EXPECT_EQ(gadgets.product.size(), 112U);

  Random random(8);
  const std::array<std::uint64_t, 12> borders = {0,
                                                 1,
                                                 2,
                                                 kMost >> 32,
                                                 (kMost >> 32) + 1,
                                                 (kMost >> 17) + 1,
                                                 kMost / 2,
                                                 kMost / 2 + 1,
                                                 kMost - 1,
                                                 kMost,
                                                 random.next(),
                                                 random.next()};
  for (const std::uint64_t x : borders) {
    for (const std::uint64_t y : borders) {
      WitnessWriter witness(relation);
      witness.number(x).number(y).bytes(big_endian<6>(y));
      const proof::Wires wires = relation.solve(Bytes(64), std::move(witness).finish().expose());
      SCOPED_TRACE(testing::Message() << x << ", " << y);
      EXPECT_TRUE(relation.broken_rules(wires).empty());
      EXPECT_TRUE(number_in(wires, gadgets.sum) == Wide{x} + y);
      EXPECT_TRUE(number_in(wires, gadgets.longer_sum) == Wide{x} + y + x);
      EXPECT_TRUE(number_in(wires, gadgets.product) == Wide{x} * (y & kMost >> 16));
      EXPECT_EQ(number_in(wires, gadgets.greater) == 1, x > y);
    }
  }
}

// Rows are committed over K, so only gates keep its other elements out.
template <class Scene>
void expect_only_bits() {
  Random random(9);
  const Assignment honest{Scene(random)};
  const Relation& relation = Scene::relation();
  const auto broken_at = [&](Wire wire) {
    return honest.broken_with(wire, static_cast<proof::Small>(2 + random.below(65'534)));
  };
  EXPECT_EQ(honest.broken_with(0, static_cast<proof::Small>(honest.wires[0])), Rules());

  Rules tried;
  for (const auto& [name, wires] : relation.private_inputs) {
    if (!tried.insert(name).second) continue;
    EXPECT_TRUE(broken_at(wires[random.below(wires.size())])
                    .contains(name == "children" ? kMessageRule : "an input is a bit"))
        << name;
  }
  constexpr std::string_view kDerivedRule = "a derived wire has its value";
  EXPECT_TRUE(
      broken_at(relation.circuit.layout().glue_places.at(first_gate_of(relation, kDerivedRule)))
          .contains(kDerivedRule));
  EXPECT_TRUE(broken_at(wire_of(3, Offset::kMessage, 1000)).contains(kMessageRule));
  EXPECT_TRUE(broken_at(wire_of(7, Offset::kDerived, 20'000)).contains(kCompressionRule));
  EXPECT_TRUE(broken_at(wire_of(9, Offset::kOutput, 511)).contains(kCompressionRule));
}

TEST(NoteCircuits, TakeNoWireThatIsNotABit) {
  expect_only_bits<TransferScene>();
  expect_only_bits<FillScene>();
}

}  // namespace
}  // namespace twinseal::settle::notes::model
