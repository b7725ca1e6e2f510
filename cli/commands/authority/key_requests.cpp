// What a participant makes, on its own machine, for a registry's administrator.
#include <fmt/core.h>

#include <twinseal/settle/signature.hpp>
#include <twinseal/text.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/files.hpp"
#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "input.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

constexpr settle::Purpose kProofPurpose = settle::Purpose::key_rotation;

// A key that signs a request or a rotation, here or elsewhere.
class Prover {
 public:
  // Its secret key is loaded when it is first needed.
  Prover(const ProverOptions& options, std::optional<settle::SuiteKey> known)
      : options_(&options), public_key_(std::move(known)) {}

  const settle::SuiteKey& public_key() {
    return public_key_ ? *public_key_ : secret_key().public_key();
  }

  // Writes the message, if this key is to sign it elsewhere.
  void prepare(ByteView message, const std::vector<std::string>& sources) {
    if (!options_->prepare) return;
    const settle::Suite suite = public_key().suite();
    if (!must(settle::find_suite(suite)).signs()) {
      throw Failure(fmt::format("a key of the suite {} cannot sign", name_of(suite)),
                    "to enrol a sealing key, give it as --sealing-key");
    }
    Output output(*options_->prepare, sources);
    output.expect_binary("the message");
    output.finish(text_of(message));
    print_note(fmt::format("{} is for the key {}", printable(*options_->prepare),
                           public_key().fingerprint()));
    print_signing_note(kProofPurpose, suite);
  }

  // One that was made elsewhere is verified first.
  Bytes signature_of(ByteView message, bool deterministic) {
    if (!options_->signature) {
      return must(secret_key().sign(kProofPurpose, message, signing_mode(deterministic)));
    }
    const WholeFile file =
        read_whole(*options_->signature, kMaxSuiteSignatureSize, ExitStatus::refused);
    const ByteView signature = bytes_of(file.contents);
    const auto holds = settle::verify_signature(public_key(), kProofPurpose, message, signature);
    if (!holds) {
      throw item_failure(file.name, holds.error(), "the other flags must be as they were at first");
    }
    return {signature.begin(), signature.end()};
  }

 private:
  const settle::SigningKey& secret_key() {
    if (secret_key_) return *secret_key_;
    const auto& key = secret_key_.emplace(load_secret<settle::SigningKey>(options_->key));
    if (public_key_ && *public_key_ != key.public_key()) {
      throw Failure(fmt::format("{} is not the key of the record, which is {}",
                                printable(options_->key.path), public_key_->fingerprint()));
    }
    return key;
  }

  const ProverOptions* options_;
  std::optional<settle::SuiteKey> public_key_;
  std::optional<settle::SigningKey> secret_key_;
};

bool signs_elsewhere(const ProverOptions& options) { return options.prepare || options.signature; }

std::vector<std::string> sources_of(const ProverOptions& options, std::vector<std::string> more) {
  more = inputs({options.signature}, std::move(more));
  return options.key.path.empty() ? more : sources(options.key, std::move(more));
}

Prover new_prover(const NewRecordOptions& options) {
  if (!options.public_key) return {options.prover, std::nullopt};
  return {options.prover, load_suite_key(*options.public_key)};
}

void check_new_prover(const NewRecordOptions& options) {
  if (!options.prover.key.path.empty() || signs_elsewhere(options.prover)) return;
  throw Failure("the key must sign, with -k KEY, or with -p PUB and --prepare and then --sig");
}

// Two runs must arrive at the same bytes.
void check_fixed_times(const ValidityOptions& validity) {
  const auto is_span = [](const std::optional<std::string>& time) {
    return time && trimmed(*time).starts_with('+');
  };
  if (validity.not_before && !is_span(validity.not_before) && !is_span(validity.not_after)) return;
  throw Failure("the times are signed, so preparing and attaching both need the same --not-before",
                "give it, and any --not-after, as a date or a time, and not as a span from now");
}

void check_two_files(const std::optional<std::string>& one,
                     const std::optional<std::string>& other) {
  if (!one || !other || resolved_path(*one) != resolved_path(*other)) return;
  throw Failure("the two keys sign different bytes, so --prepare and --old-prepare need two files");
}

