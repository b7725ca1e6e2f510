// Validators and etcd as real processes, which are killed, lied to and kept apart.
#include <algorithm>
#include <atomic>
#include <csignal>
#include <fstream>
#include <thread>

#include <twinseal/runtime.hpp>

#include "ledger/purse.hpp"
#include "node/answers.hpp"
#include "node/network.hpp"
#include "support/results.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

using namespace std::chrono_literals;
using test::await;
using test::fails_with;
using test::must;

// Of the two blocks that open the market.
constexpr std::uint64_t kOpened = 2;
constexpr std::uint64_t kOpeningTransactions = 3 * kTraders + 5;

class FiveValidators : public testing::Test {
 protected:
  void SetUp() override {
    if (!runtime().value().has_openssl_backend) GTEST_SKIP() << "this needs OpenSSL 3.5";
    if (!test::etcd_program()) GTEST_SKIP() << "this needs etcd";
  }
};
class LongFiveValidators : public FiveValidators {};

// Pairs of traders, each of which sends one DvP after another until it is told that it settled.
class Load {
 public:
  explicit Load(Network& network) : network_(&network) {
    threads_.reserve(kPairs);
    for (std::size_t pair = 0; pair < kPairs; ++pair) {
      threads_.emplace_back([this, pair](const std::stop_token& stop) {
        EXPECT_NO_THROW(while (!stop.stop_requested()) trade(pair));
      });
    }
  }

  void await_more(std::size_t trades) {
    const std::size_t goal = count_ + trades;
    await("more trades to settle", [&] { return count_ >= goal; });
  }

  // Every validator has each trade in the block that it was acknowledged in, and no other trade.
  void finish_and_check() {
    for (std::jthread& thread : threads_) thread.request_stop();
    threads_.clear();
    const Audit audited = network_->agree();
    EXPECT_EQ(audited.settled, kOpeningTransactions + count_);
    EXPECT_EQ(audited.refused, 0U);
    ASSERT_EQ(audited.assets.size(), 2U);
    for (const Asset& asset : audited.assets) EXPECT_EQ(asset.supply, kTraders * kEndowment);
    for (const std::size_t seat : kAll) {
      for (std::size_t pair = 0; pair < kPairs; ++pair) check(network_->client(seat), pair);
    }
  }

 private:
  static constexpr std::size_t kPairs = kTraders / 2;

  void trade(std::size_t pair) {
    const SignedTransaction request =
        network_->request(Dvp{trader(2 * pair), trader(2 * pair + 1), "BOND", 1, "CASH", 3});
    std::size_t turn = pair + acknowledged_[pair].size();
    const auto next_seat = [&] { return kAll[turn++ % kAll.size()]; };
    if (turn % 3 == 0) hang_up_on(next_seat(), request);

    Submission result;
    await("a trade to settle", [&] {
      const auto results = network_->client(next_seat()).submit({&request, 1}, 1s);
      if (results) result = results->at(0);
      return result.fate != Fate::pending;
    });
    EXPECT_EQ(result.fate, Fate::settled) << result.message;
    acknowledged_[pair].push_back(result);
    ++count_;
  }

  // Whether or not the request arrives, its answer is lost.
  void hang_up_on(std::size_t seat, const SignedTransaction& request) {
    static_cast<void>(http::Client(network_->address(seat), std::nullopt, 1U << 20U)
                          .send({.method = "POST",
                                 .path = "/v1/transactions",
                                 .query = {{"wait", "1000"}},
                                 .content_type = std::string(kBinaryType),
                                 .body = std::string(text_of(encode(request)))},
                                5ms));
  }

  void check(Client node, std::size_t pair) {
    const Amount trades = acknowledged_[pair].size();
    EXPECT_EQ(must(node.account(trader(2 * pair))).balances,
              (std::vector<Balance>{{"BOND", 0, kEndowment - trades},
                                    {"CASH", 0, kEndowment + 3 * trades}}));
    ReceiptVerifier verifier(network_->genesis);
    for (const Submission& result : acknowledged_[pair]) {
      const Receipt receipt = must(node.receipt(result.id));
      must(verifier.verify(receipt));
      EXPECT_EQ(receipt.header.height, result.height);
    }
  }

