// Making, reading and describing age's keys.
#include <fmt/core.h>

#include <map>
#include <vector>

#include <twinseal/settle/age.hpp>
#include <twinseal/text.hpp>

#include "commands/age/age.hpp"
#include "commands/age/streaming.hpp"
#include "new_files.hpp"
#include "passphrase.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

namespace age = settle::age;

std::string lines_of(const std::vector<age::Recipient>& recipients) {
  std::string lines;
  for (const age::Recipient& recipient : recipients) lines += recipient.encode() + '\n';
  return lines;
}

Description describe_age_keys(std::string_view type, const std::vector<age::Recipient>& keys) {
  std::vector<Description::Element> fingerprints;
  fingerprints.reserve(keys.size());
  for (const age::Recipient& key : keys) {
    fingerprints.push_back({key.fingerprint(), '"' + key.fingerprint() + '"'});
  }
  return Description().add_text("type", type).add_list("fingerprints", fingerprints);
}

Description describe_age_header(const age::Summary& summary) {
  Description description;
  description.add_text("type", "age_file")
      .add_flag("verified", false)
      .add_flag("armored", summary.encoding == age::Encoding::armored)
      .add_flag("passphrase", summary.passphrase);
  if (summary.passphrase) return description.add_text("note", "it may be an encrypted secret key");

  std::map<std::string_view, std::size_t> counts;
  for (const std::string& type : summary.recipient_types) ++counts[type];
  std::string types;
  for (const auto& [type, count] : counts) {
    types += fmt::format("{}{} {:.40}", types.empty() ? "" : ", ", count, type);
  }
  return description.add_number("recipients", summary.recipient_types.size())
      .add_text("recipient_types", types);
}

}  // namespace

Failure age_key_failure(const Error& error) {
  if (error.reason != Reason::key_unsupported) return key_failure(error);
  return Failure(error.message,
                 R"(keys for encrypting come from "twinseal keygen --age" or "age-keygen -pq")");
}

ExitStatus generate_age_key(const KeygenOptions& options) {
  NewKeyFiles files(options.name, ".pub");
  const age::Identities identity = must(age::Identities::generate());
  const bool encrypt = options.encrypt || options.passphrase.given();
  const SecretBytes secret =
      encrypt ? must(identity.encrypt(read_new_passphrase(options.passphrase, files.secret_name())))
              : identity.encode();
  files.commit(secret, bytes_of(lines_of(identity.recipients())), encrypt);
  print_note("age key " + identity.recipients().front().fingerprint());
  return ExitStatus::success;
}

bool is_age_key_file(ByteView beginning_of_file) {
  const age::FileKind kind = age::kind_of(beginning_of_file);
  if (kind != age::FileKind::encrypted) return kind != age::FileKind::other;
  // An editor's byte-order mark does not make the key any less worth keeping.
  const auto summary = age::summarize(bytes_of(trimmed(text_of(beginning_of_file))));
  return summary && summary->passphrase;
}

bool is_age_ciphertext(ByteView beginning_of_file) {
  return age::kind_of(beginning_of_file) == age::FileKind::encrypted;
}

Result<std::string> age_recipient_lines(ByteView identity_file,
                                        const PassphraseSource& passphrase) {
  const auto identities = age::Identities::parse(identity_file, passphrase);
  if (!identities) return std::unexpected(identities.error());
  return lines_of(identities->recipients());
}

std::optional<Description> describe_age_file(ByteView beginning_of_file, std::string_view name,
                                             const PassphraseOptions& passphrase) {
  const age::FileKind kind = age::kind_of(beginning_of_file);
  if (kind == age::FileKind::other) return std::nullopt;
  if (kind == age::FileKind::recipients) {
    return describe_age_keys("age_recipients",
                             must(age::Recipient::parse_all(beginning_of_file), name));
  }
  SecretBytes phrase;
  if (kind == age::FileKind::encrypted) {
    const age::Summary summary = must(age::summarize(beginning_of_file), name);
    if (!summary.passphrase || !passphrase.given()) return describe_age_header(summary);
    phrase = read_passphrase(passphrase, name);
  }
  const age::Identities identities =
      must(age::Identities::parse(beginning_of_file, [&] { return SecretBytes(phrase.expose()); }),
           name);
  return describe_age_keys("age_identities", identities.recipients());
}

}  // namespace twinseal::cli
