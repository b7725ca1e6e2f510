// What enters a block, and what is rejected without using a number.
#include "ledger/chain.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

SignedTransaction numbered(Chain& chain, Body body, std::vector<std::uint64_t> sequences) {
  return chain.sign({chain.genesis.hash(), kFar, "", std::move(sequences), std::move(body)});
}

TEST(Admission, FieldsMustBeWellFormed) {
  Market chain;
  const Roster seats = a_roster("s", 1, 2);
  const auto roster = [&](void (*change)(Roster&)) {
    return RegisterVenue{"hall", with(seats, change)};
  };
  KeyRecord for_orders = chain.record("dave", "dave.1");
  for_orders.purpose = Purpose::order;
  const std::vector<Body> bodies = {
      a_transfer(0),
      Transfer{"alice", "alice", "CASH", 1},
      Transfer{"alice", "", "CASH", 1},
      Transfer{"alice", "bob/reserved", "CASH", 1},
      Transfer{"alice", "@governance", "CASH", 1},
      Transfer{"alice", ".bob", "CASH", 1},
      Transfer{"alice", "b\xc3\xb6", "CASH", 1},
      Transfer{"alice", "bob", std::string(65, 'C'), 1},
      Issue{"mint", "bob", "CASH", 0},
      Redeem{"mint", "CASH", 0},
      Dvp{"alice", "alice", "BOND", 1, "CASH", 1},
      Dvp{"alice", "bob", "CASH", 1, "CASH", 1},
      Dvp{"alice", "bob", "BOND", 0, "CASH", 1},
      Dvp{"alice", "bob", "BOND", 1, "CASH", 0},
      selling(0),
      selling(1, {0, 1}),
      buying(1, {1, 0}),
      with(selling(1), [](Reserve& r) { r.cash = r.asset; }),
      Fill{"pit", {}, {}, 0, {1, 1}},
      Fill{"pit", {}, {}, 1, {1, 0}},
      RegisterAsset{"GOLD", 19},
      Revoke{"venue/alice.1", 0},
      chain.enrolment(for_orders),
      chain.enrolment(chain.record("dave/reserved", "dave.1")),
      roster([](Roster& r) { r.threshold = 0; }),
      roster([](Roster& r) { r.threshold = 3; }),
      with(chain.next_epoch(), [](NewEpoch& e) { e.profile.validators.threshold = 3; })};
  Requests requests;
  requests.reserve(bodies.size());
  for (const Body& body : bodies) requests.push_back(chain.request(body));
  for (const std::string& reference : {std::string(257, 'r'), std::string("a\nb")}) {
    requests.push_back(chain.sign({chain.genesis.hash(), kFar, reference, {1}, a_transfer()}));
  }
  for (const auto& sequences : {std::vector<std::uint64_t>{}, {0}, {1, 2}}) {
    requests.push_back(numbered(chain, a_transfer(), sequences));
  }
  EXPECT_EQ(chain.submit(requests), Names(requests.size(), "rejected: invalid_encoding"));
  EXPECT_EQ(chain.blocks.size(), 2U);

  EXPECT_EQ(chain.run(RegisterAsset{"0" + std::string(60, 'a') + "._-", 18}), "settled");
  EXPECT_EQ(chain.fate(
                chain.sign({chain.genesis.hash(), kFar, std::string(256, 'r'), {1}, a_transfer()})),
            "settled");
}

TEST(Admission, ATransactionExpiresAtItsTime) {
  Market chain;
  const auto until = [&](Seconds end) {
    return chain.sign(with(chain.draft(a_transfer()), [&](Transaction& t) { t.expires_at = end; }));
  };
  EXPECT_EQ(chain.submit({until(kNow), until(kNow + 1)}), (Names{"rejected: expired", "settled"}));
  // A clock that goes back takes no block with it.
  chain.time = kNow - 50;
  EXPECT_EQ(chain.submit({until(kNow), until(kNow + 1)}), (Names{"rejected: expired", "settled"}));
  EXPECT_EQ(chain.blocks.back().header.time, kNow);
}

