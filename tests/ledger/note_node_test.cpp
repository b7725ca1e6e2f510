// Private notes at a node: its database, its feed, its quotas, and the wallets that it feeds.
#include <atomic>

#include <twinseal/runtime.hpp>
#include <twinseal/settle/ledger.hpp>

#include "ledger/note_story.hpp"
#include "node/answers.hpp"
#include "node/api.hpp"
#include "node/serving.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

// Its folder has the database of a market, and no notes yet.
struct NoteNode : testing::Test {
  void SetUp() override {
    std::string name = testing::TempDir() + "twinseal-XXXXXX";
    folder = mkdtemp(name.data());
    std::uint64_t height = 0;
    must(restore(
        chain.genesis,
        [&]() -> Result<std::optional<Block>> {
          if (height == chain.blocks.size()) return std::nullopt;
          return chain.certified(++height);
        },
        folder));
  }
  void TearDown() override {
    node.reset();
    std::filesystem::remove_all(folder);
  }

  Client start(const NodeLimits& limits = {}) {
    node.reset();
    node = must(Node::start(chain.genesis, key_from(chain.suite, secret_named("v1", chain.suite)),
                            {.folder = folder,
                             .config = {.listen = "127.0.0.1:0", .limits = limits},
                             .resume_at = chain.blocks.size(),
                             .clock = [this] { return now.load(); }}));
    return must(Client::create({.address = node->address().value()}));
  }

  // "settled", the reason of a rejection, or what the node said instead of taking it.
  static std::string send(Client& client, const SignedTransaction& request) {
    const auto results = client.submit({&request, 1});
    if (!results)
      return std::string(name_of(results.error().reason)) + ": " + results.error().message;
    const Submission& result = results->at(0);
    return result.fate == Fate::settled ? "settled" : std::string(name_of(result.reason.value()));
  }

  NoteMarket chain;
  std::filesystem::path folder;
  std::atomic<Seconds> now = kNow + 10;
  std::optional<Node> node;
};

std::vector<std::uint64_t> serials_of(const NotePage& page) {
  std::vector<std::uint64_t> serials;
  serials.reserve(page.receipts.size());
  for (const Receipt& receipt : page.receipts)
    serials.push_back(receipt.outcome.placement.value().serial);
  return serials;
}

TEST_F(NoteNode, KeepsNotesAcrossARestartAndARestoreAndPagesTheirReceipts) {
  const NoteStory& told = story();
  Client client = start();
  EXPECT_EQ(must(client.notes(0)), NotePage());
  EXPECT_EQ(send(client, told.funding), "settled");
  SignedTransaction bad = told.trade;
  bad.proofs[0][5] ^= 1U;
  const auto results = must(client.submit(Requests{bad, chain.request(a_transfer()), told.trade}));
  EXPECT_EQ(results.at(2).fate, Fate::settled);
  EXPECT_TRUE(must(client.block(results[2].height)).entries.back().request == told.trade);

  client = start();
  EXPECT_EQ(send(client, told.redemption), "replayed");
  EXPECT_EQ(send(client, told.trade), "settled");
  EXPECT_EQ(send(client, told.withdrawal), "settled");
  EXPECT_EQ(must(client.asset("CASH")), (Asset{"CASH", 2, 2100, {"mint"}, 50}));
  EXPECT_EQ(must(client.history("bob")).events.back().id, told.withdrawal.transaction.id());

  const NotePage all = must(client.notes(0));
  EXPECT_EQ(serials_of(all), (std::vector<std::uint64_t>{0, 1, 2}));
  ReceiptVerifier verifier(chain.genesis);
  for (const Receipt& receipt : all.receipts) EXPECT_TRUE(settled_of(verifier, receipt));
  EXPECT_EQ(must(client.notes(1, 1)),
            (NotePage{3, {must(client.receipt(told.trade.transaction.id()))}}));
  for (const std::uint64_t past : {std::uint64_t{3}, kMost})
    EXPECT_EQ(must(client.notes(past)), NotePage{3});
  EXPECT_TRUE(fails_with(client.notes(0, kMaxPageSize + 1), invalid_argument));

  std::filesystem::create_directory(folder / "copy");
  must(restore(chain.genesis, blocks_of(client), folder / "copy"));
  Records copy(must(sqlite::Database::open(folder / "copy" / kDatabaseName, kLedgerSchema)));
  EXPECT_EQ(must(copy.notes(0, 10)), all);
}

