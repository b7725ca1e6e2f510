// Signing and verifying records.
#include <algorithm>
#include <memory>
#include <vector>

#include "c_api/arguments.hpp"

using namespace twinseal;
using namespace twinseal::c_api;

namespace {

Domain read_domain(const char* name) {
  return name != nullptr ? must(Domain::parse(name)) : Domain();
}

std::size_t read_max_size(std::size_t size) { return size != 0 ? size : kDefaultMaxRecordSize; }

std::optional<Time> read_time(const std::int64_t* seconds) {
  if (seconds == nullptr) return std::nullopt;
  const Time time{std::chrono::seconds(*seconds)};
  must(format_time(time));  // Refuses milliseconds, among other times that no record can state.
  return time;
}

RecordOptions read_record_options(const twinseal_record_options* options) {
  const auto given =
      read_options(options, TWINSEAL_END_OF(twinseal_record_options, max_size), "options");
  return {.domain = read_domain(given.domain),
          .signing = read_signing(given.signing),
          .max_size = read_max_size(given.max_size)};
}

std::vector<Checked<VerifiedRecord>> verify_under(const twinseal_policy* policy, const Trust& trust,
                                                  std::span<const std::string_view> jsons) {
  const auto given = read_options(policy, TWINSEAL_END_OF(twinseal_policy, at), "policy");
  const Policy wanted = {.require_hybrid = given.require_hybrid != 0,
                         .max_size = read_max_size(given.max_size),
                         .verifier = read_verifier(given.verifier),
                         .at = read_time(given.at)};
  return verify_records(jsons, trust, wanted, read_domain(given.domain));
}

}  // namespace

bool twinseal_sign_record(const twinseal_secret_key* key, twinseal_bytes json,
                          const twinseal_record_options* options, twinseal_buffer** out,
                          twinseal_status* status) {
  return create(out, status, [&] {
    return must(sign_record(required(key, "key")->value, text_of(read_bytes(json, "json")),
                            read_record_options(options)));
  });
}

bool twinseal_prepare_record(const twinseal_public_key* signer, twinseal_bytes json,
                             const twinseal_record_options* options, twinseal_prepared_record** out,
                             twinseal_status* status) {
  return create(out, status, [&] {
    return must(PreparedRecord::prepare(required(signer, "signer")->value,
                                        text_of(read_bytes(json, "json")),
                                        read_record_options(options)));
  });
}

bool twinseal_prepared_record_parse(twinseal_bytes message, size_t max_size,
                                    twinseal_prepared_record** out, twinseal_status* status) {
  return create(out, status, [&] {
    return must(
        PreparedRecord::parse(text_of(read_bytes(message, "message")), read_max_size(max_size)));
  });
}

twinseal_bytes twinseal_prepared_record_message(const twinseal_prepared_record* prepared) {
  return prepared != nullptr ? lend(prepared->value.message()) : twinseal_bytes{};
}

const char* twinseal_prepared_record_domain(const twinseal_prepared_record* prepared) {
  return prepared != nullptr ? prepared->value.domain().name().c_str() : nullptr;
}

twinseal_bytes twinseal_prepared_record_content(const twinseal_prepared_record* prepared) {
  return prepared != nullptr ? lend(prepared->content) : twinseal_bytes{};
}

bool twinseal_prepared_record_sign(const twinseal_prepared_record* prepared,
                                   const twinseal_secret_key* key, twinseal_signing signing,
                                   twinseal_buffer** out, twinseal_status* status) {
  return create(out, status, [&] {
    const PreparedRecord& request = required(prepared, "prepared")->value;
    const SecretKey& signer = required(key, "key")->value;
    if (signer.public_key() != request.signer()) {
      bad_argument("the record was prepared for the key {}, and this is {}",
                   request.signer().fingerprint(), signer.public_key().fingerprint());
    }
    return must(signer.sign(bytes_of(request.message()), {.signing = read_signing(signing)}));
  });
}

bool twinseal_prepared_record_attach(const twinseal_prepared_record* prepared,
                                     twinseal_bytes signature, twinseal_buffer** out,
                                     twinseal_status* status) {
  return create(out, status, [&] {
    return must(required(prepared, "prepared")->value.attach(read_bytes(signature, "signature")));
  });
}

void twinseal_prepared_record_free(twinseal_prepared_record* prepared) { delete prepared; }

bool twinseal_verify_record(const twinseal_trust* trust, twinseal_bytes json,
                            const twinseal_policy* policy, twinseal_record** out,
                            twinseal_status* status) {
  return twinseal_verify_record_batch(trust, &json, 1, policy, out, status);
}

bool twinseal_verify_record_batch(const twinseal_trust* trust, const twinseal_bytes* jsons,
                                  size_t count, const twinseal_policy* policy,
                                  twinseal_record** out, twinseal_status* statuses) {
  const auto outputs = optional_array(out, count);
  std::ranges::fill(outputs, nullptr);
  Verdicts verdicts(statuses, count);
  return verdicts.run([&] {
    const auto items = read_array(jsons, count, "jsons");
    std::vector<std::string_view> texts;
    std::vector<std::size_t> places;
    texts.reserve(count);
    places.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (const auto json = view_of(items[i], "json")) {
        texts.push_back(text_of(*json));
        places.push_back(i);
      } else {
        verdicts.skip(i, json.error());
      }
    }

    auto outcomes = verify_under(policy, required(trust, "trust")->value, texts);
    std::vector<std::unique_ptr<twinseal_record>> records(outputs.size());
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (!outcomes[i]) {
        verdicts.reject(places[i], outcomes[i].error());
        continue;
      }
      verdicts.accept(places[i]);
      if (records.empty()) continue;
      records[places[i]] = std::make_unique<twinseal_record>(twinseal_record{
          .content = std::move(outcomes[i]->content), .signer = {std::move(outcomes[i]->signer)}});
    }
    // Only now, when nothing more can fail, does the caller get any of them.
    std::ranges::transform(records, outputs.begin(), [](auto& record) { return record.release(); });
  });
}

twinseal_bytes twinseal_record_content(const twinseal_record* record) {
  return record != nullptr ? lend(record->content) : twinseal_bytes{};
}

const twinseal_public_key* twinseal_record_signer(const twinseal_record* record) {
  return record != nullptr ? &record->signer : nullptr;
}

void twinseal_record_free(twinseal_record* record) { delete record; }
