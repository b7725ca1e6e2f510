#include <fmt/core.h>

#include <twinseal/keys.hpp>

#include "commands.hpp"
#include "commands/age/age.hpp"
#include "console.hpp"
#include "new_files.hpp"
#include "passphrase.hpp"
#include "settings.hpp"

namespace twinseal::cli {

ExitStatus run(const KeygenOptions& options) {
  if (options.age) return generate_age_key(options);
  NewKeyFiles files(options.name, ".pub");
  const SecretKey key =
      must(SecretKey::generate(options.classical ? KeyKind::classical : KeyKind::hybrid));
  const KeyEncoding encoding = key_encoding(options.der);
  const bool encrypt = options.encrypt || options.passphrase.given();
  const SecretBytes secret = must(
      encrypt ? key.encrypt(read_new_passphrase(options.passphrase, files.secret_name()), encoding)
              : key.encode(encoding));
  files.commit(secret, key.public_key().encode(encoding), encrypt);
  print_note(fmt::format("{} key {}", kind_of(key.public_key()), key.public_key().fingerprint()));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
