#include <fmt/core.h>

#include <filesystem>
#include <system_error>

#include "commands/age/streaming.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

using settle::age::Recipient;

// The text is never quoted, since it may be a secret key.
Recipient typed_recipient(const std::string& text, std::size_t number) {
  auto recipient = Recipient::parse(text);
  if (recipient) return std::move(*recipient);
  Error& error = recipient.error();
  if (error.reason == Reason::unavailable) throw Failure(error.message);
  error.message = fmt::format("-r number {}: {}", number, error.message);
  if (std::error_code ignored; std::filesystem::exists(text, ignored)) {
    throw Failure(error.message, "-r takes the key itself, and -R a file of them");
  }
  throw age_key_failure(error);
}

std::vector<Recipient> load_recipients(const EncryptOptions& options) {
  if (options.recipients.empty() && options.recipient_files.empty()) {
    throw Failure("say who may decrypt, with -r RECIPIENT or -R FILE",
                  "make a key with \"twinseal keygen --age -o NAME\", and give -R NAME.pub");
  }
  for (const std::string& path : options.recipient_files) {
    if (path.starts_with("age1pq1")) {
      throw Failure("-R takes the name of a file, and was given a key", "-r takes a recipient");
    }
  }
  refuse_shared_input(options.input, options.recipient_files);

  std::vector<Recipient> all;
  all.reserve(options.recipients.size());
  for (const std::string& text : options.recipients) {
    all.push_back(typed_recipient(text, all.size() + 1));
  }
  for (const std::string& path : options.recipient_files) {
    const auto listed = Recipient::load_all(path);
    if (!listed) throw age_key_failure(listed.error());
    all.insert(all.end(), listed->begin(), listed->end());
  }
  return all;
}

}  // namespace

ExitStatus run(const EncryptOptions& options) {
  const std::vector<Recipient> recipients = load_recipients(options);
  InputFile input = open_input(options.input);
  std::vector<std::string> read_here = options.recipient_files;
  read_here.push_back(options.input);
  Output output(options.output, read_here);
  if (output.is_terminal() && !options.armor) {
    throw Failure("an encrypted file is not text, and the output is a terminal",
                  "name a file with -o, or use --armor");
  }

  ProgressLine progress("encrypting", input.size());
  std::uint64_t total = 0;
  using settle::age::Encoding;
  must(settle::age::encrypt(recipients, reading(input, progress, total), writing(output, progress),
                            options.armor ? Encoding::armored : Encoding::binary));
  output.commit();
  return ExitStatus::success;
}

}  // namespace twinseal::cli
