#include <twinseal/settle/notes/keys.hpp>

#include <algorithm>

#include "base/fail.hpp"
#include "base/secret_vector.hpp"
#include "base/wire.hpp"
#include "note/wallet/keyring.hpp"
#include "note/wallet/text.hpp"
#include "suite/key_file.hpp"
#include "suite/key_info.hpp"

namespace twinseal::settle::notes {
namespace {

constexpr std::size_t kMasterSecretSize = 32;

// 2.25.81192467468806696292990879280080740867.65536, past the ids of all suites.
constexpr std::array<std::uint8_t, 22> kMasterSecretOid = {
    0x69, 0xfa, 0x95, 0x8c, 0xed, 0xc4, 0xf3, 0x9a, 0xae, 0xc5, 0xa7,
    0xf2, 0x99, 0xf7, 0x88, 0xbc, 0xc7, 0xc4, 0x03, 0x84, 0x80, 0x00};

Result<SecretBytes> decrypt_master_secret(ByteView contents, const PassphraseSource& passphrase) {
  const Result<SecretBytes> der = suite::open_secret_key_file(contents, passphrase);
  if (!der) return pass_on(der);
  const Result<suite::KeyFields> fields = suite::decode_secret_fields(der->expose());
  if (!fields) return pass_on(fields);
  if (std::ranges::equal(fields->oid, kMasterSecretOid)) return SecretBytes(fields->key);
  return fail(Reason::key_unsupported,
              "this is a key for signing or sealing, and no master secret");
}

std::string public_text(TextKind kind, const std::string& bytes) {
  return std::string(text_of(encode_text(kind, {bytes_of(bytes)}).expose()));
}

}  // namespace

MasterSecret MasterSecret::generate() {
  SecretBytes bytes(kMasterSecretSize);
  random_bytes(bytes.expose());
  return MasterSecret(std::move(bytes));
}

Result<MasterSecret> MasterSecret::parse(ByteView contents, const PassphraseSource& passphrase) {
  const std::string_view text = text_of(contents);
  Result<SecretBytes> bytes = !kind_of(text) && text.contains("-----BEGIN")
                                  ? decrypt_master_secret(contents, passphrase)
                                  : decode_text(TextKind::master_secret, text);
  if (!bytes) return pass_on(bytes);
  if (bytes->size() != kMasterSecretSize) return misshapen(TextKind::master_secret);
  return MasterSecret(std::move(*bytes));
}

SecretBytes MasterSecret::text() const { return encode_text(TextKind::master_secret, {expose()}); }

Result<SecretBytes> MasterSecret::encrypt(const SecretBytes& passphrase) const {
  return suite::encrypt_key_file(suite::encode_secret_fields(kMasterSecretOid, expose()),
                                 passphrase, KeyEncoding::pem);
}

Result<Address> Address::parse(std::string_view text) {
  const Result<SecretBytes> bytes = decode_text(TextKind::address, text);
  if (!bytes) return pass_on(bytes);
  Reader in(bytes->expose());
  const auto net = in.array<sizeof(Net)>();
  const auto owner = in.array<sizeof(Word)>();
  const ByteView key = in.bytes(hybrid_kem::kPublicKeySize);
  const auto venue = in.at_end() ? std::nullopt : std::optional(in.array<sizeof(Word)>());
  if (!in.at_end()) return misshapen(TextKind::address);
  Result<SuiteKey> delivery = SuiteKey::from_bytes(Suite::x25519_ml_kem_768, key);
  if (!delivery) return pass_on(delivery);
  return Address{net, owner, std::move(*delivery), venue};
}

std::string Address::text() const {
  std::string bytes;
  Writer(bytes).bytes(net).bytes(owner).bytes(delivery.bytes());
  if (venue) Writer(bytes).bytes(*venue);
  return public_text(TextKind::address, bytes);
}

Result<ViewingKey> ViewingKey::parse(std::string_view text) {
  Result<SecretBytes> bytes = decode_text(TextKind::viewing_key, text);
  if (!bytes) return pass_on(bytes);
  ViewingKey key(std::move(*bytes));
  if (key.bytes_.size() != sizeof(Net) + viewed_size(key.view())) {
    return misshapen(TextKind::viewing_key);
  }
  if (key.view() == View::incoming) return key;

  Secret<AddressKeys> secret{};
  AddressKeys& keys = secret.expose();
  std::ranges::copy(key.expose().subspan(sizeof(Net)), memory_of(std::span(&keys, 1)).begin());
  // Otherwise another nk would make every note look unspent.
  if (Hashes(key.net()).owner({.ak = keys.ak, .nk = keys.nk}) == keys.owner) return key;
  return fail(Reason::invalid_key, "the viewing key's parts do not make its address");
}

SecretBytes ViewingKey::text() const { return encode_text(TextKind::viewing_key, {expose()}); }

View ViewingKey::view() const noexcept {
  return bytes_.size() > sizeof(Net) + viewed_size(View::incoming) ? View::full : View::incoming;
}

Net ViewingKey::net() const noexcept { return Reader(expose()).array<sizeof(Net)>(); }

Result<Disclosure> Disclosure::parse(std::string_view text) {
  const Result<SecretBytes> bytes = decode_text(TextKind::disclosure, text);
  if (!bytes) return pass_on(bytes);
  Reader in(bytes->expose());
  Disclosure disclosure = {in.array<sizeof(Net)>(),   in.array<sizeof(Word)>(),
                           std::string(in.string()),  in.number<std::uint64_t>(),
                           in.array<sizeof(Word)>(),  in.number<std::uint64_t>(),
                           in.number<std::uint64_t>()};
  if (!in.at_end()) return misshapen(TextKind::disclosure);
  return disclosure;
}

std::string Disclosure::text() const {
  std::string bytes;
  Writer(bytes)
      .bytes(net)
      .bytes(owner)
      .string(asset)
      .number<std::uint64_t>(value)
      .bytes(r)
      .number<std::uint64_t>(position)
      .number<std::uint64_t>(serial);
  return public_text(TextKind::disclosure, bytes);
}

Result<void> Disclosure::check(const Bundle& bundle, std::uint64_t first_position) const {
  const Hashes hashes(net);
  const std::vector<Commitment> commitments = bundle.commitments();
  if (position >= first_position && position - first_position < commitments.size() &&
      commitments[position - first_position] ==
          hashes.commitment({owner, hashes.asset(asset), r, value})) {
    return {};
  }
  return fail(Reason::content_mismatch, "the transaction has no such note at position {}",
              position);
}

}  // namespace twinseal::settle::notes