TEST_F(NoteNode, HoldsAClientToItsQuotaOfLeaves) {
  const NoteStory& told = story();
  Client client = start({.quota_seconds = 100, .quota_leaves = 7});
  EXPECT_TRUE(fails_with(client.submit(Requests{told.funding, told.fill}), limit_exceeded));
  // What is rejected, or has settled before, adds no leaf.
  EXPECT_EQ(send(client, told.trade), "anchor_not_found");
  EXPECT_EQ(send(client, told.funding), "settled");
  EXPECT_EQ(send(client, told.funding), "settled");
  EXPECT_EQ(send(client, told.empty), "settled");
  now += 99;
  EXPECT_EQ(send(client, told.fill),
            "busy: this client may add 7 notes in 100 s, and has 1 left: try again in 1 s");
  EXPECT_EQ(send(client, told.withdrawal), "settled");
  now += 1;
  EXPECT_EQ(send(client, told.fill), "settled");
}

TEST_F(NoteNode, HoldsAClientToItsQuotaOfRejectedProofs) {
  Client client = start({.quota_seconds = 100, .quota_proofs = 2});
  Purse purse(chain.genesis);
  EXPECT_EQ(send(client, story().funding), "settled");
  EXPECT_EQ(send(client, a_forgery(purse, 1)), "invalid_proof");
  EXPECT_EQ(send(client, story().redemption), "settled");
  EXPECT_EQ(send(client, story().to_dave), "not_found");
  EXPECT_TRUE(send(client, story().withdrawal)
                  .ends_with("waiting or rejected in 100 s: try again in 100 s"));
  EXPECT_EQ(send(client, chain.request(a_transfer())), "settled");
  now += 100;
  EXPECT_EQ(send(client, story().withdrawal), "settled");
}

TEST(Quota, GivesNothingBackToALaterPeriodAndOutlivesAClockThatIsSetBack) {
  Quota quota({.quota_seconds = 10, .quota_leaves = 2});
  Charge first{.leaves = 2};
  Charge second = first;
  must(quota.take(first, 100));
  must(quota.take(second, 110));
  quota.give_back(first);
  EXPECT_TRUE(fails_with(quota.take(first, 119), busy));
  EXPECT_TRUE(quota.take(first, 50));
}

TEST_F(NoteNode, ShowsEveryRoleTheNotesAndGivesEachCertificateItsOwnQuota) {
  Client client = start();
  ASSERT_EQ(send(client, story().funding), "settled");
  node.reset();

  // No blocks are made here, so what is taken stays queued.
  const TlsFingerprint bob{1};
  const TlsFingerprint carol{2};
  const TlsFingerprint auditor{3};
  NodeOptions options;
  options.config = {
      .clients = {{bob, Role::participant, "bob"}, {carol, Role::participant, "carol"}, {auditor}},
      .limits = {.queued_transactions = 2, .quota_leaves = 4}};
  auto archive = must(Archive::open(folder / kDatabaseName, chain.genesis, Origin::genesis));
  const Machine machine = must(archive->load(must(Verifier::shared())));
  Desk desk(machine, options, std::move(archive),
            must(sqlite::Database::open(folder / kDatabaseName, kLedgerSchema)));
  const auto get = [&](const TlsFingerprint& who, const std::string& path) {
    return body_of(serve(desk, nullptr, options.config, {.path = path, .peer = who}));
  };
  const auto post = [&](const ClientId& who, const SignedTransaction& request) {
    return serve(
        desk, nullptr, options.config,
        {"POST", "/v1/transactions", {}, std::string(kBinaryType), page::form(request), who});
  };

  for (const TlsFingerprint& who : {carol, auditor}) {
    const NotePage feed = must(parse<NotePage>(must(get(who, "/v1/notes"))));
    EXPECT_EQ(must(parse<Receipt>(
                  must(get(who, "/v1/receipts/" + to_hex(story().funding.transaction.id()))))),
              feed.receipts.at(0));
  }
  EXPECT_TRUE(fails_with(get({4}, "/v1/notes"), not_authorised));
  EXPECT_EQ(post(bob, story().funding).status, 403U);
  EXPECT_EQ(post(auditor, story().trade).status, 403U);
  EXPECT_EQ(post(bob, story().trade).status, 200U);
  const http::Response refused = post(bob, story().fill);
  EXPECT_EQ(refused.status, 429U);
  EXPECT_TRUE(fails_with(body_of(refused), busy, "try again"));
  EXPECT_EQ(post(carol, story().fill).status, 200U);
  // A full queue costs no quota.
  for (int i = 0; i < 2; ++i)
    EXPECT_TRUE(fails_with(body_of(post({}, story().fill)), busy, "queue is full"));
}

