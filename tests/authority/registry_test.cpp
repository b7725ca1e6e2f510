#include <twinseal/settle/decode.hpp>

#include "authority/fixture.hpp"
#include "base/wire.hpp"

namespace twinseal::settle {
namespace {

const SigningKey& admin_key() { return key(1000); }

Enrolment request_for(const KeyRecord& record, const SigningKey& signer) {
  Enrolment enrolment{"net", "venue", record, record.key_id};
  must(enrolment.sign(signer));
  return enrolment;
}

Enrolment request_to_govern(const SigningKey& signer) {
  return request_for(record_of("admin", signer.public_key(), Purpose::governance), signer);
}

// With a proof, once `change` has been made.
KeyRecord successor(
    const KeyRecord& old, const SigningKey& old_key, const std::string& name,
    const SigningKey& new_key, void (*change)(KeyRecord&) = [](KeyRecord&) {}) {
  KeyRecord next = record_of(name, new_key.public_key());
  next.participant_id = old.participant_id;
  next.key_version = old.key_version + 1;
  return must(sign_rotation(old, old_key, with(next, change), new_key));
}

// A composite key with one half of another's.
SigningKey sharing_half_of(std::uint64_t seed, std::ptrdiff_t half) {
  Bytes secret =
      secret_bytes((seed << 16U) + std::to_underlying(Suite::composite), Suite::composite);
  secret[static_cast<std::size_t>(32 - (32 * half))] ^= 1;
  return key_from(Suite::composite, secret);
}

// Fails the operation that it is told to, counting from the next.
class FailingStore final : public Store {
 public:
  Result<void> atomically(Access access, const std::function<Result<void>()>& work) override {
    return inner_->atomically(access, [&] {
      const Result<void> outcome = work();
      return outcome ? step() : outcome;
    });
  }
  Result<std::optional<std::string>> get(std::string_view name) override {
    const Result<void> works = step();
    return works ? inner_->get(name) : pass_on(works);
  }
  Result<void> put(std::string_view name, std::string_view value) override {
    const Result<void> works = step();
    return works ? inner_->put(name, value) : works;
  }
  Result<void> scan(std::string_view prefix,
                    const std::function<void(std::string_view)>& visit) override {
    const Result<void> works = step();
    return works ? inner_->scan(prefix, visit) : works;
  }

  void fail_at(int steps) { left_ = steps; }
  [[nodiscard]] bool has_failed() const { return left_ < 0; }

  [[nodiscard]] std::string contents() const {
    std::string all;
    must(inner_->atomically(Access::read, [&] {
      return inner_->scan("", [&](std::string_view value) { all.append(value) += '|'; });
    }));
    return all;
  }

 private:
  Result<void> step() {
    if (left_-- != 0) return {};
    return fail(io_error, "the disk is on fire");
  }

  std::unique_ptr<Store> inner_ = must(memory_store());
  int left_ = -1;
};

class Venue {
 public:
  explicit Venue(Mode mode = Mode::off)
      : registry(must(KeyRegistry::create(store, "net", must(Deployment::create("venue", mode)),
                                          admin_key().public_key()))) {}

  // Each of these also checks that a refusal changes nothing.
  template <class Operation>
  auto attempt(const Operation& operation) {
    const std::string before = store.contents();
    auto outcome = operation();
    EXPECT_TRUE(outcome || store.contents() == before);
    return outcome;
  }
  Result<void> enrol(const Enrolment& enrolment) {
    return attempt([&] { return registry.enrol(enrolment, kNow, consent); });
  }
  Result<void> rotate(const KeyRecord& next, Seconds now = kNow) {
    return attempt([&] { return registry.rotate(next, now, consent); });
  }
  Result<std::vector<std::string>> import(std::string_view json) {
    return attempt([&] { return registry.import_snapshot(json, kNow, consent); });
  }

  KeyRecord enrolled(const std::string& name, const SigningKey& signer) {
    KeyRecord record = record_of(name, signer.public_key());
    must(enrol(request_for(record, signer)));
    return record;
  }
  [[nodiscard]] Result<KeyRecord> live(const KeyRecord& record, Seconds at) const {
    return registry.lookup({record.key_id, record.key_version}, record.purpose, at, Use::audit);
  }
  Result<KeyRecord> verify(const Instruction& instruction, Seconds now = kNow,
                           Use use = Use::live) {
    return registry.verify({&instruction, 1}, expecting(now), use).front();
  }

