#include "output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include <twinseal/keys.hpp>
#include <twinseal/settle/commitment.hpp>
#include <twinseal/settle/threshold/group.hpp>
#include <twinseal/settle/tls_certificate.hpp>
#include <twinseal/text.hpp>

#include "commands/age/age.hpp"
#include "commands/wallet/wallet.hpp"
#include "console.hpp"
#include "failure.hpp"
#include "input.hpp"
#include "options.hpp"
#include "prepared.hpp"

namespace twinseal::cli {
namespace {

// A key that is damaged, shares its file or was saved as UTF-16 can still be recovered.
bool has_pem_key_line(SecretBytes contents) {
  contents.truncate(contents.size() - std::ranges::remove(contents.expose(), 0).size());
  return text_of(contents.expose()).contains(" KEY-----");
}

bool holds_key(SecretBytes contents) {
  // An earlier output may have records that mention keys.
  const std::string_view text = trimmed(text_of(contents.expose()));
  if (text.starts_with('{') || looks_prepared(text)) return false;
  if (is_age_key_file(contents.expose())) return true;
  if (is_age_ciphertext(contents.expose())) return false;
  const auto key = PublicKey::parse(contents.expose());
  return key || key.error().reason == Reason::secret_key_given ||
         key.error().reason == Reason::key_unsupported || has_pem_key_line(std::move(contents));
}

bool is_party_file(ByteView start) {
  using enum settle::threshold::FileKind;
  const auto kind = settle::threshold::kind_of(start);
  return kind == member || kind == share || kind == usage || kind == state;
}

// What the file holds that could not be made again, or null.
const char* irreplaceable_in(const std::string& path) {
  SecretBytes start = must(must(InputFile::open(path)).read_at_most(kMaxKeyFileSize + 1));
  if (text_of(start.expose()).starts_with("SQLite format 3")) return "a database, and those";
  if (text_of(start.expose()).starts_with("TWSLCHAN")) return "a backup, and backups";
  if (is_party_file(start.expose())) return "part of a party, and parties";
  if (is_wallet_file(path, text_of(start.expose()))) return "part of a wallet, and wallets";
  if (settle::ValueOpening::recognises(start.expose())) return "an opening, and openings";
  if (settle::TlsCertificate::recognises(start.expose()) &&
      !text_of(start.expose()).contains(" KEY-----")) {
    return "a certificate, and certificates";
  }
  return holds_key(std::move(start)) ? "a key, and keys" : nullptr;
}

bool names_terminal(const std::string& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool terminal = isatty(descriptor) != 0;
  close(descriptor);
  return terminal;
}

void refuse_to_overwrite(const std::string& path, const FileStatus& target,
                         const std::vector<std::string>& sources) {
  const bool standard = path == kStandardStream;
  const std::string name = standard ? "standard output" : printable(path);
  for (const std::string& source : sources) {
    if (is_same_file(status_of(source), target)) {
      throw Failure(fmt::format("{} would overwrite {}, which this command reads", name,
                                source == kStandardStream ? "standard input" : printable(source)),
                    "write to another file");
    }
  }
  if (standard) return;
  if (const char* const what = irreplaceable_in(path)) {
    throw Failure(fmt::format("{} holds {} are never overwritten", name, what),
                  "write to another file");
  }
}

}  // namespace

std::size_t plain_text_size(std::string_view text) {
  for (std::size_t size = 0;; ++size) {
    size += displayable_size(text.substr(size));
    const std::string_view rest = text.substr(size);
    if (!rest.starts_with('\n') && !rest.starts_with('\t') && !rest.starts_with("\r\n"))
      return size;
  }
}

Output::Output(const std::string& path, const std::vector<std::string>& sources,
               OutputOptions options) {
  const auto target = status_of(path, STDOUT_FILENO);
  if (target && S_ISREG(target->st_mode)) refuse_to_overwrite(path, *target, sources);
  if (path == kStandardStream) {
    is_terminal_ = isatty(STDOUT_FILENO) != 0;
  } else {
    is_terminal_ = target && S_ISCHR(target->st_mode) && names_terminal(path);
    file_ = must(AtomicFile::create(path, {.secret = options.secret}));
  }
}

void Output::expect_binary(std::string_view what) const {
  if (is_terminal_) {
    throw Failure(fmt::format("{} is not text, and the output is a terminal", what),
                  "name a file with -o");
  }
}

void Output::append_json(std::string& text, std::string_view json) const {
  if (is_terminal_) {
    text += printable(json);
  } else {
    text += json;
  }
}

void Output::write(std::string_view text) {
  if (file_) {
    must(file_->write(bytes_of(text)));
  } else if (!write_all(STDOUT_FILENO, text)) {
    throw system_failure("write to standard output");
  }
}

void Output::write_displayable(std::string_view text) {
  while (!text.empty()) {
    const std::size_t size = is_terminal_ ? plain_text_size(text) : text.size();
    if (size > 0) {
      write(text.substr(0, size));
    } else {
      write(printable(text.substr(0, 1)));
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
}

void Output::commit() {
  if (file_) {
    must(file_->commit());
    return;
  }
  // NFS reports a full disk only when a descriptor is closed.
  const int copy = dup(STDOUT_FILENO);
  if (copy < 0 || (close(copy) != 0 && errno != EINTR)) {
    throw system_failure("write to standard output");
  }
}

void Output::finish(std::string_view text) {
  write(text);
  commit();
}

void Output::finish_json_line(std::string_view json) {
  std::string line;
  append_json(line, json);
  finish(line + '\n');
}

}  // namespace twinseal::cli
