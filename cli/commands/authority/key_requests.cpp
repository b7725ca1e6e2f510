// What a participant makes, on its own machine, for a registry's administrator.
#include <fmt/core.h>

#include "commands/authority/files.hpp"
#include "commands/authority/typed.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

void fill_new_record(settle::KeyRecord& record, const NewRecordOptions& options,
                     const settle::SuiteKey& key) {
  record.key_id = options.deployment + '/' + options.name;
  record.suite = key.suite();
  record.public_key.assign(key.bytes().begin(), key.bytes().end());
  set_validity(record, options.validity, seconds_now());
  if (options.binding) record.dekyx_binding = options.binding;
}

}  // namespace

ExitStatus run(const RegistryRequestOptions& options) {
  const NewRecordOptions& fields = options.record;
  Output output(fields.output, sources(fields.key, inputs({options.sealing_key})));
  const bool vouching = options.sealing_key.has_value();
  const settle::Purpose purpose = typed_purpose(
      options.purpose.value_or(vouching ? "Transport" : kDefaultPurpose), "--purpose");
  const auto key = load_secret<settle::SigningKey>(fields.key);

  settle::Enrolment enrolment{
      .network = options.network,
      .deployment = fields.deployment,
      .record = {.participant_id = options.participant, .purpose = purpose}};
  fill_new_record(enrolment.record, fields,
                  vouching ? load_suite_key(*options.sealing_key) : key.public_key());
  enrolment.prover = vouching ? options.voucher : enrolment.record.key_id;
  must(enrolment.sign(key, signing_mode(fields.deterministic)));
  output.finish_json_line(must(enrolment.json()));
  return ExitStatus::success;
}

ExitStatus run(const RegistrySuccessorOptions& options) {
  const NewRecordOptions& fields = options.record;
  Output output(fields.output, sources(options.old_key, sources(fields.key, {options.old_record})));
  const WholeFile file = read_form(options.old_record, settle::kMaxKeyRecordSize);
  const settle::KeyRecord old = file.setting(parse_key_record(file));
  const auto old_key = load_secret<settle::SigningKey>(options.old_key);
  const auto new_key = load_secret<settle::SigningKey>(fields.key);

  settle::KeyRecord record{.participant_id = old.participant_id,
                           .key_version = old.key_version + 1,
                           .purpose = old.purpose,
                           .dekyx_binding = old.dekyx_binding};
  fill_new_record(record, fields, new_key.public_key());
  if (!fields.validity.not_after && record.not_after > old.not_after) {
    throw Failure(fmt::format("the old key ends at {}, so say when its successor does",
                              settle::time_text(old.not_after)),
                  "give --not-after, such as +365d");
  }
  record = must(
      settle::sign_rotation(old, old_key, record, new_key, signing_mode(fields.deterministic)));
  output.finish_json_line(must(record.json()));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
