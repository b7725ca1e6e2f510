// Envelopes beside the bare OpenSSL calls for the same work, and the KEM beside X25519 alone. Every
// row expands its long-term key once, and the peer also keeps its algorithms and their contexts.
#include <fmt/core.h>
#include <openssl/core_names.h>
#include <openssl/kdf.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <memory>

#include <twinseal/settle/sealing.hpp>

#include "base/openssl_keys.hpp"
#include "rows.hpp"
#include "seal/envelope.hpp"
#include "seal/hybrid_kem.hpp"

namespace twinseal::bench {
namespace {

using settle::Envelope;
namespace hybrid_kem = settle::hybrid_kem;
namespace x25519 = settle::x25519;

constexpr settle::EnvelopeTerms kTerms = {settle::SealingPurpose::note_opening, {7}};
constexpr std::size_t kSealedSize = 512;

struct SealingParty {
  settle::SuiteSecret secret =
      must(settle::SuiteSecret::generate(settle::Suite::x25519_ml_kem_768));
  settle::SealingKey key = must(settle::SealingKey::from(secret));
  settle::RecipientKey recipient = must(settle::RecipientKey::from(key.public_key()));
  Bytes message = Bytes(kSealedSize, 'x');
  Envelope envelope = must(recipient.seal(kTerms, message));

  [[nodiscard]] bool holds_message(const Envelope& sealed) const {
    return std::ranges::equal(must(key.open(sealed, kTerms)).expose(), message);
  }
};

const SealingParty& party() {
  static const SealingParty made;
  return made;
}

// The same envelope, with nothing of ours in it.
class BareEnvelopes {
 public:
  BareEnvelopes() {
    const ByteView secret = party().secret.expose();
    const ByteView public_key = party().key.public_key().bytes();
    aad_ = settle::envelope_header(kTerms.purpose);
    aad_.append(text_of(kTerms.context)).append(text_of(public_key));

    x25519_.reset(EVP_PKEY_new_raw_private_key_ex(nullptr, "X25519", nullptr, secret.data(), 32));
    const openssl::KeyContext maker(EVP_PKEY_CTX_new_from_name(nullptr, "ML-KEM-768", nullptr));
    const std::array seed = {openssl::bytes_parameter("seed", secret.subspan(32)),
                             OSSL_PARAM_construct_end()};
    EVP_PKEY* made = nullptr;
    expect(EVP_PKEY_keygen_init(maker.get()) == 1 &&
           EVP_PKEY_CTX_set_params(maker.get(), seed.data()) == 1 &&
           EVP_PKEY_generate(maker.get(), &made) == 1);
    const openssl::Key ml_kem(made);
    encapsulator_.reset(EVP_PKEY_CTX_new_from_pkey(nullptr, made, nullptr));
    decapsulator_.reset(EVP_PKEY_CTX_new_from_pkey(nullptr, made, nullptr));

    const openssl::Owned<EVP_KDF, EVP_KDF_free> hkdf(EVP_KDF_fetch(nullptr, "HKDF", nullptr));
    kdf_.reset(EVP_KDF_CTX_new(hkdf.get()));
    const std::array fixed = {
        OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, const_cast<char*>("SHA2-256"), 0),
        openssl::bytes_parameter(OSSL_KDF_PARAM_SALT, bytes_of("ZKFMI:HYBRID-KEM:v1")),
        openssl::bytes_parameter(OSSL_KDF_PARAM_INFO, bytes_of("ZKFMI:HYBRID-KEM:SESSION:v1")),
        OSSL_PARAM_construct_end()};
    expect(EVP_PKEY_keygen_init(generator_.get()) == 1 &&
           EVP_PKEY_encapsulate_init(encapsulator_.get(), nullptr) == 1 &&
           EVP_PKEY_decapsulate_init(decapsulator_.get(), nullptr) == 1 &&
           EVP_KDF_CTX_set_params(kdf_.get(), fixed.data()) == 1 &&
           EVP_EncryptInit_ex2(cipher_.get(), EVP_aes_256_gcm(), nullptr, nullptr, nullptr) == 1);
  }

