// What a validator makes of another's block, and of a stored state.
#include "ledger/chain.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

// Makes blocks from the page alone. One that breaks a rule still has the roots that fit it.
struct Forger {
  explicit Forger(const Chain& of) : chain(&of), state(of.model) {}

  Forger& add(Seconds time, const Requests& requests) {
    std::ranges::move(state.advance(time, requests), std::back_inserter(entries));
    return *this;
  }

  Block block(Seconds time) {
    state.profile = chain->profiles.back();
    page::Rows rows = state.rows();
    for (const auto& row : chain->rows) {
      if (row.first.starts_with("registry/")) rows.insert(row);
    }
    const Header& last = chain->blocks.back().header;
    return {{last.genesis, last.height + 1, time, page::hash("HEADER", page::form(last)),
             last.next_profile, last.next_profile, static_cast<std::uint32_t>(entries.size()),
             entries.empty() ? Hash{} : page::root(entries), page::state_root(rows)},
            entries};
  }

  const Chain* chain;
  model::State state;
  std::vector<Entry> entries;
};

bool refused(Chain& chain, const Block& block) {
  return fails_with(chain.judge(block), invalid_block);
}

TEST(Blocks, AFalseHeaderOrOutcomeIsRefused) {
  Market chain;
  const Requests requests = {chain.request(a_dvp()), chain.request(a_transfer(5000)),
                             chain.request(a_transfer())};
  const Block honest = Forger(chain).add(kNow, requests).block(kNow);
  ASSERT_TRUE(chain.judge(honest));

  for (Hash Header::* field : {&Header::genesis, &Header::previous, &Header::profile,
                               &Header::next_profile, &Header::root, &Header::state_root}) {
    EXPECT_TRUE(refused(chain, with(honest, [&](Block& b) { (b.header.*field)[47] ^= 1U; })));
  }
  const std::vector<void (*)(Block&)> changes = {
      [](Block& b) { ++b.header.height; }, [](Block& b) { --b.header.height; },
      [](Block& b) { ++b.header.count; }, [](Block& b) { --b.header.count; },
      [](Block& b) { --b.header.time; }, [](Block& b) { b.header.time = kFar; },
      [](Block& b) { b.entries[0].outcome.movements.pop_back(); },
      [](Block& b) { b.entries[0].outcome.movements[0].to = "carol"; },
      [](Block& b) { b.entries[0].outcome = {insufficient_funds}; },
      [](Block& b) { b.entries[1].outcome = {not_found}; },
      [](Block& b) { b.entries[1].outcome = {}; },
      [](Block& b) { b.entries.pop_back(), --b.header.count; },
      // Repeating an odd last entry leaves the root as it was.
      [](Block& b) { b.entries.push_back(b.entries.back()), ++b.header.count; }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    Block block = with(honest, changes[i]);
    EXPECT_TRUE(refused(chain, block)) << i;
    block.header.root = page::root(block.entries);
    EXPECT_TRUE(refused(chain, block)) << i;
  }
  EXPECT_TRUE(refused(chain, Forger(chain).block(kNow)));

  chain.submit(requests);
  EXPECT_TRUE(chain.blocks.back() == honest);
  EXPECT_TRUE(refused(chain, honest));
}

TEST(Blocks, EveryValidatorChecksEverySignature) {
  Market chain;
  const SignedTransaction good = chain.request(a_dvp());
  ASSERT_TRUE(chain.judge(Forger(chain).add(kNow, {good}).block(kNow)));
  for (const std::size_t at : {std::size_t{9}, good.signatures[1].value.size() - 9}) {
    SignedTransaction bad = good;
    bad.signatures[1].value[at] ^= 1U;
    EXPECT_TRUE(refused(chain, Forger(chain).add(kNow, {bad}).block(kNow)));
  }
}

TEST(Blocks, GovernanceComesLast) {
  Market chain;
  const Requests payment = {chain.request(a_transfer())};
  const Requests decision = {chain.request(RegisterAsset{"GOLD", 0})};
  EXPECT_TRUE(chain.judge(Forger(chain).add(kNow, payment).add(kNow, decision).block(kNow)));
  EXPECT_TRUE(refused(chain, Forger(chain).add(kNow, decision).add(kNow, payment).block(kNow)));
}

TEST(Blocks, RefundsAreNeitherMissingNorEarlyNorOutOfPlace) {
  Market chain;
  const Seconds due = kNow + 5;
  chain.settle_all({selling(1, {1, 1}, due), selling(2, {1, 1}, due)});
  const Requests payment = {chain.request(a_transfer())};
  const Block honest = Forger(chain).add(due, payment).block(due);
  ASSERT_EQ(honest.entries.size(), 3U);
  EXPECT_TRUE(chain.judge(honest));
  EXPECT_TRUE(chain.judge(Forger(chain).add(due, {}).block(due)));

  EXPECT_TRUE(refused(chain, Forger(chain).add(due - 1, payment).block(due)));
  EXPECT_TRUE(refused(chain, Forger(chain).add(due, payment).block(due - 1)));
  EXPECT_TRUE(refused(chain, Forger(chain).add(due - 1, payment).add(due, {}).block(due)));
  const std::vector<void (*)(Block&)> changes = {
      [](Block& b) { std::swap(b.entries[0], b.entries[1]); },
      [](Block& b) { b.entries[0].request.transaction.reference = "mine"; },
      [](Block& b) { b.entries[0].request.signatures = b.entries[2].request.signatures; }};
  for (const auto change : changes) {
    Block block = with(honest, change);
    block.header.root = page::root(block.entries);
    EXPECT_TRUE(refused(chain, block));
  }
}