TEST(Admission, EachPartySignsOnceWithAKeyOfItsOwn) {
  Market chain;
  chain.settle(chain.enrolment(chain.record("alice", "alice.2")));
  const Transaction dvp = chain.draft(a_dvp());
  const Signer alice{"alice", "alice.1"};
  const Signer bob{"bob", "bob.1"};
  const auto by = [&](const std::vector<Signer>& signers) {
    return chain.fate(chain.signed_by(dvp, signers));
  };
  EXPECT_EQ(by({}), "rejected: not_authorised");
  EXPECT_EQ(by({alice}), "rejected: not_authorised");
  EXPECT_EQ(by({bob}), "rejected: not_authorised");
  EXPECT_EQ(by({alice, {"alice", "alice.2"}}), "rejected: not_authorised");
  EXPECT_EQ(by({alice, {"alice", "alice.2"}, bob}), "rejected: not_authorised");
  EXPECT_EQ(by({alice, bob, {"carol", "carol.1"}}), "rejected: not_authorised");
  EXPECT_EQ(by({alice, {"bob", "alice.2"}}), "rejected: not_authorised");
  EXPECT_EQ(by({alice, {"bob", "bob.2"}}), "rejected: not_found");
  EXPECT_EQ(by({alice, bob, bob}), "rejected: duplicate_key");
  EXPECT_EQ(by({{"alice", "alice.2"}, bob}), "settled");
}

TEST(Admission, ACommitteeGivesItsThresholdFromDistinctSeats) {
  Market chain;
  const Fill fill{"pit", chain.settle(selling(1)), chain.settle(buying(1)), 1, {1, 1}};
  for (const auto& [body, party, seat] :
       {std::tuple<Body, std::string, std::string>{RegisterAsset{"GOLD", 0}, "@governance", "g"},
        {fill, "pit", "p"}}) {
    const Transaction transaction = chain.draft(body);
    const Signer one{party, seat + '1'};
    const SignedTransaction all =
        chain.signed_by(transaction, {one, {party, seat + '2'}, {party, seat + '3'}});
    EXPECT_EQ(chain.submit(
                  {chain.signed_by(transaction, {one}), chain.signed_by(transaction, {one, one}),
                   chain.signed_by(transaction, {one, {party, "v1"}}),
                   chain.signed_by(transaction, {one, {party, "alice.1"}}),
                   with(all, [](SignedTransaction& r) { r.signatures[2].value[0] ^= 1U; }), all}),
              (Names{"rejected: not_authorised", "rejected: duplicate_key", "rejected: not_found",
                     "rejected: not_found", "rejected: invalid_signature", "settled"}));
  }
}

TEST(Admission, AVenueOrAParticipantCannotActAsTheOther) {
  Market chain;
  const Hash sale = chain.settle(selling(1));
  const Hash purchase = chain.settle(buying(1));
  EXPECT_EQ(chain.run(Fill{"alice", sale, purchase, 1, {1, 1}}), "not_authorised");
  EXPECT_EQ(chain.run(Cancel{"pit", sale}), "not_authorised");
  EXPECT_EQ(chain.run(Transfer{"pit", "bob", "BOND", 1}), "insufficient_funds");
}

TEST(Admission, ABadSignatureUsesNoNumberAndEntersNoBlock) {
  Market chain;
  const SignedTransaction good = chain.request(a_dvp());
  const std::size_t size = good.signatures[0].value.size();
  Requests bad;
  for (const std::size_t who : {0U, 1U}) {
    // ML-DSA's half, and then each part of Ed25519's.
    for (const std::size_t at : {std::size_t{0}, size / 2, size - 64, size - 20}) {
      bad.emplace_back(good).signatures[who].value[at] ^= 1U;
    }
    for (const std::size_t cut : {std::size_t{0}, std::size_t{64}, size - 64, size + 1}) {
      bad.emplace_back(good).signatures[who].value.resize(cut);
    }
  }
  bad.emplace_back(good).signatures[0].value = good.signatures[1].value;
  bad.emplace_back(good).transaction.reference = "another";
  std::get<Dvp>(bad.emplace_back(good).transaction.body).payment += 1;
  Names fates(bad.size(), "rejected: invalid_signature");
  EXPECT_EQ(chain.submit(bad), fates);
  EXPECT_EQ(chain.blocks.size(), 2U);

  // Nor do they spoil their batch.
  bad.push_back(good);
  fates.emplace_back("settled");
  EXPECT_EQ(chain.submit(bad), fates);
  EXPECT_EQ(chain.blocks.back().entries.size(), 1U);
}

TEST(Admission, TheWindowHasItsEdges) {
  Market chain;
  const auto use = [&](std::uint64_t n) { return chain.fate(numbered(chain, a_transfer(), {n})); };
  EXPECT_EQ(use(256), "rejected: sequence_too_far");
  EXPECT_EQ(use(kMost), "rejected: sequence_too_far");
  EXPECT_EQ(use(255), "settled");
  EXPECT_EQ(use(1), "settled");
  EXPECT_EQ(use(1), "rejected: replayed");
  EXPECT_EQ(use(511), "rejected: sequence_too_far");
  EXPECT_EQ(use(510), "settled");
  EXPECT_EQ(use(255), "rejected: replayed");
  EXPECT_EQ(use(253), "rejected: replayed");
  // It shares its bit with 1.
  EXPECT_EQ(use(257), "settled");
  EXPECT_EQ(use(512), "settled");
  EXPECT_EQ(use(256), "rejected: replayed");
  EXPECT_EQ(use(513), "settled");
  EXPECT_EQ(use(257), "rejected: replayed");
  EXPECT_EQ(use(258), "settled");
}