  Network* network_;
  std::array<std::vector<Submission>, kPairs> acknowledged_;
  std::atomic<std::size_t> count_ = 0;
  std::vector<std::jthread> threads_;
};

void expect_height(Network& network, const Seats& seats, std::uint64_t height) {
  for (const std::size_t seat : seats)
    EXPECT_EQ(must(network.client(seat).status()).height, height);
}

// Two valid blocks for the height after the market's opening.
std::array<Proposal, 2> rivals(Network& network) {
  return {proposal_of(network.next_block(1, network.payment())),
          proposal_of(network.next_block(1, network.payment()))};
}

void expect_final(Network& network, const Proposal& proposal) {
  network.settle(1, network.payment());
  network.agree();
  EXPECT_EQ(json_of(must(network.client(5).block(proposal.height)).header),
            json_of(header_of(proposal)));
}

void await_words(Network& network, const Seats& seats, const std::string& words) {
  for (const std::size_t seat : seats)
    await(words, [&] { return network.said_by(seat).contains(words); });
}

TEST_F(FiveValidators, SettleEachTradeOnceWhileAValidatorAndAMemberOfEtcdAreKilled) {
  Network network({.etcd_members = 3});
  network.open_market();
  Load load(network);
  load.await_more(6);
  const std::size_t member = network.etcd.leader();
  network.kill({2});
  network.etcd.kill(member);
  load.await_more(9);
  network.start({2});
  network.etcd.start(member);
  network.kill({4});
  load.await_more(9);
  network.start({4});
  load.finish_and_check();

  for (const std::size_t seat : kAll) network.process(seat).signal(SIGTERM);
  for (const std::size_t seat : kAll) EXPECT_EQ(network.process(seat).exit_status(), 0);
}

void admit_notes(Network& network) {
  Profile profile = network.genesis.charter().profile;
  profile.epoch = 1;
  profile.proof_systems = note_circuits();
  network.settle(1, network.request(NewEpoch{profile}));
  network.agree();
}

TEST_F(FiveValidators, GainNotesByAnEpochAndSettleOnlyOneOfTwoThatSpendTheSame) {
  Network network;
  network.open_market();
  admit_notes(network);
  Purse purse(network.genesis);
  const std::vector steps = {purse.transfer("CASH", {}, {0, 0})};
  const std::array rivals = {purse.prove(steps, 0, seconds_now() + 3600),
                             purse.prove(steps, 1, seconds_now() + 3600)};
  for (const std::size_t seat : {1, 2})
    must(network.client(seat).submit({&rivals.at(seat - 1), 1}, 0s));
  EXPECT_EQ(network.agree().settled, kOpeningTransactions + 2);

  ReceiptVerifier verifier(network.genesis);
  for (const std::size_t seat : kAll) {
    const NotePage page = must(network.client(seat).notes(0));
    ASSERT_EQ(page.total, 1U);
    EXPECT_TRUE(must(settled_of(verifier, page.receipts.at(0))).bundle.actions.at(0) ==
                steps[0].action);
  }
}

TEST_F(LongFiveValidators, SettleEightFillsAtOnceWhichALatecomerVerifies) {
  Network network;
  network.open_market();
  admit_notes(network);
  Purse purse(network.genesis);
  std::vector<Purse::Step> steps;
  while (steps.size() < notes::kMaxActions) steps.push_back(purse.fill());
  const SignedTransaction request = purse.prove(steps, 0, seconds_now() + 3600);
  network.lose_disk(5);
  const std::uint64_t height = network.settle(2, request);
  network.start({5});
  network.agree();
  EXPECT_TRUE(must(network.client(5).block(height)).entries.at(0).request == request);
}

TEST_F(LongFiveValidators, SettleEachTradeOnceWhileEveryProcessIsKilled) {
  Network network({.etcd_members = 3});
  network.open_market();
  Load load(network);
  for (const Seats& victims : {Seats{1}, {2}, {3}, {4}, {5}, {1, 2}, {3, 4, 5}, kAll}) {
    const std::size_t member = network.etcd.leader();
    load.await_more(15);
    network.kill(victims);
    network.etcd.kill(member);
    if (victims.size() == 1) load.await_more(15);
    network.start(victims);
    network.etcd.start(member);
  }
  load.await_more(15);
  load.finish_and_check();
}