  Envelope seal(ByteView message) {
    Envelope out = {.purpose = kTerms.purpose,
                    .kem_ciphertext = Bytes(hybrid_kem::kCiphertextSize),
                    .ciphertext = Bytes(message.size())};
    EVP_PKEY* made = nullptr;
    expect(EVP_PKEY_generate(generator_.get(), &made) == 1);
    const openssl::Key ephemeral(made);
    agree(made, x25519_.get());
    std::size_t size = 32;
    std::size_t ciphertext_size = settle::ml_kem::kCiphertextSize;
    expect(EVP_PKEY_get_raw_public_key(made, out.kem_ciphertext.data(), &size) == 1 &&
           EVP_PKEY_encapsulate(encapsulator_.get(), &out.kem_ciphertext[32], &ciphertext_size,
                                &ikm_[32], &size) == 1 &&
           RAND_bytes(out.nonce.data(), sizeof out.nonce) == 1);
    run_cipher(out, true, message, out.ciphertext);
    expect(EVP_CIPHER_CTX_ctrl(cipher_.get(), EVP_CTRL_AEAD_GET_TAG, 16, out.tag.data()) == 1);
    return out;
  }

  Bytes open(const Envelope& in) {
    agree(x25519_.get(),
          openssl::import_public_key("X25519", std::span(in.kem_ciphertext).first(32)).get());
    std::size_t size = 32;
    expect(EVP_PKEY_decapsulate(decapsulator_.get(), &ikm_[32], &size, &in.kem_ciphertext[32],
                                settle::ml_kem::kCiphertextSize) == 1);
    Bytes message(in.ciphertext.size());
    run_cipher(in, false, in.ciphertext, message);
    return message;
  }

 private:
  void agree(EVP_PKEY* secret, EVP_PKEY* peer) {
    const openssl::KeyContext exchange(EVP_PKEY_CTX_new_from_pkey(nullptr, secret, nullptr));
    std::size_t size = 32;
    expect(EVP_PKEY_derive_init(exchange.get()) == 1 &&
           EVP_PKEY_derive_set_peer_ex(exchange.get(), peer, 0) == 1 &&
           EVP_PKEY_derive(exchange.get(), ikm_.data(), &size) == 1);
  }

  // From the two shared secrets to the end of AES-GCM.
  void run_cipher(const Envelope& envelope, bool sealing, ByteView in, Bytes& out) {
    constexpr std::array<std::uint8_t, 4> kSuite = {2, 1, 0, 1};
    std::ranges::copy(kSuite, std::ranges::copy(envelope.kem_ciphertext, &ikm_[64]).out);
    const std::array input = {openssl::bytes_parameter(OSSL_KDF_PARAM_KEY, ikm_),
                              OSSL_PARAM_construct_end()};
    std::array<std::uint8_t, 32> key{};
    auto tag = envelope.tag;
    EVP_CIPHER_CTX* const aes = cipher_.get();
    int size = 0;
    expect(EVP_KDF_derive(kdf_.get(), key.data(), key.size(), input.data()) == 1 &&
           EVP_CipherInit_ex2(aes, nullptr, key.data(), envelope.nonce.data(), sealing, nullptr) ==
               1 &&
           (sealing || EVP_CIPHER_CTX_ctrl(aes, EVP_CTRL_AEAD_SET_TAG, 16, tag.data()) == 1) &&
           EVP_CipherUpdate(aes, nullptr, &size, bytes_of(aad_).data(),
                            static_cast<int>(aad_.size())) == 1 &&
           EVP_CipherUpdate(aes, out.data(), &size, in.data(), static_cast<int>(in.size())) == 1 &&
           EVP_CipherFinal_ex(aes, tag.data(), &size) == 1);
  }

