#include <fmt/core.h>

#include <optional>

#include <twinseal/claim.hpp>
#include <twinseal/file_signature.hpp>
#include <twinseal/json.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/record.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/text.hpp>

#include "commands.hpp"
#include "commands/age/age.hpp"
#include "commands/authority/describe.hpp"
#include "commands/ledger/ledger.hpp"
#include "commands/receipt/inspect.hpp"
#include "commands/seal/describe.hpp"
#include "commands/threshold/threshold.hpp"
#include "commands/tls/tls.hpp"
#include "commands/wallet/wallet.hpp"
#include "description.hpp"
#include "input.hpp"
#include "key_logs.hpp"
#include "output.hpp"
#include "passphrase.hpp"
#include "prepared.hpp"

namespace twinseal::cli {
namespace {

// The beginning of the file, or all of it, and what was asked.
struct Subject {
  std::string_view contents;
  std::string_view name;
  const InspectOptions* options;
  InputFile* input;
};

Description of_type(std::string_view type) {
  Description description;
  description.add_text("type", type);
  return description;
}

// Nothing is asked at the terminal: without a passphrase, an encrypted key is only named as such.
Description describe_secret_key(const Subject& subject) {
  const ByteView contents = bytes_of(subject.contents);
  auto key = settle::SuiteSecret::parse(contents);
  const bool encrypted = !key && key.error().reason == Reason::passphrase_required;
  Description description = of_type("secret_key").add_flag("encrypted", encrypted);
  if (encrypted) {
    if (!subject.options->passphrase.given()) return description;
    const SecretBytes passphrase = read_passphrase(subject.options->passphrase, subject.name);
    key = settle::SuiteSecret::parse(contents, [&] { return SecretBytes(passphrase.expose()); });
    if (!key && key.error().reason == Reason::key_unsupported) {
      if (auto wallet = describe_encrypted_wallet_secret(contents, passphrase)) return *wallet;
    }
  }
  const settle::SuiteSecret secret = must(std::move(key), subject.name);
  return description.add_all(describe_suite_key(must(public_key_of(secret), subject.name)));
}

std::optional<Description> describe_key(const Subject& subject) {
  const auto key = settle::SuiteKey::parse(bytes_of(subject.contents));
  if (key) return of_type("public_key").add_all(describe_suite_key(*key));
  if (key.error().reason == Reason::secret_key_given) return describe_secret_key(subject);
  if (key.error().reason == Reason::key_unsupported || subject.contents.contains("-----BEGIN ")) {
    throw Failure(fmt::format("{}: {}", subject.name, key.error().message));
  }
  return std::nullopt;
}

std::optional<Description> describe_age(const Subject& subject) {
  return describe_age_file(bytes_of(subject.contents), subject.name, subject.options->passphrase);
}

std::optional<Description> describe_settle(const Subject& subject) {
  for (const auto describer : {describe_envelope, describe_commitment}) {
    if (auto description = describer(subject.contents)) return description;
  }
  if (auto description = describe_certificate(subject.contents, subject.name)) return description;
  return describe_authority_file(subject.contents, subject.options->input);
}

std::optional<Description> describe_ledger(const Subject& subject) {
  return describe_ledger_file(subject.contents);
}

std::optional<Description> describe_threshold(const Subject& subject) {
  return describe_threshold_file(subject.contents, subject.name, subject.options->max_record_size);
}

std::optional<Description> describe_wallet(const Subject& subject) {
  return describe_wallet_file(subject.contents, subject.name);
}

std::optional<Description> describe_prepared(const Subject& subject) {
  if (!looks_prepared(subject.contents)) return std::nullopt;
  const Prepared prepared =
      must(parse_prepared(subject.contents, subject.options->max_record_size), subject.name);
  return of_type("prepared_message").add_all(prepared.description);
}

std::string_view first_record(std::string_view text) {
  return looks_like_json_lines(text) ? trimmed(text.substr(0, text.find('\n'))) : text;
}

std::optional<Description> describe_claims(const Subject& subject) {
  const std::string_view text = trimmed(subject.contents);
  if (!text.starts_with('{')) return std::nullopt;
  const auto first = read_unverified_claim(first_record(text), subject.options->max_record_size);
  if (!first) return std::nullopt;
  return of_type(looks_like_json_lines(text) ? "claim_lines" : "claim")
      .add_flag("verified", false)
      .add_key("signer", first->claimed_signer)
      .add_claim(first->claim)
      .add_text("link_hash", to_hex(first->link_hash));
}

std::optional<Description> describe_receipts(const Subject& subject) {
  return describe_receipt_file(subject.contents, *subject.input, subject.options->max_record_size);
}

// A revision is recognised by its own signature, which says nothing about whose it is.
Checked<SharedRevision> first_revision(std::string_view text) {
  const auto line = canonical_json(first_record(text));
  const auto log = line ? KeyLog::parse(*line) : std::unexpected(line.error());
  if (!log) return std::unexpected(Rejection{log.error()});
  return log->check_in_order().front().revision;
}

std::optional<Description> describe_key_log(const Subject& subject) {
  std::string_view text = trimmed(subject.contents);
  if (!text.starts_with('{')) return std::nullopt;
  const bool stored = text.starts_with(R"({"forked":)") && looks_like_json_lines(text) &&
                      first_record(text).contains(R"("kind":"twinseal.trust")");
  if (stored) text = trimmed(text.substr(text.find('\n')));
  const auto first = first_revision(text);
  if (!first) return std::nullopt;
  return of_type(stored ? "trust_store_file" : "key_log")
      .add_flag("verified", false)
      .add_text("note", stored ? R"(its first revision; "twinseal trust list" gives the head)"
                               : R"(its first revision; "twinseal keylog show" gives the head)")
      .add_all(describe_revision(**first));
}

std::optional<Description> describe_records(const Subject& subject) {
  const std::string_view text = trimmed(subject.contents);
  // Anything else may be a secret key, of which the JSON parser would keep a copy.
  if (!text.starts_with('{')) return std::nullopt;
  const bool lines = looks_like_json_lines(text);
  const auto record = read_unverified_record(first_record(text), subject.options->max_record_size);
  if (!record) return std::nullopt;

  const auto statement = FileStatement::parse(record->content);
  const std::string_view single_type = statement ? "file_signature" : "record";
  Description description = of_type(lines ? "record_lines" : single_type);
  description.add_flag("verified", false).add_key("signer", record->claimed_signer);
  if (lines) return description.add_json("first", record->content);
  return statement ? description.add_statement(*statement)
                   : description.add_json("content", record->content);
}

// A raw signature has no structure to check, only a size.
std::optional<Description> describe_raw_signature(const Subject& subject) {
  if (subject.contents.size() != kHybridSignatureSize || canonical_json(subject.contents)) {
    return std::nullopt;
  }
  return of_type("raw_signature")
      .add_flag("verified", false)
      .add_text("note", "judged by its size alone");
}

// What keeps a file that may be one of ours from being read.
std::string hint_for(const Subject& subject) {
  const std::string_view text = trimmed(subject.contents);
  if (!text.starts_with('{')) return encoding_hint(text);
  if (first_record(text).contains(R"("key-set")")) {
    const auto first = first_revision(text);
    if (!first) return "as a key log: " + first.error().message;
  }
  const auto record = read_unverified_record(first_record(text), subject.options->max_record_size);
  return record ? "" : "as a signed record: " + record.error().message;
}

Description describe(const Subject& subject) {
  for (const auto describer :
       {describe_wallet, describe_threshold, describe_key_log, describe_claims, describe_receipts,
        describe_records, describe_prepared, describe_age, describe_settle, describe_ledger,
        describe_key, describe_raw_signature}) {
    if (auto description = describer(subject)) return *description;
  }
  throw Failure(
      fmt::format("{} is not a key, a certificate, a signature, a signed record, a claim, "
                  "a receipt, a key log, a prepared message, an encrypted file, an envelope, "
                  "a commitment, or a file of an instruction, a quorum, a registry, a wallet or a "
                  "shared key",
                  subject.name),
      hint_for(subject));
}

}  // namespace

ExitStatus run(const InspectOptions& options) {
  InputFile input = open_input(options.input);
  Output output(kStandardStream, {options.input});
  const SecretBytes contents = must(input.read_at_most(
      std::max(options.max_record_size + kPaddingAllowance, kMaxKeyFileSize) + 1));
  const Subject subject{text_of(contents.expose()), input.name(), &options, &input};
  if (trimmed(subject.contents).empty()) throw Failure(input.name() + " is empty");

  const Description description = describe(subject);
  output.finish(options.json ? '{' + description.members() + "}\n" : description.text());
  return ExitStatus::success;
}

}  // namespace twinseal::cli
