#include "new_files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

#include <twinseal/text.hpp>

#include "console.hpp"
#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {
namespace {

std::string checked_stem(const std::string& name, std::string_view public_extension) {
  if (name == kStandardStream || name.ends_with('/') || name.ends_with(".key") ||
      name.ends_with(public_extension)) {
    throw Failure(
        fmt::format("-o takes a name, to which the command adds .key and {}", public_extension));
  }
  return name;
}

}  // namespace

// Committing checks for the file again, atomically.
AtomicFile create_new(const std::string& path, std::string_view what, bool secret) {
  struct stat status = {};
  if (lstat(path.c_str(), &status) == 0) {
    throw Failure(fmt::format("{} exists, and {} are never overwritten", printable(path), what),
                  "choose another name with -o");
  }
  if (errno != ENOENT) throw system_failure("write " + printable(path));
  return must(AtomicFile::create(path, {.secret = secret, .replace = false}));
}

NewKeyFiles::NewKeyFiles(const std::string& name, std::string_view public_extension)
    : secret_path_(checked_stem(name, public_extension) + ".key"),
      public_path_(name + std::string(public_extension)),
      secret_file_(create_new(secret_path_, "keys", true)),
      public_file_(create_new(public_path_, "keys")) {}

std::string NewKeyFiles::secret_name() const { return printable(secret_path_); }

void NewKeyFiles::commit(const SecretBytes& secret, ByteView public_part, bool encrypted) {
  must(secret_file_.write(secret.expose()));
  must(public_file_.write(public_part));

  sigset_t all{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  must(secret_file_.commit());
  if (const auto committed = public_file_.commit(); !committed) {
    std::filesystem::remove(secret_path_);
    throw Failure(committed.error().message);
  }
  print_note(fmt::format("wrote {} ({}) and {} (public)", secret_name(),
                         encrypted ? "secret, encrypted" : "secret", printable(public_path_)));
}

}  // namespace twinseal::cli
