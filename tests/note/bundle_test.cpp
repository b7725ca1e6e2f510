// A bundle's encoding and rules, and what its proofs are bound to.
#include <twinseal/settle/notes/bundle.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include <twinseal/files.hpp>

#include "base/isa.hpp"
#include "note/gates.hpp"
#include "note/proofs.hpp"
#include "note/scenes.hpp"
#include "proof/kernels/kernels.hpp"
#include "proof/prover.hpp"
#include "support/results.hpp"

namespace twinseal::settle::notes::model {
namespace {

using test::fails_with;
using test::must;

// Two transfers that spend equal commitments, the first with every public field, and then a fill.
struct Trio {
  Trio() {
    second.witness.inputs[0] = first.witness.inputs[0];
    ++second.holding(0).position;
    first.action.crossing = {"cash", 50, "bank", true, 20, "fund"};
    first.witness.outputs[0].value += 30;
    second.holding(1).real = false;
    second.holding(1).value = 0;
    second.witness.outputs[1].value = 300;
    SparseTree tree;
    for (TransferScene* scene : {&first, &second}) {
      tree.leaves[scene->holding(0).position] = leaf_of_note(scene->spent(0));
    }
    plant(first, tree);
    plant(second, tree);
    for (Output& output : first.action.outputs) {
      random.fill(output.envelope);
      random.fill(output.sender_copy);
    }
    bundle = {kSceneTime, kSceneTime, "café", {first.action, second.action, fill.action}};
  }

  Random random{13};
  TransferScene first{random};
  TransferScene second{random};
  FillScene fill{random};
  Bundle bundle;
};

const Trio& trio() {
  static const Trio made;
  return made;
}

const std::vector<Bytes>& trio_proofs() {
  static const std::vector<Bytes> proofs = {
      must(prove(scene_hashes(), trio().bundle, 0, trio().first.witness)),
      must(prove(scene_hashes(), trio().bundle, 1, trio().second.witness)),
      must(prove(scene_hashes(), trio().bundle, 2, trio().fill.witness))};
  return proofs;
}

const Net& scene_net() { return scene_hashes().net(); }
Transfer& transfer_in(Bundle& bundle, std::size_t index = 0) {
  return std::get<Transfer>(bundle.actions[index]);
}
Fill& fill_in(Bundle& bundle) { return std::get<Fill>(bundle.actions[2]); }

// As many actions as may be, each as long as it may be.
Bundle longest_bundle() {
  Bundle bundle = {0, kMost, std::string(kMaxMemoSize, 'm')};
  const std::string name(64, 'n');
  for (std::uint8_t i = 0; i < kMaxActions; ++i) {
    bundle.actions.emplace_back(Transfer{{},
                                         {filled(i), filled(i | 0x80)},
                                         std::vector<Output>(2),
                                         {name, kMost, name, true, kMost, name}});
  }
  return bundle;
}

TEST(Bundles, ReadBack) {
  const Bundle bare = {1, 2, "", {Transfer{.crossing = {.asset = "cash", .out = 3}}}};
  for (const Bundle& bundle : {trio().bundle, bare, longest_bundle(), Bundle()}) {
    EXPECT_TRUE(must(Bundle::decode(bundle.encode())) == bundle);
  }
}

TEST(Bundles, ListTheirNullifiersAndCommitmentsInOrder) {
  Bundle bundle = trio().bundle;
  transfer_in(bundle, 1).outputs.clear();
  const Transfer& first = trio().first.action;
  const Transfer& second = trio().second.action;
  const Fill& fill = trio().fill.action;
  EXPECT_EQ(bundle.nullifiers(),
            (std::vector{first.nullifiers[0], first.nullifiers[1], second.nullifiers[0],
                         second.nullifiers[1], fill.nullifiers[0], fill.nullifiers[1]}));
  EXPECT_EQ(
      bundle.commitments(),
      (std::vector{first.outputs[0].commitment, first.outputs[1].commitment, fill.commitments[0],
                   fill.commitments[1], fill.commitments[2], fill.commitments[3]}));
}

TEST(Bundles, HaveOneSpelling) {
  const Transfer transfer = {.crossing = {"cash", 1, "bank", true, 2, "fund"}};
  const Bundle bundle = {1, 2, "memo", {transfer, trio().fill.action}};
  const Bytes bytes = bundle.encode();
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_TRUE(fails_with(Bundle::decode(ByteView(bytes).first(size)), Reason::invalid_encoding));
  }
  Bytes longer = bytes;
  longer.push_back(0);
  EXPECT_TRUE(fails_with(Bundle::decode(longer), Reason::invalid_encoding));