  std::string aad_;
  std::array<std::uint8_t, 64 + hybrid_kem::kCiphertextSize + 4> ikm_{};
  openssl::Key x25519_;
  openssl::KeyContext generator_{EVP_PKEY_CTX_new_from_name(nullptr, "X25519", nullptr)};
  openssl::KeyContext encapsulator_;
  openssl::KeyContext decapsulator_;
  openssl::Owned<EVP_KDF_CTX, EVP_KDF_CTX_free> kdf_;
  openssl::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> cipher_{EVP_CIPHER_CTX_new()};
};

// Each pass is one call of `step`, which says whether it went right.
template <class Step>
Work one_at_a_time(const Step& step) {
  return [step] {
    expect(step());
    return Pass{1};
  };
}

Work sealing() {
  return one_at_a_time(
      [&us = party()] { return us.recipient.seal(kTerms, us.message).has_value(); });
}

Work opening() {
  return one_at_a_time([&us = party()] { return us.holds_message(us.envelope); });
}

Work bare_sealing() {
  const auto peer = std::make_shared<BareEnvelopes>();
  expect(party().holds_message(peer->seal(party().message)));
  return one_at_a_time([peer] { return !peer->seal(party().message).ciphertext.empty(); });
}

Work bare_opening() {
  return one_at_a_time([peer = std::make_shared<BareEnvelopes>()] {
    return peer->open(party().envelope) == party().message;
  });
}

Work classical_encapsulating() {
  return one_at_a_time([peer = party().key.public_key().bytes().first<32>()] {
    std::array<std::uint8_t, 32> ephemeral{};
    std::array<std::uint8_t, 32> shared{};
    random_bytes(ephemeral);
    return x25519::agree(ephemeral, peer, shared) && x25519::public_key(ephemeral) != shared;
  });
}

Work classical_decapsulating() {
  return one_at_a_time([&us = party()] {
    std::array<std::uint8_t, 32> shared{};
    return x25519::agree(us.secret.expose().first<32>(),
                         std::span(us.envelope.kem_ciphertext).first<32>(), shared);
  });
}

Work hybrid_encapsulating() {
  const auto key = std::make_shared<hybrid_kem::PublicKey>(
      must(hybrid_kem::PublicKey::parse(party().key.public_key().bytes())));
  return one_at_a_time([key] {
    hybrid_kem::SharedKey shared;
    return key->encapsulate(shared).has_value();
  });
}

Work hybrid_decapsulating() {
  const auto key = std::make_shared<hybrid_kem::SecretKey>(must(
      hybrid_kem::SecretKey::expand(party().secret.expose().first<hybrid_kem::kSecretKeySize>())));
  return one_at_a_time([key] {
    hybrid_kem::SharedKey shared;
    return key->decapsulate(party().envelope.kem_ciphertext, shared).has_value();
  });
}

}  // namespace

std::vector<Row> seal_rows() {
  if (!openssl::require_post_quantum("sealing")) return {};
  const auto kem_row = [](std::string_view operation, bool hybrid, Work (*set_up)()) {
    return Row{
        .name = fmt::format("KEM: {} {}", hybrid ? "hybrid" : "X25519", operation),
        .set_up = set_up,
        .compared = {{operation, hybrid, hybrid ? hybrid_kem::kCiphertextSize : x25519::kSize}}};
  };
  const std::string bare_seal = "envelope: the bare OpenSSL calls that seal";
  const std::string bare_open = "envelope: the bare OpenSSL calls that open";
  return {{.name = "envelope: seal 512 bytes", .set_up = sealing, .in_openssl = bare_seal},
          {bare_seal, bare_sealing},
          {.name = "envelope: open 512 bytes", .set_up = opening, .in_openssl = bare_open},
          {bare_open, bare_opening},
          kem_row("encapsulate", false, classical_encapsulating),
          kem_row("encapsulate", true, hybrid_encapsulating),
          kem_row("decapsulate", false, classical_decapsulating),
          kem_row("decapsulate", true, hybrid_decapsulating)};
}

}  // namespace twinseal::bench
