// Receipts that are cut from blocks as the page says, and checkpoints, against the one verifier.
#include <twinseal/record.hpp>
#include <twinseal/settle/ledger/checkpoint.hpp>

#include "ledger/chain.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

// Blocks 3 and 5 change the validators. Block 6 has seven entries, of which the last is refused.
struct ThreeEpochs : Market {
  ThreeEpochs() {
    for (const Roster& validators : {a_roster("w", 1, 1), a_roster("x", 4, 5)}) {
      settle(with(next_epoch(), [&](NewEpoch& e) { e.profile.validators = validators; }));
      if (blocks.size() == 3) settle(a_transfer());
    }
    Requests requests(7);
    for (SignedTransaction& each : requests) each = request(a_dvp());
    requests.back() = request(a_transfer(5000));
    submit(requests);
  }

  [[nodiscard]] Result<void> verify(const Receipt& given) const {
    return ReceiptVerifier(genesis).verify(given);
  }
};

const ThreeEpochs& three_epochs() {
  static const ThreeEpochs chain;
  return chain;
}

TEST(Receipts, VerifyFromGenesisAcrossChangesOfValidators) {
  const ThreeEpochs& chain = three_epochs();
  for (const auto& [height, hand_overs] : {std::pair(1U, 0U), {3, 0}, {4, 1}, {5, 1}, {6, 2}}) {
    const Receipt receipt = chain.receipt(height, 0);
    EXPECT_EQ(receipt.hand_overs.size(), hand_overs);
    EXPECT_TRUE(chain.verify(receipt)) << height;
  }
  const Genesis other = must(Genesis::create(with(a_charter(), [](Charter& c) { ++c.time; })));
  EXPECT_TRUE(fails_with(ReceiptVerifier(other).verify(chain.receipt(1, 0)), wrong_scope));
}

TEST(Receipts, OfOneBlockShareOneCheckOfTheCertificate) {
  const ThreeEpochs& chain = three_epochs();
  const Receipt first = chain.receipt(6, 0);
  ReceiptVerifier verifier(chain.genesis);
  for (std::uint32_t index = 0; index < 7; ++index) {
    Receipt receipt = page::receipt(chain.blocks[5], index);
    receipt.certificate = first.certificate;
    receipt.hand_overs = first.hand_overs;
    const Result<void> verdict = verifier.verify(receipt);
    EXPECT_TRUE(index < 6 ? verdict.has_value() : fails_with(verdict, transaction_refused));
    // The block's, and those of the two hand-overs.
    EXPECT_EQ(verifier.certificates_checked(), 3U);
  }
}

TEST(Receipts, NeedFourOfFiveShares) {
  const ThreeEpochs& chain = three_epochs();
  const Receipt receipt = chain.receipt(2, 0);
  const Certificate all = certify(chain.genesis.hash(), chain.profiles[0], receipt.header, 5);
  // One verifier, which must not take a known header for a certified one.
  ReceiptVerifier verifier(chain.genesis);
  const auto holds = [&](const Certificate& shares) {
    return verifier.verify(with(receipt, [&](Receipt& r) { r.certificate = shares; })).has_value();
  };
  EXPECT_TRUE(holds(all));
  EXPECT_TRUE(holds({all[0], all[2], all[3], all[4]}));
  EXPECT_FALSE(holds({}));
  EXPECT_FALSE(holds({all[0], all[1], all[2]}));
  EXPECT_FALSE(holds({all[0], all[1], all[2], all[2]}));
  EXPECT_FALSE(holds({all[0], all[1], all[2], {4, all[2].signature}}));
  EXPECT_FALSE(holds({all[0], all[1], all[2], all[3], {6, all[4].signature}}));
  EXPECT_FALSE(holds({all[1], all[0], all[2], all[3]}));
}

TEST(Receipts, ARefusalIsNotMadeASettlementNorAPlaceInvented) {
  const ThreeEpochs& chain = three_epochs();
  const Receipt last = chain.receipt(6, 6);
  EXPECT_TRUE(fails_with(chain.verify(with(last, [](Receipt& r) { r.outcome = {}; })),
                         merkle_proof_invalid));
  // An odd last leaf pairs with itself, so its proof would serve the next place too.
  EXPECT_TRUE(
      fails_with(chain.verify(with(last, [](Receipt& r) { r.index = 7; })), merkle_proof_invalid));
  EXPECT_TRUE(fails_with(chain.verify(with(last, [](Receipt& r) { r.proof.pop_back(); })),
                         merkle_proof_invalid));
  EXPECT_TRUE(fails_with(chain.verify(with(last, [](Receipt& r) { r.proof.push_back(r.id); })),
                         merkle_proof_invalid));
}

