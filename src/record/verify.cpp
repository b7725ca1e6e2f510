// Verifying records (WAI hybrid signatures, section 3.4).
#include <utility>

#include "base/fail.hpp"
#include "json/object.hpp"
#include "record/record.hpp"
#include "signed/members.hpp"
#include "signed/signatures.hpp"
#include "signed/trust.hpp"

namespace twinseal {
namespace record {
namespace {

// A record is any object, so its `issued_at` may be anything. Only a time counts.
std::optional<Time> stated_time(const json::Object& record) {
  const json::Member* member = record.find("issued_at");
  const auto spelt = member != nullptr ? member->spelt_string() : std::nullopt;
  if (!spelt) return std::nullopt;
  const auto time = parse_time(*spelt);
  return time ? std::optional(*time) : std::nullopt;
}

Result<json::Object> read_members(std::string_view json, std::size_t max_size,
                                  signed_item::Signatures& signatures) {
  auto object = json::Object::parse(json, max_size, kFamily.malformed);
  if (!object) return object;
  auto read = signed_item::read_hybrid_members(*object, kFamily, signatures);
  if (read) read = signed_item::read_classical_members(*object, kFamily, signatures);
  if (!read) return pass_on(read);
  return object;
}

}  // namespace

Rules::Rules(const Trust& trust, const Policy& policy, const Domain& domain)
    : trust_(trust),
      max_size_(policy.max_size),
      at_(signed_item::time_of(policy)),
      prefix_(message_prefix(domain)),
      of_files_(domain.name() == file_domain().name()) {}

Result<Rules::Body> Rules::read(std::string_view json, signed_item::Envelope& out) const {
  const auto object = read_members(json, max_size_, out.signatures);
  if (!object) return pass_on(object);
  out.message = prefix_;
  signed_item::append_signed_part(out.message, *object);
  return Body{.content = signed_item::content_of(*object, kFamily),
              .time = stated_time(*object).value_or(at_)};
}

Checked<VerifiedRecord> Rules::conclude(Body body, const signed_item::Signer& signer) const {
  if (of_files_) {
    auto statement = FileStatement::parse(body.content);
    if (!statement) return signed_item::refused(std::move(statement.error()));
  }
  auto key = trust_.impl().confirm(signer, body.time);
  if (!key) return pass_on(key);
  return VerifiedRecord{.content = std::move(body.content), .signer = std::move(*key)};
}

}  // namespace record

Checked<VerifiedRecord> verify_record(std::string_view json, const Trust& trust,
                                      const Policy& policy, const Domain& domain) {
  return std::move(verify_records({&json, 1}, trust, policy, domain).front());
}

std::vector<Checked<VerifiedRecord>> verify_records(std::span<const std::string_view> jsons,
                                                    const Trust& trust, const Policy& policy,
                                                    const Domain& domain) {
  const record::Rules rules(trust, policy, domain);
  return signed_item::BatchCheck(record::kFamily, policy, rules).run(jsons);
}

Result<UnverifiedRecord> read_unverified_record(std::string_view json, std::size_t max_size) {
  signed_item::Signatures signatures;
  const auto object = record::read_members(json, max_size, signatures);
  if (!object) return pass_on(object);
  auto signer = signed_item::read_signer(*object, record::kFamily);
  if (!signer) return pass_on(signer);
  return UnverifiedRecord{.content = signed_item::content_of(*object, record::kFamily),
                          .claimed_signer = std::move(*signer)};
}

}  // namespace twinseal
