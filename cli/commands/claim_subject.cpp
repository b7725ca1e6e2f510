// From what a person names to the hash that a claim is about.
#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include <twinseal/receipt.hpp>
#include <twinseal/text.hpp>

#include "commands/claim.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

Failure ambiguous(const InputFile& input, std::string_view type) {
  return Failure(
      fmt::format("{} holds more than one {}", input.name(), type),
      fmt::format("give one by itself, or its link hash with --subject-type {} --subject "
                  "HASH",
                  type));
}

ClaimHash hash_of_group(InputFile& input, std::size_t max_size) {
  ReceiptReader reader(input, max_size);
  std::optional<ClaimHash> hash;
  for (auto items = must(reader.next()); !items.empty(); items = must(reader.next())) {
    for (const ReceiptItem& item : items) {
      if (const auto* bad = std::get_if<UnreadableReceipt>(&item.receipt)) {
        throw Failure(fmt::format("{}:{}: {}", input.name(), item.place, bad->error.message));
      }
      if (const auto* group = std::get_if<GroupReceipt>(&item.receipt)) {
        if (hash) throw ambiguous(input, "group");
        hash = link_hash(*group);
      }
    }
  }
  if (!hash) throw Failure(input.name() + " holds no group");
  return *hash;
}

ClaimHash hash_of_claim(InputFile& input, std::size_t max_size) {
  const Document document = read_document(input, max_size);
  if (looks_like_json_lines(document.text)) throw ambiguous(input, "claim");
  if (document.too_long) throw Failure(input.name() + ": " + too_long_error(max_size).message);
  if (document.text.empty()) throw Failure(input.name() + " is empty");
  return must(read_unverified_claim(document.text, max_size), input.name()).link_hash;
}

}  // namespace

ClaimSubject find_subject(const SubjectOptions& options, const std::string& statements,
                          std::size_t max_record_size) {
  if (options.hash) {
    return {must(parse_subject_type(options.type)),
            must(parse_typed_hash(*options.hash), "--subject")};
  }
  const auto& path = options.object  ? options.object
                     : options.group ? options.group
                                     : options.claim;
  if (!path) {
    throw Failure("say what the claim is about, with --object, --group, --claim or --subject");
  }
  if (*path == kStandardStream && statements == kStandardStream) {
    throw Failure("the subject and the statement cannot both be standard input");
  }
  InputFile input = open_input(*path);
  if (options.object) return {SubjectType::object, must(content_hash(input))};
  if (options.group) return {SubjectType::group, hash_of_group(input, max_record_size)};
  return {SubjectType::claim, hash_of_claim(input, max_record_size)};
}

}  // namespace twinseal::cli
