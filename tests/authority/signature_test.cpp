// Suites, their keys and signatures, deployments, and instructions.
#include "authority/fixture.hpp"

namespace twinseal::settle {
namespace {

constexpr std::array kQuickSuites = {Suite::composite, Suite::zkfmi_hybrid, Suite::ed25519,
                                     Suite::ml_dsa_44, Suite::ml_dsa_65,    Suite::ml_dsa_87};

Result<void> check_raw(Suite suite, ByteView public_key, ByteView signature) {
  return verify_signature({suite, public_key, kSettlement, bytes_of("m"), signature});
}

Bytes signed_m(const SigningKey& signer) { return must(signer.sign(kSettlement, bytes_of("m"))); }

void expect_purpose_bound(const SigningKey& signer) {
  const Bytes signature = signed_m(signer);
  EXPECT_EQ(signature.size(), must(find_suite(signer.public_key().suite())).signature_size);
  for (std::uint16_t number = 1; number <= 8; ++number) {
    const auto verdict =
        verify_signature(signer.public_key(), Purpose{number}, bytes_of("m"), signature);
    EXPECT_TRUE(Purpose{number} == kSettlement ? testing::AssertionResult(verdict.has_value())
                                               : fails_with(verdict, invalid_signature));
  }
  EXPECT_TRUE(
      fails_with(verify_signature(signer.public_key(), kSettlement, bytes_of("n"), signature),
                 invalid_signature));
}

void expect_files_name_the_suite(const SuiteSecret& secret) {
  const SuiteKey public_key = must(SigningKey::from(secret)).public_key();
  for (const KeyEncoding encoding : {KeyEncoding::pem, KeyEncoding::der}) {
    const SuiteSecret again = must(SuiteSecret::parse(secret.encode(encoding).expose()));
    EXPECT_EQ(must(SigningKey::from(again)).public_key(), public_key);
    EXPECT_EQ(must(SuiteKey::parse(public_key.encode(encoding))), public_key);
    EXPECT_TRUE(fails_with(SuiteKey::parse(secret.encode(encoding).expose()), secret_key_given));
    EXPECT_TRUE(fails_with(SuiteSecret::parse(public_key.encode(encoding)), public_key_given));
  }
}

TEST(Suites, WhatIsNotListedIsRefused) {
  for (const SuiteInfo& info : suites()) {
    EXPECT_EQ(must(find_suite(info.name)).suite, info.suite);
    EXPECT_TRUE(fails_with(find_suite(info.suite, 0), unknown_version));
    EXPECT_TRUE(fails_with(find_suite(info.suite, 2), unknown_version));
    if (info.signs()) continue;
    EXPECT_TRUE(fails_with(SigningKey::generate(info.suite), unsupported_suite)) << info.name;
    EXPECT_TRUE(fails_with(check_raw(info.suite, Bytes(info.key_size), Bytes(info.signature_size)),
                           unsupported_suite));
  }
  EXPECT_TRUE(fails_with(find_suite(Suite{0}), unsupported_suite));
  EXPECT_TRUE(fails_with(find_suite(Suite{0x0105}), unsupported_suite));
  EXPECT_TRUE(fails_with(find_suite("mldsa65"), unsupported_suite));
  EXPECT_TRUE(fails_with(find_purpose("quote"), invalid_purpose));
  EXPECT_TRUE(fails_with(key(1).sign(Purpose{0}, {}), invalid_purpose));
  EXPECT_TRUE(fails_with(key(1).sign(Purpose{9}, {}), invalid_purpose));
}

TEST(Signatures, HoldForOnePurposeAndOneMessage) {
  for (const Suite suite : kQuickSuites) {
    SCOPED_TRACE(name_of(suite));
    expect_purpose_bound(key(1, suite));
    expect_files_name_the_suite(must(SuiteSecret::generate(suite)));
  }
}

void expect_slh_dsa_signs(Suite suite) {
  if (!must(runtime()).has_openssl_backend) {
    EXPECT_TRUE(fails_with(SuiteSecret::generate(suite), unavailable, "OpenSSL 3.5"));
    return;
  }
  const SuiteSecret secret = must(SuiteSecret::generate(suite));
  expect_files_name_the_suite(secret);
  expect_purpose_bound(must(SigningKey::from(secret)));
}

TEST(Signatures, SlhDsaSha2) { expect_slh_dsa_signs(Suite::slh_dsa_sha2_128s); }
TEST(LongSignatures, SlhDsaShake) { expect_slh_dsa_signs(Suite::slh_dsa_shake_256s); }

TEST(Signatures, TheCompositeIsCoresUnderTheContext) {
  const SuiteSecret secret = must(SuiteSecret::generate());
  const SecretKey core = must(SecretKey::parse(secret.encode().expose()));
  const SigningKey signer = must(SigningKey::from(secret));
  EXPECT_EQ(signer.public_key().fingerprint(), core.public_key().fingerprint());
  const SignatureContext context = signature_context(kSettlement, Suite::composite);
  EXPECT_EQ(must(signer.sign(kSettlement, bytes_of("m"), Signing::deterministic)),
            must(core.sign(bytes_of("m"), {context, Signing::deterministic})));
  EXPECT_FALSE(
      check_raw(Suite::composite, signer.public_key().bytes(), must(core.sign(bytes_of("m")))));
}

TEST(Signatures, AHalfServesNoOtherSuite) {
  const SigningKey& hybrid = key(1, Suite::zkfmi_hybrid);
  const Bytes signature = signed_m(hybrid);
  const Scheme& scheme = *must(scheme_of(Suite::zkfmi_hybrid));
  const auto keys = scheme.split(hybrid.public_key().bytes());
  const auto halves = scheme.split(signature, 64);
  EXPECT_TRUE(
      fails_with(check_raw(Suite::ed25519, keys.classical, halves.classical), invalid_signature));
  EXPECT_TRUE(fails_with(check_raw(Suite::ml_dsa_65, keys.post_quantum, halves.post_quantum),
                         invalid_signature));

  // The same two keys and halves, in the composite's order.
  const auto turned = [](Scheme::Halves parts) {
    return copy_of(std::string(text_of(parts.post_quantum)).append(text_of(parts.classical)));
  };
  EXPECT_TRUE(
      fails_with(check_raw(Suite::composite, turned(keys), turned(halves)), invalid_signature));
}

TEST(Signatures, AFailingMissingOrSwappedHalfIsRefused) {
  for (const Suite suite : {Suite::composite, Suite::zkfmi_hybrid}) {
    const ByteView public_key = key(1, suite).public_key().bytes();
    const Bytes good = signed_m(key(1, suite));
    const Bytes other = signed_m(key(2, suite));
    const std::ptrdiff_t seam = suite == Suite::composite ? 3309 : 64;
    ASSERT_TRUE(check_raw(suite, public_key, good));
    for (const Bytes& bad :
         {with(good, [](Bytes& s) { s.front() ^= 1; }), with(good, [](Bytes& s) { s[3372] ^= 1; }),
          Bytes(good.begin(), good.begin() + seam), Bytes(good.begin() + seam, good.end()), Bytes(),
          with(good, [](Bytes& s) { s.push_back(0); }),
          with(good, [&](Bytes& s) { std::ranges::rotate(s, s.begin() + seam); }),
          with(good, [&](Bytes& s) { std::copy_n(other.begin(), seam, s.begin()); }),
          with(other, [&](Bytes& s) { std::copy_n(good.begin(), seam, s.begin()); })}) {
      EXPECT_TRUE(fails_with(check_raw(suite, public_key, bad), invalid_signature));
    }
    EXPECT_TRUE(fails_with(check_raw(suite, public_key.subspan(1), good), invalid_key));
    EXPECT_TRUE(fails_with(check_raw(suite, {}, {}), invalid_signature));
  }
}

TEST(Signatures, Ed25519IsStrict) {
  // Under the identity as key, R = identity and s = 0 satisfy the plain equation for any message.
  const Bytes identity = with(Bytes(32), [](Bytes& point) { point[0] = 1; });
  const Bytes forged = with(Bytes(64), [](Bytes& signature) { signature[0] = 1; });
  EXPECT_TRUE(fails_with(check_raw(Suite::ed25519, identity, forged), invalid_signature));
  EXPECT_TRUE(fails_with(SuiteKey::from_bytes(Suite::ed25519, identity), invalid_key));
  const Bytes no_point = with(Bytes(32), [](Bytes& point) { point[0] = 2; });
  EXPECT_TRUE(fails_with(check_raw(Suite::ed25519, no_point, forged), invalid_key));
  EXPECT_TRUE(fails_with(check_raw(Suite::ed25519, Bytes(31), Bytes(63)), invalid_key));
}

TEST(Signatures, ABatchGivesEachItsOwnVerdict) {
  test::Random random(6);
  std::vector<Bytes> messages(5);
  for (Bytes& message : messages) message = random.bytes(random.below(200));
  std::vector<Bytes> signatures(150);
  std::vector<SignatureCheck> checks;
  std::vector<bool> good;
  for (Bytes& signature : signatures) {
    const SigningKey& signer = key(1 + random.below(2), kQuickSuites.at(random.below(6)));
    const Bytes& message = messages[random.below(messages.size())];
    signature = must(signer.sign(kSettlement, message));
    good.push_back(random.below(4) > 0);
    if (!good.back()) random.below(2) == 0 ? random.flip_a_bit(signature) : signature.pop_back();
    checks.push_back({signer.public_key().suite(), signer.public_key().bytes(), kSettlement,
                      message, signature});
  }
  const std::vector<Result<void>> verdicts = verify_signatures(must(Verifier::create()), checks);
  for (std::size_t i = 0; i < checks.size(); ++i) EXPECT_EQ(verdicts[i].has_value(), good[i]) << i;
}

TEST(Deployments, FixTheSuiteAndBindTheSignature) {
  const Deployment on = must(Deployment::create("a", Mode::on));
  const Deployment off = must(Deployment::create("a", Mode::off));
  const Deployment other = must(Deployment::create("b", Mode::on));
  const SigningKey& hybrid = key(1, Suite::zkfmi_hybrid);
  const Bytes signature = must(on.sign(hybrid, kSettlement, bytes_of("m")));
  const auto under = [&](const Deployment& policy) {
    return policy.verify(hybrid.public_key(), kSettlement, bytes_of("m"), signature);
  };
  EXPECT_TRUE(under(on));
  EXPECT_TRUE(fails_with(under(other), invalid_signature));
  EXPECT_TRUE(fails_with(under(off), unsupported_suite));
  EXPECT_TRUE(fails_with(on.sign(key(1, Suite::ed25519), kSettlement, {}), unsupported_suite));

  EXPECT_TRUE(on.admit(must(Deployment::parse(on.json()))));
  EXPECT_TRUE(fails_with(on.admit(off), invalid_purpose));
  EXPECT_TRUE(fails_with(off.admit(on), invalid_purpose));
  EXPECT_TRUE(fails_with(on.admit(other), invalid_purpose));
  EXPECT_TRUE(on.admit_proof_system(Suite::miden_public_batch_v1));
  EXPECT_TRUE(off.admit_proof_system(Suite::bulletproofs_ristretto255));
  EXPECT_TRUE(
      fails_with(on.admit_proof_system(Suite::bulletproofs_ristretto255), unsupported_suite));
  EXPECT_TRUE(fails_with(off.admit_proof_system(Suite::miden_public_batch_v1), unsupported_suite));
  EXPECT_TRUE(fails_with(on.admit_proof_system(Suite::sha512), unsupported_suite));
}

TEST(Deployments, HaveNoDefaults) {
  EXPECT_EQ(must(Deployment::create("a", Mode::on)).json(),
            R"({"version":1,"deployment_id":"a","mode":"on"})");
  EXPECT_TRUE(Deployment::create(std::string(255, 'a'), Mode::on));
  for (const std::string& id : {std::string(), std::string(256, 'a'), std::string("\xff")}) {
    EXPECT_TRUE(fails_with(Deployment::create(id, Mode::on), invalid_encoding));
  }
  for (const char* rest : {"}", R"(,"mode":"On"})", R"(,"mode":null})", R"(,"mode":1})"}) {
    EXPECT_TRUE(
        fails_with(Deployment::parse(std::string(R"({"version":1,"deployment_id":"a")") + rest),
                   invalid_encoding, "mode"));
  }
}

TEST(SigningInputs, BadFieldsAreRefused) {
  using Change = void (*)(SigningInput&);
  for (const Change change :
       std::initializer_list<Change>{[](SigningInput& in) { in.protocol = ""; },
                                     [](SigningInput& in) { in.scope.network = ""; },
                                     [](SigningInput& in) { in.scope.deployment = ""; },
                                     [](SigningInput& in) { in.scope.contract = "\xc0\x80"; },
                                     [](SigningInput& in) { in.object_ids.emplace_back(); }}) {
    EXPECT_TRUE(fails_with(with(an_input(), change).encode(), invalid_encoding));
  }
  EXPECT_TRUE(fails_with(an_input(Suite{7777}).encode(), unsupported_suite));
  EXPECT_TRUE(an_input(Suite::sha256).encode());

  SigningInput longest = an_input();
  longest.protocol.append(kMaxMessageSize - must(longest.encode()).size(), 'p');
  EXPECT_EQ(must(SigningInput::decode(must(longest.encode()))), longest);
  longest.protocol += 'p';
  EXPECT_TRUE(fails_with(longest.encode(), limit_exceeded));
}

TEST(SigningInputs, OnlyExactBytesDecode) {
  const Bytes good = must(an_input().encode());
  for (std::size_t size = 0; size < good.size(); ++size) {
    EXPECT_TRUE(fails_with(SigningInput::decode(ByteView(good).first(size)), invalid_encoding));
    const Bytes changed = with(good, [&](Bytes& bytes) { bytes[size] ^= 0x41; });
    if (const auto input = SigningInput::decode(changed)) {
      EXPECT_EQ(must(input->encode()), changed);
    }
  }
  const auto decode_with = [&](std::size_t at) {
    return SigningInput::decode(with(good, [&](Bytes& bytes) { bytes[at] = 9; }));
  };
  EXPECT_TRUE(fails_with(decode_with(18 + 4 + 8 + 1), unknown_version));
  EXPECT_TRUE(fails_with(decode_with(good.size() - 33), unknown_version));
  EXPECT_TRUE(fails_with(decode_with(good.size() - 35), unsupported_suite));
  EXPECT_TRUE(fails_with(SigningInput::decode(with(good, [](Bytes& bytes) { bytes.push_back(0); })),
                         invalid_encoding, "after its end"));
}

TEST(SigningInputs, TheJsonFormIsStrict) {
  const std::string good =
      must(with(an_input(Suite::ml_dsa_65), [](auto& in) { in.body_hash = {1}; }).json());
  EXPECT_EQ(
      good,
      R"({"protocol":"twinseal","protocol_version":1,"network_id":"net","deployment_id":"venue",)"
      R"("contract_id":"dvp","tx_kind":"SettlementInstruction","object_ids":["trade-17"],)"
      R"("sequence_or_nonce":7,"expires_at":1500,"suite":{"id":"MlDsa65","version":1},)"
      R"("body_hash":[1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]})");
  using Case = std::tuple<const char*, const char*, Reason>;
  for (const auto& [from, to, reason] :
       {Case("{", R"({"more":null,)", invalid_encoding),
        Case("{", R"({"protocol":"x",)", invalid_encoding),
        Case(R"("expires_at":1500,)", "", invalid_encoding), Case(":7,", ":7.0,", invalid_encoding),
        Case(":7,", ":-7,", invalid_encoding), Case(":7,", R"(:"7",)", invalid_encoding),
        Case(":7,", ":18446744073709551616,", invalid_encoding),
        Case("[1,", "[256,", invalid_encoding), Case("[1,", "[", invalid_encoding),
        Case(R"("trade-17")", "17", invalid_encoding),
        Case(R"(l_version":1)", R"(l_version":2)", unknown_version),
        Case(R"("version":1)", R"("version":2)", unknown_version),
        Case(R"("version":1)", R"("version":1,"x":1)", invalid_encoding),
        Case("MlDsa65", "MlDsa66", unsupported_suite), Case("Settlement", "", invalid_purpose)}) {
    EXPECT_TRUE(fails_with(SigningInput::parse(replaced(good, from, to)), reason)) << to;
  }
}

TEST(Instructions, HoldInOnePlaceUntilTheyExpire) {
  const Instruction instruction =
      must(sign_instruction(an_input(), key(1), {.body = copy_of("body")}));
  EXPECT_EQ(must(Instruction::parse(must(instruction.json()))), instruction);
  EXPECT_EQ(instruction.input.object_ids.back(), key(1).public_key().fingerprint());
  const auto where = [&](void (*change)(Expectation&)) {
    return verify_instruction(instruction, key(1).public_key(), with(expecting(), change));
  };
  EXPECT_TRUE(where([](Expectation& e) { e.now = 1499; }));
  EXPECT_TRUE(where([](Expectation& e) { e.protocol = "twinseal"; }));
  EXPECT_TRUE(fails_with(where([](Expectation& e) { e.now = 1500; }), expired));
  EXPECT_TRUE(fails_with(where([](Expectation& e) { e.now = 0; }), invalid_argument));
  EXPECT_TRUE(
      fails_with(where([](Expectation& e) { e.scope.network = "x"; }), wrong_scope, "network"));
  EXPECT_TRUE(fails_with(where([](Expectation& e) { e.scope.deployment = ""; }), wrong_scope));
  EXPECT_TRUE(fails_with(where([](Expectation& e) { e.scope.contract = "DVP"; }), wrong_scope));
  EXPECT_TRUE(fails_with(where([](Expectation& e) { e.protocol = "other"; }), wrong_scope));
  EXPECT_TRUE(fails_with(where([](Expectation& e) { e.kind = Purpose::quote; }), invalid_purpose));
}

TEST(Instructions, EveryFieldIsCovered) {
  const Instruction good = must(sign_instruction(an_input(), key(1), {.body = copy_of("body")}));
  const auto altered = [&](void (*change)(Instruction&)) {
    const Instruction instruction = with(good, change);
    const Expectation expected{instruction.input.scope, instruction.input.kind, kNow};
    return verify_instruction(instruction, key(1).public_key(), expected);
  };
  using Change = void (*)(Instruction&);
  for (const Change change : std::initializer_list<Change>{
           [](Instruction& i) { i.input.protocol += 'x'; },
           [](Instruction& i) { i.input.scope.network += 'x'; },
           [](Instruction& i) { i.input.scope.deployment += 'x'; },
           [](Instruction& i) { i.input.scope.contract += 'x'; },
           [](Instruction& i) { i.input.kind = Purpose::order; },
           [](Instruction& i) { std::ranges::reverse(i.input.object_ids); },
           [](Instruction& i) { ++i.input.sequence; }, [](Instruction& i) { ++i.input.expires_at; },
           [](Instruction& i) { i.input.body_hash = sha256(i.body.emplace()); },
           [](Instruction& i) { i.signature.clear(); }}) {
    EXPECT_TRUE(fails_with(altered(change), invalid_signature));
  }
  EXPECT_TRUE(
      fails_with(altered([](Instruction& i) { i.body = copy_of("bod"); }), content_mismatch));
  EXPECT_TRUE(fails_with(altered([](Instruction& i) { i.signer.id = "other"; }), invalid_key));
  EXPECT_TRUE(fails_with(altered([](Instruction& i) { i.input.suite = Suite::zkfmi_hybrid; }),
                         unsupported_suite));
}

TEST(Instructions, AKeyOfOneSuiteIsRefusedByEveryOther) {
  for (const Suite suite : kQuickSuites) {
    const Instruction instruction = must(sign_instruction(an_input(suite), key(1, suite)));
    EXPECT_TRUE(verify_instruction(instruction, key(1, suite).public_key(), expecting()));
    for (const Suite other : kQuickSuites) {
      if (other == suite) continue;
      EXPECT_TRUE(fails_with(sign_instruction(an_input(suite), key(1, other)), unsupported_suite));
      EXPECT_TRUE(
          fails_with(verify_instruction(instruction, key(1, other).public_key(), expecting()),
                     unsupported_suite));
    }
  }
}

TEST(Instructions, AttachingVerifiesFirst) {
  const SuiteKey& signer = key(1).public_key();
  const Instruction prepared =
      must(prepare_instruction(an_input(), signer, {.name_signer = false}));
  const Bytes message = must(an_input().encode());
  EXPECT_TRUE(
      fails_with(attach_signature(prepared, signer, must(key(2).sign(kSettlement, message))),
                 invalid_signature));
  const Instruction unnamed =
      must(attach_signature(prepared, signer, must(key(1).sign(kSettlement, message))));
  EXPECT_TRUE(
      fails_with(verify_instruction(unnamed, signer, expecting()), invalid_key, "object ids"));
  EXPECT_TRUE(verify_instruction(
      unnamed, signer, with(expecting(), [](Expectation& e) { e.require_named_signer = false; })));
  EXPECT_TRUE(
      fails_with(prepare_instruction(an_input(), signer, {.body = Bytes()}), content_mismatch));
}

TEST(Instructions, ABatchFindsEachSigner) {
  const std::vector<SuiteKey> trusted = {key(1).public_key(), key(2).public_key()};
  const auto by = [](std::uint64_t seed) { return must(sign_instruction(an_input(), key(seed))); };
  const std::vector<Instruction> batch = {
      by(2), by(3), with(by(1), [](Instruction& i) { i.input.expires_at = 1; }),
      must(sign_instruction(an_input(), key(3), {.signer = KeyName{trusted[0].fingerprint()}})),
      by(1)};
  const auto signers = verify_instructions(batch, trusted, expecting());
  EXPECT_EQ(must(signers[0]), 1U);
  EXPECT_TRUE(fails_with(signers[1], not_found));
  EXPECT_TRUE(fails_with(signers[2], expired));
  EXPECT_TRUE(fails_with(signers[3], invalid_signature));
  EXPECT_EQ(must(signers[4]), 0U);
  EXPECT_TRUE(fails_with(verify_instructions(batch, {}, expecting())[0], not_found));
}

}  // namespace
}  // namespace twinseal::settle
