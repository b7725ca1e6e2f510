#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

#include <twinseal/files.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/text.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "passphrase.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

// Committing checks this again, atomically. Checking early spares the user typing a passphrase.
void expect_absent(const std::string& path) {
  struct stat status = {};
  if (lstat(path.c_str(), &status) == 0) {
    throw Failure(printable(path) + " exists, and keys are never overwritten",
                  "choose another name with -o");
  }
  if (errno != ENOENT) throw system_failure("write " + printable(path));
}

// Leaves both files or neither. Signals stay blocked from here until the command ends.
void commit_pair(AtomicFile& secret_file, const std::string& secret_path, AtomicFile& public_file) {
  sigset_t all{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);

  must(secret_file.commit());
  if (const auto committed = public_file.commit(); !committed) {
    std::filesystem::remove(secret_path);
    throw Failure(committed.error().message);
  }
}

}  // namespace

ExitStatus run(const KeygenOptions& options) {
  if (options.name == kStandardStream || options.name.ends_with('/') ||
      options.name.ends_with(".key") || options.name.ends_with(".pub")) {
    throw Failure("-o takes a name, to which keygen adds .key and .pub");
  }
  const std::string secret_path = options.name + ".key";
  const std::string public_path = options.name + ".pub";
  expect_absent(secret_path);
  expect_absent(public_path);
  AtomicFile secret_file =
      must(AtomicFile::create(secret_path, {.secret = true, .replace = false}));
  AtomicFile public_file = must(AtomicFile::create(public_path, {.replace = false}));

  const SecretKey key =
      must(SecretKey::generate(options.classical ? KeyKind::classical : KeyKind::hybrid));
  const KeyEncoding encoding = key_encoding(options.der);
  const bool encrypt = options.encrypt || options.passphrase.given();
  const SecretBytes secret =
      must(encrypt ? key.encrypt(read_new_passphrase(options.passphrase, printable(secret_path)),
                                 encoding)
                   : key.encode(encoding));
  must(secret_file.write(secret.expose()));
  must(public_file.write(key.public_key().encode(encoding)));
  commit_pair(secret_file, secret_path, public_file);

  print_note(fmt::format("wrote {} ({}) and {} (public)", printable(secret_path),
                         encrypt ? "secret, encrypted" : "secret", printable(public_path)));
  print_note(fmt::format("{} key {}", kind_of(key.public_key()), key.public_key().fingerprint()));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
