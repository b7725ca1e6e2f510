// Private notes in the state machine.
#include <twinseal/settle/ledger/audit.hpp>

#include "ledger/note_story.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

struct Funded : NoteMarket {
  Funded() {
    if (fate(story().funding) != "settled") throw std::runtime_error("the notes are not funded");
  }
};

notes::Transfer& transfer_in(SignedTransaction& request, std::size_t action = 0) {
  return std::get<notes::Transfer>(bundle_in(request).actions.at(action));
}

SignedTransaction spoilt(SignedTransaction request) {
  request.proofs.back().at(100'000) ^= 1U;
  return request;
}

// Its fate, which must leave no block and no change.
std::string rejection(Chain& chain, const SignedTransaction& request) {
  const std::size_t height = chain.blocks.size();
  const std::string fate = chain.fate(request);
  EXPECT_EQ(chain.blocks.size(), height);
  return fate.starts_with("rejected: ") ? fate.substr(10) : "not rejected: " + fate;
}

TEST(Notes, EnterMoveAndLeaveUnderOneSupply) {
  Funded chain;
  EXPECT_EQ(chain.moved(),
            (Movements{{"CASH", 100, "", "@notes"}, {"BOND", 30, "alice", "@notes"}}));
  EXPECT_EQ(chain.placed(), (Placement{0, 0}));
  EXPECT_EQ(chain.supply("CASH"), 2100U);
  EXPECT_EQ(chain.in_notes("CASH"), 100U);
  EXPECT_EQ(chain.supply("BOND"), 2000U);
  EXPECT_EQ(chain.rows.at("anchor/" + page::raw(story().funded_root)), page::u64(4));

  ASSERT_EQ(chain.fate(story().trade), "settled");
  EXPECT_EQ(chain.moved(), Movements());
  EXPECT_EQ(chain.placed(), (Placement{1, 4}));
  // Its anchor is no longer the latest, and its note equals the one that the trade spent.
  SignedTransaction funding = story().funding;
  ASSERT_EQ(transfer_in(funding).outputs[0].commitment, transfer_in(funding).outputs[1].commitment);
  ASSERT_EQ(chain.fate(story().withdrawal), "settled");
  EXPECT_EQ(chain.moved(), (Movements{{"CASH", 50, "@notes", "bob"}}));
  EXPECT_EQ(chain.placed(), (Placement{2, 8}));
  ASSERT_EQ(chain.fate(story().fill), "settled");
  EXPECT_EQ(chain.placed(), (Placement{3, 8}));
  EXPECT_EQ(chain.rows.at("notes/count"), page::u64(4));
  EXPECT_TRUE(chain.rows.at("notes/tree").starts_with(page::u64(12)));
  EXPECT_EQ(chain.blocks.back().header.state_root, page::state_root(chain.rows));

  std::uint64_t height = 0;
  const Audit audited = must(audit(chain.genesis, [&]() -> Result<std::optional<Block>> {
    if (height == chain.blocks.size()) return std::nullopt;
    return decode<Block>(encode(chain.certified(++height)));
  }));
  EXPECT_EQ(audited.assets,
            (std::vector<Asset>{{"BOND", 0, 2000, {"mint"}, 30}, {"CASH", 2, 2100, {"mint"}, 50}}));
  EXPECT_EQ(chain.run(Transfer{"bob", "alice", "CASH", 1050}), "settled");
  EXPECT_EQ(chain.run(Transfer{"alice", "bob", "BOND", 971}), "insufficient_funds");
}

TEST(Notes, ThatGoToNobodyLeaveTheSupply) {
  Funded chain;
  ASSERT_EQ(chain.fate(story().redemption), "settled");
  EXPECT_EQ(chain.moved(), (Movements{{"BOND", 30, "@notes", ""}}));
  EXPECT_EQ(chain.supply("BOND"), 1970U);
  EXPECT_FALSE(chain.rows.contains("pool/BOND"));
}

TEST(Notes, AreSpentOnceWithinATransaction) {
  Funded chain;
  SignedTransaction twice = story().trade;
  transfer_in(twice).nullifiers[1] = transfer_in(twice).nullifiers[0];
  EXPECT_EQ(rejection(chain, twice), "replayed");
  twice = story().trade;
  transfer_in(twice, 1).nullifiers[1] = transfer_in(twice).nullifiers[0];
  EXPECT_EQ(rejection(chain, twice), "replayed");
}

TEST(Notes, AreSpentOnceInABlockAcrossBlocksAndAfterARestart) {
  Funded chain;
  const NoteStory& told = story();
  Block both = chain.rehearse({told.trade}).value();
  both.entries.push_back(chain.rehearse({told.redemption})->entries.at(0));
  EXPECT_TRUE(fails_with(chain.judge(both), invalid_block, "has been spent"));

  EXPECT_EQ(chain.submit({told.trade, told.redemption, told.trade}),
            (Names{"settled", "rejected: replayed", "rejected: replayed"}));
  for (int restarts = 0; restarts < 2; ++restarts) {
    EXPECT_EQ(rejection(chain, told.redemption), "replayed");
    EXPECT_EQ(rejection(chain, told.funding), "replayed");
    must(chain.restore());
  }
  EXPECT_EQ(chain.fate(told.withdrawal), "settled");
  EXPECT_EQ(chain.placed(), (Placement{2, 8}));
}

TEST(Notes, AFalseProofNeitherShadowsATrueOneNorPassesForIt) {
  Funded chain;
  const SignedTransaction bad = spoilt(story().trade);
  ASSERT_EQ(bad.transaction.id(), story().trade.transaction.id());
  // Both machines have now seen the true one.
  Block block = chain.rehearse({story().trade}).value();
  ASSERT_TRUE(chain.judge(block));
  block.entries[0].request = bad;
  block.header.root = page::root(block.entries);
  EXPECT_TRUE(fails_with(chain.judge(block), invalid_block, "proof of action 2"));
  EXPECT_EQ(chain.submit({bad, story().trade}), (Names{"rejected: invalid_proof", "settled"}));
}

TEST(Notes, AProofHoldsOnlyForItsOwnActionTransactionAndCircuit) {
  Funded chain;
  const std::vector<void (*)(SignedTransaction&)> changes = {
      [](SignedTransaction& r) { r.proofs.pop_back(); },
      [](SignedTransaction& r) { r.proofs[0].clear(); },
      [](SignedTransaction& r) { r.proofs.push_back(r.proofs[0]); },
      [](SignedTransaction& r) { r.proofs[0].push_back(0); },
      // Half of the trade.
      [](SignedTransaction& r) {
        bundle_in(r).actions.pop_back();
        r.proofs.pop_back();
      },
      [](SignedTransaction& r) { std::swap(r.proofs[0], r.proofs[1]); },
      [](SignedTransaction& r) {
        std::swap(r.proofs[0], r.proofs[1]);
        std::swap(bundle_in(r).actions[0], bundle_in(r).actions[1]);
      },
      [](SignedTransaction& r) { r.proofs[1] = story().redemption.proofs[0]; },
      [](SignedTransaction& r) { r.proofs[1] = story().fill.proofs[0]; },
      [](SignedTransaction& r) { bundle_in(r).memo = "other"; },
      [](SignedTransaction& r) { transfer_in(r).outputs[0].envelope[9] ^= 1U; }};
  for (std::size_t i = 0; i < changes.size(); ++i)
    EXPECT_EQ(rejection(chain, with(story().trade, changes[i])), "invalid_proof") << i;
  EXPECT_EQ(rejection(chain, with(story().fill, [](auto& r) { r.proofs = story().empty.proofs; })),
            "invalid_proof");
  EXPECT_EQ(rejection(chain, with(story().withdrawal,
                                  [](auto& r) { transfer_in(r).crossing.to = "carol"; })),
            "invalid_proof");
  EXPECT_EQ(chain.fate(story().trade), "settled");
}

TEST(Notes, AProofHoldsOnlyOnItsOwnLedger) {
  NoteMarket other(with(a_note_charter(), [](Charter& c) { c.network = "other"; }));
  SignedTransaction moved = story().fill;
  EXPECT_EQ(rejection(other, moved), "wrong_scope");
  moved.transaction.genesis = other.genesis.hash();
  EXPECT_EQ(rejection(other, moved), "anchor_not_found");
  other.rewrite("anchor/" + page::raw(std::get<notes::Fill>(bundle_in(moved).actions[0]).anchor),
                page::u64(0));
  EXPECT_EQ(rejection(other, moved), "invalid_proof");
}

TEST(Notes, NeedAPastRootAsTheirAnchor) {
  NoteMarket chain;
  EXPECT_EQ(chain.submit({story().funding, story().trade}),
            (Names{"settled", "rejected: anchor_not_found"}));
  EXPECT_EQ(
      rejection(chain, with(story().trade, [](auto& r) { transfer_in(r, 1).anchor[0] ^= 1U; })),
      "anchor_not_found");
  EXPECT_EQ(chain.fate(story().trade), "settled");
}

TEST(Notes, SettleFromTheirFirstSecondToTheirLast) {
  NoteMarket chain;
  chain.time = kNow + 9;
  EXPECT_EQ(rejection(chain, story().empty), "not_yet_valid");
  chain.time = kNow + 10;
  EXPECT_TRUE(chain.rehearse({story().empty}));
  chain.time = kNow + 21;
  EXPECT_EQ(rejection(chain, story().empty), "expired");
  chain.time = kNow + 20;
  EXPECT_EQ(chain.fate(story().empty), "settled");
  EXPECT_EQ(story().empty.transaction.expires_at, kNow + 21);
  EXPECT_EQ(story().fill.transaction.expires_at, kMost);
  EXPECT_EQ(story().withdrawal.transaction.expires_at, kMost);
}

TEST(Notes, HaveOneTransactionForEachBundleAndPlainNames) {
  NoteMarket chain;
  const std::vector<void (*)(SignedTransaction&)> changes = {
      [](SignedTransaction& r) { ++r.transaction.expires_at; },
      [](SignedTransaction& r) { --r.transaction.expires_at; },
      [](SignedTransaction& r) { r.transaction.reference = "1"; },
      [](SignedTransaction& r) { r.transaction.sequences = {5, 5}; },
      [](SignedTransaction& r) { bundle_in(r).actions.clear(); },
      [](SignedTransaction& r) { transfer_in(r).crossing.asset = "A/B"; },
      [](SignedTransaction& r) { transfer_in(r).crossing.from = "@governance"; },
      [](SignedTransaction& r) { transfer_in(r).crossing.from = "alice/reserved"; },
      [](SignedTransaction& r) {
        transfer_in(r).crossing = {.asset = "CASH", .out = 1, .to = "@notes"};
      }};
  for (std::size_t i = 0; i < changes.size(); ++i)
    EXPECT_EQ(rejection(chain, with(story().funding, changes[i])), "invalid_encoding") << i;
  EXPECT_EQ(rejection(chain, with(chain.request(a_transfer()), [](auto& r) { r.proofs = {{1}}; })),
            "invalid_encoding");
}

TEST(Notes, AreSignedByJustThoseTheyTakeFromAndUseNoNumber) {
  NoteMarket chain;
  const auto signed_by = [&](SignedTransaction request, const std::vector<Signer>& signers) {
    request.signatures = chain.signed_by(request.transaction, signers).signatures;
    return request;
  };
  const SignedTransaction& funding = story().funding;
  EXPECT_EQ(rejection(chain, signed_by(funding, {})), "not_authorised");
  EXPECT_EQ(rejection(chain, signed_by(funding, {{"mint", "mint.1"}})), "not_authorised");
  EXPECT_EQ(rejection(chain, signed_by(funding, {{"mint", "mint.1"}, {"alice", "bob.1"}})),
            "not_authorised");
  EXPECT_EQ(rejection(chain, signed_by(story().fill, {{"bob", "bob.1"}})), "not_authorised");
  EXPECT_EQ(rejection(chain, with(funding, [](auto& r) { r.signatures[1].value[3] ^= 1U; })),
            "invalid_signature");

  SignedTransaction by_one = funding;
  transfer_in(by_one, 1).crossing.from = "mint";
  EXPECT_EQ(signers_of(by_one.transaction.body), std::vector<std::string_view>{"mint"});

  SignedTransaction own = signed_by(funding, {});
  for (const std::string party : {"alice", "mint"})
    must(own.sign(chain.genesis, {party, party + ".1"}, key_named(party + ".1", chain.suite)));
  const page::Rows before = chain.rows;
  EXPECT_EQ(chain.fate(own), "settled");
  for (const char* const name : {"party/alice", "party/mint"})
    EXPECT_EQ(chain.rows.at(name), before.at(name));
}

TEST(Notes, ThatCannotBePaidForAreRejectedWholeAndMayComeAgain) {
  NoteMarket chain;
  chain.settle(RemoveIssuer{"CASH", "mint"});
  EXPECT_EQ(rejection(chain, story().funding), "not_authorised");
  chain.settle(AddIssuer{"CASH", "mint"});
  chain.settle(Issue{"mint", "mint", "CASH", kMost - 2099});
  EXPECT_EQ(rejection(chain, story().funding), "amount_overflow");
  chain.settle(Redeem{"mint", "CASH", 1});

  // Its first action has issued by the time that its second fails, in a block that goes on.
  EXPECT_EQ(chain.submit({chain.request(Transfer{"alice", "bob", "BOND", 971}), story().funding,
                          story().fill}),
            (Names{"settled", "rejected: insufficient_funds", "settled"}));
  EXPECT_EQ(chain.placed(), (Placement{0, 0}));
  EXPECT_EQ(chain.supply("CASH"), kMost - 100);
  EXPECT_EQ(chain.in_notes("CASH"), 0U);
  chain.settle(Transfer{"bob", "alice", "BOND", 1});
  EXPECT_EQ(chain.fate(story().funding), "settled");
  EXPECT_EQ(chain.supply("CASH"), kMost);
}

TEST(Notes, PayOnlyAParticipantAndNoMoreThanWentIn) {
  Funded chain;
  EXPECT_EQ(rejection(chain, story().to_dave), "not_found");
  chain.settle(chain.enrolment("dave"));
  // As if a false proof had drawn on the pool.
  chain.rewrite("pool/CASH", page::u64(99));
  EXPECT_EQ(chain.submit({story().to_dave, story().withdrawal}),
            (Names{"settled", "rejected: insufficient_funds"}));
  EXPECT_EQ(chain.in_notes("CASH"), 49U);
}

TEST(Notes, LeaveAFullTreeWhole) {
  Funded chain;
  chain.time = kNow + 10;
  chain.rewrite("notes/tree",
                page::u64(notes::kTreeCapacity - 4) + chain.rows.at("notes/tree").substr(8));
  EXPECT_TRUE(chain.rehearse({story().trade}));
  EXPECT_EQ(chain.submit({story().fill, story().empty}),
            (Names{"settled", "rejected: limit_exceeded"}));
  EXPECT_EQ(rejection(chain, story().trade), "limit_exceeded");
  must(chain.restore());
  EXPECT_EQ(chain.submit({story().withdrawal, story().redemption}), (Names{"settled", "settled"}));
  EXPECT_EQ(chain.placed(), (Placement{3, notes::kTreeCapacity}));
}

TEST(Notes, ComeToALedgerByAnEpochOneCircuitAtATime) {
  NoteMarket chain(with(a_note_charter(), [](Charter& c) { c.profile.proof_systems.clear(); }));
  const auto admitting = [&](std::vector<notes::CircuitId> circuits) {
    return with(chain.next_epoch(), [&](NewEpoch& e) { e.profile.proof_systems = circuits; });
  };
  Purse purse(chain.genesis);
  const SignedTransaction transfer = purse.prove({purse.transfer("CASH", {}, {0, 0})}, 0, kFar);
  const SignedTransaction fill = a_forgery(purse, 1);
  EXPECT_EQ(chain.run(admitting({{1}})), "rejected: unsupported_suite");
  EXPECT_EQ(chain.submit({chain.request(admitting({notes::fill_circuit()})), fill}),
            (Names{"settled", "rejected: unsupported_suite"}));
  EXPECT_EQ(rejection(chain, transfer), "unsupported_suite");
  EXPECT_EQ(rejection(chain, fill), "invalid_proof");
  chain.settle(admitting({notes::transfer_circuit()}));
  EXPECT_EQ(rejection(chain, fill), "unsupported_suite");
  EXPECT_EQ(chain.fate(transfer), "settled");
}

TEST(Notes, OfAnUnknownCircuitStopANodeButNoVerifierOfReceipts) {
  Charter charter = a_note_charter();
  charter.profile.proof_systems = {{1}};
  const Genesis genesis = must(Genesis::create(charter));
  EXPECT_TRUE(fails_with(Machine::start(genesis, must(Verifier::shared())), unsupported_suite));

  SignedTransaction request = story().fill;
  request.transaction.genesis = genesis.hash();
  Block block{.entries = {{request, {.placement = Placement{3, 4}}}}};
  block.header = {.genesis = genesis.hash(),
                  .height = 1,
                  .time = 5,
                  .profile = charter.profile.hash(),
                  .count = 1,
                  .root = page::root(block.entries)};
  block.certificate = certify(genesis.hash(), charter.profile, block.header, 1);
  ReceiptVerifier verifier(genesis);
  const notes::Settled settled = must(settled_of(verifier, page::receipt(block, 0)));
  EXPECT_EQ(std::tuple(settled.serial, settled.first_position, settled.time),
            std::tuple(3U, 4U, 5U));
  EXPECT_TRUE(settled.bundle == bundle_in(request));
}

TEST(Notes, TheirReceiptsVouchForTheirPlace) {
  const Funded chain;
  ReceiptVerifier verifier(chain.genesis);
  const Receipt receipt = chain.receipt(chain.blocks.size(), 0);
  EXPECT_TRUE(settled_of(verifier, must(parse<Receipt>(json_of(receipt)))));
  for (const auto& placement : {std::optional<Placement>(), {{1, 0}}, {{0, 1}}}) {
    EXPECT_TRUE(fails_with(
        settled_of(verifier, with(receipt, [&](Receipt& r) { r.outcome.placement = placement; })),
        merkle_proof_invalid));
  }
  EXPECT_TRUE(fails_with(settled_of(verifier, chain.receipt(1, 0)), content_mismatch));
}

TEST(Notes, TheSamplePageReadsAlikeInBothFormsAndVerifies) {
  const auto sample = [](const char* name) {
    return test::read_file(std::filesystem::path(TWINSEAL_SOURCE_DIR) /
                           "tests/samples/ledger/notes" / name);
  };
  const NotePage feed = must(decode<NotePage>(bytes_of(sample("page.bin"))));
  EXPECT_TRUE(must(parse<NotePage>(sample("page.json"))) == feed);
  ReceiptVerifier verifier(must(Genesis::parse(sample("genesis.json"))));
  SignedTransaction request = must(parse<SignedTransaction>(sample("request.json")));
  EXPECT_TRUE(must(settled_of(verifier, feed.receipts.at(0))).bundle == bundle_in(request));
}

TEST(Notes, TakeUpOnlySoManyProofsInABlock) {
  NoteMarket chain;
  Purse purse(chain.genesis);
  Requests requests = {story().trade};
  for (const std::size_t actions : {8, 8, 8, 7}) requests.push_back(a_forgery(purse, actions));
  requests.insert(requests.end(), {story().fill, story().funding, chain.request(a_transfer())});
  const std::string forged = "rejected: invalid_proof";
  EXPECT_EQ(chain.submit(requests), (Names{"rejected: anchor_not_found", forged, forged, forged,
                                           forged, "settled", "left", "settled"}));
}

TEST(Notes, WithEightOfTheLargestProofsFitEveryForm) {
  NoteMarket chain;
  Purse purse(chain.genesis);
  SignedTransaction request = a_forgery(purse, notes::kMaxActions, notes::kMaxProofSize);
  EXPECT_TRUE(must(parse<SignedTransaction>(json_of(request))) == request);
  EXPECT_TRUE(must(decode<SignedTransaction>(encode(request))) == request);
  EXPECT_EQ(rejection(chain, request), "invalid_proof");
  request.proofs[0].resize(kMaxTransactionSize);
  EXPECT_EQ(rejection(chain, request), "limit_exceeded");

  request.proofs.assign(notes::kMaxActions + 1, {});
  EXPECT_TRUE(fails_with(parse<SignedTransaction>(json_of(request)), limit_exceeded));
  EXPECT_TRUE(fails_with(decode<SignedTransaction>(encode(request)), limit_exceeded));
}

}  // namespace
}  // namespace twinseal::settle::ledger::tests
