#include <exception>
#include <string>

#include <twinseal/settle/keys.hpp>

#include "commands.hpp"
#include "commands/age/age.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

Result<std::string> public_part_of(ByteView key_file, const PassphraseSource& passphrase,
                                   bool der) {
  if (is_age_key_file(key_file)) {
    if (der) return std::unexpected(Error{Reason::invalid_argument, "age keys have no DER form"});
    return age_recipient_lines(key_file, passphrase);
  }
  const auto secret = settle::SuiteSecret::parse(key_file, passphrase);
  const auto key = secret ? public_key_of(*secret) : std::unexpected(secret.error());
  if (!key) return std::unexpected(key.error());
  return std::string(text_of(key->encode(key_encoding(der))));
}

}  // namespace

ExitStatus run(const PubkeyOptions& options) {
  Output output(options.output, sources(options.key));
  if (options.der) output.expect_binary("DER");
  // It is read only once, since it may be a pipe.
  InputFile file = must(InputFile::open(options.key.path));
  const SecretBytes contents = must(file.read_all(kMaxKeyFileSize));

  std::exception_ptr failed;
  const auto text =
      public_part_of(contents.expose(), passphrase_source(options.key, failed), options.der);
  if (failed) std::rethrow_exception(failed);
  if (!text) throw key_failure({text.error().reason, file.name() + ": " + text.error().message});
  output.finish(*text);
  return ExitStatus::success;
}

}  // namespace twinseal::cli