  FailingStore store;
  KeyRegistry registry;
  Consent consent = consent_of(admin_key());
};

class Registry : public testing::Test, public Venue {
 public:
  KeyRecord alice = enrolled("alice", key(1));
  KeyRecord second = successor(alice, key(1), "alice-2", key(2));
};

Instruction instruction_by(const KeyRecord& record, const SigningKey& signer) {
  return must(sign_instruction(an_input(record.suite), signer,
                               {.signer = KeyName{record.key_id, record.key_version}}));
}

std::string snapshot_of(const std::vector<KeyRecord>& records) {
  std::string list;
  for (const KeyRecord& record : records) list += (list.empty() ? "" : ",") + must(record.json());
  return R"({"version":1,"records":[)" + list + "]}";
}

TEST(KeyRecords, BadShapesAreRefused) {
  const auto shape = [](const auto& change) {
    return with(record_of("a", key(1).public_key()), change).check_shape();
  };
  for (const std::string& id : std::initializer_list<std::string>{"",
                                                                  std::string(257, 'a'),
                                                                  "a\x1f",
                                                                  "a\x7f",
                                                                  "\xc2\x80",
                                                                  "\xc2\x9f",
                                                                  "\xff",
                                                                  {"a\0", 2}}) {
    EXPECT_TRUE(fails_with(shape([&](KeyRecord& r) { r.key_id = id; }), invalid_encoding));
    EXPECT_TRUE(fails_with(shape([&](KeyRecord& r) { r.participant_id = id; }), invalid_encoding));
  }
  EXPECT_TRUE(
      shape([](KeyRecord& r) { r.key_id = "\xc2\xa0\xe2\x80\x80" + std::string(251, 'a'); }));
  EXPECT_TRUE(fails_with(shape([](KeyRecord& r) { r.key_version = 0; }), invalid_time));
  EXPECT_TRUE(fails_with(shape([](KeyRecord& r) { r.not_after = r.not_before; }), invalid_time));
  EXPECT_TRUE(fails_with(shape([](KeyRecord& r) { r.public_key.pop_back(); }), invalid_key));
  EXPECT_TRUE(fails_with(
      shape([](KeyRecord& r) { r = {"a", "a", Suite::sha256, 1, kSettlement, {}, 1, 2}; }),
      invalid_key));
  EXPECT_TRUE(fails_with(shape([](KeyRecord& r) {
                           r = {"a", "a", Suite::ml_kem_768, 1, kSettlement, Bytes(1184), 1, 2};
                         }),
                         invalid_purpose));
  EXPECT_TRUE(shape([](KeyRecord& r) { r.purpose = Purpose::transport; }));
  EXPECT_TRUE(
      fails_with(shape([](KeyRecord& r) { r.dekyx_binding.emplace(kMaxBindingSize + 1, 'a'); }),
                 limit_exceeded));
}

TEST(KeyRecords, TheJsonFormIsZkfmis) {
  const KeyRecord record{"p",       "k", Suite::ed25519, 2,  Purpose::quote,
                         Bytes(32), 1,   ~0ULL,          {}, RotationProof{"o", 1, {1}, {2}}};
  const std::string json = must(record.json());
  EXPECT_EQ(
      json,
      R"({"participant_id":"p","key_id":"k","suite":{"id":"Ed25519","version":1},"key_version":2,)"
      R"("purpose":"Quote","public_key":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],)"
      R"("not_before":1,"not_after":18446744073709551615,"revoked_at":null,"rotation_proof":{"version":1,)"
      R"("old_key_id":"o","old_key_version":1,"old_to_new":[1],"new_to_old":[2]},"dekyx_binding":null})");
  EXPECT_EQ(must(KeyRecord::parse(replaced(json, R"("revoked_at":null,)", ""))), record);
  EXPECT_EQ(must(KeyRecord::parse(replaced(json, "null}", R"(""})"))).dekyx_binding, "");
}

TEST_F(Registry, LooksUpAsOfATime) {
  EXPECT_EQ(must(live(alice, 100)), alice);
  EXPECT_TRUE(live(alice, 1999));
  EXPECT_TRUE(fails_with(live(alice, 99), not_yet_valid));
  EXPECT_TRUE(fails_with(live(alice, 2000), expired));
  EXPECT_TRUE(fails_with(registry.lookup({"alice"}, kSettlement, kNow), not_found));
  EXPECT_TRUE(fails_with(registry.lookup({alice.key_id, 2}, kSettlement, kNow), unknown_version));
  EXPECT_TRUE(fails_with(registry.lookup({alice.key_id}, Purpose::quote, kNow), invalid_purpose));
}

TEST_F(Registry, EnrolsOnlyWhatIsNewAndItsOwn) {
  const KeyRecord bob = record_of("bob", key(3).public_key());
  const auto enrol_with = [&](const auto& change) {
    return enrol(request_for(with(bob, change), key(3)));
  };
  EXPECT_TRUE(fails_with(enrol_with([](KeyRecord& r) { r.key_version = 2; }), invalid_rotation));
  EXPECT_TRUE(fails_with(enrol_with([](KeyRecord& r) { r.revoked_at = 9999; }), invalid_rotation));
  EXPECT_TRUE(fails_with(enrol_with([](KeyRecord& r) { r.rotation_proof = RotationProof{"o"}; }),
                         invalid_rotation));
  EXPECT_TRUE(
      fails_with(enrol_with([&](KeyRecord& r) { r.key_id = alice.key_id; }), duplicate_key));
  for (const char* id : {"bob", "venue/", "venue/a/b", "venue-b/bob"}) {
    EXPECT_TRUE(fails_with(enrol_with([&](KeyRecord& r) { r.key_id = id; }), wrong_scope)) << id;
  }
  for (const std::ptrdiff_t half : {0, 1}) {
    const SigningKey spliced = sharing_half_of(1, half);
    EXPECT_TRUE(fails_with(enrol(request_for(record_of("bob", spliced.public_key()), spliced)),
                           duplicate_key, "half"));
  }
  Enrolment weak = request_for(bob, key(3));
  std::fill(weak.record.public_key.end() - 32, weak.record.public_key.end(), 0);
  EXPECT_TRUE(fails_with(enrol(weak), invalid_key));
  EXPECT_TRUE(enrol(must(Enrolment::parse(must(request_for(bob, key(3)).json())))));
}

TEST_F(Registry, DemandsProofOfPossession) {
  const Enrolment good = request_for(record_of("bob", key(3).public_key()), key(3));
  using Change = void (*)(Enrolment&);
  for (const Change change : std::initializer_list<Change>{
           [](Enrolment& e) { e.proof.clear(); },
           [](Enrolment& e) { e.record.participant_id = "eve"; },
           [](Enrolment& e) { ++e.record.not_after; },
           [](Enrolment& e) { e.record.purpose = Purpose::governance; },
           [](Enrolment& e) { e.record.public_key = copy_of(key(4).public_key().bytes()); },
           [](Enrolment& e) {
             e.record.participant_id = "alice";
             e.prover = "venue/alice";
             must(e.sign(key(1)));
           }}) {
    EXPECT_TRUE(fails_with(enrol(with(good, change)), invalid_proof));
  }
  Enrolment elsewhere = with(good, [](Enrolment& e) { e.network = "test"; });
  must(elsewhere.sign(key(3)));
  EXPECT_TRUE(fails_with(enrol(elsewhere), wrong_scope));
  EXPECT_TRUE(
      fails_with(enrol(with(elsewhere, [](Enrolment& e) { e.network = "net"; })), invalid_proof));
  EXPECT_TRUE(fails_with(elsewhere.sign(key(4)), invalid_key));
}

TEST_F(Registry, AKeyThatCannotSignIsVouchedFor) {
  const KeyRecord inbox{
      "alice", "venue/inbox", Suite::ml_kem_768, 1, Purpose::transport, Bytes(1184), 100, 2000};
  const auto vouched = [&](const KeyRecord& record, const char* prover, const SigningKey& signer) {
    Enrolment enrolment{"net", "venue", record, prover};
    must(enrolment.sign(signer));
    return enrol(enrolment);
  };
  enrolled("bob", key(3));
  EXPECT_TRUE(
      fails_with(vouched(inbox, "venue/bob", key(3)), invalid_proof, "another participant"));
  EXPECT_TRUE(fails_with(vouched(inbox, "venue/alice", key(3)), invalid_proof));
  EXPECT_TRUE(fails_with(vouched(inbox, "venue/nobody", key(1)), not_found));
  must(rotate(second));
  EXPECT_TRUE(fails_with(vouched(inbox, "venue/alice", key(1)), revoked));
  EXPECT_TRUE(vouched(inbox, "venue/alice-2", key(2)));

  KeyRecord next{
      "alice", "venue/inbox-2", Suite::ml_kem_768, 2, Purpose::transport, Bytes(1184, 1), 100,
      2000};
  next.rotation_proof = {inbox.key_id, 1};
  EXPECT_TRUE(fails_with(rotate(next), unsupported_suite));
}

TEST_F(Registry, TheTwoKeysOfARotationNeverOverlap) {
  must(rotate(second));
  EXPECT_TRUE(live(alice, kNow - 1));
  EXPECT_TRUE(fails_with(live(second, kNow - 1), not_yet_valid));
  EXPECT_TRUE(fails_with(live(alice, kNow), revoked));
  EXPECT_EQ(must(live(second, kNow)), second);
  EXPECT_TRUE(fails_with(rotate(second), duplicate_key));
}

TEST_F(Registry, BadRotationsAreRefused) {
  const auto signed_with = [&](void (*change)(KeyRecord&)) {
    return rotate(successor(alice, key(1), "alice-2", key(2), change));
  };
  EXPECT_TRUE(
      fails_with(signed_with([](KeyRecord& r) { r.not_before = kNow + 1; }), not_yet_valid));
  EXPECT_TRUE(fails_with(signed_with([](KeyRecord& r) { r.not_after = kNow; }), expired));
  EXPECT_TRUE(fails_with(signed_with([](KeyRecord& r) { r.revoked_at = 1900; }), invalid_rotation));
  EXPECT_TRUE(fails_with(signed_with([](KeyRecord& r) { r.key_version = 3; }), invalid_rotation));
  EXPECT_TRUE(
      fails_with(signed_with([](KeyRecord& r) { r.participant_id = "eve"; }), invalid_rotation));
  EXPECT_TRUE(
      fails_with(signed_with([](KeyRecord& r) { r.purpose = Purpose::order; }), invalid_rotation));
  EXPECT_TRUE(
      fails_with(signed_with([](KeyRecord& r) { r.key_id = "other/alice-2"; }), wrong_scope));

  const auto altered = [&](void (*change)(RotationProof&)) {
    return rotate(with(second, [&](KeyRecord& r) { change(r.rotation_proof.value()); }));
  };
  EXPECT_TRUE(fails_with(altered([](RotationProof& p) { p.old_key_id = "x"; }), not_found));
  EXPECT_TRUE(
      fails_with(altered([](RotationProof& p) { p.old_key_version = 2; }), invalid_rotation));
  EXPECT_TRUE(fails_with(altered([](RotationProof& p) { p.old_to_new = p.new_to_old; }),
                         invalid_signature, "alice\""));
  EXPECT_TRUE(fails_with(altered([](RotationProof& p) { p.new_to_old = p.old_to_new; }),
                         invalid_signature, "alice-2"));
  EXPECT_TRUE(fails_with(rotate(with(second, [](KeyRecord& r) { r.rotation_proof.reset(); })),
                         invalid_rotation));
  EXPECT_TRUE(
      fails_with(rotate(with(second, [](KeyRecord& r) { ++r.not_after; })), invalid_signature));
  EXPECT_TRUE(fails_with(rotate(successor(alice, key(1), "same", key(1))), invalid_rotation));
  EXPECT_TRUE(fails_with(
      rotate(successor(alice, key(1), "late", key(2), [](KeyRecord& r) { r.not_after = 9999; }),
             2000),
      expired, "alice"));
  EXPECT_TRUE(fails_with(sign_rotation(alice, key(3), second, key(2)), invalid_key));
  EXPECT_TRUE(fails_with(sign_rotation(alice, key(1), second, key(3)), invalid_key));
}

TEST_F(Registry, ALineNeverWeakensOrReturns) {
  const KeyRecord classical = enrolled("bob", key(1, Suite::ed25519));
  const KeyRecord lattice =
      successor(classical, key(1, Suite::ed25519), "bob-2", key(1, Suite::ml_dsa_65));
  must(rotate(lattice));
  EXPECT_TRUE(
      fails_with(rotate(successor(lattice, key(1, Suite::ml_dsa_65), "x", key(2, Suite::ed25519))),
                 invalid_rotation));
  EXPECT_TRUE(fails_with(rotate(successor(alice, key(1), "x", key(2, Suite::ml_dsa_87))),
                         invalid_rotation, "hybrid"));
  EXPECT_TRUE(
      fails_with(rotate(successor(alice, key(1), "x", sharing_half_of(1, 0))), duplicate_key));
  must(rotate(second));
  EXPECT_TRUE(fails_with(rotate(successor(second, key(2), "x", key(1))), duplicate_key));
}

TEST_F(Registry, SettingTheClockBackRevivesNoKey) {
  const Instruction instruction = instruction_by(alice, key(1));
  must(rotate(second));
  EXPECT_TRUE(fails_with(rotate(successor(alice, key(1), "fork", key(3)), kNow - 500), revoked));
  EXPECT_TRUE(fails_with(verify(instruction, kNow - 500), revoked));
  EXPECT_TRUE(fails_with(registry.lookup({alice.key_id}, kSettlement, kNow - 500), revoked));
  EXPECT_TRUE(verify(instruction, kNow - 500, Use::audit));
  EXPECT_TRUE(fails_with(verify(instruction, 0), invalid_argument));
}

TEST_F(Registry, ARevocationReachesDescendants) {
  const KeyRecord third = successor(second, key(2), "alice-3", key(3));
  must(rotate(second));
  must(rotate(third, 1100));
  EXPECT_EQ(must(registry.revoke(second.key_id, 1300, 1200, consent)),
            (std::vector{second.key_id, third.key_id}));
  EXPECT_EQ(must(registry.find(second.key_id)).revoked_at, 1100U);
  EXPECT_TRUE(live(third, 1299));
  EXPECT_TRUE(fails_with(live(third, 1300), revoked));

  must(registry.revoke(alice.key_id, 500, 1200, consent));
  must(registry.revoke(alice.key_id, 1900, 1200, consent));
  EXPECT_TRUE(live(alice, 499));
  for (const KeyRecord& record : {alice, second, third}) {
    for (const Seconds at : {500U, 1050U, 1150U})
      EXPECT_TRUE(fails_with(live(record, at), revoked));
  }
  EXPECT_TRUE(fails_with(registry.revoke("x", 1, 1, consent), not_found));
}

TEST_F(Registry, RotatingEscapesNoScheduledRevocation) {
  must(registry.revoke(alice.key_id, 1200, kNow, consent));
  must(rotate(second));
  EXPECT_TRUE(live(second, 1199));
  EXPECT_TRUE(fails_with(live(second, 1200), revoked));
}

TEST_F(Registry, EveryChangeNeedsTheAdministrator) {
  const Committee committee = must(Committee::create(a_policy(QuorumKind::certificate, 1, 1)));
  Bytes earlier;
  consent = [&](const RegistryChange& change) {
    return earlier = must(admin_key().sign(Purpose::governance, change.message));
  };
  must(registry.archive(committee, consent));

  const std::string before = store.contents();
  for (const Consent& bad : std::initializer_list<Consent>{
           nullptr, consent_of(key(1)), [&](const RegistryChange&) { return earlier; },
           [](const RegistryChange& change) {
             return admin_key().sign(kSettlement, change.message);
           }}) {
    const Enrolment bob = request_for(record_of("bob", key(3).public_key()), key(3));
    EXPECT_TRUE(fails_with(registry.enrol(bob, kNow, bad), consent_required));
    EXPECT_TRUE(fails_with(registry.rotate(second, kNow, bad), consent_required));
    EXPECT_TRUE(fails_with(registry.revoke(alice.key_id, kNow, kNow, bad), consent_required));
    EXPECT_TRUE(fails_with(registry.import_snapshot(snapshot_of({bob.record}), kNow, bad),
                           consent_required));
    EXPECT_TRUE(fails_with(registry.archive(committee, bad), consent_required));
    EXPECT_TRUE(fails_with(registry.hand_over(request_to_govern(key(1)), bad), consent_required));
  }
  EXPECT_EQ(store.contents(), before);

  const Enrolment next = request_to_govern(key(5));
  EXPECT_TRUE(
      fails_with(registry.hand_over(with(next, [](Enrolment& e) { e.proof[0] ^= 1; }), consent),
                 invalid_proof));
  EXPECT_TRUE(fails_with(
      registry.hand_over(request_for(record_of("x", key(5).public_key()), key(5)), consent),
      invalid_purpose));
  must(registry.hand_over(next, consent));
  EXPECT_TRUE(fails_with(rotate(second), consent_required));
  EXPECT_TRUE(registry.rotate(second, kNow, consent_of(key(5))));
}

TEST(Registries, ThePostQuantumModeTakesNoClassicalKey) {
  Venue venue(Mode::on);
  const SigningKey& classical = key(1, Suite::ed25519);
  KeyRecord old = record_of("bob", classical.public_key());
  EXPECT_TRUE(fails_with(venue.enrol(request_for(old, classical)), unsupported_suite));
  EXPECT_TRUE(fails_with(venue.import(snapshot_of({old})), unsupported_suite));
  EXPECT_TRUE(fails_with(venue.registry.hand_over(request_to_govern(classical), venue.consent),
                         unsupported_suite));

  const KeyRecord next = successor(old, classical, "bob-2", key(2));
  old.revoked_at = 500;
  must(venue.import(snapshot_of({old, next})));
  EXPECT_TRUE(venue.live(next, kNow));
  EXPECT_TRUE(
      fails_with(venue.verify(instruction_by(old, classical), 400, Use::audit), unsupported_suite));

  EXPECT_TRUE(KeyRegistry::open(venue.store, venue.registry.deployment()));
  EXPECT_TRUE(
      fails_with(KeyRegistry::open(venue.store, must(Deployment::create("venue", Mode::off))),
                 invalid_purpose));
  EXPECT_TRUE(fails_with(KeyRegistry::create(venue.store, "net", venue.registry.deployment(), {}),
                         file_exists));
}

TEST_F(Registry, VerifiesByIdAndRefusesAReplay) {
  const Instruction good = instruction_by(alice, key(1));
  const KeyRecord quotes = record_of("quotes", key(3).public_key(), Purpose::quote);
  must(enrol(request_for(quotes, key(3))));
  // The second has the same message under another signature.
  const std::vector<Instruction> batch = {
      instruction_by(alice, key(2)),
      good,
      instruction_by(alice, key(1)),
      instruction_by(second, key(2)),
      instruction_by(quotes, key(3)),
      with(good, [](Instruction& i) { i.signer.version = 2; }),
      with(good, [](Instruction& i) { i.input.suite = Suite::zkfmi_hybrid; })};
  EXPECT_TRUE(verify(good));
  const auto signers = registry.verify(batch, expecting(), Use::once);
  EXPECT_TRUE(fails_with(signers[0], invalid_signature));
  EXPECT_EQ(must(signers[1]), alice);
  EXPECT_TRUE(fails_with(signers[2], replayed));
  EXPECT_TRUE(fails_with(signers[3], not_found));
  EXPECT_TRUE(fails_with(signers[4], invalid_purpose));
  EXPECT_TRUE(fails_with(signers[5], unknown_version));
  EXPECT_TRUE(fails_with(signers[6], unsupported_suite));
  EXPECT_TRUE(fails_with(verify(good, kNow + 9, Use::once), replayed, "at 1970-01-01T00:16:40Z"));
  EXPECT_TRUE(fails_with(
      registry.verify(batch, with(expecting(), [](auto& e) { e.scope.network = "x"; }))[1],
      invalid_argument));
}

TEST(Registries, ReachQuorums) {
  Venue venue;
  const Committee committee = must(Committee::create(a_policy(QuorumKind::certificate, 2, 5)));
  for (std::uint16_t n = 1; n <= 3; ++n) venue.enrolled("m" + std::to_string(n), key(n));
  venue.enrolled("m4", key(44));
  const Bytes message = must(an_input().encode());
  const auto verify = [&](const std::vector<std::uint16_t>& nodes, Use use) {
    return venue.registry.verify(committee, approval_by(committee, nodes, message), message,
                                 expecting(), use);
  };
  EXPECT_TRUE(fails_with(verify({1, 4}, Use::once), invalid_key, "disagree"));
  EXPECT_TRUE(fails_with(verify({1, 5}, Use::once), not_found));
  EXPECT_TRUE(verify({1, 2}, Use::once));
  EXPECT_TRUE(fails_with(verify({2, 3}, Use::once), replayed));
  const auto verify_under = [&](const auto& change) {
    const Committee other = must(Committee::create(with(committee.policy(), change)));
    return venue.registry.verify(other, approval_by(other, {1, 2}, message), message, expecting(),
                                 Use::once);
  };
  EXPECT_TRUE(fails_with(verify_under([](QuorumPolicy& p) { ++p.epoch; }), replayed));
  EXPECT_TRUE(verify_under([](QuorumPolicy& p) { p.context = copy_of("risk"); }));
  EXPECT_TRUE(fails_with(committee.verify(approval_by(committee, {1, 2}, message), message, 0),
                         invalid_argument));
  must(venue.registry.revoke("venue/m1", kNow, kNow, venue.consent));
  EXPECT_TRUE(fails_with(verify({1, 2}, Use::live), revoked));
  EXPECT_TRUE(verify({2, 3}, Use::live));

  EXPECT_TRUE(fails_with(venue.registry.archived(committee.hash()), not_found));
  must(venue.registry.archive(committee, venue.consent));
  EXPECT_EQ(must(venue.registry.archived(committee.hash())), committee);
}

TEST_F(Registry, ASnapshotComesBackWhole) {
  enrolled("Zed", key(3));
  enrolled("\xc3\xa9", key(4));
  must(rotate(second));
  const std::string snapshot = must(registry.export_snapshot());
  const std::vector<KeyRecord> records = must(registry.list());
  EXPECT_TRUE(std::ranges::is_sorted(records, {}, &KeyRecord::key_id));
  EXPECT_EQ(snapshot, snapshot_of(records));

  Venue copy;
  EXPECT_EQ(must(copy.import(snapshot_of({records.rbegin(), records.rend()}))).size(), 4U);
  EXPECT_EQ(must(copy.registry.export_snapshot()), snapshot);
  EXPECT_EQ(must(copy.import(snapshot)).size(), 0U);
  EXPECT_TRUE(fails_with(copy.live(second, kNow - 1), not_yet_valid));
}

TEST_F(Registry, ABadSnapshotIsRefusedWhole) {
  const KeyRecord ended = with(alice, [](KeyRecord& r) { r.revoked_at = kNow; });
  const KeyRecord bob = record_of("bob", key(3).public_key());
  const auto import_with = [&](std::vector<KeyRecord> records) {
    records.push_back(bob);
    return import(snapshot_of(records));
  };
  EXPECT_TRUE(fails_with(import_with({bob}), duplicate_key, "twice"));
  EXPECT_TRUE(
      fails_with(import_with({with(alice, [](KeyRecord& r) { ++r.not_after; })}), duplicate_key));
  EXPECT_TRUE(fails_with(import_with({record_of("again", key(1).public_key())}), duplicate_key));
  EXPECT_TRUE(fails_with(import_with({alice, second}), invalid_rotation, "never ended"));
  EXPECT_TRUE(
      fails_with(import_with({ended, with(second, [](KeyRecord& r) { r.rotation_proof.reset(); })}),
                 invalid_rotation));
  EXPECT_TRUE(fails_with(import_with({ended, with(second, [](KeyRecord& r) { ++r.not_after; })}),
                         invalid_signature));
  EXPECT_TRUE(fails_with(import_with({ended, second, successor(alice, key(1), "fork", key(4))}),
                         invalid_rotation, "replaced"));
  EXPECT_TRUE(fails_with(import(replaced(snapshot_of({bob}), "1", "2")), unknown_version));
}

TEST_F(Registry, ARevocationOnEitherSideOfAnImportEndsTheLine) {
  Venue other;
  must(other.import(must(registry.export_snapshot())));
  must(other.rotate(second));
  must(registry.revoke(alice.key_id, 1200, kNow, consent));
  const std::string with_rotation = must(other.registry.export_snapshot());
  must(other.import(must(registry.export_snapshot())));
  must(import(with_rotation));
  EXPECT_TRUE(live(second, 1199));
  EXPECT_TRUE(fails_with(live(second, 1200), revoked));
  EXPECT_EQ(must(other.registry.export_snapshot()), must(registry.export_snapshot()));
}

// zkFMI's revocation does not reach a key's successors, and its snapshots show as much.
TEST_F(Registry, ARevocationThatWasDatedBackEndsTheLine) {
  const KeyRecord next =
      successor(alice, key(1), "alice-2", key(2), [](KeyRecord& r) { r.not_before = 900; });
  const auto ended_at = [&](Seconds at) {
    return snapshot_of({with(alice, [&](KeyRecord& r) { r.revoked_at = at; }), next});
  };
  for (const Seconds at : {899U, 900U}) {
    Venue fresh;
    must(fresh.import(ended_at(at)));
    EXPECT_EQ(fresh.live(next, kNow).has_value(), at == 900);
  }
  EXPECT_TRUE(fails_with(Venue().import(ended_at(2000)), invalid_rotation, "expired"));

  must(rotate(next));
  EXPECT_TRUE(must(import(ended_at(kNow))).empty());
  EXPECT_EQ(must(import(ended_at(950))), (std::vector{alice.key_id, next.key_id}));
  EXPECT_TRUE(fails_with(live(next, kNow), revoked));
}

TEST_F(Registry, AFailingStoreGivesNoVerdictAndKeepsNothing) {
  const Enrolment bob = request_for(record_of("bob", key(3).public_key()), key(3));
  const Instruction instruction = instruction_by(second, key(2));
  const auto outcome = [](const auto& result) { return result ? Result<void>() : pass_on(result); };
  for (const auto& operation : std::initializer_list<std::function<Result<void>()>>{
           [&] { return registry.enrol(bob, kNow, consent); },
           [&] { return registry.rotate(second, kNow, consent); },
           [&] { return outcome(verify(instruction, kNow, Use::once)); },
           [&] { return outcome(registry.export_snapshot()); },
           [&] { return outcome(registry.revoke(alice.key_id, kNow, kNow, consent)); }}) {
    const std::string before = store.contents();
    for (int step = 0;; ++step) {
      store.fail_at(step);
      const Result<void> result = operation();
      if (!store.has_failed()) {
        EXPECT_TRUE(result && step > 2);
        break;
      }
      EXPECT_TRUE(fails_with(result, io_error, "on fire")) << step;
      EXPECT_EQ(store.contents(), before);
    }
  }
}

// Whatever is done, and however the clock jumps, a line has one live key at most at any time.
TEST_F(Registry, RandomHistoriesKeepOneKeyLive) {
  test::Random random(7);
  std::vector<std::pair<KeyRecord, std::uint64_t>> line = {{alice, 1}};
  for (std::uint64_t seed = 2; seed < 40; ++seed) {
    const auto [old, old_seed] =
        line[random.below(2) == 0 ? line.size() - 1 : random.below(line.size())];
    const Seconds now = 200 + (seed * 40) - random.below(150);
    if (random.below(8) == 0) must(registry.revoke(old.key_id, now + 600, now, consent));
    const KeyRecord next = successor(old, key(old_seed), "k" + std::to_string(seed), key(seed));
    if (rotate(next, now)) line.emplace_back(next, seed);
  }
  EXPECT_GT(line.size(), 5U);
  for (Seconds at = 100; at < 2000; at += 20) {
    EXPECT_LE(
        std::ranges::count_if(line, [&](const auto& k) { return live(k.first, at).has_value(); }),
        1);
  }
}

// Whatever differs in the bytes is refused, or shows in what they decode to.
template <class Decode>
void expect_every_byte_shown(const Bytes& message, const Decode& decode) {
  const auto genuine = decode(message);
  ASSERT_TRUE(genuine);
  for (std::size_t at = 0; at < message.size(); ++at) {
    Bytes altered = message;
    altered[at] ^= 2;
    EXPECT_TRUE(decode(altered) != genuine) << at;
    EXPECT_FALSE(decode(ByteView(message).first(at))) << at;
  }
  EXPECT_FALSE(decode(with(message, [](Bytes& bytes) { bytes.push_back(0); })));
}

TEST(Decoding, GivesBackAllThatAKeySigns) {
  const KeyRecord old = record_of("a", key(1, Suite::ed25519).public_key());
  KeyRecord next = record_of("b", key(2, Suite::ed25519).public_key());
  next.dekyx_binding = "credential";
  const auto enrolment = [](ByteView bytes) {
    const Result<Enrolment> decoded = decode_enrolment(bytes);
    return decoded ? std::optional(*decoded) : std::nullopt;
  };
  const auto rotation = [](ByteView bytes) {
    const Result<RotationTerms> terms = decode_rotation(bytes);
    if (!terms) return std::optional<std::tuple<KeyRecord, KeyRecord, bool>>();
    return std::optional(std::tuple(terms->old_record, terms->new_record, terms->acknowledges));
  };
  for (const KeyRecord& record : {old, next}) {
    const Enrolment request{"net", "venue", record, "venue/prover"};
    EXPECT_TRUE(enrolment(must(request.message())) == request);
    expect_every_byte_shown(must(request.message()), enrolment);
  }
  const RotationMessages messages = must(rotation_messages(old, next));
  EXPECT_TRUE(rotation(messages.authorize) == std::tuple(old, next, false));
  EXPECT_TRUE(rotation(messages.acknowledge) == std::tuple(old, next, true));
  expect_every_byte_shown(messages.authorize, rotation);
  EXPECT_FALSE(decode_enrolment(messages.authorize) || decode_change(messages.authorize));
}

TEST_F(Registry, ItsChangesDecodeToAllThatTheAdministratorSigns) {
  std::vector<Bytes> messages;
  consent = [&](const RegistryChange& change) {
    messages.push_back(change.message);
    return consent_of(admin_key())(change);
  };
  const SigningKey& bob_key = key(3, Suite::ed25519);
  const KeyRecord bob = enrolled("bob", bob_key);
  KeyRecord next = successor(bob, bob_key, "bob-2", key(4, Suite::ed25519));
  must(rotate(next));
  must(registry.revoke("venue/alice", 1234, kNow, consent));
  must(registry.hand_over(request_to_govern(bob_key), consent));

  next.rotation_proof.reset();
  EXPECT_EQ(must(decode_change(messages.at(0))).records, std::vector{bob});
  EXPECT_EQ(must(decode_change(messages.at(1))).records, (std::vector{bob, next}));
  const ChangeTerms revocation = must(decode_change(messages.at(2)));
  EXPECT_EQ(revocation.earlier_changes, 3U);
  EXPECT_EQ(revocation.key_id, "venue/alice");
  EXPECT_EQ(revocation.at, 1234U);
  EXPECT_TRUE(must(decode_change(messages.at(3))).administrator == bob_key.public_key());

  const auto fields = [](const ChangeTerms& terms) {
    return std::tuple(terms.network, terms.deployment, terms.earlier_changes, terms.operation,
                      terms.records, terms.key_id, terms.at, terms.administrator);
  };
  for (const Bytes& message : messages) {
    expect_every_byte_shown(message, [&](ByteView bytes) {
      const Result<ChangeTerms> terms = decode_change(bytes);
      return terms ? std::optional(fields(*terms)) : std::nullopt;
    });
  }
}

TEST(Decoding, TakesOnlyAHashOfTheRightSize) {
  const Bytes deployment = must(Deployment::create("venue", Mode::on)).encode();
  const auto sizes_taken = [&](std::string_view operation) {
    std::vector<std::size_t> sizes;
    for (std::size_t size = 0; size < 100; ++size) {
      const Bytes hash(size, 7);
      std::string change;
      Writer out(change);
      out.literal("TWINSEAL:REGISTRY-CHANGE:v1").string("net").sized(deployment);
      out.number<std::uint64_t>(0).string(operation).sized(hash);
      const Result<ChangeTerms> terms = decode_change(bytes_of(change));
      if (terms && terms->hash == hash) sizes.push_back(size);
    }
    return sizes;
  };
  EXPECT_EQ(sizes_taken("import"), std::vector<std::size_t>{64});
  EXPECT_EQ(sizes_taken("archive"), (std::vector<std::size_t>{32, 48}));
}

TEST(Stores, ScanByPrefixInBytewiseOrder) {
  const std::unique_ptr<Store> store = must(memory_store());
  const std::vector<std::string> names = {"",      "a",         {"a\0", 2}, "ab",
                                          "a\xff", "a\xff\xff", "b",        "\xff"};
  must(store->atomically(Access::write, [&] {
    for (const std::string& name : names) must(store->put(name, name));
    for (const std::string& prefix : names) {
      std::vector<std::string> found;
      must(store->scan(prefix, [&](std::string_view value) { found.emplace_back(value); }));
      std::vector<std::string> expected = names;
      std::erase_if(expected, [&](const std::string& name) { return !name.starts_with(prefix); });
      EXPECT_EQ(found, expected);
      EXPECT_EQ(must(store->get(prefix)), prefix);
    }
    return Result<void>();
  }));
}

}  // namespace
}  // namespace twinseal::settle
