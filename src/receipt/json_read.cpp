// Reading receipts from JSON in any spelling, with the checks of their members in order.
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/decimal.hpp"
#include "base/fail.hpp"
#include "json/object.hpp"
#include "json/string.hpp"
#include "receipt/group.hpp"
#include "receipt/json_form.hpp"
#include "signed/members.hpp"

namespace twinseal::receipt {
namespace {

using Names = std::span<const std::string_view>;

// Every group has those up to "sig".
constexpr auto kGroupMembers = std::to_array<std::string_view>(
    {"kind", "track_alias", "group_id", "root_hash", "leaf_count", "joules_total", "group_start",
     "group_end", "signer_pubkey", "signer_id", "parent_receipt_hash", "sig", "sign_version",
     "class", "coverage", "pq_key", "pq_sig"});
constexpr Names kRequiredGroupMembers = Names(kGroupMembers).first(12);
constexpr auto kObjectMembers =
    std::to_array<std::string_view>({"kind", "track_alias", "group_id", "object_id", "content_hash",
                                     "joules_micro", "origin", "merkle_proof"});
constexpr auto kProofMembers =
    std::to_array<std::string_view>({"siblings", "direction_bits", "leaf_index"});

// Reads members that are known to be there, and keeps the first fault in their types.
class TypedMembers {
 public:
  explicit TypedMembers(const json::Object& object) : object_(object) {}

  [[nodiscard]] const Result<void>& result() const { return result_; }

  void read(std::string_view name, std::uint64_t& out) {
    const auto value = whole_number(object_.find(name)->value);
    out = value.value_or(0);
    if (!value) refuse(name, "a whole number in plain digits, from 0 to 2^64 - 1");
  }

  void read(std::string_view name, std::string& out) {
    const auto spelt = object_.find(name)->spelt_string();
    out = json::unescape(spelt.value_or(""));
    if (!spelt) refuse(name, "a string");
  }

  void read(std::string_view name, std::span<std::uint8_t> out) {
    if (result_) result_ = signed_item::read_hex_member(object_, name, out, Reason::malformed);
  }

  void read(std::string_view name, std::optional<ReceiptHash>& out) {
    if (object_.find(name)->value != "null") read(name, std::span<std::uint8_t>(out.emplace()));
  }

  void read(std::string_view name, std::vector<ReceiptHash>& out) {
    if (read_hashes(object_.find(name)->value, out)) return;
    refuse(name, "an array of 32-byte hashes in lowercase hex");
  }

 private:
  void refuse(std::string_view name, std::string_view type) {
    if (result_) result_ = fail(Reason::malformed, "the member \"{}\" is not {}", name, type);
  }

