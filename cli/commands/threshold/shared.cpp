#include "commands/threshold/shared.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <exception>

#include <twinseal/files.hpp>

#include "input.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

bool is_exchange_verdict(Reason reason) {
  return reason == Reason::misbehaved || reason == Reason::diverged ||
         reason == Reason::no_signature || reason == Reason::abandoned ||
         reason == Reason::not_authorised || reason == Reason::not_found ||
         reason == Reason::limit_exceeded || reason == Reason::malformed;
}

}  // namespace

threshold::Party open_party(const SecretKeyOptions& party) {
  if (!is_folder(party.path)) {
    throw Failure(printable(party.path) + " is no party's folder",
                  "\"twinseal threshold init\" makes one");
  }
  std::exception_ptr failed;
  auto opened = threshold::Party::open(party.path, passphrase_source(party, failed));
  if (failed) std::rethrow_exception(failed);
  return must(std::move(opened));
}

Failure exchange_failure(std::string_view place, const Error& error) {
  if (error.reason == Reason::incomplete) {
    return Failure(fmt::format("{}: unconfirmed: incomplete: {}", place, error.message), "",
                   ExitStatus::unconfirmed);
  }
  if (!is_exchange_verdict(error.reason)) return Failure(error.message);
  if (error.reason == Reason::no_signature) {
    return item_failure(place, error, "propose the same message again");
  }
  const bool disputed = error.reason == Reason::misbehaved || error.reason == Reason::diverged;
  return item_failure(place, error,
                      disputed ? "keep the folder as evidence, and find the cause before you "
                                 "start again"
                               : "");
}

Result<threshold::Attempt> open_attempt(threshold::Group group, threshold::Proposal proposal) {
  auto attempt = threshold::Attempt::open(std::move(group), std::move(proposal));
  if (!attempt) attempt.error().reason = Reason::malformed;
  return attempt;
}

Result<SecretBytes> read_threshold_file(const std::filesystem::path& path) {
  Result<InputFile> file = InputFile::open(path);
  if (!file) return std::unexpected(file.error());
  if (file->size() > threshold::kMaxFileSize) {
    return std::unexpected(
        Error{Reason::limit_exceeded, fmt::format("{} is longer than the limit of {} bytes",
                                                  file->name(), threshold::kMaxFileSize)});
  }
  return file->read_all(threshold::kMaxFileSize);
}

// Others can write to an exchange, so a link or a pipe there is never written through.
bool has_room_for(const std::filesystem::path& path, ByteView contents) {
  FileStatus status{};
  if (lstat(path.c_str(), &status) != 0) {
    if (errno == ENOENT) return true;
    throw system_failure("write " + printable(path.native()));
  }
  if (!S_ISREG(status.st_mode) || std::cmp_not_equal(status.st_size, contents.size())) return false;
  const Result<SecretBytes> present = read_threshold_file(path);
  return present && std::ranges::equal(present->expose(), contents);
}

bool keep_file(const std::filesystem::path& path, ByteView contents) {
  if (!has_room_for(path, contents)) return false;
  Result<AtomicFile> file = AtomicFile::create(path, {.replace = false});
  Result<void> done = file ? file->write(contents) : std::unexpected(file.error());
  if (done) done = file->commit();
  if (done) return true;
  // Another run may just have written the same.
  if (done.error().reason == Reason::file_exists) return has_room_for(path, contents);
  throw Failure(done.error().message);
}

std::string short_id(const threshold::Id& id) { return to_hex(id).substr(0, kShortIdDigits); }

TypedId::TypedId(std::string_view text, std::size_t least_digits, std::string_view flag)
    : digits_(trimmed(text)) {
  constexpr std::size_t kAllDigits = 2 * sizeof(threshold::Id);
  for (char& c : digits_) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (digits_.size() < least_digits || digits_.size() > kAllDigits ||
      digits_.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw Failure(
        fmt::format("{} takes an id's first {} to {} hex digits", flag, least_digits, kAllDigits),
        "\"twinseal threshold status\" prints ids");
  }
}

std::string_view exchange_noun(threshold::FileKind kind) {
  return kind == threshold::FileKind::ceremony_message ? "ceremony" : "attempt";
}

}  // namespace twinseal::cli