void fill_new_record(settle::KeyRecord& record, const NewRecordOptions& options,
                     const settle::SuiteKey& key) {
  record.key_id = options.deployment + '/' + options.name;
  record.suite = key.suite();
  record.public_key.assign(key.bytes().begin(), key.bytes().end());
  set_validity(record, options.validity, seconds_now());
  if (options.binding) record.dekyx_binding = options.binding;
}

settle::KeyRecord successor_of(const settle::KeyRecord& old, const NewRecordOptions& options,
                               const settle::SuiteKey& key) {
  settle::KeyRecord record{.participant_id = old.participant_id,
                           .key_version = old.key_version + 1,
                           .purpose = old.purpose,
                           .dekyx_binding = old.dekyx_binding};
  fill_new_record(record, options, key);
  if (!options.validity.not_after && record.not_after > old.not_after) {
    throw Failure(fmt::format("the old key ends at {}, so say when its successor does",
                              settle::time_text(old.not_after)),
                  "give --not-after, such as +365d");
  }
  return record;
}

}  // namespace

ExitStatus run(const RegistryRequestOptions& options) {
  const NewRecordOptions& fields = options.record;
  check_new_prover(fields);
  if (signs_elsewhere(fields.prover)) check_fixed_times(fields.validity);
  const auto read = sources_of(fields.prover, inputs({options.sealing_key, fields.public_key}));
  Output output(fields.output, read);
  const bool vouching = options.sealing_key.has_value();
  const settle::Purpose purpose = typed_purpose(
      options.purpose.value_or(vouching ? "Transport" : kDefaultPurpose), "--purpose");
  Prover prover = new_prover(fields);

  settle::Enrolment enrolment{
      .network = options.network,
      .deployment = fields.deployment,
      .record = {.participant_id = options.participant, .purpose = purpose}};
  fill_new_record(enrolment.record, fields,
                  vouching ? load_suite_key(*options.sealing_key) : prover.public_key());
  enrolment.prover = vouching ? options.voucher : enrolment.record.key_id;
  if (vouching && enrolment.prover == enrolment.record.key_id) {
    throw Failure("--key-id names the key that vouches, and --name must be another");
  }
  const Bytes message = must(enrolment.message());
  if (fields.prover.prepare) {
    prover.prepare(message, read);
    write_diagnostics(describe_enrolment(enrolment).text());
    return ExitStatus::success;
  }
  enrolment.proof = prover.signature_of(message, fields.deterministic);
  output.finish_json_line(must(enrolment.json()));
  return ExitStatus::success;
}

ExitStatus run(const RegistrySuccessorOptions& options) {
  const NewRecordOptions& fields = options.record;
  check_new_prover(fields);
  if (options.old.key.path.empty() && !signs_elsewhere(options.old)) {
    throw Failure("the old key must sign, with --old-key, or --old-prepare and then --old-sig");
  }
  if (signs_elsewhere(fields.prover) || signs_elsewhere(options.old)) {
    check_fixed_times(fields.validity);
  }
  check_two_files(fields.prover.prepare, options.old.prepare);
  const auto read = sources_of(
      options.old, sources_of(fields.prover, inputs({options.old_record, fields.public_key})));
  Output output(fields.output, read);
  const WholeFile file = read_form(options.old_record, settle::kMaxKeyRecordSize);
  const settle::KeyRecord old = file.setting(parse_key_record(file));
  Prover old_key(options.old,
                 file.setting(settle::SuiteKey::from_bytes(old.suite, old.public_key)));
  Prover new_key = new_prover(fields);

  settle::KeyRecord record = successor_of(old, fields, new_key.public_key());
  const settle::RotationMessages messages = must(settle::rotation_messages(old, record));
  if (fields.prover.prepare || options.old.prepare) {
    old_key.prepare(messages.authorize, read);
    new_key.prepare(messages.acknowledge, read);
    write_diagnostics(describe_record(record).add_text("replaces", old.key_id).text());
    return ExitStatus::success;
  }
  Bytes authorized = old_key.signature_of(messages.authorize, fields.deterministic);
  Bytes acknowledged = new_key.signature_of(messages.acknowledge, fields.deterministic);
  record.rotation_proof = {old.key_id, old.key_version, std::move(authorized),
                           std::move(acknowledged)};
  output.finish_json_line(must(record.json()));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
