// The mlkem768x25519 stanza: one message in HPKE's base mode (RFC 9180).
#include <algorithm>
#include <string>
#include <vector>

#include "base/wire.hpp"
#include "seal/age/base64.hpp"
#include "seal/age/stanzas.hpp"
#include "seal/hkdf.hpp"

namespace twinseal::settle::age {
namespace {

constexpr std::string_view kHybridType = "mlkem768x25519";
constexpr std::string_view kHpkeInfo = "age-encryption.org/mlkem768x25519";

// Section 4: what LabeledExtract and LabeledExpand put before their input.
std::string labeled(std::string_view label, std::string_view input) {
  std::string text;
  Writer(text)
      .literal("HPKE-v1")
      .literal("HPKE")
      .number<std::uint16_t>(0x647a)  // MLKEM768-X25519
      .number<std::uint16_t>(0x0001)  // HKDF-SHA256
      .number<std::uint16_t>(0x0003)  // ChaCha20Poly1305
      .literal(label)
      .literal(input);
  return text;
}

std::string key_schedule_context() {
  std::array<std::uint8_t, hkdf::kPrkSize> psk_id_hash{};
  std::array<std::uint8_t, hkdf::kPrkSize> info_hash{};
  hkdf::extract({}, bytes_of(labeled("psk_id_hash", "")), psk_id_hash);
  hkdf::extract({}, bytes_of(labeled("info_hash", kHpkeInfo)), info_hash);
  std::string context;
  Writer(context).number<std::uint8_t>(0).bytes(psk_id_hash).bytes(info_hash);
  return context;
}

// Section 5.1, without a pre-shared key. The first message's nonce is the base nonce.
void key_schedule(const x_wing::SharedSecret& shared_secret, Wrapping& wrapping) {
  static const std::string context = key_schedule_context();
  SecretArray<hkdf::kPrkSize> secret;
  hkdf::extract(shared_secret.expose(), bytes_of(labeled("secret", "")), secret.expose());
  const auto expand = [&](std::string_view label, std::span<std::uint8_t> out) {
    std::string info;
    Writer(info)
        .number<std::uint16_t>(static_cast<std::uint16_t>(out.size()))
        .literal(labeled(label, context));
    hkdf::expand(secret.expose(), bytes_of(info), out);
  };
  expand("key", wrapping.key.expose());
  expand("base_nonce", wrapping.nonce);
}

struct HybridStanza {
  x_wing::Ciphertext enc;
  ByteView body;
};

// All are checked before any is tried, so that every recipient finds the same ones malformed.
Result<std::vector<HybridStanza>> hybrid_stanzas(const Header& header) {
  std::vector<HybridStanza> found;
  for (const Stanza& stanza : header.stanzas) {
    if (stanza.type != kHybridType) continue;
    const auto enc = base64::decode(stanza.arguments);
    if (!enc || enc->size() != x_wing::kCiphertextSize ||
        stanza.body.size() != Wrapping::kBodySize) {
      return fail(Reason::malformed,
                  "an {} stanza must have one argument of {} bytes, and a body of {}", kHybridType,
                  x_wing::kCiphertextSize, Wrapping::kBodySize);
    }
    found.push_back({.body = stanza.body});
    std::ranges::copy(*enc, found.back().enc.begin());
  }
  return found;
}

}  // namespace

Result<Stanza> wrap_for(const Recipient& recipient, const FileKey& key) {
  x_wing::SharedSecret secret;
  const auto enc = x_wing::encapsulate(recipient.bytes().first<x_wing::kPublicKeySize>(), secret);
  if (!enc) return pass_on(enc);
  Wrapping wrapping;
  key_schedule(secret, wrapping);
  return Stanza{std::string(kHybridType), base64::encode(*enc), wrapping.seal(key)};
}

Result<void> unwrap_with(std::span<const x_wing::SecretKey> identities, const Header& header,
                         FileKey& key) {
  const auto stanzas = hybrid_stanzas(header);
  if (!stanzas) return pass_on(stanzas);
  for (const HybridStanza& stanza : *stanzas) {
    for (const x_wing::SecretKey& identity : identities) {
      x_wing::SharedSecret secret;
      if (auto done = identity.decapsulate(stanza.enc, secret); !done) return done;
      Wrapping wrapping;
      key_schedule(secret, wrapping);
      if (wrapping.open(stanza.body, key)) return {};
    }
  }

  if (header.is_for_passphrase()) {
    return fail(Reason::unknown_key, "the file is encrypted to a passphrase, and not to a key");
  }
  if (stanzas->empty()) {
    return fail(Reason::unknown_key,
                "the file has no {} recipient, the only type supported: its first is {:.40}",
                kHybridType, header.stanzas.front().type);
  }
  return fail(Reason::unknown_key,
              "the file is not encrypted to this key, or its header is damaged");
}

}  // namespace twinseal::settle::age
