#include <fmt/core.h>

#include <twinseal/settle/keys.hpp>

#include "commands.hpp"
#include "commands/age/age.hpp"
#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "new_files.hpp"
#include "passphrase.hpp"
#include "settings.hpp"

namespace twinseal::cli {

ExitStatus run(const KeygenOptions& options) {
  if (options.age) return generate_age_key(options);
  const settle::Suite suite =
      typed_suite(options.suite.value_or(options.classical ? "Ed25519" : "Composite"), "--suite");
  NewKeyFiles files(options.name, ".pub");
  const settle::SuiteSecret key = must(settle::SuiteSecret::generate(suite));
  const settle::SuiteKey public_key = must(public_key_of(key));
  const KeyEncoding encoding = key_encoding(options.der);
  const bool encrypt = options.encrypt || options.passphrase.given();
  const SecretBytes secret = must(
      encrypt ? key.encrypt(read_new_passphrase(options.passphrase, files.secret_name()), encoding)
              : key.encode(encoding));
  files.commit(secret, public_key.encode(encoding), encrypt);
  print_note(fmt::format("{} key {}", kind_of(suite), public_key.fingerprint()));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