TEST(Receipts, NeedEachHandOverInItsPlace) {
  const ThreeEpochs& chain = three_epochs();
  const Receipt receipt = chain.receipt(6, 0);
  const HandOver& first = receipt.hand_overs[0];
  const HandOver& second = receipt.hand_overs[1];
  for (const std::vector<HandOver>& steps : {std::vector<HandOver>{},
                                             {first},
                                             {second},
                                             {second, first},
                                             {first, first, second},
                                             {first, second, second}}) {
    EXPECT_TRUE(fails_with(chain.verify(with(receipt, [&](Receipt& r) { r.hand_overs = steps; })),
                           invalid_block));
  }
  // An ordinary block hands over to nobody, not even to its own validators.
  Receipt early = chain.receipt(2, 0);
  const Block ordinary = chain.certified(1);
  early.hand_overs = {{ordinary.header, ordinary.certificate, chain.profiles[0]}};
  EXPECT_TRUE(fails_with(chain.verify(early), invalid_block));
}

TEST(Receipts, OnlyTheOutgoingValidatorsHandOver) {
  const ThreeEpochs& chain = three_epochs();
  const Hash& genesis = chain.genesis.hash();
  // Block 4 as `next` would have made it, after a hand-over by those shares of `signers`.
  const auto under = [&](const Profile& next, const Profile& signers, std::size_t shares,
                         std::uint64_t height = 4) {
    Receipt receipt = chain.receipt(4, 0);
    HandOver& step = receipt.hand_overs.at(0);
    step.profile = next;
    receipt.header.height = height;
    step.header.next_profile = receipt.header.profile = page::hash("PROFILE", page::form(next));
    if (shares > 0) step.certificate = certify(genesis, signers, step.header, shares);
    receipt.certificate = certify(genesis, next, receipt.header, next.validators.threshold);
    return receipt;
  };
  const Profile& outgoing = chain.profiles[0];
  Profile usurpers = chain.profiles[3];
  usurpers.validators = a_roster("u", 4, 5);
  EXPECT_TRUE(chain.verify(under(usurpers, outgoing, 4)));
  EXPECT_FALSE(chain.verify(under(usurpers, outgoing, 0)));
  EXPECT_FALSE(chain.verify(under(usurpers, outgoing, 3)));
  EXPECT_FALSE(chain.verify(under(usurpers, usurpers, 4)));
  Receipt swapped = under(usurpers, outgoing, 0);
  swapped.hand_overs[0].header = chain.blocks[2].header;
  EXPECT_TRUE(fails_with(chain.verify(swapped), invalid_block));

  // Not even they go back in height, skip an epoch, or leave the mode.
  EXPECT_TRUE(fails_with(chain.verify(under(usurpers, outgoing, 4, 3)), invalid_block));
  usurpers.epoch = 2;
  EXPECT_TRUE(fails_with(chain.verify(under(usurpers, outgoing, 4)), invalid_block));
  Profile classical = a_charter(Mode::off).profile;
  classical.epoch = 1;
  EXPECT_TRUE(fails_with(chain.verify(under(classical, outgoing, 4)), unsupported_suite));
}

TEST(Receipts, EvenACertifiedOneMustFitItsChain) {
  const ThreeEpochs& chain = three_epochs();
  const Hash& genesis = chain.genesis.hash();
  Receipt receipt = chain.receipt(6, 0);
  HandOver& second = receipt.hand_overs[1];
  second.header.height = receipt.hand_overs[0].header.height;
  second.certificate = certify(genesis, chain.profiles[4], second.header, 1);
  EXPECT_TRUE(fails_with(chain.verify(receipt), invalid_block));

  Block block = chain.blocks[1];
  block.entries[0].request.transaction.genesis[0] ^= 1U;
  block.header.root = page::root(block.entries);
  block.certificate = certify(genesis, chain.profiles[0], block.header, 4);
  EXPECT_TRUE(fails_with(chain.verify(page::receipt(block, 0)), wrong_scope));
}