  const json::Object& object_;
  Result<void> result_;
};

Result<void> require_all(const json::Object& object, Names names, Reason otherwise) {
  for (const std::string_view name : names) {
    if (object.find(name) == nullptr) return fail(otherwise, "the member \"{}\" is missing", name);
  }
  return {};
}

Result<void> allow_only(const json::Object& object, Names names, Reason otherwise) {
  for (const json::Member& member : object.members()) {
    if (std::ranges::find(names, member.name) == names.end()) {
      return fail(otherwise, "the member {} does not belong in a receipt",
                  json::excerpt(json::unescape(member.name)));
    }
  }
  return {};
}

Result<void> require_exactly(const json::Object& object, Names names) {
  auto valid = require_all(object, names, Reason::malformed);
  return valid ? allow_only(object, names, Reason::malformed) : valid;
}

// WAI hybrid signatures, section 6.2.
Result<void> read_hybrid_members(const json::Object& object, GroupReceipt& group) {
  if (object.find("pq_key") == nullptr && object.find("pq_sig") == nullptr) return {};
  const json::Member* version = object.find("sign_version");
  if (version == nullptr || version->value != "3") {
    return fail(Reason::pq_malformed,
                R"(only a group whose "sign_version" is 3 has "pq_key" and "pq_sig")");
  }
  group.pq_key.resize(kMlDsa65KeySize);
  group.pq_sig.resize(kMlDsa65SignatureSize);
  auto read = signed_item::read_hex_member(object, "pq_key", group.pq_key, Reason::pq_malformed);
  if (!read) return read;
  return signed_item::read_hex_member(object, "pq_sig", group.pq_sig, Reason::pq_malformed);
}

Result<void> read_label(const json::Object& object, std::string_view name, std::string& out) {
  const json::Member* label = object.find(name);
  if (label == nullptr || !label->spelt_string()) {
    return fail(Reason::group_label_invalid, "the label \"{}\" is {}", name,
                label == nullptr ? "missing" : "not a string");
  }
  out = json::unescape(*label->spelt_string());
  return check_label(name, out);
}

Result<void> read_version_and_labels(const json::Object& object, GroupReceipt& group) {
  const json::Member* version = object.find("sign_version");
  if (version == nullptr) {
    group.version = 1;
    if (object.find("class") == nullptr && object.find("coverage") == nullptr) return {};
    return fail(Reason::group_label_invalid, R"(it has a label, but no "sign_version")");
  }
  group.version = group.pq_key.empty() ? 2 : 3;
  if (whole_number(version->value) != group.version) {
    return fail(Reason::group_label_invalid,
                R"("sign_version" must be 2, or else 3 in a group with "pq_key" and "pq_sig")");
  }
  auto read = read_label(object, "class", group.energy_class);
  return read ? read_label(object, "coverage", group.coverage) : read;
}

Result<GroupReceipt> read_group(const json::Object& object) {
  GroupReceipt group;
  auto valid = require_all(object, kRequiredGroupMembers, Reason::missing_required_field);
  if (valid) valid = read_hybrid_members(object, group);
  if (valid) valid = read_version_and_labels(object, group);
  if (valid) valid = allow_only(object, kGroupMembers, Reason::unknown_member);
  if (!valid) return pass_on(valid);

  TypedMembers members(object);
  members.read("track_alias", group.track_alias);
  members.read("group_id", group.group_id);
  members.read("root_hash", std::span(group.root_hash));
  members.read("leaf_count", group.leaf_count);
  members.read("joules_total", group.joules_total);
  members.read("group_start", group.group_start);
  members.read("group_end", group.group_end);
  members.read("signer_pubkey", std::span(group.signer_pubkey));
  members.read("signer_id", group.signer_id);
  members.read("parent_receipt_hash", group.parent);
  members.read("sig", std::span(group.sig));
  if (!members.result()) return pass_on(members.result());
  if (auto checked = check_members(group); !checked) return pass_on(checked);
  return group;
}

Result<ObjectReceipt> read_object(const json::Object& object) {
  if (auto valid = require_exactly(object, kObjectMembers); !valid) return pass_on(valid);
  const std::string_view nested = object.find("merkle_proof")->value;
  const auto proof =
      json::Object::parse(nested, nested.size(), Reason::malformed, json::Numbers::as_written);
  if (!proof) return fail(Reason::malformed, R"(the member "merkle_proof" is not an object)");
  if (auto valid = require_exactly(*proof, kProofMembers); !valid) return pass_on(valid);

  ObjectReceipt receipt;
  TypedMembers members(object);
  members.read("track_alias", receipt.track_alias);
  members.read("group_id", receipt.group_id);
  members.read("object_id", receipt.object_id);
  members.read("content_hash", std::span(receipt.content_hash));
  members.read("joules_micro", receipt.joules_micro);
  members.read("origin", receipt.origin);
  if (!members.result()) return pass_on(members.result());
  TypedMembers proof_members(*proof);
  proof_members.read("siblings", receipt.siblings);
  proof_members.read("direction_bits", receipt.direction_bits);
  proof_members.read("leaf_index", receipt.leaf_index);
  if (!proof_members.result()) return pass_on(proof_members.result());
  return receipt;
}

template <class Receipt>
AnyReceipt or_unreadable(Result<Receipt> read) {
  if (read) return std::move(*read);
  return UnreadableReceipt{std::move(read.error()), std::is_same_v<Receipt, GroupReceipt>};
}

}  // namespace

AnyReceipt read_json(std::string_view line, std::size_t max_size) {
  auto object = json::Object::parse(line, max_size, Reason::malformed, json::Numbers::as_written);
  if (!object) return UnreadableReceipt{std::move(object.error())};
  const json::Member* member = object->find("kind");
  const auto kind = member != nullptr ? member->spelt_string() : std::nullopt;
  if (kind == "group") return or_unreadable(read_group(*object));
  if (kind == "object") return or_unreadable(read_object(*object));
  return UnreadableReceipt{
      {Reason::malformed, R"(it is no receipt, whose member "kind" is "group" or "object")"}};
}

}  // namespace twinseal::receipt
