#include "suite/key_info.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/fail.hpp"
#include "suite/der.hpp"

namespace twinseal::suite {
namespace {

using der::Tag;

// 1.3.6.1.5.5.7.6.48 and 1.3.101.112.
constexpr std::array<std::uint8_t, 8> kCompositeOid = {0x2b, 6, 1, 5, 5, 7, 6, 48};
constexpr std::array<std::uint8_t, 3> kEd25519Oid = {0x2b, 101, 112};

// Version 1 of PKCS#8, and a bit string's count of unused bits.
constexpr std::array<std::uint8_t, 1> kZero = {0};

std::unexpected<Error> damaged(std::string_view structure) {
  return fail(Reason::key_malformed, "the key is damaged: it is not a valid {}", structure);
}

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

Result<KeyKind> decode_algorithm(ByteView identifier) {
  der::Reader fields(identifier);
  const std::optional<ByteView> oid = fields.take(Tag::object);
  if (!oid) return damaged("AlgorithmIdentifier");
  const bool hybrid = std::ranges::equal(*oid, kCompositeOid);
  if (!hybrid && !std::ranges::equal(*oid, kEd25519Oid)) {
    return fail(Reason::key_unsupported,
                "the key's algorithm is {}, and only id-MLDSA65-Ed25519-SHA512 and Ed25519 are "
                "supported",
                algorithm_name(*oid));
  }
  if (!fields.done()) {
    return fail(Reason::key_malformed, "the key's algorithm has parameters, and may have none");
  }
  return hybrid ? KeyKind::hybrid : KeyKind::classical;
}

SecretBytes encode_algorithm(const KeyHalves& key) {
  const ByteView oid = key.ml_dsa.empty() ? ByteView(kEd25519Oid) : ByteView(kCompositeOid);
  return der::wrap(Tag::sequence, {der::wrap(Tag::object, {oid}).expose()});
}

// An Ed25519 seed and an Ed25519 public key have the same length.
Result<KeyHalves> split(ByteView key, std::size_t ml_dsa_size) {
  if (key.size() != ml_dsa_size + kEd25519KeySize) {
    return fail(Reason::key_malformed, "the key has {} bytes where its algorithm needs {}",
                key.size(), ml_dsa_size + kEd25519KeySize);
  }
  return KeyHalves{.ed25519 = key.subspan(ml_dsa_size), .ml_dsa = key.first(ml_dsa_size)};
}

Result<KeyHalves> decode_public_bits(KeyKind kind, ByteView bits) {
  if (bits.empty() || bits.front() != 0) return damaged("string of whole bytes");
  return split(bits.subspan(1), kind == KeyKind::hybrid ? kMlDsa65KeySize : 0);
}

Result<KeyHalves> decode_seeds(KeyKind kind, ByteView private_key) {
  if (kind == KeyKind::hybrid) return split(private_key, kSeedSize);
  const std::optional<ByteView> seed = der::unwrap(Tag::octet_string, private_key);
  if (!seed) return damaged("Ed25519 secret key");
  return split(*seed, 0);
}

}  // namespace

Result<KeyHalves> decode_public_key_info(ByteView der) {
  der::Reader fields(der::unwrap(Tag::sequence, der).value_or(ByteView()));
  const std::optional<ByteView> algorithm = fields.take(Tag::sequence);
  const std::optional<ByteView> bits = fields.take(Tag::bit_string);
  if (!algorithm || !bits || !fields.done()) return damaged("SubjectPublicKeyInfo");
  const Result<KeyKind> kind = decode_algorithm(*algorithm);
  if (!kind) return pass_on(kind);
  return decode_public_bits(*kind, *bits);
}

// RFC 5958, section 2.
Result<SecretKeyInfo> decode_secret_key_info(ByteView der) {
  der::Reader fields(der::unwrap(Tag::sequence, der).value_or(ByteView()));
  const std::optional<ByteView> version = fields.take(Tag::integer);
  const std::optional<ByteView> algorithm = fields.take(Tag::sequence);
  const std::optional<ByteView> private_key = fields.take(Tag::octet_string);
  [[maybe_unused]] const std::optional<ByteView> attributes = fields.take(Tag::constructed_0);
  const std::optional<ByteView> public_bits = fields.take(Tag::primitive_1);
  if (!version || !algorithm || !private_key || !fields.done()) return damaged("PKCS#8 key");
  if (version->size() != 1 || version->front() > 1) {
    return fail(Reason::key_unsupported, "the key's PKCS#8 version is neither 1 nor 2");
  }
  if (public_bits && version->front() == 0) return damaged("PKCS#8 key of version 1");

  const Result<KeyKind> kind = decode_algorithm(*algorithm);
  if (!kind) return pass_on(kind);
  const Result<KeyHalves> seeds = decode_seeds(*kind, *private_key);
  if (!seeds) return pass_on(seeds);
  if (!public_bits) return SecretKeyInfo{.seeds = *seeds};
  const Result<KeyHalves> public_key = decode_public_bits(*kind, *public_bits);
  if (!public_key) return pass_on(public_key);
  return SecretKeyInfo{.seeds = *seeds, .public_key = *public_key};
}

SecretBytes encode_public_key_info(const KeyHalves& key) {
  const SecretBytes bits = der::wrap(Tag::bit_string, {kZero, key.ml_dsa, key.ed25519});
  return der::wrap(Tag::sequence, {encode_algorithm(key).expose(), bits.expose()});
}

SecretBytes encode_secret_key_info(const KeyHalves& seeds) {
  SecretBytes private_key = der::wrap(Tag::octet_string, {seeds.ml_dsa, seeds.ed25519});
  if (seeds.ml_dsa.empty()) private_key = der::wrap(Tag::octet_string, {private_key.expose()});
  return der::wrap(Tag::sequence, {der::wrap(Tag::integer, {kZero}).expose(),
                                   encode_algorithm(seeds).expose(), private_key.expose()});
}

}  // namespace twinseal::suite