TEST_F(LongFiveValidators, SettleEachTradeOnceWhileEtcdIsWipedAndAValidatorHangs) {
  Network network;
  network.open_market();
  Load load(network);
  for (const std::size_t seat : {1, 3, 5}) {
    load.await_more(15);
    network.etcd.wipe();
    load.await_more(15);
    network.process(seat).signal(SIGSTOP);
    load.await_more(6);
    network.process(seat).signal(SIGCONT);
  }
  load.finish_and_check();
}

TEST_F(LongFiveValidators, SettleALargeBatchOnceThoughEachIsGivenIt) {
  Network network;
  network.open_market();
  std::vector<SignedTransaction> requests(kTraders * 200);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    requests[i] =
        network.request(Transfer{trader(i % kTraders), trader((i + 1) % kTraders), "CASH", 1});
  }
  for (const std::size_t seat : kAll) must(network.client(seat).submit(requests, 0s));
  EXPECT_EQ(network.agree().settled, kOpeningTransactions + requests.size());
}

TEST_F(LongFiveValidators, MakeNothingFinalWithoutAQuorumAndThenResume) {
  Network network;
  network.open_market();
  const SignedTransaction queued = network.payment();
  const Proposal ordered = proposal_of(network.next_block(1, network.payment()));
  network.store(kAll, ordered);
  network.kill({4, 5});
  network.await_trouble({1, 2, 3}, "fewer than 4 of the 5");
  network.order(ordered);
  for (const std::size_t seat : {1, 2, 3})
    await("an echo", [&] { return network.stance(seat).echo == ordered.digest; });
  EXPECT_EQ(must(network.client(1).submit({&queued, 1}, 3s)).at(0).fate, Fate::pending);
  expect_height(network, {1, 2, 3}, kOpened);
  EXPECT_NE(network.stance(1).vote.value_or(Vote()).digest, ordered.digest);

  network.start({4});
  EXPECT_EQ(must(network.client(1).receipt(queued.transaction.id(), kMaxWait)).header.height,
            kOpened + 2);
}

TEST_F(LongFiveValidators, NeitherSettleNorRejectWithoutEtcd) {
  Network network;
  network.open_market();
  std::array requests = {network.payment(), network.payment()};
  requests[1].signatures[0].value[0] ^= 1U;
  network.etcd.kill(0);
  network.await_trouble({1, 2}, "etcd did not serve");
  EXPECT_EQ(must(network.client(1).submit(std::span(requests).first(1), 1s)).at(0).fate,
            Fate::pending);
  EXPECT_EQ(must(network.client(2).submit({&requests[1], 1}, 1s)).at(0).fate, Fate::pending);

  network.etcd.start(0);
  EXPECT_EQ(network.settle(1, requests[0]), kOpened + 1);
  EXPECT_EQ(must(network.client(2).submit({&requests[1], 1})).at(0).fate, Fate::rejected);
}

TEST_F(LongFiveValidators, SkipProposalsThatAreFalseUnreadableEarlyOrMissing) {
  Network network;
  network.open_market();
  const SignedTransaction planted = network.payment();
  const Block sound = network.next_block(1, planted);
  std::array<Block, 3> altered = {sound, sound, sound};
  altered[0].header.state_root[0] ^= 1U;
  altered[1].header.root[0] ^= 1U;
  altered[2].entries[0].request.signatures[0].value[0] ^= 1U;
  const std::string noise = "no block";
  const std::array proposals = {
      proposal_of(altered[0]), proposal_of(altered[1]), proposal_of(altered[2]),
      Proposal{kOpened + 1, hash_of(domain::kProposal, bytes_of(noise)), noise}};

  std::size_t round = 0;
  for (const Proposal& proposal : proposals) {
    network.store(kAll, proposal);
    network.order(proposal, round++);
    await_words(network, kAll, "skipping the proposal " + to_hex(proposal.digest));
  }
  EXPECT_TRUE(network.said_by(1).contains("its state root is false"));
  const Proposal early = proposal_of(network.next_block(1, planted, seconds_now() + 3600));
  network.store(kAll, early);
  network.order(early, round++);
  network.order(proposal_of(sound), round++);

  EXPECT_EQ(network.settle(3, network.payment()), kOpened + 1);
  EXPECT_EQ(network.agree().settled, kOpeningTransactions + 1);
  EXPECT_TRUE(fails_with(network.client(1).receipt(planted.transaction.id()), Reason::not_found));
  EXPECT_TRUE(network.etcd.contents().back().key.ends_with(fmt::format("3/{:04x}", round)));
}

