// For each rule of each relation, wires that break it and nothing else.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "note/actions.hpp"
#include "note/circuit/sha512_template.hpp"
#include "note/gates.hpp"
#include "note/scenes.hpp"
#include "support/results.hpp"

namespace twinseal::settle::notes::model {
namespace {

constexpr std::string_view kUnderAnchor = "the note is under the anchor";
constexpr std::string_view kOwnNullifier = "the nullifier is the note's";
constexpr std::string_view kConserved = "value is conserved";
constexpr std::string_view kTakesMessage = "a hash takes its message";
constexpr std::string_view kOutputRule = "an output is as committed";
constexpr std::string_view kRestRule = "the rest is as committed";

template <class Scene>
struct Forgery {
  std::string_view name;
  std::string_view rule;
  // Spoils input or side `i` of an honest scene.
  std::function<void(Scene& scene, std::size_t i, Pins& pins)> spoil;
  // If not, `i` makes no difference.
  bool two_sided = true;

  [[nodiscard]] Assignment assignment(std::size_t i) const {
    Random random(10);
    Scene scene(random);
    Pins pins;
    spoil(scene, i, pins);
    return Assignment(scene, pins);
  }
};

// Of the `nth` private input of that name.
const std::vector<Wire>& input_wires(const Relation& relation, std::string_view name,
                                     std::size_t nth) {
  for (const PrivateInput& input : relation.private_inputs) {
    if (input.name == name && nth-- == 0) return input.wires;
  }
  throw std::logic_error("there is no such input");
}

// Keeps the prover from putting the leaf where its position says.
template <class Scene>
void pin_lowest_children(Scene& scene, std::size_t i, Pins& pins) {
  const std::vector<Wire>& wires = input_wires(Scene::relation(), "children", i * kTreeDepth);
  for (std::size_t bit = 0; bit < wires.size(); ++bit) {
    pins[wires[bit]] = (scene.holding(i).path[0][bit / 256][bit / 8 % 32] << bit % 8 & 0x80) != 0;
  }
}

// The product of the position's two lowest bits, which all four selectors are made with.
Wire selector_product(const Relation& relation, std::size_t i) {
  const std::span position = input_wires(relation, "position", i);
  const proof::Layout& layout = relation.circuit.layout();
  for (std::size_t gate = 0; gate < layout.glue.size(); ++gate) {
    if (std::ranges::equal(layout.glue.a[gate], position.last(2).first(1)) &&
        std::ranges::equal(layout.glue.b[gate], position.last(1))) {
      return layout.glue_places[gate];
    }
  }
  throw std::logic_error("there is no such gate");
}

// Flips a bit of the block that makes the last commitment, and publishes whatever that gives.
template <class Scene>
void alter_last_block(Scene& scene, std::size_t bit, Pins& pins) {
  const std::size_t slot = Scene::relation().circuit.slots() - 1;
  const Wire wire = wire_of(slot, Offset::kMessage, bit);
  pins[wire] = Assignment(scene).wires[wire] == 0;
  scene.last_commitment() = Assignment(scene, pins).output_of(slot);
}

// A tree that goes on holding this note, whatever becomes of the witness.
template <class Scene>
SparseTree holding_note(Scene& scene, std::size_t i, const Note& note) {
  return {{{scene.holding(i).position, leaf_of_note(note)}}};
}

template <class Scene>
std::vector<Forgery<Scene>> common_forgeries() {
  return {
      {"a second nk", kUnderAnchor,
       [](Scene& scene, std::size_t i, Pins&) {
         scene.nk(i)[0] ^= 1;
         scene.derive();
       }},
      {"a position with a 25th bit", kOwnNullifier,
       [](Scene& scene, std::size_t i, Pins&) {
         scene.holding(i).position += kTreeCapacity;
         scene.derive();
       }},
      {"another position", kUnderAnchor,
       [](Scene& scene, std::size_t i, Pins&) {
         scene.holding(i).position ^= kTreeCapacity / 2;
         scene.derive();
       }},
      {"a position unlike the path", "the path passes through its nodes",
       [](Scene& scene, std::size_t i, Pins& pins) {
         scene.holding(i).position ^= 1;
         scene.derive();
         pin_lowest_children(scene, i, pins);
       }},
      {"several selectors set", "a derived wire has its value",
       [](Scene& scene, std::size_t i, Pins& pins) {
         // The note is in the last three places, and claims the first for one more nullifier.
         const std::uint64_t first = scene.holding(i).position &= ~std::uint64_t{3};
         const Word leaf = leaf_of_note(scene.spent(i));
         plant(scene,
               {{{first, filled(1)}, {first + 1, leaf}, {first + 2, leaf}, {first + 3, leaf}}});
         pin_lowest_children(scene, i, pins);
         pins[selector_product(Scene::relation(), i)] = true;
       }},
      {"a note worth less than is claimed", kUnderAnchor,
       [](Scene& scene, std::size_t i, Pins&) {
         Note note = scene.spent(i);
         --note.value;
         plant(scene, holding_note(scene, i, note));
       }},
      {"a note of another asset", kUnderAnchor,
       [](Scene& scene, std::size_t i, Pins&) {
         Note note = scene.spent(i);
         note.asset = scene_hashes().asset("tin");
         plant(scene, holding_note(scene, i, note));
       }},
      {"a valued dummy", "a dummy has no value",
       [](Scene& scene, std::size_t i, Pins&) {
         scene.holding(i).real = false;
         plant(scene);
       }},
      {"altered padding", "a hash has its padding",
       [](Scene& scene, std::size_t i, Pins& pins) {
         // Its first bit, or the last of the length.
         alter_last_block(scene, i == 0 ? 8 * 104 : 1023, pins);
       }},
      {"a hash of more than was counted", kTakesMessage,
       [](Scene& scene, std::size_t, Pins& pins) {
         Note note = scene.last_note();
         note.value += Amount{1} << 63;
         alter_last_block(scene, 8 * 96, pins);
         EXPECT_EQ(scene.last_commitment(), scene_hashes().commitment(note));
       },
       false},
      {"a hash of another asset", kTakesMessage,
       [](Scene& scene, std::size_t, Pins& pins) { alter_last_block(scene, 8 * 32, pins); }, false},
  };
}

template <class Scene>
std::vector<Forgery<Scene>> own_forgeries();

template <>
std::vector<Forgery<TransferScene>> own_forgeries() {
  using Scene = TransferScene;
  return {
      {"a wrong sk", kUnderAnchor,
       [](Scene& scene, std::size_t i, Pins&) {
         scene.witness.inputs[i].sk[31] ^= 1;
         scene.derive();
       }},
      {"a nullifier under another nk", kOwnNullifier,
       [](Scene& scene, std::size_t i, Pins&) {
         scene.action.nullifiers[i] = scene_hashes().nullifier(
             filled(1), leaf_of_note(scene.spent(i)), scene.holding(i).position);
       }},
      {"an early refund", "a reserved note has expired",
       [](Scene& scene, std::size_t i, Pins&) {
         scene.witness.inputs[i].expiry = scene.time + 1;
         plant(scene);
       }},
      {"a reserved note as an ordinary one", kUnderAnchor,
       [](Scene& scene, std::size_t, Pins&) {
         scene.witness.inputs[0].lock = {};
         scene.witness.inputs[0].expiry = 0;
         scene.derive();
       },
       false},
      {"an output of another asset", kOutputRule,
       [](Scene& scene, std::size_t i, Pins&) {
         Note note = note_of(scene.witness, i);
         note.asset = scene_hashes().asset("bond");
         scene.action.outputs[i].commitment = scene_hashes().commitment(note);
       }},
      {"a commitment that is false past its leaf", kOutputRule,
       [](Scene& scene, std::size_t i, Pins&) { scene.action.outputs[i].commitment[63] ^= 1; }},
      {"another asset in public", "the asset is the one shown",
       [](Scene& scene, std::size_t i, Pins&) {
         scene.action.crossing = i == 0 ? Crossing{.asset = "bond", .in = 1, .from = "bank"}
                                        : Crossing{.asset = "bond", .out = 1};
         scene.witness.outputs[0].value = i == 0 ? 401 : 399;
         scene.derive();
       }},
      {"a unit made or lost", kConserved,
       [](Scene& scene, std::size_t i, Pins&) {
         scene.witness.outputs[1].value = i == 0 ? 601 : 599;
         scene.derive();
       }},
      {"outputs that wrap", kConserved,
       [](Scene& scene, std::size_t i, Pins&) {
         // At 2^64, or at 2^65.
         scene.witness.outputs[0].value = kMost;
         scene.witness.outputs[1].value = i == 0 ? 1001 : kMost;
         if (i == 1) scene.action.crossing = {.asset = "cash", .out = 1002};
         scene.derive();
       }},
      {"no outputs, and value left behind", kConserved,
       [](Scene& scene, std::size_t, Pins&) {
         scene.action.outputs.clear();
         scene.action.crossing = {.asset = "cash", .out = 999};
         scene.witness.outputs = {};
       },
       false},
      {"no outputs, and value in an unseen one", kOutputRule,
       [](Scene& scene, std::size_t i, Pins&) {
         scene.action.outputs.clear();
         scene.action.crossing = {.asset = "cash", .out = 999};
         scene.witness.outputs = {};
         scene.witness.outputs[i].value = 1;
       }},
  };
}

template <>
std::vector<Forgery<FillScene>> own_forgeries() {
  using Scene = FillScene;
  return {
      {"a wrong venue", kUnderAnchor,
       [](Scene& scene, std::size_t, Pins&) {
         scene.witness.venue_secret[0] ^= 1;
         scene.derive();
       },
       false},
      {"a late fill", "the reservation has not expired",
       [](Scene& scene, std::size_t i, Pins&) {
         scene.witness.sides[i].expiry = scene.time;
         plant(scene);
       }},
      {"a later expiry", kUnderAnchor,
       [](Scene& scene, std::size_t i, Pins&) {
         ++scene.witness.sides[i].expiry;
         scene.derive();
       }},
      {"a price one unit short", "the price is within the limit",
       [](Scene& scene, std::size_t i, Pins&) {
         --scene.witness.sides[1 - i].give;
         ++scene.witness.sides[1 - i].rest;
         scene.derive();
       }},
      {"a gift to a dummy", "the price is within the limit",
       [](Scene& scene, std::size_t i, Pins&) {
         FillSide& dummy = scene.witness.sides[1 - i];
         dummy.holding.real = false;
         dummy.holding.value = dummy.give = dummy.rest = 0;
         plant(scene);
       }},
      {"an easier limit", kUnderAnchor,
       [](Scene& scene, std::size_t i, Pins&) {
         ++scene.witness.sides[i].denominator;
         scene.derive();
       }},
      {"payment in an asset that was not wanted", kUnderAnchor,
       [](Scene& scene, std::size_t i, Pins&) {
         const SparseTree tree = holding_note(scene, i, scene.spent(i));
         scene.witness.sides[1 - i].asset = scene_hashes().asset("tin");
         plant(scene, tree);
       }},
      {"another payee in the terms", kUnderAnchor,
       [](Scene& scene, std::size_t i, Pins&) {
         scene.witness.sides[i].payee = filled(1);
         scene.derive();
       }},
      {"redirected proceeds", "the proceeds are as committed",
       [](Scene& scene, std::size_t i, Pins&) {
         const FillSide& other = scene.witness.sides[1 - i];
         const FillSecrets secrets = scene_hashes().fill_secrets(
             scene.nk(i), scene.action.nullifiers[i], scene.action.nonce);
         scene.action.commitments[2 * i] =
             scene_hashes().commitment({other.payee, other.asset, secrets.r[0], other.give});
       }},
      {"a redirected rest", kRestRule,
       [](Scene& scene, std::size_t i, Pins&) {
         const FillSide& own = scene.witness.sides[i];
         const FillSecrets secrets =
             scene_hashes().fill_secrets(own.nk, scene.action.nullifiers[i], scene.action.nonce);
         scene.action.commitments[2 * i + 1] =
             scene_hashes().commitment({filled(1), own.asset, secrets.r[1], own.rest});
       }},
      {"a rest that its owner cannot find", kRestRule,
       [](Scene& scene, std::size_t, Pins&) {
         Note note = scene.last_note();
         note.r = filled(1);
         scene.last_commitment() = scene_hashes().commitment(note);
       },
       false},
      {"a false slip", "the slip is true",
       [](Scene& scene, std::size_t i, Pins&) { scene.action.slips[i][7 + 8 * i] ^= 1; }},
      {"a unit kept back", kConserved,
       [](Scene& scene, std::size_t i, Pins&) {
         --scene.witness.sides[i].rest;
         scene.derive();
       }},
      {"amounts that wrap", kConserved,
       [](Scene& scene, std::size_t i, Pins&) {
         FillSide& side = scene.witness.sides[i];
         side.numerator = 0;
         side.give = kMost;
         side.rest = 1001;
         plant(scene);
       }},
  };
}

template <class Scene>
void for_each_forgery(const std::function<void(std::string_view rule, const Assignment&)>& look) {
  for (const auto& forgeries : {common_forgeries<Scene>(), own_forgeries<Scene>()}) {
    for (const Forgery<Scene>& forgery : forgeries) {
      for (std::size_t i = 0; i < (forgery.two_sided ? 2 : 1); ++i) {
        SCOPED_TRACE(testing::Message() << forgery.name << ", " << i);
        look(forgery.rule, forgery.assignment(i));
      }
    }
  }
}

// Nothing of value is spent, so either input may be a dummy.
void empty_out(TransferScene& scene) {
  scene.holding(0).value = scene.holding(1).value = 0;
  scene.witness.outputs[0].value = scene.witness.outputs[1].value = 0;
}

void empty_out(FillScene& scene) {
  for (FillSide& side : scene.witness.sides) side.holding.value = side.give = side.rest = 0;
}

// No bit breaks the gates that ask for one, so these take another element of K.
template <class Scene>
Rules expect_bit_rules_alone() {
  const Relation& relation = Scene::relation();
  Random random(11);
  Scene scene(random);
  empty_out(scene);
  scene.holding(1).real = false;
  plant(scene);
  const Assignment honest(scene);
  EXPECT_EQ(honest.broken(), Rules());
  // Nothing asks where a dummy's path ends.
  const std::size_t sibling = (scene.holding(1).position >> 22) ^ 1;
  EXPECT_EQ(
      honest.broken_with(input_wires(relation, "children", 2 * kTreeDepth - 1)[256 * sibling], 2),
      Rules{kMessageRule});
  Rules broken = honest.broken_with(input_wires(relation, "real", 0)[0], 2);
  EXPECT_EQ(broken, Rules{"an input is a bit"});
  return broken;
}

template <class Scene>
void expect_each_rule_broken_alone() {
  const Relation& relation = Scene::relation();
  Random random(10);
  ASSERT_EQ(Assignment(Scene(random)).broken(), Rules());
  Rules seen = expect_bit_rules_alone<Scene>();
  for_each_forgery<Scene>([&](std::string_view rule, const Assignment& forged) {
    EXPECT_EQ(forged.broken(), Rules{rule});
    EXPECT_EQ(relation.broken_rules(forged.wires), std::vector{rule});
    seen.insert(rule);
  });
  EXPECT_EQ(seen, Rules(relation.rules.begin(), relation.rules.end()));
}

TEST(Forgeries, BreakEachRuleOfATransferAlone) { expect_each_rule_broken_alone<TransferScene>(); }
TEST(Forgeries, BreakEachRuleOfAFillAlone) { expect_each_rule_broken_alone<FillScene>(); }

Result<void> verdict_on(const Assignment& assignment) {
  return verify(scene_hashes().net(), assignment.bundle, std::array{assignment.forced_proof()});
}

void expect_no_proof(std::string_view /*rule*/, const Assignment& forged) {
  EXPECT_TRUE(test::fails_with(verdict_on(forged), Reason::invalid_proof, "does not hold"));
}

template <class Scene>
void expect_no_proof_of(const std::vector<Forgery<Scene>>& forgeries, std::string_view name) {
  const auto forgery = std::ranges::find(forgeries, name, &Forgery<Scene>::name);
  ASSERT_NE(forgery, forgeries.end());
  expect_no_proof(forgery->rule, forgery->assignment(0));
}

TEST(Forgeries, FailToVerifyWhereTrueWiresPass) {
  Random random(10);
  EXPECT_TRUE(verdict_on(Assignment(TransferScene(random))));
  expect_no_proof_of(own_forgeries<TransferScene>(), "outputs that wrap");
  expect_no_proof_of(common_forgeries<TransferScene>(), "a hash of more than was counted");
  expect_no_proof_of(own_forgeries<FillScene>(), "a price one unit short");
}

// No gate compares the nullifiers, so all rests on `verify` checking the bundle first.
TEST(Forgeries, OneNoteAsBothInputsSatisfiesTheCircuitAndIsRefused) {
  Random random(12);
  TransferScene scene(random);
  scene.witness.inputs[1] = scene.witness.inputs[0];
  scene.witness.outputs[0].value = 800;
  plant(scene);
  const Assignment doubled(scene);
  EXPECT_EQ(doubled.broken(), Rules());
  EXPECT_TRUE(test::fails_with(verdict_on(doubled), Reason::replayed));
}

TEST(LongForgeries, AllFailToVerify) {
  Random random(10);
  EXPECT_TRUE(verdict_on(Assignment(FillScene(random))));
  for_each_forgery<TransferScene>(expect_no_proof);
  for_each_forgery<FillScene>(expect_no_proof);
}

}  // namespace
}  // namespace twinseal::settle::notes::model
