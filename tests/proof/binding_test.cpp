// A proof holds for its own bytes, session, input and circuit alone.
#include <gtest/gtest.h>

#include <functional>
#include <set>

#include "proof/prover.hpp"
#include "proof/reference.hpp"
#include "proof/verifier.hpp"

namespace twinseal::settle::proof::reference {
namespace {

// In the order in which they are drawn.
Elements elements_of(const Challenges& challenges) {
  Elements all;
  for (const Elements* part :
       {&challenges.gates, &challenges.rounds, &challenges.u, &challenges.alpha}) {
    all.insert(all.end(), part->begin(), part->end());
  }
  all.push_back(challenges.beta);
  return all;
}

// With one gate's sum replaced.
void replace_sum(Sums& sums, std::size_t gate, const std::vector<Wire>& sum) {
  Sums changed;
  for (std::size_t i = 0; i < sums.size(); ++i) changed.append(i == gate ? sum : sums[i]);
  sums = changed;
}

struct Binding : testing::Test {
  // Only the first `kept` challenges may stay as they were.
  void expect_redrawn(const Statement& statement, const Proof& changed, std::size_t kept) const {
    const Challenges before = challenges_of(sample.statement(), proof);
    const Challenges after = challenges_of(statement, changed);
    const Elements old_elements = elements_of(before);
    const Elements new_elements = elements_of(after);
    for (std::size_t i = 0; i < old_elements.size(); ++i) {
      ASSERT_EQ(old_elements[i] == new_elements[i], i < kept) << i << " of " << kept;
    }
    EXPECT_NE(before.columns, after.columns);
  }

