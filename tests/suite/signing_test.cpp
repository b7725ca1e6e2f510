// The composite, the backend seam and the runtime.
#include <gtest/gtest.h>
#include <openssl/err.h>
#include <openssl/opensslv.h>
#include <simdjson.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <initializer_list>
#include <iostream>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include <twinseal/keys.hpp>
#include <twinseal/ml_dsa.hpp>
#include <twinseal/runtime.hpp>
#include <twinseal/verifier.hpp>

#include "base/isa.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/vectors.hpp"

namespace twinseal::test {
namespace {

using enum SignatureStatus;

constexpr bool kHasOpensslBackend = OPENSSL_VERSION_PREREQ(3, 5);
constexpr std::string_view kMessage = "pay 100 to account 7";

Bytes join(std::initializer_list<ByteView> parts) {
  Bytes whole;
  for (const ByteView part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

Bytes copy(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

Bytes sha512(ByteView message) {
  Bytes digest(64);
  crypto_hash_sha512(digest.data(), message.data(), message.size());
  return digest;
}

// M', spelt out from the draft without the library's help.
Bytes representative(std::string_view label, ByteView context, ByteView message) {
  return join({bytes_of("CompositeAlgorithmSignatures2025"), bytes_of(label),
               Bytes{static_cast<std::uint8_t>(context.size())}, context, sha512(message)});
}

bool libsodium_accepts(ByteView key, ByteView message, ByteView signature) {
  return signature.size() == 64 && crypto_sign_verify_detached(signature.data(), message.data(),
                                                               message.size(), key.data()) == 0;
}

class EachBackend : public testing::TestWithParam<std::tuple<Isa, Backend>> {
 protected:
  void SetUp() override {
    if (backend() == Backend::openssl && !kHasOpensslBackend) GTEST_SKIP() << "needs OpenSSL 3.5";
    use_isa(std::get<Isa>(GetParam()));
  }

  void TearDown() override {
    use_isa(before_);
    EXPECT_EQ(ERR_get_error(), 0) << "OpenSSL's error queue was left dirty";
  }

  static Backend backend() { return std::get<Backend>(GetParam()); }
  static Verifier verifier() { return must(Verifier::create({.backend = backend()})); }
  static SecretKey generate(KeyKind kind = KeyKind::hybrid) {
    return must(SecretKey::generate(kind, backend()));
  }

 private:
  Isa before_ = active_isa();
};

std::string setting_name(const testing::TestParamInfo<EachBackend::ParamType>& info) {
  return std::string(name_of(std::get<Isa>(info.param))) +
         (std::get<Backend>(info.param) == Backend::native ? "_native" : "_openssl");
}

INSTANTIATE_TEST_SUITE_P(Suite, EachBackend,
                         testing::Combine(testing::ValuesIn(supported_isas()),
                                          testing::Values(Backend::native, Backend::openssl)),
                         setting_name);

TEST_P(EachBackend, ACompositeIsItsTwoHalvesOverOneRepresentative) {
  const SecretKey key = generate();
  const PublicKey& public_key = key.public_key();
  const auto ml_dsa =
      must(MlDsaPublicKey::parse(MlDsaSet::ml_dsa_65, public_key.ml_dsa(), backend()));
  Random random(1);
  for (const std::size_t size : {0, 1, 255}) {
    const Bytes context = random.bytes(size);
    const Bytes message = random.bytes(3 * size);
    const Bytes expected = representative("COMPSIG-MLDSA65-Ed25519-SHA512", context, message);
    EXPECT_EQ(must(composite_message(Sha512::of(message), context)), expected);

    const Bytes signature = must(key.sign(message, {.context = context}));
    ASSERT_EQ(signature.size(), 3373);
    EXPECT_TRUE(
        ml_dsa.verify(expected, ByteView(signature).first(3309), bytes_of(kCompositeLabel)));
    EXPECT_TRUE(libsodium_accepts(public_key.ed25519(), expected, ByteView(signature).last(64)));
    EXPECT_EQ(verifier().verify(public_key, message, signature, context), valid);
    EXPECT_EQ(verifier().verify(public_key, message, signature, bytes_of("other")),
              bad_ed25519_signature);
  }
}

TEST_P(EachBackend, SigningIsHedgedUnlessAskedOtherwise) {
  const SecretKey key = generate();
  const ByteView message = bytes_of(kMessage);
  EXPECT_NE(must(key.sign(message)), must(key.sign(message)));

  const SignOptions fixed = {.context = bytes_of("ctx"), .signing = Signing::deterministic};
  const Bytes signature = must(key.sign(message, fixed));
  EXPECT_EQ(must(key.sign_digest(Sha512::of(message), fixed)), signature);
  const SecretKey reloaded =
      must(SecretKey::parse(must(key.encode()).expose(), {}, Backend::native));
  EXPECT_EQ(must(reloaded.sign(message, fixed)), signature);
}

TEST_P(EachBackend, GeneratedKeysShareNothing) {
  const SecretKey one = generate();
  const SecretKey other = generate();
  EXPECT_NE(copy(one.public_key().ed25519()), copy(other.public_key().ed25519()));
  EXPECT_NE(copy(one.public_key().ml_dsa()), copy(other.public_key().ml_dsa()));
  const SecretBytes der = must(one.encode(KeyEncoding::der));
  EXPECT_NE(copy(der.expose().last(64).first(32)), copy(der.expose().last(32)));
  EXPECT_EQ(one.backend(), backend());
}

TEST_P(EachBackend, AClassicalKeySignsPlainEd25519) {
  const SecretKey key = generate(KeyKind::classical);
  EXPECT_EQ(key.public_key().kind(), KeyKind::classical);
  EXPECT_TRUE(key.public_key().ml_dsa().empty());
  for (const ByteView message : {bytes_of(kMessage), ByteView()}) {
    const Bytes signature = must(key.sign(message));
    EXPECT_TRUE(libsodium_accepts(key.public_key().ed25519(), message, signature));
    EXPECT_EQ(verifier().verify(key.public_key(), message, signature), valid);
  }
  EXPECT_TRUE(
      fails_with(key.sign({}, {.context = bytes_of("c")}), Reason::invalid_argument, "hybrid"));
  EXPECT_TRUE(fails_with(key.sign_digest({}), Reason::invalid_argument, "hybrid"));
}

TEST_P(EachBackend, ThreadsShareAKey) {
  const SecretKey key = generate();
  const auto sign = [&] {
    return key.sign(bytes_of(kMessage), {.signing = Signing::deterministic});
  };
  const Bytes expected = must(sign());
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 8; ++round) EXPECT_EQ(sign().value_or(Bytes()), expected);
    });
  }
}

TEST_P(EachBackend, LengthsAreCheckedAboveTheSeam) {
  const Bytes long_context(256);
  EXPECT_TRUE(
      fails_with(generate().sign({}, {.context = long_context}), Reason::invalid_argument, "255"));
  EXPECT_TRUE(fails_with(composite_message({}, long_context), Reason::invalid_argument, "255"));
  EXPECT_TRUE(fails_with(MlDsaSecretKey::from_seed(MlDsaSet{}, Bytes(32), backend()),
                         Reason::invalid_argument));
  EXPECT_TRUE(
      fails_with(MlDsaPublicKey::parse(MlDsaSet{}, {}, backend()), Reason::invalid_argument));

  for (const MlDsaSet set : {MlDsaSet::ml_dsa_44, MlDsaSet::ml_dsa_65, MlDsaSet::ml_dsa_87}) {
    EXPECT_TRUE(fails_with(MlDsaSecretKey::from_seed(set, Bytes(33), backend()),
                           Reason::key_malformed, "not 33"));
    const auto secret = must(MlDsaSecretKey::from_seed(set, Bytes(32, 7), backend()));
    EXPECT_TRUE(fails_with(MlDsaPublicKey::parse(set, secret.public_key().subspan(1), backend()),
                           Reason::key_malformed));
    const auto key = must(MlDsaPublicKey::parse(set, secret.public_key(), backend()));
    EXPECT_TRUE(fails_with(secret.sign({}, long_context), Reason::invalid_argument));
    EXPECT_TRUE(fails_with(key.mu({}, long_context), Reason::invalid_argument));

    const Bytes signature = must(secret.sign({}));
    const MlDsaMu mu = must(key.mu({}));
    EXPECT_TRUE(key.verify({}, signature));
    for (const Bytes& wrong : {Bytes(), copy(ByteView(signature).first(signature.size() - 1)),
                               join({signature, Bytes(1)})}) {
      EXPECT_FALSE(key.verify({}, wrong));
      EXPECT_FALSE(key.verify_mu(mu, wrong));
    }
    // A length of 256 would wrap to 0, and turn the context into part of the message.
    EXPECT_FALSE(key.verify({}, must(secret.sign(long_context)), long_context));
  }
}

TEST_P(EachBackend, ExternalMuGivesTheSameSignature) {
  const ByteView message = bytes_of(kMessage);
  for (const MlDsaSet set : {MlDsaSet::ml_dsa_44, MlDsaSet::ml_dsa_65, MlDsaSet::ml_dsa_87}) {
    const auto secret = must(MlDsaSecretKey::from_seed(set, Random(2).bytes(32), backend()));
    const auto key = must(MlDsaPublicKey::parse(set, secret.public_key(), backend()));
    EXPECT_EQ(copy(key.bytes()), copy(secret.public_key()));
    for (const ByteView context : {ByteView(), bytes_of("context")}) {
      MlDsaMu mu = must(key.mu(message, context));
      const Bytes signature = must(secret.sign(message, context, Signing::deterministic));
      EXPECT_EQ(must(secret.sign_mu(mu, Signing::deterministic)), signature);
      EXPECT_NE(must(secret.sign_mu(mu)), signature);
      EXPECT_TRUE(key.verify_mu(mu, signature));
      mu[0] ^= 1;
      EXPECT_FALSE(key.verify_mu(mu, signature));
    }
  }
}

// Ed25519 by its equations, to make signatures that no library will.
class Ed25519ByHand {
 public:
  [[nodiscard]] Bytes key() const { return times_base(a_); }

