#include "receipt/group.hpp"

#include <simdjson.h>

#include "base/fail.hpp"
#include "base/time.hpp"
#include "hash/blake3.hpp"
#include "json/string.hpp"

namespace twinseal {
namespace receipt {
namespace {

constexpr std::string_view kLinkPrefix = "moq-jwp:receipt-link\x01";
constexpr std::size_t kMaxLabelSize = 64;

Result<Time> read_time(std::string_view name, std::string_view text) {
  if (const std::optional<Time> time = parse_rfc3339(text)) return *time;
  return fail(Reason::malformed, "the member \"{}\" is {}, which is not an RFC 3339 time", name,
              json::excerpt(text));
}

Result<void> check_version(const GroupReceipt& group) {
  const bool hybrid = group.version == 3;
  if (group.pq_key.size() != (hybrid ? kMlDsa65KeySize : 0) ||
      group.pq_sig.size() != (hybrid ? kMlDsa65SignatureSize : 0)) {
    return fail(Reason::pq_malformed,
                "a group has an ML-DSA-65 key and signature just when its version is 3");
  }
  if (group.version == 2 || hybrid) {
    auto valid = check_label("class", group.energy_class);
    return valid ? check_label("coverage", group.coverage) : valid;
  }
  if (group.version != 1) {
    return fail(Reason::group_label_invalid, "a group has no version {}", group.version);
  }
  if (!group.energy_class.empty() || !group.coverage.empty()) {
    return fail(Reason::group_label_invalid, "a group of version 1 has no labels");
  }
  return {};
}

}  // namespace

bool is_utf8(std::string_view text) { return text.empty() || simdjson::validate_utf8(text); }

Result<void> check_label(std::string_view name, std::string_view label) {
  if (label.empty() || label.size() > kMaxLabelSize) {
    return fail(Reason::group_label_invalid, "the label \"{}\" has {} bytes, and must have 1 to {}",
                name, label.size(), kMaxLabelSize);
  }
  if (!is_utf8(label)) return fail(Reason::malformed, "the label \"{}\" is not valid UTF-8", name);
  return {};
}

Result<Time> check_members(const GroupReceipt& group) {
  if (auto valid = check_version(group); !valid) return pass_on(valid);
  if (!is_utf8(group.signer_id)) {
    return fail(Reason::malformed, "the member \"signer_id\" is not valid UTF-8");
  }
  if (auto start = read_time("group_start", group.group_start); !start) return start;
  auto end = read_time("group_end", group.group_end);
  if (end && group.leaf_count > kMaxGroupSize) {
    return fail(Reason::limit_exceeded, "the group has {} objects, which passes the limit of {}",
                group.leaf_count, kMaxGroupSize);
  }
  return end;
}

std::string payload_of(const GroupReceipt& group) {
  std::string payload;
  Writer writer(payload);
  writer.bytes(bytes_of(kPayloadPrefix))
      .number<std::uint8_t>(group.version)
      .number<std::uint64_t>(group.track_alias)
      .number<std::uint64_t>(group.group_id)
      .bytes(group.root_hash)
      .number<std::uint64_t>(group.leaf_count)
      .number<std::uint64_t>(group.joules_total)
      .string(group.group_start)
      .string(group.group_end)
      .bytes(group.signer_pubkey)
      .string(group.signer_id);
  if (group.version == 1) return payload;
  writer.string(group.energy_class).string(group.coverage);
  writer.number<std::uint8_t>(group.parent ? 1 : 0);
  if (group.parent) writer.bytes(*group.parent);
  writer.bytes(group.pq_key);
  return payload;
}

Result<void> read_payload(Reader& reader, GroupReceipt& group) {
  const std::string_view prefix = text_of(reader.bytes(kPayloadPrefix.size()));
  group.version = reader.number<std::uint8_t>();
  if (prefix != kPayloadPrefix || (group.version != 2 && group.version != 3)) {
    return fail(Reason::malformed, "the signed part is not that of a group of version 2 or 3");
  }
  group.track_alias = reader.number<std::uint64_t>();
  group.group_id = reader.number<std::uint64_t>();
  group.root_hash = reader.array<sizeof(ReceiptHash)>();
  group.leaf_count = reader.number<std::uint64_t>();
  group.joules_total = reader.number<std::uint64_t>();
  group.group_start = reader.string();
  group.group_end = reader.string();
  group.signer_pubkey = reader.array<kEd25519KeySize>();
  group.signer_id = reader.string();
  group.energy_class = reader.string();
  group.coverage = reader.string();
  for (const std::string* text : {&group.group_start, &group.group_end, &group.signer_id,
                                  &group.energy_class, &group.coverage}) {
    if (!is_utf8(*text)) return fail(Reason::malformed, "a text of the group is not valid UTF-8");
  }
  const auto has_parent = reader.number<std::uint8_t>();
  if (has_parent > 1) return fail(Reason::malformed, "the byte before the parent is not 0 or 1");
  group.parent = has_parent ? std::optional(reader.array<sizeof(ReceiptHash)>()) : std::nullopt;
  const ByteView pq_key = reader.bytes(group.version == 3 ? kMlDsa65KeySize : 0);
  group.pq_key.assign(pq_key.begin(), pq_key.end());
  return {};
}

SignedMessage signed_message(const GroupReceipt& group, std::string_view payload) {
  return {.ed25519_key = group.signer_pubkey,
          .ml_dsa_key = group.pq_key,
          .message = bytes_of(payload),
          .ed25519_signature = group.sig,
          .ml_dsa_signature = group.pq_sig};
}

ReceiptHash link_hash(const GroupReceipt& group, std::string_view payload) {
  return hash::blake3_of({bytes_of(kLinkPrefix), bytes_of(payload), group.sig, group.pq_sig});
}

}  // namespace receipt

ReceiptHash link_hash(const GroupReceipt& group) {
  return receipt::link_hash(group, receipt::payload_of(group));
}

Result<PublicKey> claimed_signer(const GroupReceipt& group) {
  auto key = PublicKey::from_halves(group.signer_pubkey, group.pq_key);
  if (!key) {
    Reason& reason = key.error().reason;
    reason = reason == Reason::bad_key ? receipt::kFamily.bad_key : Reason::pq_malformed;
  }
  return key;
}

}  // namespace twinseal
