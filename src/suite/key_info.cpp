#include "suite/key_info.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/fail.hpp"
#include "suite/der.hpp"

namespace twinseal::suite {
namespace {

using der::Tag;

// Version 1 of PKCS#8, and a bit string's count of unused bits.
constexpr std::array<std::uint8_t, 1> kZero = {0};

std::unexpected<Error> damaged(std::string_view structure) {
  return fail(Reason::key_malformed, "the key is damaged: it is not a valid {}", structure);
}

Result<KeyFields> decode_algorithm(ByteView identifier) {
  der::Reader fields(identifier);
  const std::optional<ByteView> oid = fields.take(Tag::object);
  if (!oid) return damaged("AlgorithmIdentifier");
  return KeyFields{.oid = *oid, .has_parameters = !fields.done()};
}

SecretBytes encode_algorithm(ByteView oid) {
  return der::wrap(Tag::sequence, {der::wrap(Tag::object, {oid}).expose()});
}

Result<ByteView> whole_bytes(ByteView bits) {
  if (bits.empty() || bits.front() != 0) return damaged("string of whole bytes");
  return bits.subspan(1);
}

Result<KeyKind> kind_of(const Result<KeyFields>& fields) {
  if (!fields) return pass_on(fields);
  const bool hybrid = std::ranges::equal(fields->oid, kCompositeOid);
  if (!hybrid && !std::ranges::equal(fields->oid, kEd25519Oid)) {
    return fail(Reason::key_unsupported,
                "the key's algorithm is {}, and only id-MLDSA65-Ed25519-SHA512 and Ed25519 are "
                "supported",
                algorithm_name(fields->oid));
  }
  if (const Result<void> plain = fields->refuse_parameters(); !plain) return pass_on(plain);
  return hybrid ? KeyKind::hybrid : KeyKind::classical;
}

// An Ed25519 seed and an Ed25519 public key have the same length.
Result<KeyHalves> split(ByteView key, std::size_t ml_dsa_size) {
  if (key.size() != ml_dsa_size + kEd25519KeySize) {
    return fail(Reason::key_malformed, "the key has {} bytes where its algorithm needs {}",
                key.size(), ml_dsa_size + kEd25519KeySize);
  }
  return KeyHalves{.ed25519 = key.subspan(ml_dsa_size), .ml_dsa = key.first(ml_dsa_size)};
}

Result<KeyHalves> split_public_key(KeyKind kind, ByteView key) {
  return split(key, kind == KeyKind::hybrid ? kMlDsa65KeySize : 0);
}

Result<KeyHalves> decode_seeds(KeyKind kind, ByteView private_key) {
  if (kind == KeyKind::hybrid) return split(private_key, kSeedSize);
  const std::optional<ByteView> seed = der::unwrap(Tag::octet_string, private_key);
  if (!seed) return damaged("Ed25519 secret key");
  return split(*seed, 0);
}

}  // namespace

std::string algorithm_name(ByteView oid) {
  // 2.16.840.1.101.3.4.3.17 to 19, which OpenSSL before 3.5 does not know.
  constexpr std::array<std::uint8_t, 8> kNistArc = {0x60, 0x86, 0x48, 1, 101, 3, 4, 3};
  constexpr std::array<int, 3> kSets = {44, 65, 87};
  if (oid.size() == kNistArc.size() + 1 && std::ranges::equal(oid.first(8), kNistArc) &&
      oid.back() >= 17 && oid.back() <= 19) {
    return fmt::format("ML-DSA-{} alone", kSets[oid.back() - 17]);
  }
  const std::string name = der::object_name(oid);
  if (name == "id-ecPublicKey") return "ECDSA";
  return name == "rsaEncryption" ? "RSA" : name;
}

Result<void> KeyFields::refuse_parameters() const {
  if (!has_parameters) return {};
  return fail(Reason::key_malformed, "the key's algorithm has parameters, and may have none");
}

Result<KeyFields> decode_public_fields(ByteView der) {
  der::Reader reader(der::unwrap(Tag::sequence, der).value_or(ByteView()));
  const std::optional<ByteView> algorithm = reader.take(Tag::sequence);
  const std::optional<ByteView> bits = reader.take(Tag::bit_string);
  if (!algorithm || !bits || !reader.done()) return damaged("SubjectPublicKeyInfo");
  Result<KeyFields> fields = decode_algorithm(*algorithm);
  if (!fields) return fields;
  const Result<ByteView> key = whole_bytes(*bits);
  if (!key) return pass_on(key);
  fields->key = *key;
  return fields;
}

// RFC 5958, section 2.
Result<KeyFields> decode_secret_fields(ByteView der) {
  der::Reader reader(der::unwrap(Tag::sequence, der).value_or(ByteView()));
  const std::optional<ByteView> version = reader.take(Tag::integer);
  const std::optional<ByteView> algorithm = reader.take(Tag::sequence);
  const std::optional<ByteView> private_key = reader.take(Tag::octet_string);
  [[maybe_unused]] const std::optional<ByteView> attributes = reader.take(Tag::constructed_0);
  const std::optional<ByteView> public_bits = reader.take(Tag::primitive_1);
  if (!version || !algorithm || !private_key || !reader.done()) return damaged("PKCS#8 key");
  if (version->size() != 1 || version->front() > 1) {
    return fail(Reason::key_unsupported, "the key's PKCS#8 version is neither 1 nor 2");
  }
  if (public_bits && version->front() == 0) return damaged("PKCS#8 key of version 1");

  Result<KeyFields> fields = decode_algorithm(*algorithm);
  if (!fields) return fields;
  fields->key = *private_key;
  if (!public_bits) return fields;
  const Result<ByteView> public_key = whole_bytes(*public_bits);
  if (!public_key) return pass_on(public_key);
  fields->public_key = *public_key;
  return fields;
}

SecretBytes encode_public_fields(ByteView oid, ByteView key, ByteView more) {
  const SecretBytes bits = der::wrap(Tag::bit_string, {kZero, key, more});
  return der::wrap(Tag::sequence, {encode_algorithm(oid).expose(), bits.expose()});
}

SecretBytes encode_secret_fields(ByteView oid, ByteView key, ByteView more) {
  return der::wrap(Tag::sequence,
                   {der::wrap(Tag::integer, {kZero}).expose(), encode_algorithm(oid).expose(),
                    der::wrap(Tag::octet_string, {key, more}).expose()});
}

Result<KeyHalves> decode_public_key_info(ByteView der) {
  const Result<KeyFields> fields = decode_public_fields(der);
  const Result<KeyKind> kind = kind_of(fields);
  if (!kind) return pass_on(kind);
  return split_public_key(*kind, fields->key);
}

Result<SecretKeyInfo> decode_secret_key_info(ByteView der) {
  const Result<KeyFields> fields = decode_secret_fields(der);
  const Result<KeyKind> kind = kind_of(fields);
  if (!kind) return pass_on(kind);
  const Result<KeyHalves> seeds = decode_seeds(*kind, fields->key);
  if (!seeds) return pass_on(seeds);
  if (!fields->public_key) return SecretKeyInfo{.seeds = *seeds};
  const Result<KeyHalves> public_key = split_public_key(*kind, *fields->public_key);
  if (!public_key) return pass_on(public_key);
  return SecretKeyInfo{.seeds = *seeds, .public_key = *public_key};
}

SecretBytes encode_public_key_info(const KeyHalves& key) {
  if (key.ml_dsa.empty()) return encode_public_fields(kEd25519Oid, key.ed25519);
  return encode_public_fields(kCompositeOid, key.ml_dsa, key.ed25519);
}

SecretBytes encode_secret_key_info(const KeyHalves& seeds) {
  if (!seeds.ml_dsa.empty())
    return encode_secret_fields(kCompositeOid, seeds.ml_dsa, seeds.ed25519);
  return encode_secret_fields(kEd25519Oid, der::wrap(Tag::octet_string, {seeds.ed25519}).expose());
}

}  // namespace twinseal::suite