TEST_F(LongFiveValidators, FetchAProposalThatOnlyOneOfThemHas) {
  Network network;
  network.open_market();
  const Proposal proposal = rivals(network)[0];
  network.store({4}, proposal);
  network.order(proposal);
  expect_final(network, proposal);
}

TEST_F(LongFiveValidators, SignNothingWhileEtcdShowsTwoOrdersAndResumeOnOne) {
  Network network;
  const test::Etcd other(network.place, "other", 1);
  network.open_market();
  for (const std::size_t seat : {4, 5}) network.configure(seat, other.addresses());
  network.start({4, 5});
  network.await_health(kAll);
  const std::array requests = {network.payment(), network.payment()};
  must(network.client(1).submit(std::span(requests).first(1), 0s));
  must(network.client(5).submit({&requests[1], 1}, 0s));
  network.await_trouble(kAll, "do not agree on block 3");
  expect_height(network, kAll, kOpened);
  EXPECT_NE(network.stance(1).echo.value(), network.stance(5).echo.value());
  for (const std::size_t seat : kAll)
    EXPECT_LE(network.stance(seat).vote.value_or(Vote()).header.height, kOpened);

  for (const std::size_t seat : {4, 5}) network.configure(seat, network.etcd.addresses());
  network.start({4, 5});
  EXPECT_EQ(network.settle(5, requests[0]), kOpened + 1);
  EXPECT_EQ(network.settle(5, requests[1]), kOpened + 2);
  network.agree();
}

TEST_F(LongFiveValidators, FinishWhatTwoHadSignedThoughAWipedEtcdShowsAnother) {
  Network network;
  network.open_market();
  const auto [first, second] = rivals(network);
  network.store(kAll, second);
  network.have_signed({1, 2}, first);
  network.etcd.wipe();
  network.order(second);
  network.start(kAll);
  expect_final(network, first);
}

TEST_F(LongFiveValidators, KeepToTheirVotesAfterARestart) {
  Network network;
  network.open_market();
  const auto [first, second] = rivals(network);
  network.store({1}, second);
  network.have_signed({1}, first);
  network.etcd.wipe();
  network.order(second);

  // Its signature is all that the second lacks.
  network.impersonate({2, 3, 4}, second, /*with_vote=*/true);
  network.start({1});
  network.await_trouble({1}, "do not agree on block 3");
  expect_height(network, {1}, kOpened);
  EXPECT_EQ(network.stance(1).echo, first.digest);
  EXPECT_EQ(network.stance(1).vote.value().digest, first.digest);
}

TEST_F(LongFiveValidators, StopWhenTheirVotesAreSplitUntilTheFewerAreRestored) {
  Network network;
  network.open_market();
  const auto [first, second] = rivals(network);
  network.have_signed({1, 2, 3}, first);
  network.etcd.wipe();
  network.have_signed({4, 5}, second);
  network.start(kAll);
  network.await_trouble({1, 2, 3}, "has signed the proposal " + to_hex(first.digest));
  network.await_trouble({4, 5}, "has signed the proposal " + to_hex(second.digest));
  expect_height(network, kAll, kOpened);

  network.back_up(1);
  for (const std::size_t seat : {4, 5}) network.restore(seat);
  network.start({4, 5});
  expect_final(network, first);
}

