// How the verifier reads its arguments, on both backends.
#include <gtest/gtest.h>

#include <vector>

#include <twinseal/verifier.hpp>

#include "support/random.hpp"

namespace twinseal {
namespace {

using enum SignatureStatus;

class Verifying : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (!verifier_) GTEST_SKIP() << verifier_.error().message;
  }

  [[nodiscard]] SignatureStatus status_of(const SignedMessage& message) const {
    return verifier_->verify_batch({&message, 1}).front();
  }

  Result<Verifier> verifier_ = Verifier::create({.backend = GetParam()});
  SecretKey hybrid_ = SecretKey::generate(KeyKind::hybrid).value();
  SecretKey classical_ = SecretKey::generate(KeyKind::classical).value();
  ByteView message_ = bytes_of("message");
};

INSTANTIATE_TEST_SUITE_P(Backend, Verifying, testing::Values(Backend::native, Backend::openssl));

SignedMessage parts_of(const PublicKey& key, ByteView message, ByteView signature) {
  return {.ed25519_key = key.ed25519(),
          .ml_dsa_key = key.ml_dsa(),
          .message = message,
          .ed25519_signature = signature.last(kEd25519SignatureSize),
          .ml_dsa_signature = signature.first(signature.size() - kEd25519SignatureSize)};
}

TEST_P(Verifying, NothingIsNeverValid) {
  EXPECT_TRUE(verifier_->verify_batch(std::span<const BatchItem>()).empty());
  EXPECT_EQ(verifier_->verify_batch(std::vector<BatchItem>(3)), std::vector(3, malformed));
  EXPECT_EQ(status_of({}), malformed);
  const BatchItem unknown_set = {.ml_dsa = SignatureHalf{}, .ml_dsa_set = MlDsaSet{}};
  EXPECT_EQ(verifier_->verify_batch({&unknown_set, 1}).front(), malformed);
}

TEST_P(Verifying, ASignatureHasOneLength) {
  for (const SecretKey* key : {&hybrid_, &classical_}) {
    const Bytes good = key->sign(message_).value();
    for (const std::size_t size : {0, 63, 64, 65, 3309, 3372, 3373, 3374}) {
      Bytes resized = good;
      resized.resize(size);
      EXPECT_EQ(verifier_->verify(key->public_key(), message_, resized),
                size == good.size() ? valid : malformed);
    }
  }
}

TEST_P(Verifying, AHybridSignatureCannotShedAHalf) {
  const Bytes signature = hybrid_.sign(message_).value();
  const SignedMessage whole = parts_of(hybrid_.public_key(), message_, signature);
  EXPECT_EQ(status_of(whole), valid);
  for (const auto field : {&SignedMessage::ed25519_key, &SignedMessage::ed25519_signature,
                           &SignedMessage::ml_dsa_key, &SignedMessage::ml_dsa_signature}) {
    SignedMessage cut = whole;
    cut.*field = {};
    EXPECT_EQ(status_of(cut), malformed);
  }
  SignedMessage stripped = whole;
  stripped.ml_dsa_key = stripped.ml_dsa_signature = {};
  EXPECT_EQ(status_of(stripped), bad_ed25519_signature);
}

TEST_P(Verifying, ContextsAndDigestsAreForHybridKeys) {
  const Bytes context(kMaxContextSize, 7);
  const Bytes too_long(kMaxContextSize + 1, 7);
  const Sha512Digest digest = Sha512::of(message_);
  const PublicKey& key = hybrid_.public_key();
  const Bytes signature = hybrid_.sign(message_, {.context = context}).value();
  EXPECT_EQ(verifier_->verify(key, message_, signature, context), valid);
  EXPECT_EQ(verifier_->verify_digest(key, digest, signature, context), valid);
  EXPECT_EQ(verifier_->verify(key, message_, signature), bad_ed25519_signature);
  EXPECT_EQ(verifier_->verify(key, message_, signature, too_long), malformed);
  EXPECT_EQ(verifier_->verify_digest(key, digest, signature, too_long), malformed);

  const Bytes plain = classical_.sign(message_).value();
  EXPECT_EQ(verifier_->verify(classical_.public_key(), message_, plain, context), malformed);
  EXPECT_EQ(verifier_->verify_digest(classical_.public_key(), digest, plain), malformed);
}

TEST_P(Verifying, MixedMessagesKeepTheirOrderAcrossALongBatch) {
  test::Random random(1);
  std::vector<std::array<Bytes, 2>> storage(200);
  std::vector<SignedMessage> messages;
  std::vector<SignatureStatus> expected;
  for (auto& [message, signature] : storage) {
    const SecretKey& key = random.below(3) == 0 ? classical_ : hybrid_;
    message = random.bytes(random.below(2000));
    signature = key.sign(message).value();
    expected.push_back(valid);
    if (random.below(3) == 0) {
      signature.front() ^= 1;
      expected.back() = &key == &hybrid_ ? bad_ml_dsa_signature : bad_ed25519_signature;
    }
    messages.push_back(parts_of(key.public_key(), message, signature));
  }
  EXPECT_EQ(verifier_->verify_batch(messages), expected);
}

// Someone who can forge Ed25519 pairs a known signer's Ed25519 key with an ML-DSA key of their own.
TEST_P(Verifying, APreparedKeyLendsNothingToOneThatSharesAHalf) {
  const SecretKey other = SecretKey::generate(KeyKind::hybrid).value();
  verifier_->prepare(hybrid_.public_key());
  verifier_->prepare(other.public_key());
  const Bytes signature = hybrid_.sign(message_).value();
  std::vector messages(3, parts_of(hybrid_.public_key(), message_, signature));
  messages[1].ml_dsa_key = other.public_key().ml_dsa();
  messages[2].ed25519_key = other.public_key().ed25519();
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(verifier_->verify_batch(messages),
              std::vector({valid, bad_ml_dsa_signature, bad_ed25519_signature}));
  }
}

}  // namespace
}  // namespace twinseal