TEST(Blocks, HoldNoMoreTransactionsThanTheLimit) {
  Market chain;
  chain.settle(
      with(chain.next_epoch(), [](NewEpoch& e) { e.profile.limits.block_transactions = 2; }));
  const Requests three = {chain.request(a_transfer()), chain.request(a_transfer()),
                          chain.request(a_transfer())};
  Forger forger(chain);
  EXPECT_TRUE(chain.judge(forger.add(kNow, three).block(kNow)));
  EXPECT_TRUE(refused(chain, forger.add(kNow, {three[2]}).block(kNow)));
  EXPECT_EQ(chain.submit(three), (Names{"settled", "settled", "left"}));
  EXPECT_EQ(chain.fate(three[2]), "settled");
}

TEST(Blocks, HoldNoMoreBytesThanTheLimit) {
  Charter charter = a_charter();
  charter.profile.limits.block_bytes = kMinBlockBytes;
  charter.profile.governance.threshold = 1;
  Market chain(charter);
  // It is refused for its name, before its proof is looked at.
  const auto of_size = [&](std::size_t size, std::uint64_t sequence) {
    Transaction transaction{chain.genesis.hash(), kFar, "", {sequence}, chain.enrolment("pit")};
    Bytes& proof = std::get<Enrol>(transaction.body).request.proof;
    proof.resize(proof.size() + size - page::form(chain.sign(transaction)).size());
    return chain.sign(transaction);
  };
  const SignedTransaction large = of_size(kMaxTransactionSize, 20);
  const SignedTransaction fitting = of_size(kMinBlockBytes - kMaxTransactionSize, 21);
  const SignedTransaction excessive = of_size(kMinBlockBytes - kMaxTransactionSize + 1, 21);
  EXPECT_TRUE(chain.judge(Forger(chain).add(kNow, {large, fitting}).block(kNow)));
  EXPECT_TRUE(refused(chain, Forger(chain).add(kNow, {large, excessive}).block(kNow)));
  EXPECT_EQ(chain.rehearse({large, excessive})->entries.size(), 1U);
  EXPECT_EQ(chain.fate(with(large, [](SignedTransaction& r) { r.transaction.reference = "1"; })),
            "rejected: limit_exceeded");
}

TEST(Blocks, OnlyAQuorumOfTheirOwnEpochMakesThemFinal) {
  Chain chain;
  chain.settle(
      with(chain.next_epoch(), [](NewEpoch& e) { e.profile.validators = a_roster("w", 3, 4); }));
  chain.settle(RegisterAsset{"GOLD", 0});
  Machine machine = must(Machine::start(chain.genesis, must(Verifier::shared())));
  const auto follow = [&](std::size_t block, std::size_t profile, std::size_t shares) {
    Block made = chain.blocks[block];
    made.certificate = certify(chain.genesis.hash(), chain.profiles[profile], made.header, shares);
    return machine.follow(made).has_value();
  };
  EXPECT_FALSE(follow(0, 0, 3));
  EXPECT_FALSE(follow(0, 1, 4));
  EXPECT_TRUE(follow(0, 0, 4));
  EXPECT_FALSE(follow(1, 0, 4));
  EXPECT_FALSE(follow(1, 1, 2));
  EXPECT_TRUE(follow(1, 1, 3));
}

TEST(Blocks, AValidatorSignsWhatThePageSays) {
  for (const Mode mode : {Mode::on, Mode::off}) {
    const Genesis genesis = must(Genesis::create(a_charter(mode)));
    const Profile& profile = genesis.charter().profile;
    const Validators validators = must(Validators::of(genesis, profile));
    const Header header{.genesis = genesis.hash(), .height = 9};
    const SigningKey& signer = key_named("v2", profile.validators.suite);
    const Share share = must(validators.sign(header, signer));
    EXPECT_EQ(share.seat, 2);
    EXPECT_TRUE(verify_signature(signer.public_key(), Purpose::attestation,
                                 bytes_of(page::share(genesis.hash(), profile, header)),
                                 share.signature));
    EXPECT_TRUE(validators.verify(header, share));
    EXPECT_FALSE(validators.verify(header, Share{3, share.signature}));
    EXPECT_TRUE(
        fails_with(validators.sign(header, key_named("g1", profile.validators.suite)), not_found));
  }
}

TEST(Blocks, OnlyTheRowsOfTheLastAreResumedFrom) {
  Market chain;
  const page::Rows rows = chain.rows;
  chain.rows["balance/alice/CASH"].back() ^= 1;
  EXPECT_TRUE(fails_with(chain.restore(), io_error));
  chain.rows.erase("balance/alice/CASH");
  EXPECT_TRUE(fails_with(chain.restore(), io_error));
  chain.rows = rows;
  chain.rows["balance/carol/CASH"] = rows.at("balance/alice/CASH");
  EXPECT_TRUE(fails_with(chain.restore(), io_error));
  chain.rows = rows;
  EXPECT_TRUE(chain.restore());
}

// With this many rows, some share a bucket, and some of those are removed again.
TEST(Blocks, TheStateRootIsThePages) {
  Market chain(a_charter(Mode::off));
  std::vector<Body> orders;
  orders.reserve(160);
  for (Seconds i = 0; i < 160; ++i) orders.emplace_back(selling(1, {1, 1}, kNow + 1 + i % 2));
  chain.settle_all(orders);
  std::map<std::string, int> buckets;
  for (const auto& row : chain.rows)
    ++buckets[page::raw(page::hash("NAME", row.first)).substr(0, 2)];
  ASSERT_LT(buckets.size(), chain.rows.size());
  for (int step = 0; step < 3; ++step) {
    EXPECT_EQ(chain.blocks.back().header.state_root, page::state_root(chain.rows));
    ++chain.time;
    chain.submit({});
  }
}

}  // namespace
}  // namespace twinseal::settle::ledger::tests