TEST_F(LongFiveValidators, CatchUpFromNothingOrFromABackupAndTrimEtcd) {
  Network network;
  network.open_market({1, 2, 3, 4});
  network.back_up(2);
  while (network.settle(1, network.payment()) < 70) {
  }
  EXPECT_GE(network.etcd.contents().size(), 70U) << "the fifth has not passed these";

  network.start({5});
  network.agree();
  network.restore(3);
  network.start({3});
  network.agree();
  // Every certificate now needs both.
  network.kill({1});
  network.settle(5, network.payment());
  network.start({1});
  while (network.settle(3, network.payment()) < 192) network.await_health(kAll);
  await("etcd to be trimmed", [&] { return network.etcd.contents().size() < 70; });
  network.agree();
}

TEST_F(LongFiveValidators, AllComeBackFromOneBackup) {
  Network network;
  network.open_market();
  const SignedTransaction request = network.payment();
  const std::uint64_t height = network.settle(1, request);
  const Audit before = network.agree();
  network.back_up(4);
  network.kill(kAll);
  network.etcd.wipe();
  for (const std::size_t seat : kAll) network.restore(seat);
  network.start(kAll);
  EXPECT_EQ(network.agree().tip, before.tip);
  EXPECT_EQ(network.settle(2, request), height);
  EXPECT_EQ(network.settle(2, network.payment()), height + 1);
}

TEST_F(LongFiveValidators, RefuseAPeerAndADatabaseOfAnotherGenesis) {
  Network network;
  network.open_market();
  Charter other = network.genesis.charter();
  other.network = "other";
  write_file(network.folder(5) / "genesis.json", bytes_of(json_of(other)));
  network.start({5});
  EXPECT_EQ(network.process(5).exit_status(), 2);
  EXPECT_TRUE(network.said_by(5).contains("is of the ledger whose genesis is"));

  network.lose_disk(5);
  network.start({5});
  await_words(network, {1, 2, 3, 4}, "v5 is out of reach: this node's ledger has the genesis");
  network.settle(1, network.payment());
  network.kill({4});
  network.await_trouble({1, 5}, "fewer than 4 of the 5");
  expect_height(network, {5}, 0);
}

TEST_F(LongFiveValidators, GrowFromOneByANewEpoch) {
  Network network({.founders = 1});
  network.configure(1, {});
  network.open_market({1});
  network.configure(1, network.etcd.addresses());

  // A newcomer must not judge by its empty state, while the founder has yet to show its height.
  Proposal starting = rivals(network)[0];
  starting.height = 0;
  network.impersonate({1}, starting);
  network.start({2, 3, 4, 5});
  network.await_health({4});
  const SignedTransaction early = network.payment();
  EXPECT_EQ(must(network.client(4).submit({&early, 1}, 1s)).at(0).fate, Fate::pending);
  network.start({1});
  network.settle(4, early);
  EXPECT_TRUE(network.said_by(4).contains("has no seat in epoch 0"));

  Profile next = network.genesis.charter().profile;
  next.epoch = 1;
  next.validators = network.roster(5);
  network.settle(1, network.request(NewEpoch{next}));
  EXPECT_EQ(network.agree().epoch, 1U);
  network.kill({1});
  const SignedTransaction request = network.payment();
  network.settle(2, request);

  const Receipt receipt = must(network.client(3).receipt(request.transaction.id(), kMaxWait));
  must(ReceiptVerifier(network.genesis).verify(receipt));
  ASSERT_EQ(receipt.hand_overs.size(), 1U);
  EXPECT_EQ(receipt.hand_overs[0].certificate.size(), 1U);
  EXPECT_EQ(receipt.certificate.size(), 4U);

  // Back in epoch 0, the founder would be a quorum by itself.
  network.lose_disk(1);
  network.start({1});
  EXPECT_EQ(network.process(1).exit_status(), 2);
  EXPECT_TRUE(network.said_by(1).contains("going on forks the ledger"));
  network.back_up(3);
  network.restore(1);
  network.start({1});
  network.agree();
}

