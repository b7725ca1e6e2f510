#include "prepared.hpp"

#include <algorithm>
#include <array>

#include <twinseal/claim.hpp>
#include <twinseal/key_log.hpp>
#include <twinseal/receipt_issue.hpp>
#include <twinseal/record.hpp>
#include <twinseal/text.hpp>

#include "commands/receipt/shared.hpp"
#include "failure.hpp"
#include "input.hpp"
#include "key_logs.hpp"

namespace twinseal::cli {
namespace {

Description of_family(std::string_view family) { return Description().add_text("family", family); }

Result<Prepared> parse_record(std::string_view contents, std::size_t max_size) {
  const auto record = PreparedRecord::parse(trimmed(contents), max_size);
  if (!record) return std::unexpected(record.error());
  return Prepared{
      .message = std::string(record->message()),
      .signer = record->signer(),
      .description = of_family("record")
                         .add_text("domain", record->domain().name())
                         .add_key("signer", record->signer())
                         .add_json("content", record->content()),
      .attach = [record = *record](ByteView signature) { return record.attach(signature); }};
}

Result<Prepared> parse_claim(std::string_view contents, std::size_t max_size) {
  const auto claim = PreparedClaim::parse(trimmed(contents), max_size);
  if (!claim) return std::unexpected(claim.error());
  return Prepared{
      .message = std::string(claim->message()),
      .signer = claim->signer(),
      .description =
          of_family("claim").add_key("signer", claim->signer()).add_claim(claim->claim()),
      .attach = [claim = *claim](ByteView signature) -> Result<std::string> {
        auto issued = claim.attach(signature);
        if (!issued) return std::unexpected(issued.error());
        return std::move(issued->json);
      }};
}

Result<Prepared> parse_group(std::string_view contents, std::size_t /*max_size*/) {
  const auto group = read_group_message(bytes_of(contents));
  if (!group) return std::unexpected(group.error());
  const PublicKey signer = must(claimed_signer(*group));
  return Prepared{.message = std::string(contents),
                  .signer = signer,
                  .description = of_family("group").add_all(describe_group(*group, signer)),
                  .attach = [](ByteView /*signature*/) -> Result<std::string> {
                    return std::unexpected(
                        Error{Reason::invalid_argument,
                              "a group needs its objects too: use \"twinseal receipt attach\""});
                  }};
}

Result<Prepared> parse_revision(std::string_view contents, std::size_t max_size) {
  const auto revision = PreparedRevision::parse(trimmed(contents), max_size);
  if (!revision) return std::unexpected(revision.error());
  return Prepared{
      .message = std::string(revision->message()),
      .signer = revision->signer(),
      .description = of_family("key_log").add_all(describe_revision(revision->revision())),
      .attach = [revision = *revision](ByteView signature) { return revision.attach(signature); }};
}

struct Family {
  std::string_view opening;
  // A family whose message is text trims it first.
  Result<Prepared> (*parse)(std::string_view contents, std::size_t max_size);
};

// The first whose opening fits is taken.
constexpr std::array kFamilies = {
    Family{"moq-jwp:claim\x01", parse_claim},
    Family{"moq-jwp:group-sign", parse_group},
    Family{kRevisionPrefix, parse_revision},
    Family{"wai:", parse_record},
};

const Family* family_of(std::string_view contents) {
  const auto* const found = std::ranges::find_if(kFamilies, [&](const Family& family) {
    return trimmed(contents).starts_with(family.opening);
  });
  return found == kFamilies.end() ? nullptr : found;
}

}  // namespace

bool looks_prepared(std::string_view contents) { return family_of(contents) != nullptr; }

Result<Prepared> parse_prepared(std::string_view contents, std::size_t max_size) {
  if (const Family* const family = family_of(contents)) return family->parse(contents, max_size);
  return std::unexpected(
      Error{Reason::malformed,
            R"(this is no prepared message, which begins with "wai:" or "moq-jwp:" and a domain)"});
}

Prepared read_prepared(InputFile& input, std::size_t max_size) {
  const std::string contents = read_only_item(input, max_size);
  auto prepared = parse_prepared(contents, max_size);
  if (!prepared) throw item_failure(input.name(), prepared.error(), encoding_hint(contents));
  return std::move(*prepared);
}

}  // namespace twinseal::cli