TEST(Receipts, RetiredValidatorsCertifyNothingOnceTheEpochsAreKnown) {
  const ThreeEpochs& chain = three_epochs();
  const Hash& genesis = chain.genesis.hash();
  // The first epoch ended with block 3.
  const auto at_height = [&](std::uint64_t height) {
    Receipt receipt = chain.receipt(2, 0);
    receipt.header.height = height;
    receipt.certificate = certify(genesis, chain.profiles[0], receipt.header, 4);
    return receipt;
  };
  Receipt rival = chain.receipt(4, 0);
  HandOver& step = rival.hand_overs.at(0);
  ++step.header.time;
  step.certificate = certify(genesis, chain.profiles[0], step.header, 4);
  const std::vector<Receipt> forgeries = {at_height(3), at_height(4), rival};

  ReceiptVerifier verifier(chain.genesis);
  const Epochs epochs{chain.receipt(6, 0).hand_overs};
  // Nothing is learnt from a list that fails part of the way.
  EXPECT_FALSE(verifier.learn(with(epochs, [](Epochs& e) { e.hand_overs[1].certificate = {}; })));
  for (const Receipt& each : forgeries) EXPECT_TRUE(verifier.verify(each));
  EXPECT_TRUE(verifier.learn(must(parse<Epochs>(json_of(epochs)))) == chain.profiles.back());
  EXPECT_TRUE(verifier.learn({}));
  EXPECT_TRUE(fails_with(verifier.learn({rival.hand_overs}), invalid_block));
  for (const Receipt& each : forgeries)
    EXPECT_TRUE(fails_with(verifier.verify(each), invalid_block));
  for (std::uint64_t height = 1; height <= 6; ++height) {
    EXPECT_TRUE(verifier.verify(chain.receipt(height, 0))) << height;
  }
}

// Every byte, but only every `stride`th within the signatures and the keys.
void expect_each_change_refused(const Receipt& receipt, std::size_t stride) {
  const std::string form = page::form(receipt);
  std::vector<bool> skipped(form.size());
  const auto stride_through = [&](const Bytes& bytes) {
    for (auto at = form.find(text_of(bytes)); at != std::string::npos;
         at = form.find(text_of(bytes), at + 1)) {
      for (std::size_t i = 0; i + 1 < bytes.size(); ++i) skipped[at + i] = i % stride != 0;
    }
  };
  for (const Share& share : receipt.certificate) stride_through(share.signature);
  for (const HandOver& step : receipt.hand_overs) {
    for (const Share& share : step.certificate) stride_through(share.signature);
    for (const Seat& seat : step.profile.validators.seats) stride_through(seat.key);
    for (const Seat& seat : step.profile.governance.seats) stride_through(seat.key);
  }

  ReceiptVerifier verifier(three_epochs().genesis);
  ASSERT_TRUE(verifier.verify(must(decode<Receipt>(bytes_of(form)))));
  test::Random random(stride);
  Bytes bytes = copy_of(form);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (skipped[at]) continue;
    random.flip_a_bit({&bytes[at], 1});
    if (const Result<Receipt> altered = decode<Receipt>(bytes)) {
      const Result<void> verdict = verifier.verify(*altered);
      EXPECT_TRUE(!verdict && verdict.error().reason != transaction_refused) << "byte " << at;
    }
    bytes[at] = static_cast<std::uint8_t>(form[at]);
  }
}

TEST(Receipts, NoByteCanChange) { expect_each_change_refused(three_epochs().receipt(2, 2), 401); }

TEST(Receipts, NoByteOfAHandOverCanChange) {
  expect_each_change_refused(three_epochs().receipt(4, 0), 1601);
}

TEST(LongReceipts, NoByteCanChange) { expect_each_change_refused(three_epochs().receipt(6, 2), 7); }

Epochs all_epochs() { return {three_epochs().receipt(6, 0).hand_overs}; }

Result<Checkpoint> checkpoint_of(const Block& block, const Epochs& epochs = all_epochs()) {
  return Checkpoint::of(three_epochs().genesis, block.header, block.certificate, epochs);
}

// As the first epoch's validators would certify it.
Block recertified(std::uint64_t height, const auto& change) {
  const ThreeEpochs& chain = three_epochs();
  Block block = chain.blocks.at(height - 1);
  change(block.header);
  block.certificate = certify(chain.genesis.hash(), chain.profiles[0], block.header, 4);
  return block;
}

