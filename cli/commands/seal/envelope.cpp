// seal and open.
#include <fmt/core.h>

#include <twinseal/settle/sealing.hpp>
#include <twinseal/text.hpp>

#include "commands/authority/names.hpp"
#include "commands/seal/shared.hpp"
#include "input.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

using settle::Envelope;
using settle::EnvelopeTerms;
using settle::SignedEnvelope;

settle::SealingPurpose typed_sealing_purpose(const std::string& typed) {
  std::string names;
  for (const settle::SealingPurpose purpose : settle::sealing_purposes()) {
    if (same_name(typed, name_of(purpose))) return purpose;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name_of(purpose));
  }
  throw Failure(fmt::format("--purpose: there is no sealing purpose \"{}\"", printable(typed)),
                "choose one of " + names);
}

EnvelopeTerms typed_terms(const TermsOptions& options) {
  return {.purpose = typed_sealing_purpose(options.purpose),
          .context = typed_context(options.context),
          .size = options.size,
          .padded = options.pad};
}

settle::RecipientKey load_recipient_key(const std::string& path) {
  auto key = settle::RecipientKey::load(path);
  if (!key && key.error().reason == Reason::unsupported_suite) {
    throw Failure(key.error().message,
                  R"(the recipient makes one with "twinseal keygen --suite X25519MlKem768")");
  }
  return must_be_key(std::move(key));
}

settle::SuiteKey load_sender_key(const std::string& path) {
  settle::SuiteKey key = must_be_key(settle::SuiteKey::load(path));
  if (must(find_suite(key.suite())).signs()) return key;
  throw Failure(
      fmt::format("{}: a key of the suite {} cannot sign", printable(path), name_of(key.suite())),
      "--from takes the public half of the key that seal was given with -k");
}

template <class T>
T accepted(Result<T> result, const InputFile& input, std::string hint = {}) {
  if (!result) throw item_failure(input.name(), result.error(), std::move(hint));
  return std::move(*result);
}

SecretBytes open_plain(const settle::SealingKey& key, const EnvelopeTerms& terms,
                       const InputFile& input, ByteView contents) {
  if (SignedEnvelope::parse(text_of(contents))) {
    throw item_failure(
        input.name(), {Reason::invalid_signature, "the envelope is signed, and no sender is named"},
        "say whose signature it must have, with --from PUB");
  }
  const Envelope envelope =
      accepted(Envelope::parse(contents), input, encoding_hint(text_of(contents)));
  return accepted(key.open(envelope, terms), input,
                  "--purpose, the context, --pad and --size must be those that seal was given");
}

SecretBytes open_signed(const settle::SealingKey& key, const EnvelopeTerms& terms,
                        const settle::SuiteKey& sender, const InputFile& input, ByteView contents) {
  if (Envelope::parse(contents)) {
    throw item_failure(input.name(), {Reason::invalid_signature,
                                      "the envelope is not signed, and --from demands that"});
  }
  const SignedEnvelope sealed =
      accepted(SignedEnvelope::parse(text_of(contents)), input, encoding_hint(text_of(contents)));
  return accepted(key.open(sealed, terms, sender), input);
}

}  // namespace

ExitStatus run(const SealOptions& options) {
  if (options.sender.path.empty() && options.sender.passphrase.given()) {
    throw Failure("a passphrase is given, but no key to sign with", "name it with -k KEY");
  }
  const EnvelopeTerms terms = typed_terms(options.terms);
  refuse_shared_input(options.input, sources(options.sender, {options.recipient}));
  const settle::RecipientKey recipient = load_recipient_key(options.recipient);
  InputFile input = open_input(options.input);
  Output output(options.output, sources(options.sender, {options.input, options.recipient}));
  if (options.binary) output.expect_binary("the binary form");

  const SecretBytes message = read_unchanged(input, settle::kMaxSealedSize);
  const std::string hint = message.size() + (terms.padded ? 1 : 0) > settle::kMaxSealedSize
                               ? R"("twinseal encrypt" takes files of any size)"
                               : "";
  if (!options.sender.path.empty()) {
    const auto sender = load_secret<settle::SigningKey>(options.sender);
    output.finish_json_line(
        accepted(recipient.seal(terms, message.expose(), sender), input, hint).json());
    return ExitStatus::success;
  }
  const Envelope envelope = accepted(recipient.seal(terms, message.expose()), input, hint);
  if (options.binary) {
    output.finish(text_of(envelope.encode()));
  } else {
    output.finish_json_line(envelope.json());
  }
  return ExitStatus::success;
}

ExitStatus run(const OpenEnvelopeOptions& options) {
  const EnvelopeTerms terms = typed_terms(options.terms);
  std::vector<std::string> read_here = sources(options.key);
  if (options.sender) read_here.push_back(*options.sender);
  refuse_shared_input(options.input, read_here);
  read_here.push_back(options.input);
  std::optional<settle::SuiteKey> sender;
  if (options.sender) sender = load_sender_key(*options.sender);
  InputFile input = open_input(options.input);
  Output output(options.output, read_here, {.secret = true});
  const auto key = load_secret<settle::SealingKey>(options.key);

  const SecretBytes contents = read_unchanged(input, settle::kMaxEnvelopeFileSize);
  finish_with_secret(output, sender ? open_signed(key, terms, *sender, input, contents.expose())
                                    : open_plain(key, terms, input, contents.expose()));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