  // No bit is ignored.
  const Sha512Digest id = bundle.id(scene_net());
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    Bytes changed = bytes;
    changed[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
    if (const Result<Bundle> other = Bundle::decode(changed)) {
      EXPECT_EQ(other->encode(), changed) << bit;
      EXPECT_NE(other->id(scene_net()), id) << bit;
    }
  }
}

TEST(Bundles, RefuseWhatNoReleaseWrote) {
  const Bytes bytes = Bundle{1, 2, "", {Transfer()}}.encode();
  const auto decode_with = [&](std::size_t place, std::uint8_t was, std::uint8_t byte) {
    Bytes changed = bytes;
    EXPECT_EQ(std::exchange(changed.at(place), byte), was);
    return Bundle::decode(changed);
  };
  constexpr std::size_t kKindPlace = 22;
  const std::size_t issued_place = bytes.size() - 13;
  EXPECT_TRUE(fails_with(decode_with(0, 1, 2), Reason::unknown_version, "version 2"));
  EXPECT_TRUE(fails_with(decode_with(kKindPlace, 1, 0), Reason::invalid_encoding));
  EXPECT_TRUE(fails_with(decode_with(kKindPlace, 1, 3), Reason::invalid_encoding));
  EXPECT_TRUE(std::get<Transfer>(must(decode_with(issued_place, 0, 1)).actions[0]).crossing.issued);
  EXPECT_TRUE(fails_with(decode_with(issued_place, 0, 2), Reason::invalid_encoding));

  Bundle large;
  large.memo.resize(kMaxBundleSize - large.encode().size());
  EXPECT_TRUE(Bundle::decode(large.encode()));
  large.memo.push_back('m');
  EXPECT_TRUE(fails_with(Bundle::decode(large.encode()), Reason::limit_exceeded));
}

using Edit = std::function<void(Bundle&)>;

Bundle edited(Bundle bundle, const Edit& edit) {
  edit(bundle);
  return bundle;
}

TEST(Bundles, CheckTheirFrames) {
  EXPECT_TRUE(longest_bundle().check());
  const std::vector<std::pair<std::string_view, Edit>> faults = {
      {"1 to 8 actions", [](Bundle& b) { b.actions.clear(); }},
      {"1 to 8 actions", [](Bundle& b) { b.actions.emplace_back(trio().fill.action); }},
      {"ends before it starts", [](Bundle& b) { b.not_after = (b.not_before = 5) - 1; }},
      {"a memo", [](Bundle& b) { b.memo.push_back('m'); }},
      {"a memo", [](Bundle& b) { b.memo = "two\nlines"; }},
      {"a memo", [](Bundle& b) { b.memo = "\xff"; }},
      {"64 bytes", [](Bundle& b) { transfer_in(b, 7).crossing.asset.push_back('n'); }},
      {"64 bytes", [](Bundle& b) { transfer_in(b, 7).crossing.from.push_back('n'); }},
      {"64 bytes", [](Bundle& b) { transfer_in(b, 7).crossing.to.push_back('n'); }}};
  for (const auto& [words, edit] : faults) {
    const Bundle bundle = edited(longest_bundle(), edit);
    EXPECT_TRUE(fails_with(bundle.check(), Reason::invalid_encoding, words)) << words;
    EXPECT_TRUE(fails_with(verify(scene_net(), bundle, {}), Reason::invalid_encoding, words));
  }
}

TEST(Bundles, CheckEachTransfersShape) {
  struct Case {
    Crossing crossing;
    std::size_t outputs;
    // Empty if it is fit.
    std::string_view words;
  };
  const std::vector<Case> cases = {{{}, 2, ""},
                                   {{"cash", 1, "bank"}, 2, ""},
                                   {{"cash", 1, "bank", true}, 2, ""},
                                   {{.asset = "cash", .out = 1}, 2, ""},
                                   {{.asset = "cash", .out = 1}, 0, ""},
                                   {{.asset = "cash", .out = 1, .to = "fund"}, 0, ""},
                                   {{"cash"}, 2, "names its asset"},
                                   {{"", 1, "bank"}, 2, "names its asset"},
                                   {{.out = 1}, 2, "names its asset"},
                                   {{"cash", 1}, 2, "names a source"},
                                   {{.from = "bank"}, 2, "names a source"},
                                   {{.issued = true}, 2, "names a source"},
                                   {{.to = "fund"}, 2, "an account to pay"},
                                   {{}, 0, "two outputs"},
                                   {{"cash", 1, "bank", false, 1}, 0, "two outputs"},
                                   {{.asset = "cash", .out = 1}, 1, "two outputs"},
                                   {{}, 3, "two outputs"},
                                   {{}, 258, "two outputs"}};
  for (const auto& [crossing, outputs, words] : cases) {
    const Transfer transfer = {{}, {filled(1), filled(2)}, std::vector<Output>(outputs), crossing};
    const Result<void> fit = Bundle{1, 1, "", {transfer}}.check();
    if (words.empty()) {
      EXPECT_TRUE(fit) << fit.error().message;
    } else {
      EXPECT_TRUE(fails_with(fit, Reason::invalid_encoding, words)) << words;
    }
  }
}

TEST(Bundles, RefuseANullifierTwiceAnywhere) {
  const auto nullifier = [](Bundle& bundle, std::size_t i) -> Word& {
    return i < 4 ? transfer_in(bundle, i / 2).nullifiers[i % 2] : fill_in(bundle).nullifiers[i % 2];
  };
  for (std::size_t i = 0; i < 6; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      Bundle bundle = trio().bundle;
      nullifier(bundle, i) = nullifier(bundle, j);
      EXPECT_TRUE(fails_with(bundle.check(), Reason::replayed)) << i << j;
      EXPECT_TRUE(fails_with(verify(scene_net(), bundle, {}), Reason::replayed));
      EXPECT_TRUE(
          fails_with(prove(scene_hashes(), bundle, 0, trio().first.witness), Reason::replayed));
    }
  }
}

