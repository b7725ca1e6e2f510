// The members of a file signature.
#include <algorithm>
#include <array>
#include <limits>

#include "base/decimal.hpp"
#include "base/fail.hpp"
#include "json/object.hpp"
#include "json/string.hpp"
#include "record/record.hpp"
#include "signed/members.hpp"

namespace twinseal {
namespace {

using signed_item::text_member;

constexpr Reason kMalformed = record::kFamily.malformed;
constexpr std::array<std::string_view, 5> kMembers = {"comment", "issued_at", "name", "sha512",
                                                      "size"};

std::unexpected<Error> needs(std::string_view member, std::string_view form) {
  return fail(kMalformed, "a file signature needs the member \"{}\" as {}", member, form);
}

}  // namespace

Result<FileStatement> FileStatement::parse(std::string_view content) {
  const auto object =
      json::Object::parse(content, std::numeric_limits<std::size_t>::max(), kMalformed);
  if (!object) return pass_on(object);
  for (const json::Member& member : object->members()) {
    if (std::ranges::find(kMembers, member.name) == kMembers.end()) {
      return fail(kMalformed, "a file signature has no member {}",
                  json::excerpt(json::unescape(member.name)));
    }
  }

  auto name = text_member(*object, "name");
  if (!name || name->contains('/')) return needs("name", "a string without a slash");
  const auto size = whole_number(object->value_of("size"));
  if (!size) return needs("size", "a whole number of bytes");
  Sha512Digest sha512{};
  const auto read = signed_item::read_hex_member(*object, "sha512", sha512, kMalformed);
  if (!read) return pass_on(read);
  const auto issued_at = parse_time(text_member(*object, "issued_at").value_or(""));
  if (!issued_at) return needs("issued_at", "a time of the form YYYY-MM-DDTHH:MM:SSZ");
  auto comment = text_member(*object, "comment");
  if (!comment && object->find("comment") != nullptr)
    return needs("comment", "a string, or not at all");

  return FileStatement{.name = std::move(*name),
                       .size = *size,
                       .sha512 = sha512,
                       .issued_at = *issued_at,
                       .comment = std::move(comment)};
}

Result<std::string> record::to_json(const FileStatement& statement) {
  const auto name = json_string(statement.name);
  if (!name) return fail(Reason::invalid_argument, "the file's name {}", name.error().message);
  const auto comment = json_string(statement.comment.value_or(""));
  if (!comment) return fail(Reason::invalid_argument, "the comment {}", comment.error().message);
  const auto issued_at = format_time(statement.issued_at);
  if (!issued_at) return fail(Reason::invalid_argument, "{}", issued_at.error().message);
  return fmt::format(R"({{{}"issued_at":"{}","name":{},"sha512":"{}","size":{}}})",
                     statement.comment ? fmt::format(R"("comment":{},)", *comment) : "", *issued_at,
                     *name, to_hex(statement.sha512), statement.size);
}

}  // namespace twinseal
