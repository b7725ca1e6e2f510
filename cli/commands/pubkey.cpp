#include "commands.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {

ExitStatus run(const PubkeyOptions& options) {
  Output output(options.output, sources(options.key));
  if (options.der) output.expect_binary("DER");
  const SecretKey key = load_secret_key(options.key);
  output.finish(text_of(key.public_key().encode(key_encoding(options.der))));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