  const Sample sample = sample_of({});
  const Proof proof = prove(sample.statement(), sample.bits(), sample.blinding(1));
  const Bytes bytes = proof.encode();
  test::Random random{11};
};

TEST_F(Binding, EachMessageChangesEveryLaterChallenge) {
  Proof changed = proof;
  const auto expect_each = [&](std::span<Element> message, std::size_t kept) {
    for (Element& element : message) {
      const Element original = element;
      random.flip_a_bit(memory_of(std::span(&element, 1)));
      expect_redrawn(sample.statement(), changed, kept);
      element = original;
    }
  };
  std::size_t drawn = kSmallShape.variables();
  for (Pair& round : changed.rounds) expect_each(round, drawn++);
  expect_each(changed.values, drawn);
  for (Elements* response : {&changed.code, &changed.linear, &changed.quadratic}) {
    expect_each(*response, SIZE_MAX);
  }
  random.flip_a_bit(changed.root);
  expect_redrawn(sample.statement(), changed, 0);
}

TEST_F(Binding, NoChallengeIsFixedOrRepeated) {
  std::set<std::uint64_t> seen = {0, 1};
  for (const Element& challenge : elements_of(challenges_of(sample.statement(), proof))) {
    EXPECT_TRUE(seen.insert(challenge.low).second);
  }
}

// Some bits of this input are on no wire.
TEST_F(Binding, EachBitOfTheSessionAndTheInputChangesEveryChallenge) {
  Sample other = sample;
  for (Bytes* part : {&other.session, &other.input}) {
    for (std::size_t bit = 0; bit < 8 * part->size(); bit += part == &other.input ? 1 : 7) {
      (*part)[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
      expect_redrawn(other.statement(), proof, 0);
      EXPECT_FALSE(verify(other.statement(), bytes));
      (*part)[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
    }
    part->push_back(0);
    EXPECT_FALSE(verify(other.statement(), bytes));
    part->pop_back();
  }
  EXPECT_TRUE(verify(other.statement(), bytes));
}

TEST_F(Binding, AnInputOfAnotherSizeIsRefusedEvenIfItWasProved) {
  Sample other = sample;
  other.input.push_back(0);
  EXPECT_FALSE(verify(other.statement(), serialised(Prover(other, other.blinding(1)).finish())));
  EXPECT_FALSE(verify({&sample.circuit, sample.session, {}}, bytes));
}

TEST_F(Binding, TheSameRelationUnderAnotherIdChangesEveryChallenge) {
  Layout layout = sample.circuit.layout();
  std::swap(layout.inputs[0], layout.inputs[1]);
  const Circuit other(layout);
  const Statement statement = {&other, sample.session, sample.input};
  EXPECT_TRUE(verify(statement, prove(statement, sample.bits())));
  expect_redrawn(statement, proof, 0);
  EXPECT_FALSE(verify(statement, bytes));
  EXPECT_FALSE(verify(sample_of({.seed = 2}).statement(), bytes));
  EXPECT_FALSE(verify(sample_of({.slots = 1}).statement(), bytes));
}

// The step is shorter than an element, a salt or a hash.
TEST_F(Binding, NoFlippedBitIsAccepted) {
  ASSERT_TRUE(verify(sample.statement(), bytes));
  for (std::size_t i = 0; i < bytes.size(); i += 7) {
    Bytes changed = bytes;
    random.flip_a_bit(std::span(changed).subspan(i, 1));
    ASSERT_FALSE(verify(sample.statement(), changed)) << i;
  }
}

TEST_F(Binding, NoOtherLengthIsAccepted) {
  EXPECT_EQ(Proof::parse(sample.circuit, bytes).value().encode(), bytes);
  Bytes longer = bytes;
  longer.resize(max_proof_size(sample.circuit) + 100);
  for (std::size_t size = 0; size <= longer.size(); ++size) {
    ASSERT_EQ(verify(sample.statement(), ByteView(longer).first(size)), size == bytes.size())
        << size;
  }
}

// It leaves room for each number to change.
Layout roomy_layout() {
  Layout layout = {.shape = {.row_bits = 7,
                             .opened = 4,
                             .column_bits = 10,
                             .offset_bits = 10,
                             .slot_bits = 2,
                             .committed_rows = 2},
                   .slots = 2,
                   .glue_places = {10, 11},
                   .input_size = 1,
                   .inputs = {{1000, 0}, {1001, 1}}};
  for (Gates* gates : {&layout.common, &layout.glue}) {
    for (Sums* sums : {&gates->a, &gates->b, &gates->c}) {
      sums->append(std::array<Wire, 2>{1, 2});
      sums->append(std::array<Wire, 1>{3});
    }
  }
  return layout;
}

using Change = std::function<void(Layout&)>;

TEST(CircuitId, ChangesWithEveryPartOfTheLayout) {
  std::vector<Change> changes = {[](Layout&) {},
                                 [](Layout& layout) { ++layout.slots; },
                                 [](Layout& layout) { ++layout.glue_places[1]; },
                                 [](Layout& layout) { layout.glue_places = {11, 10}; },
                                 [](Layout& layout) { ++layout.input_size; },
                                 [](Layout& layout) { ++layout.inputs[1].wire; },
                                 [](Layout& layout) { ++layout.inputs[1].bit; },
                                 [](Layout& layout) { layout.inputs.pop_back(); },
                                 [](Layout& layout) { layout.common = {}; },
                                 [](Layout& layout) {
                                   layout.glue = {};
                                   layout.glue_places = {};
                                 }};
  for (const auto number : {&Shape::row_bits, &Shape::opened, &Shape::column_bits,
                            &Shape::offset_bits, &Shape::slot_bits, &Shape::committed_rows}) {
    changes.emplace_back([=](Layout& layout) { ++(layout.shape.*number); });
  }
  for (const auto gates : {&Layout::common, &Layout::glue}) {
    for (const auto sums : {&Gates::a, &Gates::b, &Gates::c}) {
      changes.emplace_back([=](Layout& layout) { replace_sum(layout.*gates.*sums, 1, {4}); });
      // The same wires, with the border between two gates moved.
      changes.emplace_back([=](Layout& layout) {
        replace_sum(layout.*gates.*sums, 0, {1});
        replace_sum(layout.*gates.*sums, 1, {2, 3});
      });
    }
  }
  std::set<Digest> ids;
  for (const Change& change : changes) {
    Layout layout = roomy_layout();
    change(layout);
    EXPECT_EQ(Circuit(layout).id(), circuit_id(layout));
    EXPECT_TRUE(ids.insert(Circuit(layout).id()).second) << ids.size();
  }
}

// Two gates in one place could cancel, and a public wire in a committed row would be the prover's.
TEST(CircuitDeathTest, AnUnsoundLayoutIsRefused) {
  const std::vector<Change> changes = {
      [](Layout& layout) { layout.glue_places[1] = 10; },
      [](Layout& layout) { layout.glue_places[1] = 1025; },
      [](Layout& layout) { layout.glue_places[1] = 2058; },
      [](Layout& layout) { layout.inputs[1].wire = 255; },
      [](Layout& layout) { layout.inputs[1].wire = 1000; },
      [](Layout& layout) { layout.inputs[1].wire = 1023; },
      [](Layout& layout) { layout.inputs[1].bit = 8; },
      [](Layout& layout) { layout.slots = 5; },
      [](Layout& layout) { replace_sum(layout.common.b, 0, {1024}); },
      [](Layout& layout) { replace_sum(layout.glue.c, 0, {2048}); }};
  for (const Change& change : changes) {
    Layout layout = roomy_layout();
    change(layout);
    EXPECT_DEATH(Circuit{layout}, "");
  }
}

}  // namespace
}  // namespace twinseal::settle::proof::reference
