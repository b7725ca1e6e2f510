#include <fmt/core.h>

#include <twinseal/text.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "input.hpp"
#include "output.hpp"
#include "prepared.hpp"
#include "settings.hpp"

namespace twinseal::cli {

ExitStatus run(const SignPreparedOptions& options) {
  InputFile input = open_input(options.input);
  Output output(options.output, sources(options.key, {options.input}));
  output.expect_binary("a signature");
  const Prepared prepared = read_prepared(input, options.max_record_size);

  // Shown first, so that whoever is asked for a passphrase knows what it will approve.
  print_note("signing this message");
  write_diagnostics(prepared.description.text());
  const SecretKey key = load_secret_key(options.key);
  if (key.public_key() != prepared.signer) {
    throw Failure(fmt::format("{} was prepared for the key {}, but {} is {}", input.name(),
                              prepared.signer.fingerprint(), printable(options.key.path),
                              key.public_key().fingerprint()),
                  "", ExitStatus::refused);
  }
  output.finish(text_of(must(
      key.sign(bytes_of(prepared.message), {.signing = signing_mode(options.deterministic)}))));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