TEST_F(LongFiveValidators, ChangeAValidatorsKeyByANewEpoch) {
  Network network;
  network.open_market();
  const SuiteSecret secret = must(SuiteSecret::generate(Suite::composite));
  Profile next = network.genesis.charter().profile;
  next.epoch = 1;
  next.validators.seats[1] = seat_for("v2", must(SigningKey::from(secret)));
  network.settle(1, network.request(NewEpoch{next}));
  await_words(network, {2}, "has no seat in epoch 1");

  write_file(network.folder(2) / "validator.key", secret.encode().expose());
  network.start({2});
  network.kill({5});
  network.settle(2, network.payment());
  EXPECT_EQ(network.agree({1, 2, 3, 4}).epoch, 1U);
}

TEST_F(LongFiveValidators, AnOnlyValidatorThatSignedAmongPeersDoesNotStartAlone) {
  Network network({.founders = 1});
  network.open_market({1});
  const Proposal proposal = rivals(network)[0];
  network.kill({1});
  // As if it were killed between showing its vote and storing the block.
  const Header header = header_of(proposal);
  const Validators sole = must(Validators::of(network.genesis, network.genesis.charter().profile));
  const Share share =
      must(sole.sign(header, must(SigningKey::load(network.folder(1) / "validator.key"))));
  must(must(Archive::open(network.folder(1) / kDatabaseName, network.genesis, Origin::genesis))
           ->keep_vote({proposal.digest, header, share}, proposal.bytes));

  network.configure(1, {});
  network.start({1});
  EXPECT_EQ(network.process(1).exit_status(), 2);
  EXPECT_TRUE(network.said_by(1).contains("signed block 3 among peers"));
  network.configure(1, network.etcd.addresses());
  network.start(kAll);
  expect_final(network, proposal);
}

TEST_F(LongFiveValidators, GoOnOnceAFastClockIsPutRight) {
  Network network;
  network.open_market();
  network.kill({1, 5});
  std::atomic<Seconds> lead = 3600;
  std::string json;
  std::getline(std::ifstream(network.folder(1) / "node.json"), json);
  const Node embedded = must(Node::start(
      network.genesis, must(SigningKey::load(network.folder(1) / "validator.key")),
      {.folder = network.folder(1), .config = must(NodeConfig::parse(json)), .clock = [&] {
         return seconds_now() + lead;
       }}));
  const SignedTransaction request = network.payment();
  must(network.client(1).submit({&request, 1}, 0s));
  network.await_trouble({1}, "compare their clocks");
  expect_height(network, {1, 2, 3, 4}, kOpened);

  lead = 0;
  const std::uint64_t height = network.settle(1, request);
  EXPECT_LE(must(network.client(1).block(height)).header.time, seconds_now());
}

TEST_F(LongFiveValidators, BackNoBlockThatIsAMinuteOld) {
  Network network;
  network.open_market();
  network.kill({1, 5});
  std::string json;
  std::getline(std::ifstream(network.folder(1) / "node.json"), json);
  const Node embedded = must(Node::start(
      network.genesis, must(SigningKey::load(network.folder(1) / "validator.key")),
      {.folder = network.folder(1), .config = must(NodeConfig::parse(json)), .clock = [] {
         return seconds_now() + 120;
       }}));
  const SignedTransaction request = network.payment();
  must(network.client(2).submit({&request, 1}, 0s));
  network.await_trouble({2}, "compare their clocks");
  expect_height(network, {1, 2, 3, 4}, kOpened);
}

TEST_F(LongFiveValidators, RefundOnAnIdleChain) {
  Network network;
  network.open_market();
  const Seconds until = seconds_now() + 10;
  network.settle(
      2, network.request(Reserve{"t1", "pit", Side::sell, "BOND", 5, "CASH", {1, 1}, until}));
  await("the refund", [&] { return must(network.client(4).status()).height == kOpened + 2; });
  EXPECT_EQ(network.agree().height, kOpened + 2);
  const Block block = must(network.client(5).block(kOpened + 2));
  EXPECT_GE(block.header.time, until);
  EXPECT_EQ(block.entries.at(0).outcome.movements,
            (std::vector<Movement>{{"BOND", 5, "t1/reserved", "t1"}}));
}

}  // namespace
}  // namespace twinseal::settle::ledger::tests
