#include "signed/members.hpp"

#include <vector>

#include "base/fail.hpp"
#include "base/hex.hpp"
#include "json/string.hpp"

namespace twinseal::signed_item {
namespace {

constexpr std::string_view kSig = "sig";
constexpr std::string_view kPqSig = "pq_sig";
constexpr std::string_view kPqSuite = "pq_suite";

std::string hex_string(ByteView bytes) {
  std::string text;
  text.reserve(2 * bytes.size() + 2);
  text += '"';
  append_hex(text, bytes);
  text += '"';
  return text;
}

// What `,"name":"hex"` adds to an object.
constexpr std::size_t hex_member_size(std::string_view name, std::size_t bytes) {
  return name.size() + 2 * bytes + 6;
}

Result<void> decode_member(const json::Member& member, std::span<std::uint8_t> out,
                           Reason otherwise) {
  const auto hex = member.spelt_string();
  if (hex && decode_hex(*hex, out)) return {};
  return fail(otherwise, "the member \"{}\" is not {} bytes in lowercase hex", member.name,
              out.size());
}

}  // namespace

std::array<std::string_view, 5> signature_members(const Family& family) {
  return {kSig, family.key_member, kPqSig, family.pq_key_member, kPqSuite};
}

std::optional<std::string> text_member(const json::Object& item, std::string_view name) {
  const json::Member* member = item.find(name);
  const auto spelt = member != nullptr ? member->spelt_string() : std::nullopt;
  if (!spelt) return std::nullopt;
  return json::unescape(*spelt);
}

Result<void> read_hex_member(const json::Object& item, std::string_view name,
                             std::span<std::uint8_t> out, Reason otherwise) {
  const json::Member* member = item.find(name);
  if (member == nullptr) return fail(otherwise, "the member \"{}\" is missing", name);
  return decode_member(*member, out, otherwise);
}

Result<void> check_suite(const json::Member& suite) {
  const auto name = suite.spelt_string();
  if (!name) return fail(Reason::pq_malformed, "the member \"{}\" is not a string", kPqSuite);
  if (suite.value != kSuiteValue) {
    return fail(Reason::pq_suite_unknown, "the suite {} is unknown; the only one is {}",
                json::excerpt(json::unescape(*name)), kSuiteValue);
  }
  return {};
}

Result<void> read_hybrid_members(const json::Object& item, const Family& family, Signatures& out) {
  const json::Member* suite = item.find(kPqSuite);
  const json::Member* key = item.find(family.pq_key_member);
  const json::Member* signature = item.find(kPqSig);
  out.hybrid = suite != nullptr || key != nullptr || signature != nullptr;
  if (!out.hybrid) return {};
  if (suite == nullptr || key == nullptr || signature == nullptr) {
    return fail(Reason::pq_malformed,
                "the member \"{}\" is missing, and the three hybrid members go together",
                suite == nullptr ? kPqSuite
                : key == nullptr ? family.pq_key_member
                                 : kPqSig);
  }
  if (auto known = check_suite(*suite); !known) return known;
  if (auto read = decode_member(*key, out.ml_dsa_key, Reason::pq_malformed); !read) return read;
  return decode_member(*signature, out.ml_dsa_signature, Reason::pq_malformed);
}

Result<void> read_classical_members(const json::Object& item, const Family& family,
                                    Signatures& out) {
  if (item.find(family.key_member) == nullptr && item.find(kSig) == nullptr) {
    return fail(family.malformed, R"(it is not signed: it has no member "{}" or "{}")", kSig,
                family.key_member);
  }
  if (auto read = read_hex_member(item, family.key_member, out.ed25519_key, family.malformed);
      !read) {
    return read;
  }
  return read_hex_member(item, kSig, out.ed25519_signature, family.malformed);
}

void append_signed_part(std::string& message, const json::Object& item) {
  item.append_without(message, std::array{kSig, kPqSig});
}

std::string content_of(const json::Object& item, const Family& family) {
  std::string content;
  item.append_without(content, signature_members(family));
  return content;
}

Result<void> append_unsigned_item(std::string& message, const json::Object& content,
                                  const Family& family, const PublicKey& signer,
                                  std::size_t max_size) {
  for (const std::string_view name : signature_members(family)) {
    if (content.find(name) != nullptr) {
      return fail(Reason::already_signed,
                  "the object already has the member \"{}\", which belongs to the signature; "
                  "rename it, or put the object inside another",
                  name);
    }
  }
  const std::string key = hex_string(signer.ed25519());
  const std::string pq_key = hex_string(signer.ml_dsa());
  std::vector<json::Member> added = {{family.key_member, key}};
  std::size_t size = hex_member_size(kSig, kEd25519SignatureSize);
  if (signer.kind() == KeyKind::hybrid) {
    added.insert(added.end(), {{family.pq_key_member, pq_key}, {kPqSuite, kSuiteValue}});
    size += hex_member_size(kPqSig, kMlDsa65SignatureSize);
  }
  const std::size_t start = message.size();
  content.append_with(message, added);
  size += message.size() - start;
  if (size > max_size) {
    return fail(
        Reason::limit_exceeded,
        "with its signature it would have {} bytes, which passes the size limit of {} bytes", size,
        max_size);
  }
  return {};
}

Result<PublicKey> read_signer(const json::Object& item, const Family& family) {
  const bool hybrid = item.find(family.pq_key_member) != nullptr;
  Bytes key(kEd25519KeySize);
  Bytes pq_key(hybrid ? kMlDsa65KeySize : 0);
  auto read = read_hex_member(item, family.key_member, key, family.malformed);
  if (read && hybrid)
    read = read_hex_member(item, family.pq_key_member, pq_key, Reason::pq_malformed);
  if (!read) return pass_on(read);
  auto signer = PublicKey::from_halves(key, pq_key);
  if (!signer && signer.error().reason == Reason::bad_key) signer.error().reason = family.bad_key;
  return signer;
}

std::string with_signatures(const json::Object& unsigned_item, const SignedMessage& signatures) {
  const std::string sig = hex_string(signatures.ed25519_signature);
  const std::string pq_sig = hex_string(signatures.ml_dsa_signature);
  std::vector<json::Member> added = {{kSig, sig}};
  if (!signatures.ml_dsa_signature.empty()) added.push_back({kPqSig, pq_sig});
  std::string item;
  unsigned_item.append_with(item, added);
  return item;
}

}  // namespace twinseal::signed_item