TEST(Admission, ARefusalUsesItsNumbersAndARejectionNone) {
  Market chain;
  EXPECT_EQ(chain.submit({numbered(chain, Dvp{"alice", "bob", "BOND", 1, "CASH", 1001}, {1, 1}),
                          numbered(chain, a_transfer(), {1}), numbered(chain, a_dvp(), {2, 1}),
                          numbered(chain, a_dvp(), {2, 257}), numbered(chain, a_dvp(), {2, 256})}),
            (Names{"insufficient_funds", "rejected: replayed", "rejected: replayed",
                   "rejected: sequence_too_far", "settled"}));
}

TEST(Admission, AnIdSettlesOnceHoweverItIsSigned) {
  Market chain;
  const SignedTransaction first = chain.request(a_transfer());
  SignedTransaction again{first.transaction};
  must(again.sign(chain.genesis, {"alice", "alice.1"}, key_named("alice.1")));
  ASSERT_NE(again.signatures[0].value, first.signatures[0].value);
  EXPECT_EQ(chain.submit({again, first}), (Names{"settled", "rejected: replayed"}));
  must(chain.restore());
  EXPECT_EQ(chain.submit({again, first}), Names(2, "rejected: replayed"));
}

TEST(Admission, NothingReplaysOnAnotherLedger) {
  Market home;
  const SignedTransaction request = home.request(a_transfer());
  const SignedTransaction enrolment = home.request(home.enrolment("dave"));
  // The same keys, where only the network, the deployment or the genesis's time differs.
  for (void (*change)(Charter&) :
       {+[](Charter& c) { c.network = "other"; }, +[](Charter& c) { c.deployment = "other"; },
        +[](Charter& c) { ++c.time; }}) {
    Market away(with(a_charter(), change));
    const auto readdress = [&](SignedTransaction& r) {
      r.transaction.genesis = away.genesis.hash();
    };
    EXPECT_EQ(
        away.submit({request, enrolment, with(request, readdress), with(enrolment, readdress)}),
        (Names{"rejected: wrong_scope", "rejected: wrong_scope", "rejected: invalid_signature",
               "rejected: invalid_signature"}));
  }
  EXPECT_EQ(home.submit({request, enrolment}), Names(2, "settled"));
}

TEST(Admission, KeysAreJudgedByTheStateBeforeTheBlock) {
  Market chain;
  const auto by = [&](const std::string& key) {
    return chain.signed_by(chain.draft(a_transfer()), {{"alice", key}});
  };
  const SignedTransaction held_back = by("alice.1");
  EXPECT_EQ(chain.submit({chain.request(chain.rotation("alice.1", "alice.2")), by("alice.1"),
                          by("alice.2")}),
            (Names{"settled", "settled", "rejected: not_found"}));
  EXPECT_EQ(kind_of(chain.blocks.back().entries.back().request.transaction.body), "rotate");
  EXPECT_EQ(chain.submit({held_back, by("alice.2")}), (Names{"rejected: revoked", "settled"}));

  // Revoking the first key ends its successor too.
  chain.settle(Revoke{"alice.1", kNow + 2});
  chain.time += 1;
  EXPECT_EQ(chain.submit({by("alice.1"), by("alice.2")}), (Names{"rejected: revoked", "settled"}));
  chain.time += 1;
  EXPECT_EQ(chain.fate(by("alice.2")), "rejected: revoked");
}

TEST(Admission, AKeyIsLiveForItsPeriodAlone) {
  Market chain;
  KeyRecord brief = chain.record("alice", "alice.2");
  brief.not_before = kNow + 1;
  brief.not_after = kNow + 2;
  chain.settle(chain.enrolment(brief));
  for (const char* fate : {"rejected: not_yet_valid", "settled", "rejected: expired"}) {
    EXPECT_EQ(chain.fate(chain.signed_by(chain.draft(a_transfer()), {{"alice", "alice.2"}})), fate);
    ++chain.time;
  }
}

