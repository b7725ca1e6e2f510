#include "claim/format.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.hpp"
#include "hash/blake3.hpp"
#include "json/string.hpp"
#include "signed/members.hpp"

namespace twinseal {
namespace claim {
namespace {

using signed_item::text_member;

constexpr std::string_view kLinkPrefix = "moq-jwp:claim-link\x01";
constexpr std::string_view kParent = "parent_receipt_hash";
constexpr std::array<std::string_view, 7> kContentMembers = {
    "kind", "subject_type", "subject", "statement", "issued_at", "signer_id", kParent};
constexpr std::array<std::string_view, 2> kClassicalMembers = {kFamily.key_member, "sig"};
constexpr std::array<std::string_view, 3> kSubjectTypes = {"object", "group", "claim"};

Result<SubjectType> subject_type_of(const json::Object& object) {
  if (const auto name = text_member(object, "subject_type")) return parse_subject_type(*name);
  return fail(Reason::subject_type_unknown,
              R"(the member "subject_type" is missing, or is not a string)");
}

// The kind and the subject's type come first, since they say what the other members mean.
Result<json::Object> admit(std::string_view json, std::size_t max_size) {
  auto object = json::Object::parse(json, max_size, kFamily.malformed);
  if (!object) return object;
  if (text_member(*object, "kind") != "claim") {
    return fail(kFamily.malformed, R"(it is no claim: its member "kind" is not "claim")");
  }
  if (const auto type = subject_type_of(*object); !type) return pass_on(type);
  return object;
}

Result<void> check_none_unknown(const json::Object& object) {
  const auto signature_members = signed_item::signature_members(kFamily);
  for (const json::Member& member : object.members()) {
    if (std::ranges::count(kContentMembers, member.name) == 0 &&
        std::ranges::count(signature_members, member.name) == 0) {
      return fail(Reason::unknown_member, "a claim has no member {}",
                  json::excerpt(json::unescape(member.name)));
    }
  }
  return {};
}

Result<void> check_present(const json::Object& object, std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    if (object.find(name) == nullptr) {
      return fail(Reason::missing_required_field, "the member \"{}\" is missing", name);
    }
  }
  return {};
}

Result<void> check_content_members(const json::Object& object) {
  if (auto known = check_none_unknown(object); !known) return known;
  return check_present(object, kContentMembers);
}

std::unexpected<Error> is_not(std::string_view name, std::string_view form) {
  return fail(kFamily.malformed, "the member \"{}\" is not {}", name, form);
}

// Every one of `kContentMembers` is there.
Result<Claim> decode(const json::Object& object) {
  const auto type = subject_type_of(object);
  if (!type) return pass_on(type);
  ClaimHash subject{};
  const auto read = signed_item::read_hex_member(object, "subject", subject, kFamily.malformed);
  if (!read) return pass_on(read);
  const std::string_view statement = object.find("statement")->value;
  if (!statement.starts_with('{')) return is_not("statement", "an object");
  const auto issued_at = parse_time(text_member(object, "issued_at").value_or(""));
  if (!issued_at) return is_not("issued_at", "a time of the form YYYY-MM-DDTHH:MM:SSZ");
  auto signer_id = text_member(object, "signer_id");
  if (!signer_id) return is_not("signer_id", "a string");
  std::optional<ClaimHash> parent;
  if (object.find(kParent)->value != "null" &&
      !signed_item::read_hex_member(object, kParent, parent.emplace(), kFamily.malformed)) {
    return is_not(kParent, "null, or 32 bytes in lowercase hex");
  }
  return Claim{.subject_type = *type,
               .subject = subject,
               .statement = std::string(statement),
               .issued_at = *issued_at,
               .signer_id = std::move(*signer_id),
               .parent = parent};
}

}  // namespace

ClaimHash link_hash(std::string_view canonical) {
  return hash::blake3_of({bytes_of(kLinkPrefix), bytes_of(canonical)});
}

Result<Parsed> read(std::string_view json, std::size_t max_size,
                    signed_item::Signatures& signatures) {
  auto object = admit(json, max_size);
  if (!object) return pass_on(object);
  auto checked = signed_item::read_hybrid_members(*object, kFamily, signatures);
  if (checked) checked = check_content_members(*object);
  if (checked) checked = check_present(*object, kClassicalMembers);
  if (checked) checked = signed_item::read_classical_members(*object, kFamily, signatures);
  if (!checked) return pass_on(checked);
  auto claim = decode(*object);
  if (!claim) return pass_on(claim);
  return Parsed{.object = std::move(*object), .claim = std::move(*claim)};
}

Result<Claim> read_content(std::string_view content, std::size_t max_size) {
  const auto object = admit(content, max_size);
  if (!object) return pass_on(object);
  if (const auto checked = check_content_members(*object); !checked) return pass_on(checked);
  return decode(*object);
}

Result<std::string> write_content(const Claim& claim, std::size_t max_size) {
  // Parsed by itself, so that it cannot close its own braces and add members to the claim.
  const auto statement = json::Object::parse(claim.statement, max_size, kFamily.malformed);
  if (!statement) return pass_on(statement);
  const auto signer_id = json_string(claim.signer_id);
  if (!signer_id) {
    return fail(Reason::invalid_argument, "the signer's id {}", signer_id.error().message);
  }
  const auto issued_at = format_time(claim.issued_at);
  if (!issued_at) return fail(Reason::invalid_argument, "{}", issued_at.error().message);
  const std::string_view type = name_of(claim.subject_type);
  if (type.empty()) return fail(Reason::invalid_argument, "the subject's type is unknown");
  return fmt::format(R"({{"issued_at":"{}","kind":"claim","{}":{},"signer_id":{},"statement":{},)"
                     R"("subject":"{}","subject_type":"{}"}})",
                     *issued_at, kParent, claim.parent ? '"' + to_hex(*claim.parent) + '"' : "null",
                     *signer_id, statement->text(), to_hex(claim.subject), type);
}

}  // namespace claim

std::string_view name_of(SubjectType type) noexcept {
  const std::size_t index = std::to_underlying(type);
  return index < claim::kSubjectTypes.size() ? claim::kSubjectTypes[index] : std::string_view();
}

Result<SubjectType> parse_subject_type(std::string_view name) {
  for (const SubjectType type : {SubjectType::object, SubjectType::group, SubjectType::claim}) {
    if (name == name_of(type)) return type;
  }
  return fail(Reason::subject_type_unknown,
              R"(the subject type {} is none of "object", "group" and "claim")",
              json::excerpt(name));
}

}  // namespace twinseal
