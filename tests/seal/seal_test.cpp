#include <gtest/gtest.h>
#include <simdjson.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>

#include <twinseal/settle/commitment.hpp>
#include <twinseal/settle/sealing.hpp>
#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "seal/envelope_cipher.hpp"
#include "suite/pem.hpp"
#include "support/oracles.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/vectors.hpp"

namespace twinseal::settle {
namespace {

using simdjson::dom::element;
using test::fails_with;
using test::must;
using enum Reason;

constexpr Suite kHybrid = Suite::x25519_ml_kem_768;

Bytes joined(std::initializer_list<ByteView> parts) {
  std::string all;
  for (const ByteView part : parts) all += text_of(part);
  return copy_of(all);
}

template <std::size_t N>
std::array<std::uint8_t, N> sized(const Bytes& bytes) {
  if (bytes.size() != N) throw std::length_error("a field has the wrong length");
  return Reader(bytes).array<N>();
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string text_in(const SecretBytes& secret) { return std::string(text_of(secret.expose())); }

std::filesystem::path sample_path(std::string_view name) {
  return std::filesystem::path(TWINSEAL_SOURCE_DIR) / "tests/samples/sealing" / name;
}

std::string sample(std::string_view name) { return test::read_file(sample_path(name)); }

class NeedsMlKem : public testing::Test {
 protected:
  void SetUp() override {
    if (!must(runtime()).has_openssl_backend) GTEST_SKIP() << "needs OpenSSL 3.5";
  }
};

// Vectors.

Bytes field(element object, const char* name) { return test::unhex(object[name].get_string()); }

void expect_field(element object, const char* name, ByteView actual) {
  EXPECT_EQ(to_hex(actual), to_hex(field(object, name))) << name;
}

SealingPurpose purpose_in(element input) {
  for (const SealingPurpose purpose : sealing_purposes()) {
    if (name_of(purpose) == std::string_view(input["purpose"])) return purpose;
  }
  throw std::invalid_argument("a vector has an unknown purpose");
}

Envelope encrypted(const hybrid_kem::SharedKey& key, ByteView recipient, element input) {
  Envelope envelope = {.purpose = purpose_in(input), .nonce = sized<12>(field(input, "nonce"))};
  envelope_cipher::encrypt(key, sized<32>(field(input, "context")), recipient,
                           field(input, "plaintext"), envelope);
  return envelope;
}

void check_envelope_arithmetic(element input, element expected) {
  hybrid_kem::Halves halves;
  halves.ss_x.expose() = sized<32>(field(input, "ss_x"));
  halves.ss_m.expose() = sized<32>(field(input, "ss_m"));
  hybrid_kem::SharedKey key;
  hybrid_kem::combine(halves, sized<1120>(field(input, "kem_ciphertext")), key);
  expect_field(expected, "key", key.expose());
  const Envelope envelope = encrypted(key, field(input, "recipient_public_key"), input);
  expect_field(expected, "ciphertext", envelope.ciphertext);
  expect_field(expected, "tag", envelope.tag);
}

void check_x25519(element input, element expected) {
  const auto e = sized<32>(field(input, "ephemeral_private_key"));
  std::array<std::uint8_t, 32> shared{};
  ASSERT_TRUE(x25519::agree(e, sized<32>(field(input, "recipient_public_key")), shared));
  expect_field(expected, "ss_x", shared);
  expect_field(expected, "ct_x", x25519::public_key(e));
}

// The ciphertext, and then the shared secret.
Bytes ml_kem_encapsulation(ByteView ek, const Bytes& m) {
  std::array<std::uint8_t, ml_kem::kCiphertextSize> ciphertext{};
  std::array<std::uint8_t, 32> shared{};
  must(must(ml_kem::PublicKey::parse(ek)).encapsulate(ciphertext, shared, sized<32>(m)));
  return joined({ciphertext, shared});
}

Bytes ml_kem_decapsulation(const ml_kem::SecretKey& dk, const Bytes& ciphertext) {
  std::array<std::uint8_t, 32> shared{};
  must(dk.decapsulate(sized<ml_kem::kCiphertextSize>(ciphertext), shared));
  return copy_of(shared);
}

void check_ml_kem(element input, element expected) {
  const Bytes seed = joined({field(input, "d"), field(input, "z")});
  const auto dk = must(ml_kem::SecretKey::from_seed(sized<64>(seed)));
  expect_field(expected, "ek", dk.public_key());
  EXPECT_EQ(ml_kem_encapsulation(dk.public_key(), field(input, "m")),
            joined({field(expected, "ct_m"), field(expected, "ss_m")}));
  expect_field(expected, "ss_m", ml_kem_decapsulation(dk, field(expected, "ct_m")));
}

void check_whole_envelope(element input, element expected) {
  const SealingKey recipient = must(SealingKey::from(
      must(SuiteSecret::from_bytes(kHybrid, field(input, "recipient_private_key")))));
  const ByteView public_key = recipient.public_key().bytes();
  expect_field(expected, "recipient_public_key_sha256", sha256(public_key));

  const hybrid_kem::Coins coins = {sized<32>(field(input, "ephemeral_private_key")),
                                   sized<32>(field(input, "m"))};
  hybrid_kem::SharedKey key;
  Bytes ciphertext = must(must(hybrid_kem::PublicKey::parse(public_key)).encapsulate(key, &coins));
  expect_field(expected, "key", key.expose());
  Envelope envelope = encrypted(key, public_key, input);
  envelope.kem_ciphertext = std::move(ciphertext);
  expect_field(expected, "bytes", envelope.encode());

  const EnvelopeTerms terms = {purpose_in(input), sized<32>(field(input, "context")),
                               field(input, "plaintext").size()};
  const Envelope parsed = must(Envelope::parse(field(expected, "bytes")));
  expect_field(input, "plaintext", must(recipient.open(parsed, terms)).expose());
}

void check_commitment(element input, element expected) {
  const CommitmentScope scope = {
      must(Deployment::create(std::string(std::string_view(input["deployment_id"])),
                              must(find_mode(std::string_view(input["mode"]))))),
      sized<32>(field(input, "object_context"))};
  const auto opening =
      must(ValueOpening::from_parts(scope, field(input, "value"), field(input, "salt")));
  const ValueCommitment published = {sized<64>(field(expected, "commitment"))};
  expect_field(input, "value", must(opening.verify(published, scope)).expose());
}

using SealVectors = NeedsMlKem;

TEST_F(SealVectors, Zkfmi) {
  TWINSEAL_NEEDS_VECTORS();
  const std::map<std::string_view, void (*)(element, element)> checks = {
      {"envelope_arithmetic", check_envelope_arithmetic},
      {"x25519", check_x25519},
      {"mlkem768", check_ml_kem},
      {"envelope", check_whole_envelope},
      {"commitment", check_commitment}};
  const std::set<std::string_view> of_signing = {"canonical", "ed25519_raw", "signature",
                                                 "rotation",  "quorum",      "mode"};
  simdjson::dom::parser parser;
  const element root = parser.parse(test::read_vector_file("zkfmi/golden.json"));
  std::map<std::string_view, int> counts;
  for (const char* origin : {"upstream", "derived"}) {
    for (const element vector : simdjson::dom::array(root[origin])) {
      const std::string_view kind = vector["kind"];
      if (of_signing.contains(kind)) continue;
      SCOPED_TRACE(kind);
      checks.at(kind)(vector["input"], vector["expected"]);
      ++counts[kind];
    }
  }
  for (const auto& [kind, check] : checks) EXPECT_EQ(counts[kind], 1) << kind;
}

// How many of the file's cases are of ML-KEM-768. Each is given to `check`, after its group.
int each_acvp_case(const std::string& file, const std::function<void(element, element)>& check) {
  simdjson::dom::parser parser;
  const element root = parser.parse(test::read_vector_file("acvp/" + file));
  int count = 0;
  for (const element group : simdjson::dom::array(root["testGroups"])) {
    if (std::string_view(group["parameterSet"]) != "ML-KEM-768") continue;
    for (const element vector : simdjson::dom::array(group["tests"])) {
      SCOPED_TRACE(std::int64_t{vector["tcId"]});
      check(group, vector);
      ++count;
    }
  }
  return count;
}

TEST_F(SealVectors, AcvpKeyGeneration) {
  TWINSEAL_NEEDS_VECTORS();
  test::Random random(1);
  const auto check = [&](element /*group*/, element vector) {
    const Bytes seed = joined({field(vector, "d"), field(vector, "z")});
    const SuiteSecret secret = must(SuiteSecret::from_bytes(Suite::ml_kem_768, seed));
    expect_field(vector, "ek", must(public_key_of(secret)).bytes());

    // The expanded key is never exported, so it is compared by what it does, on both paths.
    const auto ours = must(ml_kem::SecretKey::from_seed(sized<64>(seed)));
    const auto theirs = must(ml_kem::SecretKey::from_expanded(field(vector, "dk")));
    Bytes valid = ml_kem_encapsulation(ours.public_key(), random.bytes(32));
    valid.resize(ml_kem::kCiphertextSize);
    for (const Bytes& ciphertext : {valid, random.bytes(valid.size())}) {
      EXPECT_EQ(ml_kem_decapsulation(ours, ciphertext), ml_kem_decapsulation(theirs, ciphertext));
    }
  };
  EXPECT_EQ(each_acvp_case("ml-kem-keygen.json", check), 25);
}

TEST_F(SealVectors, AcvpEncapsulationAndDecapsulation) {
  TWINSEAL_NEEDS_VECTORS();
  int encapsulations = 0;
  const auto check = [&](element group, element vector) {
    const bool both_ways = std::string_view(group["function"]) == "encapsulation";
    const auto dk = must(ml_kem::SecretKey::from_expanded(field(both_ways ? vector : group, "dk")));
    expect_field(vector, "k", ml_kem_decapsulation(dk, field(vector, "c")));
    if (!both_ways) return;
    EXPECT_EQ(ml_kem_encapsulation(field(vector, "ek"), field(vector, "m")),
              joined({field(vector, "c"), field(vector, "k")}));
    ++encapsulations;
  };
  EXPECT_EQ(each_acvp_case("ml-kem-encap-decap.json", check), 35);
  EXPECT_EQ(encapsulations, 25);
}

// The KEM.

// Encodings of X25519 points of small order, which give a shared secret of zeros.
std::vector<Bytes> small_order_points() {
  return {Bytes(32),
          test::unhex("0100000000000000000000000000000000000000000000000000000000000000"),
          test::unhex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800"),
          test::unhex("edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f")};
}

Bytes with_halves(ByteView classical_from, ByteView post_quantum_from) {
  return joined({classical_from.first(32), post_quantum_from.subspan(32)});
}

Bytes decapsulated(const Bytes& secret, ByteView ciphertext) {
  hybrid_kem::SharedKey key;
  must(must(hybrid_kem::SecretKey::expand(sized<96>(secret))).decapsulate(ciphertext, key));
  return copy_of(key.expose());
}

using HybridKem = NeedsMlKem;

TEST_F(HybridKem, SubstitutingEitherHalfChangesTheKey) {
  test::Random random(2);
  const Bytes secret = random.bytes(96);
  const Bytes other_secret = random.bytes(96);
  const auto recipient = must(hybrid_kem::PublicKey::parse(
      must(hybrid_kem::SecretKey::expand(sized<96>(secret))).public_key()));
  hybrid_kem::SharedKey key;
  hybrid_kem::SharedKey other_key;
  const Bytes ciphertext = must(recipient.encapsulate(key));
  const Bytes other = must(recipient.encapsulate(other_key));
  EXPECT_EQ(decapsulated(secret, ciphertext), copy_of(key.expose()));
  EXPECT_EQ(decapsulated(secret, other), copy_of(other_key.expose()));

  // X25519 ignores this bit, so only the combiner can notice it.
  Bytes equivalent = ciphertext;
  equivalent[31] ^= 0x80;
  const std::set<Bytes> keys = {copy_of(key.expose()),
                                copy_of(other_key.expose()),
                                decapsulated(secret, with_halves(other, ciphertext)),
                                decapsulated(secret, with_halves(ciphertext, other)),
                                decapsulated(secret, equivalent),
                                decapsulated(with_halves(other_secret, secret), ciphertext),
                                decapsulated(with_halves(secret, other_secret), ciphertext)};
  EXPECT_EQ(keys.size(), 7);
}

TEST_F(HybridKem, RefusesUnfitKeysAndCiphertexts) {
  const auto secret = must(hybrid_kem::SecretKey::expand(test::Random(3).array<96>()));
  const ByteView good = secret.public_key();
  hybrid_kem::SharedKey key;
  EXPECT_TRUE(fails_with(hybrid_kem::PublicKey::parse(good.first(1215)), invalid_key));
  EXPECT_TRUE(fails_with(hybrid_kem::PublicKey::parse(with_halves(good, Bytes(1216, 0xff))),
                         invalid_key, "coefficient"));
  for (const std::size_t size : {0U, 1119U, 1121U}) {
    EXPECT_TRUE(fails_with(secret.decapsulate(Bytes(size, 9), key), invalid_ciphertext));
  }
  for (const Bytes& point : small_order_points()) {
    const auto weak = must(hybrid_kem::PublicKey::parse(with_halves(point, good)));
    EXPECT_TRUE(fails_with(weak.encapsulate(key), invalid_key, "small order"));
    EXPECT_TRUE(fails_with(secret.decapsulate(with_halves(point, Bytes(1120)), key),
                           invalid_ciphertext, "small order"));
  }
}

// Keys.

using SealingKeys = NeedsMlKem;

TEST_F(SealingKeys, AKeyServesItsOwnSuiteAlone) {
  int running = 0;
  for (const SuiteInfo& info : suites()) {
    if (info.support == SuiteSupport::named) continue;
    SCOPED_TRACE(info.name);
    ++running;
    const SuiteSecret secret =
        must(SuiteSecret::parse(must(SuiteSecret::generate(info.suite)).encode().expose()));
    const SuiteKey key = must(SuiteKey::parse(must(public_key_of(secret)).encode()));
    EXPECT_EQ(key.suite(), info.suite);
    if (info.signs()) {
      EXPECT_EQ(must(SigningKey::from(secret)).public_key(), key);
    } else {
      EXPECT_TRUE(fails_with(SigningKey::from(secret), unsupported_suite));
    }
    if (info.suite == kHybrid) {
      EXPECT_EQ(must(SealingKey::from(secret)).public_key(), key);
      EXPECT_EQ(must(RecipientKey::from(key)).public_key(), key);
    } else {
      EXPECT_TRUE(fails_with(SealingKey::from(secret), unsupported_suite, info.name));
      EXPECT_TRUE(fails_with(RecipientKey::from(key), unsupported_suite, info.name));
    }
  }
  EXPECT_EQ(running, 10);
}

// Envelopes.

constexpr std::string_view kMessage = "pay 15722";

class Envelopes : public NeedsMlKem {
 protected:
  static const SealingKey& bob() {
    static const SealingKey key = must(SealingKey::load(sample_path("bob.key")));
    return key;
  }
  static RecipientKey to_bob() { return must(RecipientKey::load(sample_path("bob.pub"))); }

  static EnvelopeTerms terms(std::optional<std::size_t> size = {}, bool padded = false) {
    return {SealingPurpose::note_opening, sha256(bytes_of("T-17")), size, padded};
  }
  static Envelope sealed(const EnvelopeTerms& under = terms()) {
    return must(to_bob().seal(under, bytes_of(kMessage)));
  }

  // As docs/sealing.md gives it.
  static EnvelopeTerms as_zkfmi_opens(std::string_view flags, ByteView sender = {}) {
    EnvelopeTerms plain = terms();
    plain.context = sha256(joined(
        {bytes_of("TWINSEAL:ENVELOPE-CONTEXT:v1"), plain.context, test::unhex(flags), sender}));
    return plain;
  }
};

TEST_F(Envelopes, MessagesComeBackThroughBothForms) {
  test::Random random(4);
  const RecipientKey recipient = to_bob();
  for (const SealingPurpose purpose : sealing_purposes()) {
    for (const std::size_t size : {std::size_t{1}, 2 + random.below(1022), kMaxSealedSize}) {
      const EnvelopeTerms agreed = {purpose, random.array<32>(), size};
      const Bytes message = random.bytes(size);
      const Envelope envelope = must(recipient.seal(agreed, message));
      EXPECT_EQ(envelope.encode().size(), 1191 + size);
      EXPECT_EQ(must(Envelope::parse(envelope.encode())), envelope);
      EXPECT_EQ(must(Envelope::parse(bytes_of(envelope.json()))), envelope);
      EXPECT_EQ(copy_of(must(bob().open(envelope, agreed)).expose()), message);
    }
  }
}

TEST_F(Envelopes, EachHasFreshRandomness) {
  const Envelope one = sealed();
  const Envelope two = sealed();
  EXPECT_NE(one.nonce, two.nonce);
  EXPECT_NE(with_halves(two.kem_ciphertext, one.kem_ciphertext), one.kem_ciphertext);
  EXPECT_NE(with_halves(one.kem_ciphertext, two.kem_ciphertext), one.kem_ciphertext);
}

TEST_F(Envelopes, SealingRefusesInOrder) {
  const RecipientKey to = must(RecipientKey::from(bob().public_key()));
  const ByteView message = bytes_of(kMessage);
  EXPECT_TRUE(fails_with(to.seal({}, {}), invalid_encoding, "1 to 1024"));
  EXPECT_TRUE(fails_with(to.seal({}, Bytes(1025)), invalid_encoding, "1 to 1024"));
  EXPECT_TRUE(fails_with(to.seal({.size = 8}, message), invalid_encoding, "not the 8"));
  EXPECT_TRUE(fails_with(to.seal({}, message), invalid_encoding, "zeros"));
  EXPECT_TRUE(fails_with(to.seal({{}, terms().context}, message), invalid_purpose));
}

TEST_F(Envelopes, AnUnfitKeyIsNoRecipient) {
  const ByteView key = bob().public_key().bytes();
  const auto refused = [](ByteView raw, std::string_view words) {
    return fails_with(SuiteKey::from_bytes(Suite::x25519_ml_kem_768, raw), invalid_key, words);
  };
  EXPECT_TRUE(refused(key.first(1215), "1216"));
  EXPECT_TRUE(refused(with_halves(Bytes(32), key), "small order"));
  EXPECT_TRUE(refused(with_halves(key, Bytes(1216, 0xff)), "coefficient"));

  // Bob's own key with a bit that X25519 ignores, to which he could open nothing.
  Bytes equivalent = copy_of(key);
  equivalent[31] ^= 0x80;
  EXPECT_TRUE(refused(equivalent, "canonical"));
}

TEST_F(Envelopes, TheTagCoversTheRecipientsKey) {
  Bytes equivalent = copy_of(bob().public_key().bytes());
  equivalent[31] ^= 0x80;
  const Envelope envelope =
      must(envelope_cipher::seal(must(hybrid_kem::PublicKey::parse(equivalent)), terms().purpose,
                                 terms().context, bytes_of(kMessage)));
  EXPECT_TRUE(fails_with(bob().open(envelope, terms()), invalid_ciphertext, "another key"));
}

// Each fault is added to all those that are checked after it, and must be the one reported.
TEST_F(Envelopes, OpeningRefusesInOrder) {
  Envelope envelope = sealed();
  EnvelopeTerms given = terms(kMessage.size());
  const auto refused = [&](Reason reason, std::string_view words) {
    return fails_with(bob().open(must(Envelope::parse(envelope.encode())), given), reason, words);
  };
  ASSERT_TRUE(bob().open(envelope, given));
  envelope.tag[0] ^= 1;
  EXPECT_TRUE(refused(invalid_ciphertext, "damaged"));
  envelope.kem_ciphertext = with_halves(Bytes(32), envelope.kem_ciphertext);
  EXPECT_TRUE(refused(invalid_ciphertext, "small order"));
  given.context = {};
  EXPECT_TRUE(refused(invalid_encoding, "zeros"));
  envelope.kem_ciphertext.pop_back();
  EXPECT_TRUE(refused(invalid_ciphertext, "1119"));
  for (const std::size_t size : {0U, 8U, 10U, 1025U}) {
    given.size = size;
    EXPECT_TRUE(refused(invalid_ciphertext, "expected"));
  }
  for (const std::size_t size : {0U, 1025U}) {
    given.size = size;
    envelope.ciphertext.resize(size);
    EXPECT_TRUE(refused(invalid_ciphertext, "1 to 1024"));
  }
  given.purpose = SealingPurpose::credential_custody;
  EXPECT_TRUE(refused(invalid_purpose, "NoteOpening"));

  Bytes bytes = envelope.encode();
  std::string json = envelope.json();
  const auto unread = [&](std::size_t at, std::uint8_t byte, std::string_view from,
                          std::string_view to, Reason reason) {
    bytes[at] = byte;
    json = replaced(json, from, to);
    EXPECT_TRUE(fails_with(Envelope::parse(bytes), reason)) << to;
    EXPECT_TRUE(fails_with(Envelope::parse(bytes_of(json)), reason)) << to;
  };
  unread(34, 5, "NoteOpening", "Quote", invalid_purpose);
  unread(29, 1, "X25519MlKem768", "MlKem768", unsupported_suite);
  unread(29, 9, "MlKem768", "Kyber", unsupported_suite);
  unread(28, 2, R"({"version":1)", R"({"version":2)", unknown_version);
}

TEST_F(Envelopes, NothingAlteredOpens) {
  const Bytes bytes = sealed().encode();
  test::Random random(5);
  for (std::size_t i = 0; i < bytes.size(); i += i > 80 && i < 1140 ? 17 : 1) {
    Bytes altered = bytes;
    random.flip_a_bit(std::span(altered).subspan(i, 1));
    const Result<Envelope> envelope = Envelope::parse(altered);
    EXPECT_FALSE(envelope && bob().open(*envelope, terms())) << i;
  }

  EXPECT_TRUE(fails_with(must(SealingKey::generate()).open(sealed(), terms()), invalid_ciphertext));
  EXPECT_TRUE(fails_with(bob().open(sealed(), {terms().purpose, {1}}), invalid_ciphertext));
  Envelope relabelled = sealed();
  relabelled.purpose = SealingPurpose::private_mpc_input;
  EXPECT_TRUE(fails_with(bob().open(relabelled, {relabelled.purpose, terms().context}),
                         invalid_ciphertext));
}

TEST_F(Envelopes, TheFormsAreStrict) {
  const Bytes bytes = sealed().encode();
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_TRUE(fails_with(Envelope::parse(std::span(bytes).first(size)), invalid_encoding));
  }
  EXPECT_TRUE(fails_with(Envelope::parse(joined({bytes, Bytes(1)})), invalid_encoding, "follow"));
  EXPECT_TRUE(fails_with(Envelope::parse(Bytes(kMaxEnvelopeFileSize + 1)), limit_exceeded));

  const std::string json = Envelope{SealingPurpose::note_opening, {1, 2}, {3}, {255}, {4}}.json();
  EXPECT_EQ(json, R"({"version":1,"suite":{"id":"X25519MlKem768","version":1},)"
                  R"("purpose":"NoteOpening","kem_ciphertext":[1,2],)"
                  R"("nonce":[3,0,0,0,0,0,0,0,0,0,0,0],"ciphertext":[255],)"
                  R"("tag":[4,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]})");
  const auto parsed = [&](std::string_view from, std::string_view to) {
    return Envelope::parse(bytes_of(replaced(json, from, to)));
  };
  EXPECT_TRUE(fails_with(parsed(R"("version":1})", R"("version":2})"), unknown_version));
  for (const char* value : {"[256]", "[-1]", "[1.0]", "[[1]]", R"("ff")", "null", R"([1],"x":1)",
                            R"([1],"kind":null)", R"([1],"ciphertext":[1])"}) {
    EXPECT_TRUE(fails_with(parsed("[255]", value), invalid_encoding)) << value;
  }
  EXPECT_TRUE(fails_with(parsed(R"("ciphertext":[255],)", ""), invalid_encoding, "missing"));
  EXPECT_TRUE(fails_with(parsed("[3,", "["), invalid_encoding, "nonce"));
  EXPECT_TRUE(fails_with(parsed("[4,", "[4,4,"), invalid_encoding, "tag"));
}

TEST_F(Envelopes, PaddingHidesTheLength) {
  const RecipientKey recipient = to_bob();
  // Among them are messages that end as padding does.
  for (const Bytes& message : {Bytes{0}, Bytes{0x80}, Bytes{7, 0x80, 0}, Bytes(63, 0x80)}) {
    for (const auto size : {std::optional<std::size_t>(64), std::optional<std::size_t>()}) {
      const Envelope envelope = must(recipient.seal(terms(size, true), message));
      EXPECT_EQ(envelope.ciphertext.size(), size.value_or(1024));
      EXPECT_EQ(copy_of(must(bob().open(envelope, terms({}, true))).expose()), message);
    }
  }
  EXPECT_TRUE(recipient.seal(terms({}, true), Bytes(1023)));
  EXPECT_TRUE(fails_with(recipient.seal(terms({}, true), Bytes(1024)), invalid_encoding, "1023"));
  EXPECT_TRUE(fails_with(recipient.seal(terms(64, true), Bytes(64)), invalid_encoding, "63"));
  EXPECT_TRUE(fails_with(recipient.seal(terms(1025, true), Bytes(1)), invalid_encoding));
}

TEST_F(Envelopes, PaddingIsNeverTakenForAMessage) {
  const Envelope padded = sealed(terms(12, true));
  EXPECT_EQ(copy_of(must(bob().open(padded, as_zkfmi_opens("0100"))).expose()),
            joined({bytes_of(kMessage), Bytes{0x80, 0, 0}}));
  EXPECT_TRUE(fails_with(bob().open(padded, terms()), invalid_ciphertext));
  EXPECT_TRUE(fails_with(bob().open(must(to_bob().seal(terms(), Bytes{7, 0x80})), terms({}, true)),
                         invalid_ciphertext));
  for (const Bytes& plaintext : {Bytes{0, 0}, Bytes{0x80, 0}, Bytes{7, 0x80, 1}}) {
    const Envelope envelope = must(to_bob().seal(as_zkfmi_opens("0100"), plaintext));
    EXPECT_TRUE(fails_with(bob().open(envelope, terms({}, true)), invalid_ciphertext, "padded"));
  }
}

// What a sender signs, as docs/sealing.md gives it.
Bytes statement(const EnvelopeTerms& bound, const SuiteKey& recipient, const Envelope& envelope) {
  std::string bytes = "TWINSEAL:SIGNED-ENVELOPE:v1";
  Writer(bytes).bytes(bound.context).sized(recipient.bytes()).sized(envelope.encode());
  return copy_of(bytes);
}

TEST_F(Envelopes, ASenderSignsWithAnySuite) {
  for (const Suite suite : {Suite::composite, Suite::zkfmi_hybrid, Suite::ml_dsa_87}) {
    const SigningKey alice = must(SigningKey::generate(suite));
    const SignedEnvelope made = must(to_bob().seal(terms({}, true), bytes_of(kMessage), alice));
    EXPECT_EQ(must(SignedEnvelope::parse(made.json())), made);
    EXPECT_TRUE(verify_sender(made, terms({}, true), alice.public_key(), bob().public_key()));
    EXPECT_EQ(text_in(must(bob().open(made, terms({}, true), alice.public_key()))), kMessage);
  }
}

TEST_F(Envelopes, ASignatureHoldsForOneEnvelopeRecipientAndTerms) {
  const SigningKey alice = must(SigningKey::generate());
  const SuiteKey& from = alice.public_key();
  const SignedEnvelope made = must(to_bob().seal(terms(), bytes_of(kMessage), alice));
  const EnvelopeTerms bound = as_zkfmi_opens("000174010001000007c0", from.bytes());
  EXPECT_TRUE(verify_signature(from, Purpose::transport,
                               statement(bound, bob().public_key(), made.envelope),
                               made.signature));
  EXPECT_EQ(text_in(must(bob().open(made.envelope, bound))), kMessage);

  EXPECT_TRUE(fails_with(bob().open(made, {terms().purpose, {1}}, from), invalid_signature));
  EXPECT_TRUE(fails_with(bob().open(made, terms({}, true), from), invalid_signature));
  EXPECT_TRUE(fails_with(bob().open(made, terms(8), from), invalid_ciphertext));
  EXPECT_TRUE(fails_with(bob().open(made, {terms().purpose}, from), invalid_encoding));
  EXPECT_TRUE(
      fails_with(must(SealingKey::generate()).open(made, terms(), from), invalid_signature));
  EXPECT_TRUE(fails_with(bob().open(made, terms(), must(SigningKey::generate()).public_key()),
                         invalid_signature));
  EXPECT_TRUE(fails_with(bob().open(made, terms(), bob().public_key()), unsupported_suite));
  EXPECT_TRUE(fails_with(verify_sender(made, terms(), from, from), unsupported_suite));

  // Anyone can seal under the bound context, so only the signature stands in the way.
  SignedEnvelope altered = made;
  altered.envelope = sealed(bound);
  EXPECT_TRUE(fails_with(bob().open(altered, terms(), from), invalid_signature));
  for (const std::size_t in_each_half : {0U, 3372U}) {
    altered = made;
    altered.signature[in_each_half] ^= 1;
    EXPECT_TRUE(fails_with(bob().open(altered, terms(), from), invalid_signature));
  }
  altered.signature.clear();
  EXPECT_TRUE(fails_with(bob().open(altered, terms(), from), invalid_signature));
}

TEST_F(Envelopes, ASignatureCanBeNeitherTakenOffNorReplaced) {
  SignedEnvelope made =
      must(to_bob().seal(terms(), bytes_of(kMessage), must(SigningKey::generate())));
  EXPECT_TRUE(fails_with(bob().open(made.envelope, terms()), invalid_ciphertext));

  const SigningKey carol = must(SigningKey::generate());
  const EnvelopeTerms hers = as_zkfmi_opens("000174010001000007c0", carol.public_key().bytes());
  made.signature =
      must(carol.sign(Purpose::transport, statement(hers, bob().public_key(), made.envelope)));
  EXPECT_TRUE(verify_sender(made, terms(), carol.public_key(), bob().public_key()));
  EXPECT_TRUE(fails_with(bob().open(made, terms(), carol.public_key()), invalid_ciphertext));
}

TEST_F(Envelopes, TheSamplesOpen) {
  EXPECT_EQ(to_bob().public_key(), bob().public_key());
  for (const char* name : {"note.json", "note.bin"}) {
    const Envelope envelope = must(Envelope::parse(bytes_of(sample(name))));
    EXPECT_EQ(text_in(must(bob().open(envelope, terms()))), kMessage);
  }
  const std::string json = sample("padded-signed.json");
  const SuiteKey sender = must(SuiteKey::load(sample_path("../keys/hybrid.pub")));
  EXPECT_EQ(text_in(must(bob().open(must(SignedEnvelope::parse(json)), terms(32, true), sender))),
            kMessage);

  EXPECT_TRUE(fails_with(SignedEnvelope::parse(replaced(json, R"("version":1)", R"("version":2)")),
                         unknown_version));
  EXPECT_TRUE(
      fails_with(SignedEnvelope::parse(replaced(json, "Composite", "Rsa")), unsupported_suite));
  EXPECT_TRUE(fails_with(SignedEnvelope::parse(sample("note.json")), invalid_encoding, "kind"));
  EXPECT_TRUE(fails_with(Envelope::parse(bytes_of(json)), unsupported_suite, "Composite"));
}

// Commitments.

CommitmentScope scope(std::string id = "venue", Mode mode = Mode::on) {
  return {must(Deployment::create(std::move(id), mode)), sha256(bytes_of("A-9"))};
}

Bytes preimage_in(std::string_view file) {
  return copy_of(must(pem::decode(must(pem::find_blocks(file)).at(0))).expose());
}

TEST(Commitments, AnOpeningIsWhatWasHashed) {
  test::Random random(6);
  for (const std::size_t size : {std::size_t{1}, 2 + random.below(5000), kMaxCommittedSize}) {
    const CommitmentScope where = scope(std::string(1 + size % 255, 'v'), Mode(size % 2));
    const Bytes value = random.bytes(size);
    const ValueOpening opening = must(ValueOpening::create(where, value));
    const ValueCommitment published = must(ValueCommitment::parse(opening.commitment().json()));
    const std::string file = text_in(opening.encode());
    const Bytes preimage = preimage_in(file);
    EXPECT_EQ(test::openssl_hash("SHA512", preimage, 64), copy_of(published.digest));
    for (const ByteView form : {bytes_of(file), ByteView(preimage)}) {
      EXPECT_TRUE(ValueOpening::recognises(form));
      EXPECT_EQ(copy_of(must(must(ValueOpening::parse(form)).verify(published, where)).expose()),
                value);
    }
    EXPECT_NE(must(ValueOpening::create(where, value)).commitment(), published);
  }
}

TEST(Commitments, MakingOneRefusesWhatDoesNotFit) {
  EXPECT_TRUE(fails_with(ValueOpening::create(scope(), {}), invalid_encoding, "1 to 1048576"));
  EXPECT_TRUE(fails_with(ValueOpening::create(scope(), Bytes(kMaxCommittedSize + 1)),
                         invalid_encoding, "1 to 1048576"));
  EXPECT_TRUE(
      fails_with(ValueOpening::create({scope().deployment}, Bytes(1)), invalid_encoding, "zeros"));
  EXPECT_TRUE(
      fails_with(ValueOpening::from_parts(scope(), Bytes(1), Bytes(63)), invalid_encoding, "salt"));
}

TEST(Commitments, TheSampleOpensInItsScopeAlone) {
  const ValueCommitment published = must(ValueCommitment::parse(sample("bid.commitment")));
  const ValueOpening opening = must(ValueOpening::parse(bytes_of(sample("bid.opening"))));
  EXPECT_EQ(text_in(must(opening.verify(published, scope()))), kMessage);
  EXPECT_TRUE(fails_with(opening.verify({}, scope()), invalid_proof));
  EXPECT_TRUE(fails_with(opening.verify(published, scope("other")), invalid_proof, "other"));
  EXPECT_TRUE(fails_with(opening.verify(published, scope("venue", Mode::off)), invalid_proof));
  EXPECT_TRUE(fails_with(opening.verify(published, {scope().deployment, {1}}), invalid_proof));
  EXPECT_TRUE(fails_with(opening.verify(published, {scope().deployment}), invalid_encoding));
}

TEST(Commitments, NothingAlteredOpens) {
  const ValueCommitment published = must(ValueCommitment::parse(sample("bid.commitment")));
  const Bytes preimage = preimage_in(sample("bid.opening"));
  for (std::size_t bit = 0; bit < 8 * preimage.size(); ++bit) {
    Bytes altered = preimage;
    altered[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
    const Result<ValueOpening> opening = ValueOpening::parse(altered);
    EXPECT_FALSE(opening && opening->verify(published, opening->scope())) << bit;
  }
  for (std::size_t size = 0; size < preimage.size(); ++size) {
    EXPECT_TRUE(fails_with(ValueOpening::parse(std::span(preimage).first(size)), invalid_encoding));
  }
}

TEST(Commitments, TheFormsAreStrict) {
  const std::string file = sample("bid.opening");
  const std::string preimage(text_of(preimage_in(file)));
  const auto parsed = [](const std::string& text) { return ValueOpening::parse(bytes_of(text)); };
  EXPECT_TRUE(fails_with(parsed(replaced(preimage, "512:v1", "512:v2")), unknown_version));
  EXPECT_TRUE(fails_with(parsed(replaced(preimage, "\1\1", "\2\1")), unknown_version));
  EXPECT_TRUE(fails_with(parsed(replaced(preimage, "\1\1", "\1\2")), invalid_encoding, "mode"));
  EXPECT_TRUE(fails_with(parsed(preimage + '\n'), invalid_encoding, "follow"));
  EXPECT_TRUE(fails_with(parsed(file + file), invalid_encoding, "one PEM block"));
  EXPECT_TRUE(fails_with(parsed(sample("bob.key")), invalid_encoding, "not an opening"));
  EXPECT_TRUE(fails_with(parsed(file.substr(0, 100)), invalid_encoding, "cut short"));
  EXPECT_TRUE(fails_with(parsed(replaced(file, "\n", "\n*")), invalid_encoding, "base64"));
  EXPECT_TRUE(fails_with(parsed(file + std::string(kMaxOpeningFileSize, ' ')), limit_exceeded));
  EXPECT_FALSE(ValueOpening::recognises(bytes_of(sample("bob.key"))));

  const std::string json = sample("bid.commitment");
  EXPECT_TRUE(fails_with(ValueCommitment::parse(replaced(json, ":1,", ":2,")), unknown_version));
  EXPECT_TRUE(fails_with(ValueCommitment::parse(replaced(json, R"("})", R"(00"})")),
                         invalid_encoding, "64 bytes"));
}

}  // namespace
}  // namespace twinseal::settle