TEST(Checkpoints, StateTheHeaderWhateverTheCertificateAndTheLaterEpochs) {
  const ThreeEpochs& chain = three_epochs();
  const Epochs epochs = all_epochs();
  for (std::uint64_t height = 1; height <= 6; ++height) {
    const Block block = chain.certified(height);
    const Checkpoint checkpoint = must(checkpoint_of(block, epochs));
    EXPECT_EQ(checkpoint.json(), R"({"genesis":")" + to_hex(chain.genesis.hash()) +
                                     R"(","header_hash":")" +
                                     to_hex(page::hash("HEADER", page::form(block.header))) +
                                     R"(","height":")" + std::to_string(height) +
                                     R"(","kind":"twinseal.ledger-checkpoint","state_root":")" +
                                     to_hex(block.header.state_root) + R"(","time":")" +
                                     std::to_string(block.header.time) + R"(","version":1})");
    EXPECT_TRUE(Checkpoint::parse(checkpoint.json()) == checkpoint);
  }
  Block block = chain.certified(2);
  const Checkpoint by_four = must(checkpoint_of(block, epochs));
  block.certificate = certify(chain.genesis.hash(), chain.profiles[0], block.header, 5);
  EXPECT_TRUE(checkpoint_of(block, {}) == by_four);
}

TEST(Checkpoints, AreMadeOnlyOfWhatIsFinal) {
  const ThreeEpochs& chain = three_epochs();
  const Block last = chain.certified(6);
  EXPECT_FALSE(checkpoint_of(with(last, [](Block& b) { b.header.state_root[0] ^= 1U; })));
  EXPECT_FALSE(checkpoint_of(with(last, [](Block& b) { b.certificate.pop_back(); })));
  EXPECT_FALSE(
      checkpoint_of(last, with(all_epochs(), [](Epochs& e) { e.hand_overs[0].certificate = {}; })));
  EXPECT_TRUE(fails_with(checkpoint_of(last, {}), invalid_block));
  EXPECT_TRUE(fails_with(checkpoint_of(recertified(2, [](Header& h) { h.genesis[0] ^= 1U; })),
                         wrong_scope));
  // The first epoch ended with block 3.
  for (const std::uint64_t height : {0U, 3U, 4U}) {
    EXPECT_TRUE(fails_with(checkpoint_of(recertified(2, [&](Header& h) { h.height = height; })),
                           invalid_block))
        << height;
  }
}

TEST(Checkpoints, KeepAll64BitsInARecord) {
  const Block block = recertified(2, [](Header& header) {
    header.height = kMost;
    header.time = (std::uint64_t{1} << 53U) + 1;
  });
  const SecretKey key = must(SecretKey::generate(KeyKind::hybrid));
  const PreparedRecord record =
      must(PreparedRecord::prepare(key.public_key(), must(checkpoint_of(block, {})).json(),
                                   {.domain = must(Domain::parse(kCheckpointDomain))}));
  const Checkpoint again = must(Checkpoint::parse(record.content()));
  EXPECT_EQ(again.height(), kMost);
  EXPECT_EQ(again.time(), block.header.time);
}

TEST(Checkpoints, AreReadStrictly) {
  const std::string json = must(checkpoint_of(three_epochs().certified(2))).json();
  const auto changed = [&](std::string_view from, std::string_view to) {
    return Checkpoint::parse(std::string(json).replace(json.find(from), from.size(), to));
  };
  EXPECT_TRUE(changed(R"("2")", R"( "3" )"));
  for (const char* height : {"2", "null", R"("")", R"("0")", R"("02")", R"("+2")", R"("2.0")",
                             R"("18446744073709551616")", R"("2","height":"2")", R"("2","x":1)"}) {
    EXPECT_TRUE(fails_with(changed(R"("2")", height), invalid_encoding)) << height;
  }
  EXPECT_TRUE(fails_with(changed(R"("height":"2",)", ""), invalid_encoding));
  EXPECT_TRUE(fails_with(changed(R"(root":")", R"(root":"00)"), invalid_encoding));
  EXPECT_TRUE(fails_with(changed("checkpoint", "status"), invalid_encoding));
  EXPECT_TRUE(fails_with(changed(":1}", ":2}"), unknown_version));
  EXPECT_TRUE(
      fails_with(changed("checkpoint", std::string(kMaxCheckpointSize, 'x')), limit_exceeded));
}

}  // namespace
}  // namespace twinseal::settle::ledger::tests