TEST(NoteProofs, HoldWithinTheirSizesAndSpendEqualCommitmentsApart) {
  EXPECT_EQ(scene_hashes().commitment(trio().first.spent(0)),
            scene_hashes().commitment(trio().second.spent(0)));
  EXPECT_NE(trio().first.action.nullifiers[0], trio().second.action.nullifiers[0]);
  EXPECT_TRUE(verify(scene_net(), trio().bundle, trio_proofs()));
  EXPECT_LE(trio_proofs()[0].size(), 477'824U);
  EXPECT_LE(trio_proofs()[1].size(), 477'824U);
  EXPECT_LE(trio_proofs()[2].size(), kMaxProofSize);
}

TEST(NoteProofs, TakeWholeNotesOutWithoutOutputs) {
  Random random(14);
  TransferScene scene(random);
  scene.holding(1).position = kTreeCapacity - 1;
  scene.action.outputs.clear();
  scene.action.crossing = {.asset = "cash", .out = 1000};
  scene.witness.outputs = {};
  plant(scene);
  const Bundle bundle = scene.bundle();
  EXPECT_TRUE(bundle.commitments().empty());
  EXPECT_TRUE(verify(scene_net(), bundle,
                     std::array{must(prove(scene_hashes(), bundle, 0, scene.witness))}));
}

// A refund is judged by the bundle's first second, and a fill by its last.
TEST(NoteProofs, AreNotMadeOutsideTheirTimes) {
  Bundle early = trio().bundle;
  --early.not_before;
  EXPECT_TRUE(fails_with(prove(scene_hashes(), early, 0, trio().first.witness),
                         Reason::invalid_proof, "a reserved note has expired"));
  Bundle late = trio().bundle;
  ++late.not_after;
  EXPECT_TRUE(fails_with(prove(scene_hashes(), late, 2, trio().fill.witness), Reason::invalid_proof,
                         "the reservation has not expired"));
}

// The second action's own public input does not change, so only the bundle's id can fail it.
TEST(NoteProofs, SignEveryFieldOfTheBundle) {
  std::vector<Edit> edits = {[](Bundle& b) { ++b.not_after; },
                             [](Bundle& b) { b.memo = "cafe"; },
                             [](Bundle& b) { transfer_in(b).anchor[0] ^= 1; },
                             [](Bundle& b) { transfer_in(b).crossing.asset = "bond"; },
                             [](Bundle& b) { ++transfer_in(b).crossing.in; },
                             [](Bundle& b) { transfer_in(b).crossing.from = "fund"; },
                             [](Bundle& b) { transfer_in(b).crossing.issued = false; },
                             [](Bundle& b) { ++transfer_in(b).crossing.out; },
                             [](Bundle& b) { transfer_in(b).crossing.to = ""; },
                             [](Bundle& b) { fill_in(b).anchor[31] ^= 1; },
                             [](Bundle& b) { fill_in(b).nonce[31] ^= 1; }};
  for (std::size_t i = 0; i < 2; ++i) {
    edits.insert(edits.end(),
                 {[i](Bundle& b) { transfer_in(b).nullifiers[i].back() ^= 1; },
                  [i](Bundle& b) { transfer_in(b).outputs[i].commitment.back() ^= 1; },
                  [i](Bundle& b) { transfer_in(b).outputs[i].envelope.back() ^= 1; },
                  [i](Bundle& b) { transfer_in(b).outputs[i].sender_copy.back() ^= 1; },
                  [i](Bundle& b) { fill_in(b).nullifiers[i].back() ^= 1; },
                  [i](Bundle& b) { fill_in(b).commitments[i].back() ^= 1; },
                  [i](Bundle& b) { fill_in(b).commitments[2 + i].back() ^= 1; },
                  [i](Bundle& b) { fill_in(b).slips[i].back() ^= 1; }});
  }
  const auto holds_in = [](const Bundle& bundle, std::size_t index) {
    return verify_action(scene_hashes(), bundle, bundle.id(scene_net()), index,
                         trio_proofs()[index]);
  };
  ASSERT_TRUE(holds_in(trio().bundle, 1));
  for (std::size_t i = 0; i < edits.size(); ++i) {
    const Bundle bundle = edited(trio().bundle, edits[i]);
    EXPECT_TRUE(bundle.check()) << i;
    EXPECT_NE(bundle.id(scene_net()), trio().bundle.id(scene_net())) << i;
    EXPECT_FALSE(holds_in(bundle, 1)) << i;
  }
  // A fill's input lacks the one field that is left.
  EXPECT_FALSE(holds_in(edited(trio().bundle, [](Bundle& b) { --b.not_before; }), 2));
}

TEST(NoteProofs, HoldOnlyWhereTheyWereMade) {
  const Bundle& bundle = trio().bundle;
  const std::vector<Bytes>& proofs = trio_proofs();
  const auto fails = [&](std::initializer_list<std::size_t> actions,
                         std::initializer_list<std::size_t> proved, std::string_view words) {
    Bundle other = bundle;
    other.actions.clear();
    for (const std::size_t index : actions) other.actions.push_back(bundle.actions[index]);
    std::vector<Bytes> given;
    for (const std::size_t index : proved) given.push_back(proofs[index]);
    return fails_with(verify(scene_net(), other, given), Reason::invalid_proof, words);
  };
  EXPECT_TRUE(fails({0, 1, 2}, {1, 0, 2}, "action 1 does not hold"));
  EXPECT_TRUE(fails({0, 1, 2}, {0, 0, 2}, "action 2 does not hold"));
  EXPECT_TRUE(fails({0, 1, 2}, {2, 1, 2}, "action 1 does not hold"));
  EXPECT_TRUE(fails({0, 1, 2}, {0, 1, 1}, "action 3 does not hold"));
  EXPECT_TRUE(fails({0, 1, 2}, {0, 1}, "3 actions, and 2 proofs"));
  EXPECT_TRUE(fails({0, 1, 2}, {0, 1, 2, 2}, "3 actions, and 4 proofs"));
  EXPECT_TRUE(fails({0, 1}, {0, 1}, "action 1 does not hold"));
  EXPECT_TRUE(fails({0}, {0}, "action 1 does not hold"));
  EXPECT_TRUE(fails({2}, {2}, "action 1 does not hold"));
  EXPECT_TRUE(fails({0, 2, 1}, {0, 2, 1}, "action 1 does not hold"));
  EXPECT_TRUE(fails({1, 0, 2}, {1, 0, 2}, "action 1 does not hold"));

  // Each of these changes one thing alone: the index, and then the chaining values.
  const Sha512Digest id = bundle.id(scene_net());
  const Bundle moved = edited(bundle, [](Bundle& b) { b.actions[1] = b.actions[0]; });
  EXPECT_FALSE(verify_action(scene_hashes(), moved, id, 1, proofs[0]));
  EXPECT_FALSE(verify_action(Hashes(Net{}), bundle, id, 1, proofs[1]));
  EXPECT_TRUE(fails_with(verify(Net{}, bundle, proofs), Reason::invalid_proof));
}

TEST(NoteProofs, FailIfMissingOrDamaged) {
  const auto verdict = [](const std::function<void(Bytes&)>& damage) {
    std::vector<Bytes> proofs = trio_proofs();
    damage(proofs[0]);
    return verify(scene_net(), trio().bundle, proofs);
  };
  constexpr Reason kInvalid = Reason::invalid_proof;
  EXPECT_TRUE(fails_with(verdict([](Bytes& p) { p.clear(); }), kInvalid, "not been proved"));
  EXPECT_TRUE(fails_with(verdict([](Bytes& p) { p.resize(p.size() - 32); }), kInvalid));
  EXPECT_TRUE(fails_with(verdict([](Bytes& p) { p.resize(p.size() + 32); }), kInvalid));
  EXPECT_TRUE(fails_with(verdict([](Bytes& p) { p.resize(kMaxProofSize + 1); }), kInvalid));
  EXPECT_TRUE(fails_with(verdict([](Bytes& p) { p[p.size() / 2] ^= 1; }), kInvalid));
}

TEST(LongNoteProofs, AreTheSameBytesOnEveryInstructionSet) {
  Random random(15);
  const Assignment honest{TransferScene(random)};
  const Bytes session = session_of(honest.bundle.id(scene_net()), 0);
  const proof::Statement statement = {&transfer_relation().circuit, session, honest.input};
  const Isa usual = active_isa();
  std::vector<Bytes> proofs;
  for (const Isa isa : supported_isas()) {
    use_isa(isa);
    proof::Blinding blinding(*statement.circuit);
    blinding.draw(statement, honest.wires, filled(1));
    proofs.push_back(proof::prove(statement, honest.wires, blinding).encode());
    EXPECT_TRUE(proofs.back() == proofs.front()) << proof::kernels().name;
    EXPECT_TRUE(verify(scene_net(), honest.bundle, std::span(proofs).last(1)));
  }
  use_isa(usual);
}

Bytes note_sample(const std::string& name) {
  InputFile file = must(InputFile::open(TWINSEAL_SOURCE_DIR "/tests/samples/notes/" + name));
  const SecretBytes contents = must(file.read_all(kMaxProofSize));
  return {contents.expose().begin(), contents.expose().end()};
}

TEST(NoteSamples, TheTransferStillVerifies) {
  Bundle bundle = must(Bundle::decode(note_sample("transfer.bundle")));
  EXPECT_EQ(bundle.not_before, 1'800'000'000U);
  EXPECT_EQ(bundle.not_after, 1'800'000'600U);
  EXPECT_EQ(bundle.memo, "sample");
  EXPECT_EQ(transfer_in(bundle).crossing, (Crossing{"cash", 50, "bank", true, 20, "fund"}));
  EXPECT_TRUE(verify(filled(0x6e), bundle, std::array{note_sample("transfer.proof")}));

  const Bytes stored = note_sample("tree.bin");
  Reader in(stored);
  const Tree tree = Tree::read(scene_hashes(), in).value();
  EXPECT_TRUE(in.at_end());
  EXPECT_EQ(tree.size(), 7U);
  EXPECT_EQ(tree.root(), transfer_in(bundle).anchor);
}

TEST(NoteSamples, TheFillStillReads) {
  const Fill fill = {filled(1),
                     {filled(2), filled(3)},
                     {Commitment{4}, Commitment{5}, Commitment{6}, Commitment{7}},
                     {Slip{8}, Slip{9}},
                     filled(10)};
  const Bundle bundle = must(Bundle::decode(note_sample("fill.bundle")));
  EXPECT_TRUE(bundle == (Bundle{1'800'000'000, 1'800'000'600, "", {fill}}));
  EXPECT_TRUE(bundle.check());
}

}  // namespace
}  // namespace twinseal::settle::notes::model