  static Bytes times_base(const Bytes& scalar) {
    Bytes point(32);
    EXPECT_EQ(crypto_scalarmult_ed25519_base_noclamp(point.data(), scalar.data()), 0);
    return point;
  }

  static Bytes hash_to_scalar(ByteView input) {
    Bytes scalar(32);
    crypto_core_ed25519_scalar_reduce(scalar.data(), sha512(input).data());
    return scalar;
  }

  // R ‖ r + k a, for k the hash of `prefix`, R, `key` and the message.
  [[nodiscard]] Bytes sign(ByteView key, ByteView message, const Bytes& r, ByteView r_point,
                           ByteView prefix = {}) const {
    const Bytes k = hash_to_scalar(join({prefix, r_point, key, message}));
    Bytes product(32);
    Bytes s(32);
    crypto_core_ed25519_scalar_mul(product.data(), k.data(), a_.data());
    crypto_core_ed25519_scalar_add(s.data(), product.data(), r.data());
    return join({r_point, s});
  }

 private:
  Bytes a_ = hash_to_scalar(bytes_of("a"));
};

Bytes identity() { return join({Bytes{1}, Bytes(31)}); }
Bytes order_two_point() { return join({Bytes{0xec}, Bytes(30, 0xff), Bytes{0x7f}}); }

SignatureStatus status_of(const Verifier& verifier, const SignatureHalf& ed25519) {
  return verifier.verify_batch(std::array{BatchItem{.ed25519 = ed25519}}).front();
}

TEST_P(EachBackend, Ed25519IsStrict) {
  const Verifier checker = verifier();
  const Ed25519ByHand signer;
  const Bytes key = signer.key();
  const ByteView message = bytes_of(kMessage);
  const Bytes r = Ed25519ByHand::hash_to_scalar(bytes_of("r"));
  const Bytes r_point = Ed25519ByHand::times_base(r);
  Bytes signature = signer.sign(key, message, r, r_point);
  ASSERT_EQ(status_of(checker, {key, message, {}, signature}), valid);

  // Each of these satisfies the equation.
  const Bytes order = unhex("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010");
  sodium_add(signature.data() + 32, order.data(), 32);
  EXPECT_EQ(status_of(checker, {key, message, {}, signature}), bad_ed25519_signature);
  EXPECT_EQ(
      status_of(checker, {key, message, {}, signer.sign(key, message, Bytes(32), identity())}),
      bad_ed25519_signature);
  const Bytes unreduced_identity = join({Bytes{0xee}, Bytes(30, 0xff), Bytes{0x7f}});
  for (const Bytes& weak : {identity(), unreduced_identity}) {
    EXPECT_EQ(status_of(checker, {weak, message, {}, join({r_point, r})}), bad_ed25519_key);
    EXPECT_TRUE(fails_with(PublicKey::from_halves(weak), Reason::bad_key));
  }
}

TEST_P(EachBackend, AMixedOrderKeyIsAllowedAndHasNoCofactor) {
  const Verifier checker = verifier();
  const Ed25519ByHand signer;
  Bytes key(32);
  ASSERT_EQ(crypto_core_ed25519_add(key.data(), signer.key().data(), order_two_point().data()), 0);
  EXPECT_TRUE(PublicKey::from_halves(key));
  const Bytes r = Ed25519ByHand::hash_to_scalar(bytes_of("r"));
  const Bytes r_point = Ed25519ByHand::times_base(r);

  int accepted = 0;
  for (std::uint8_t round = 0; round < 16; ++round) {
    const Bytes message = {round};
    const bool k_is_even = Ed25519ByHand::hash_to_scalar(join({r_point, key, message}))[0] % 2 == 0;
    EXPECT_EQ(status_of(checker, {key, message, {}, signer.sign(key, message, r, r_point)}),
              k_is_even ? valid : bad_ed25519_signature);
    accepted += k_is_even ? 1 : 0;
  }
  EXPECT_TRUE(accepted > 0 && accepted < 16);
}

TEST_P(EachBackend, AContextSelectsEd25519ctx) {
  const Ed25519ByHand signer;
  const Bytes key = signer.key();
  const ByteView message = bytes_of(kMessage);
  const Bytes r = Ed25519ByHand::hash_to_scalar(bytes_of("r"));
  const Bytes r_point = Ed25519ByHand::times_base(r);
  for (const std::uint8_t size : Bytes{1, 255}) {
    const Bytes context(size, 'c');
    const Bytes dom2 =
        join({bytes_of("SigEd25519 no Ed25519 collisions"), Bytes{0, size}, context});
    const Bytes signature = signer.sign(key, message, r, r_point, dom2);
    EXPECT_EQ(status_of(verifier(), {key, message, context, signature}), valid);
    EXPECT_EQ(status_of(verifier(), {key, message, {}, signature}), bad_ed25519_signature);
    EXPECT_EQ(status_of(verifier(), {key, message, context, signer.sign(key, message, r, r_point)}),
              bad_ed25519_signature);
  }
}

TEST_P(EachBackend, TheFirstFailureIsReportedAndTheProgramsErrorsAreKept) {
  const SecretKey key = generate();
  const ByteView message = bytes_of(kMessage);
  Bytes signature = must(key.sign(message));
  ERR_raise(ERR_LIB_USER, 7);
  signature[kMlDsa65SignatureSize - 1] = 0xff;  // More hints than there can be.
  EXPECT_EQ(verifier().verify(key.public_key(), message, signature), bad_ml_dsa_signature);
  signature[kMlDsa65SignatureSize] ^= 1;
  EXPECT_EQ(verifier().verify(key.public_key(), message, signature), bad_ed25519_signature);
  EXPECT_EQ(ERR_GET_REASON(ERR_get_error()), 7);
}

// One algorithm's entry in the draft's appendix.
struct DraftVector {
  struct Signed {
    Bytes context;
    Bytes signature;
  };
  Bytes message, public_key, certificate, secret_key, pkcs8;
  std::vector<Signed> signatures;
};

DraftVector draft_vector(std::string_view algorithm) {
  simdjson::dom::parser parser;
  const simdjson::dom::element file =
      parser.parse(read_vector_file("composite/draft-vectors.json"));
  for (const simdjson::dom::element entry : file["tests"].get_array()) {
    if (std::string_view(entry["tcId"]) != algorithm) continue;
    return {.message = test::unbase64(file["m"]),
            .public_key = test::unbase64(entry["pk"]),
            .certificate = test::unbase64(entry["x5c"]),
            .secret_key = test::unbase64(entry["sk"]),
            .pkcs8 = test::unbase64(entry["sk_pkcs8"]),
            .signatures = {{{}, test::unbase64(entry["s"])},
                           {test::unbase64(file["ctx"]), test::unbase64(entry["sWithContext"])}}};
  }
  throw std::runtime_error("no vector for " + std::string(algorithm));
}

TEST_P(EachBackend, TheDraftsVectorsForMlDsaAlone) {
  TWINSEAL_NEEDS_VECTORS();
  for (const int number : {44, 65, 87}) {
    const auto set = static_cast<MlDsaSet>(number);
    const std::string name = "ML-DSA-" + std::to_string(number);
    const DraftVector vector = draft_vector("id-" + name);
    const auto secret = must(MlDsaSecretKey::from_seed(set, vector.secret_key, backend()));
    EXPECT_EQ(copy(secret.public_key()), vector.public_key);
    const auto key = must(MlDsaPublicKey::parse(set, vector.public_key, backend()));
    for (const auto& [context, signature] : vector.signatures) {
      EXPECT_TRUE(key.verify(vector.message, signature, context));
      EXPECT_FALSE(key.verify(vector.message, signature, bytes_of("other")));
    }
    EXPECT_TRUE(
        fails_with(SecretKey::parse(vector.pkcs8), Reason::key_unsupported, name + " alone"));
  }
}

TEST_P(EachBackend, TheDraftsVectorForOurComposite) {
  TWINSEAL_NEEDS_VECTORS();
  const DraftVector vector = draft_vector("id-MLDSA65-Ed25519-SHA512");
  const SecretKey secret = must(SecretKey::parse(vector.pkcs8, {}, backend()));
  const PublicKey& key = secret.public_key();
  EXPECT_EQ(join({key.ml_dsa(), key.ed25519()}), vector.public_key);
  EXPECT_EQ(copy(must(secret.encode(KeyEncoding::der)).expose()), vector.pkcs8);
  EXPECT_TRUE(text_of(vector.certificate).contains(text_of(key.encode(KeyEncoding::der))));
  EXPECT_TRUE(
      fails_with(PublicKey::parse(vector.certificate), Reason::key_unsupported, "certificate"));

  for (const auto& [context, signature] : vector.signatures) {
    EXPECT_EQ(verifier().verify(key, vector.message, signature, context), valid);
    EXPECT_EQ(verifier().verify_digest(key, Sha512::of(vector.message), signature, context), valid);
    // The vector's ML-DSA half is hedged, so only its Ed25519 half can be made again.
    const Bytes ours = must(secret.sign(vector.message, {.context = context}));
    EXPECT_EQ(copy(ByteView(ours).last(64)), copy(ByteView(signature).last(64)));
  }
}

// The library has one suite, so this composite has no key type, and its key file is refused. Its
// signatures can still be checked as a `BatchItem`, whose halves take any set, message and context.
TEST_P(EachBackend, TheDraftsVectorForTheSmallerComposite) {
  TWINSEAL_NEEDS_VECTORS();
  constexpr std::string_view kLabel = "COMPSIG-MLDSA44-Ed25519-SHA512";
  const DraftVector vector = draft_vector("id-MLDSA44-Ed25519-SHA512");
  EXPECT_TRUE(fails_with(SecretKey::parse(vector.pkcs8), Reason::key_unsupported, "algorithm"));
  const ByteView key = vector.public_key;
  for (const auto& [context, whole] : vector.signatures) {
    const ByteView signature = whole;
    const Bytes message = representative(kLabel, context, vector.message);
    const BatchItem item = {
        .ed25519 = SignatureHalf{key.last(32), message, {}, signature.last(64)},
        .ml_dsa = SignatureHalf{key.first(1312), message, bytes_of(kLabel), signature.first(2420)},
        .ml_dsa_set = MlDsaSet::ml_dsa_44};
    BatchItem relabelled = item;
    relabelled.ml_dsa->context = bytes_of(kCompositeLabel);
    EXPECT_EQ(verifier().verify_batch(std::array{item, relabelled}),
              (std::vector{valid, bad_ml_dsa_signature}));
  }
}

TEST(Runtime, SaysWhatIsInUse) {
  EXPECT_EQ(version(), TWINSEAL_VERSION);
  const Runtime found = must(runtime());
  EXPECT_EQ(found.kernels, name_of(active_isa()));
  EXPECT_TRUE(found.openssl_version.starts_with("3.") || found.openssl_version.starts_with("4."));
  EXPECT_EQ(found.libsodium_version, sodium_version_string());
  EXPECT_EQ(found.has_openssl_backend, kHasOpensslBackend);
  if (!kHasOpensslBackend) {
    EXPECT_TRUE(fails_with(SecretKey::generate(KeyKind::hybrid, Backend::openssl),
                           Reason::unavailable, "./run build"));
  }
}

// The environment is read once, so each setting needs a process of its own.
[[noreturn]] void report_under(const char* variable, const char* value) {
  ::setenv(variable, value, 1);
  const Result<Runtime> found = runtime();
  const Result<SecretKey> key = SecretKey::generate();
  if (found && key) {
    const bool agree = (found->backend == "openssl") == (key->backend() == Backend::openssl);
    std::cerr << "using " << found->backend;
    std::_Exit(agree ? 0 : 1);
  }
  if (!found) std::cerr << found.error().message;
  const bool all_refuse =
      fails_with(found, Reason::unavailable) && fails_with(key, Reason::unavailable) &&
      fails_with(Verifier::create({.backend = Backend::native}), Reason::unavailable) &&
      fails_with(PublicKey::from_halves(Ed25519ByHand().key()), Reason::unavailable);
  std::_Exit(all_refuse ? 2 : 1);
}

TEST(RuntimeDeathTest, TheEnvironmentChoosesAndNeverFallsBack) {
  // An emulated program cannot start itself again. A fork does as well, since death tests run
  // first.
  GTEST_FLAG_SET(death_test_style, TWINSEAL_EMULATED ? "fast" : "threadsafe");
  using testing::ExitedWithCode;
  EXPECT_EXIT(report_under("TWINSEAL_BACKEND", ""), ExitedWithCode(0), "using native");
  EXPECT_EXIT(report_under("TWINSEAL_BACKEND", "openssl"),
              ExitedWithCode(kHasOpensslBackend ? 0 : 2),
              kHasOpensslBackend ? "using openssl" : "OpenSSL 3.5");
  EXPECT_EXIT(report_under("TWINSEAL_BACKEND", "fast"), ExitedWithCode(2), "native, openssl");
  EXPECT_EXIT(report_under("TWINSEAL_ISA", "mmx"), ExitedWithCode(2), "portable");
}

}  // namespace
}  // namespace twinseal::test