TEST(Admission, AReplacedCommitteeSignsNothing) {
  Market chain;
  const Requests stale = {chain.request(RegisterAsset{"GOLD", 0}),
                          chain.request(Fill{"pit", {}, {}, 1, {1, 1}})};
  NewEpoch epoch = chain.next_epoch();
  epoch.profile.governance = a_roster("h", 1, 2);
  chain.settle_all({RegisterVenue{"pit", a_roster("q", 2, 2)}, epoch});
  EXPECT_EQ(chain.submit(stale), Names(2, "rejected: not_found"));
  EXPECT_EQ(chain.submit({chain.sign(stale[0].transaction), chain.sign(stale[1].transaction)}),
            (Names{"settled", "not_found"}));
}

TEST(Admission, AnEpochThatDropsASuiteEndsItsKeys) {
  Market chain(with(a_charter(),
                    [](Charter& c) { c.profile.suites = {Suite::ml_dsa_65, Suite::composite}; }));
  chain.settle(chain.enrolment(chain.record("alice", "alice.2", Suite::ml_dsa_65)));
  const auto pay = [&] {
    const Transaction transfer = chain.draft(a_transfer());
    return chain.fate(
        {transfer, {chain.signature(transfer, {"alice", "alice.2"}, Suite::ml_dsa_65)}});
  };
  EXPECT_EQ(pay(), "settled");
  chain.settle(
      with(chain.next_epoch(), [](NewEpoch& e) { e.profile.suites = {Suite::composite}; }));
  EXPECT_EQ(pay(), "rejected: unsupported_suite");
}

TEST(Admission, NobodyAsksForARefund) {
  Market chain;
  const Hash sale = chain.settle(selling(1));
  EXPECT_EQ(chain.fate({{chain.genesis.hash(), kMost, "", {}, Refund{sale}}}),
            "rejected: not_authorised");
}

TEST(Admission, LittleStandsBesideEachSignature) {
  Chain chain;
  const std::string party(64, 'p');
  const std::string key(64, 'k');
  chain.settle(chain.enrolment(chain.record(party, key)));
  const SignedTransaction request =
      chain.signed_by(chain.draft(Redeem{party, "CASH", 1}), {{party, key}});
  ASSERT_EQ(chain.fate(request), "not_found");

  SignedTransaction bare{request.transaction};
  bare.transaction.sequences.clear();
  const std::size_t whole = encode(request).size() - request.signatures[0].value.size();
  EXPECT_EQ(whole - encode(bare).size(), 148U);
  // Even with the genesis's hash, the expiry and all the framing.
  EXPECT_LE(whole - (page::lp(party) + page::lp("CASH") + page::u64(1)).size(), 329U);
}

TEST(Modes, TheClassicalOneSettlesAndGivesReceipts) {
  Market chain(a_charter(Mode::off));
  chain.settle(a_dvp());
  EXPECT_EQ(chain.blocks.back().entries[0].request.signatures[0].value.size(), 64U);
  EXPECT_TRUE(ReceiptVerifier(chain.genesis).verify(chain.receipt(3, 0)));
  SignedTransaction forged = chain.request(a_dvp());
  forged.signatures[1].value[40] ^= 1U;
  EXPECT_EQ(chain.fate(forged), "rejected: invalid_signature");
}

TEST(Modes, ThePostQuantumOneAdmitsNothingClassical) {
  const Roster classical = a_roster("c", 1, 1, Suite::ed25519);
  Profile both = a_charter().profile;
  both.suites = {Suite::ed25519, Suite::composite};
  const auto validators = [&](Profile& p) { p.validators = classical; };
  const auto governance = [&](Profile& p) { p.governance = classical; };

  Market chain;
  for (Profile profile : {both, with(both, validators), with(both, governance)}) {
    EXPECT_TRUE(Genesis::create({"net", "venue", Mode::off, kNow, profile}));
    EXPECT_TRUE(
        fails_with(Genesis::create({"net", "venue", Mode::on, kNow, profile}), unsupported_suite));
    profile.epoch = 1;
    EXPECT_EQ(chain.run(NewEpoch{profile}), "unsupported_suite");
  }
  EXPECT_EQ(chain.run(NewEpoch{with(chain.next_epoch().profile, validators)}),
            "rejected: unsupported_suite");
  EXPECT_EQ(chain.run(NewEpoch{with(chain.next_epoch().profile, governance)}),
            "rejected: unsupported_suite");
  EXPECT_EQ(chain.run(RegisterVenue{"pit", classical}), "unsupported_suite");
  EXPECT_EQ(chain.run(chain.enrolment(chain.record("dave", "dave.1", Suite::ed25519))),
            "unsupported_suite");
  EXPECT_EQ(chain.run(chain.rotation("alice.1", "alice.2", Suite::ed25519)), "unsupported_suite");
}

}  // namespace
}  // namespace twinseal::settle::ledger::tests
