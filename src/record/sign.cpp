// Signing records: prepare, sign, and attach, which verifies first.
#include <algorithm>
#include <iterator>
#include <utility>

#include "base/fail.hpp"
#include "record/record.hpp"

namespace twinseal {

using signed_item::Draft;

struct PreparedRecord::Impl {
  Domain domain;
  Draft draft;

  PreparedRecord share() && { return PreparedRecord(std::make_shared<Impl>(std::move(*this))); }
};

namespace record {
namespace {

std::unexpected<Error> reserved(const Domain& domain) {
  return fail(Reason::reserved_domain,
              "the domain \"{}\" is reserved, as are \"file\" and all that begin with \"key-set\" "
              "or \"twinseal.\"",
              domain.name());
}

Result<Draft> prepare_unreserved(const PublicKey& signer, std::string_view json,
                                 const RecordOptions& options) {
  if (options.domain.reserved()) return reserved(options.domain);
  return prepare(signer, json, options.domain, options.max_size);
}

}  // namespace

Result<Draft> prepare(const PublicKey& signer, std::string_view json, const Domain& domain,
                      std::size_t max_size) {
  return Draft::prepare(kFamily, message_prefix(domain), signer, json, max_size);
}

Result<PreparedRecord> share(Result<Draft> draft, const Domain& domain) {
  if (!draft) return pass_on(draft);
  return PreparedRecord::Impl{.domain = domain, .draft = std::move(*draft)}.share();
}

}  // namespace record

Result<PreparedRecord> PreparedRecord::prepare(const PublicKey& signer, std::string_view json,
                                               const RecordOptions& options) {
  return record::share(record::prepare_unreserved(signer, json, options), options.domain);
}

Result<PreparedRecord> PreparedRecord::parse(std::string_view message, std::size_t max_size) {
  using record::kFamily;
  const std::size_t opening = record::kMessageOpening.size();
  const std::size_t separator = message.find(record::kMessageSeparator);
  if (!message.starts_with(record::kMessageOpening) || separator == std::string_view::npos) {
    return fail(
        kFamily.malformed,
        "this is no prepared record, which begins with \"wai:\", a domain and the byte 0x01");
  }
  const auto domain = Domain::parse(message.substr(opening, separator - opening));
  if (!domain) return fail(kFamily.malformed, "{}", domain.error().message);
  const bool of_file = domain->name() == record::file_domain().name();
  if (domain->reserved() && !of_file) return record::reserved(*domain);

  auto draft = Draft::parse(kFamily, record::message_prefix(*domain), message, max_size);
  if (draft && of_file) {
    const auto statement = FileStatement::parse(draft->content());
    if (!statement) return pass_on(statement);
  }
  return record::share(std::move(draft), *domain);
}

std::string_view PreparedRecord::message() const noexcept { return impl_->draft.message(); }
const Domain& PreparedRecord::domain() const noexcept { return impl_->domain; }
const PublicKey& PreparedRecord::signer() const noexcept { return impl_->draft.signer(); }
std::string PreparedRecord::content() const { return impl_->draft.content(); }

Result<std::string> PreparedRecord::attach(ByteView signature) const {
  return impl_->draft.attach(signature);
}

Result<std::string> sign_record(const SecretKey& key, std::string_view json,
                                const RecordOptions& options) {
  return std::move(sign_records(key, {&json, 1}, options).front());
}

std::vector<Result<std::string>> sign_records(const SecretKey& key,
                                              std::span<const std::string_view> jsons,
                                              const RecordOptions& options) {
  std::vector<Result<std::string>> results;
  results.reserve(jsons.size());
  std::vector<Result<Draft>> batch;
  for (const std::string_view& json : jsons) {
    batch.push_back(record::prepare_unreserved(key.public_key(), json, options));
    if (batch.size() < signed_item::kBatchSize && &json != &jsons.back()) continue;
    std::ranges::move(Draft::sign(key, batch, options.signing), std::back_inserter(results));
    batch.clear();
  }
  return results;
}

}  // namespace twinseal