TEST_F(NoteNode, EndsAPageOfNotesAfterFourMebibytes) {
  const notes::Transfer large{.outputs = {{}, {}}};
  const SignedTransaction request =
      request_for(chain.genesis, {.actions = {notes::kMaxActions, large}});
  FinalBlock made;
  made.block.header = {.height = chain.blocks.size() + 1, .count = 200};
  for (std::uint64_t serial = 0; serial < made.block.header.count; ++serial)
    made.block.entries.push_back({request, {.placement = Placement{serial}}});
  made.filed.resize(made.block.header.count);
  made.leaves.resize(made.block.header.count);
  must(must(Archive::open(folder / kDatabaseName, chain.genesis, Origin::genesis))->append(made));

  Records records(must(sqlite::Database::open(folder / kDatabaseName, kLedgerSchema)));
  const NotePage first = must(records.notes(0, kMaxPageSize));
  EXPECT_NEAR(static_cast<double>(encode(first).size()), 4 << 20, notes::kMaxBundleSize);
  EXPECT_EQ(serials_of(must(records.notes(first.receipts.size(), kMaxPageSize))).back(), 199U);
}

TEST_F(NoteNode, FeedsAWalletOnlyWhatVerifiesAndInOrder) {
  if (!runtime().value().has_openssl_backend) GTEST_SKIP() << "this needs OpenSSL 3.5";
  const notes::MasterSecret secret = notes::MasterSecret::generate();
  notes::Wallet wallet =
      must(notes::Wallet::create(folder / "wallet", secret, net_of(chain.genesis)));
  Client client = start();
  must(sync(wallet, client, chain.genesis));
  ASSERT_EQ(send(client, story().fill), "settled");
  ASSERT_EQ(send(client, chain.request(chain.next_epoch())), "settled");
  SignedTransaction deposit = request_for(
      chain.genesis,
      must(wallet.deposit(must(wallet.address()), {"CASH", 70}, "bob", false, {0, kFar})));
  must(wallet.prove(bundle_in(deposit), deposit.proofs));
  deposit.signatures = chain.sign(deposit.transaction).signatures;
  ASSERT_EQ(send(client, deposit), "settled");

  // It gives what `change` makes of one receipt at a time.
  const NotePage truth = must(client.notes(0));
  const Epochs epochs = must(client.epochs());
  std::vector<std::pair<std::uint64_t, std::uint64_t>> steps;
  const auto sync_through = [&](void (*change)(NotePage&)) {
    const auto relay = test::serve([&](const http::Request& request) {
      if (request.path == "/v1/epochs") return json_response(epochs);
      return binary_response(
          page::form(with(NotePage{2, {truth.receipts.at(request.query.count("after"))}}, change)));
    });
    Client other = must(Client::create({.address = relay->address().text()}));
    return sync(wallet, other, chain.genesis,
                [&](std::uint64_t done, std::uint64_t total) { steps.emplace_back(done, total); });
  };
  EXPECT_TRUE(fails_with(sync_through([](NotePage& p) { p.receipts.clear(); }), chain_broken));
  EXPECT_TRUE(fails_with(sync_through([](NotePage& p) { p.receipts.push_back(p.receipts[0]); }),
                         chain_broken));
  EXPECT_TRUE(fails_with(
      sync_through([](NotePage& p) { ++p.receipts[0].outcome.placement->first_position; }),
      merkle_proof_invalid));
  EXPECT_EQ(must(wallet.overview()).scanned, 0U);
  must(sync_through([](NotePage& /*page*/) {}));
  EXPECT_EQ(steps, (decltype(steps){{1, 2}, {2, 2}}));
  must(sync(wallet, client, chain.genesis));
  EXPECT_EQ(must(wallet.overview()).balances, (std::vector<notes::Balance>{{"CASH", 70}}));
  EXPECT_TRUE(fails_with(sync(wallet, client, must(Genesis::create(a_charter()))), wrong_scope));

  // A wallet that knows more takes both pages at once, and keeps the first if the second is bad.
  const auto start_larger = [&](const char* name) {
    wallet = must(notes::Wallet::create(folder / name, secret, net_of(chain.genesis)));
    for (int i = 0; i < 8; ++i) {
      must(wallet.deposit(must(wallet.address()), {"CASH", 1}, "bob", false, {0, kFar}));
    }
    steps.clear();
  };
  start_larger("larger");
  must(sync_through([](NotePage& /*page*/) {}));
  EXPECT_EQ(steps, (decltype(steps){{2, 2}}));
  start_larger("cut off");
  EXPECT_TRUE(fails_with(sync_through([](NotePage& p) {
                           if (p.receipts[0].outcome.placement->serial == 1) p.receipts.clear();
                         }),
                         chain_broken));
  EXPECT_EQ(must(wallet.bookmark()).scanned, 1U);
}

}  // namespace
}  // namespace twinseal::settle::ledger::tests
