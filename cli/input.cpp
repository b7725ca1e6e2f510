#include "input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <twinseal/text.hpp>

#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {
namespace {

// Whether each of the first three 16-bit units is `mark` or has no high byte. Signatures and
// ciphertexts are random bytes, and would pass a test of one unit once in 128 times.
bool opens_wide(std::string_view text, std::string_view mark, std::size_t high_byte) {
  for (std::size_t i = 0; i + 2 <= std::min<std::size_t>(text.size(), 6); i += 2) {
    if (text.substr(i, 2) != mark && text[i + high_byte] != '\0') return false;
  }
  return text.size() >= 2;
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path, int standard) {
  const bool is_stream = path == kStandardStream;
  const char* const stream = standard == STDIN_FILENO ? "standard input" : "standard output";
  FileStatus status{};
  if ((is_stream ? fstat(standard, &status) : stat(path.c_str(), &status)) == 0) return status;
  if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP) return std::nullopt;
  throw system_failure("examine " + (is_stream ? stream : printable(path)));
}

bool is_folder(const std::string& path) {
  const auto status = path == kStandardStream ? std::nullopt : status_of(path);
  return status && S_ISDIR(status->st_mode);
}

bool is_same_file(const std::optional<FileStatus>& one, const std::optional<FileStatus>& other) {
  return one && other && one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

std::filesystem::path resolved_path(const std::string& path) {
  std::error_code error;
  std::filesystem::path full = std::filesystem::absolute(path, error);
  if (!error) full = std::filesystem::weakly_canonical(full, error);
  if (!error) return full;
  throw Failure(fmt::format("cannot find {}: {}", printable(path), uncapitalised(error.message())));
}

void refuse_shared_input(const std::string& input, const std::vector<std::string>& key_files) {
  const auto stream = status_of(input);
  if (!stream) return;
  const bool standard = is_same_file(stream, status_of(kStandardStream));
  if (!standard && !S_ISFIFO(stream->st_mode)) return;
  for (const std::string& path : key_files) {
    if (path != kStandardStream && is_same_file(status_of(path), stream)) {
      throw Failure(
          fmt::format("{} is also the input, and one stream cannot be both", printable(path)),
          "give one of the two as a file");
    }
  }
}

InputFile open_input(const std::string& path) {
  return path == kStandardStream ? InputFile::standard_input() : must(InputFile::open(path));
}

bool is_too_long(std::string_view padded, std::size_t max_size) {
  return padded.size() > max_size + kPaddingAllowance || trimmed(padded).size() > max_size;
}

Document read_document(InputFile& input, std::size_t max_size) {
  const SecretBytes contents = must(input.read_at_most(max_size + kPaddingAllowance + 1));
  const std::string_view padded = text_of(contents.expose());
  return {.text = std::string(trimmed(padded).empty() ? "" : padded),
          .too_long = is_too_long(padded, max_size)};
}

std::string read_only_item(InputFile& input, std::size_t max_size) {
  Document document = read_document(input, max_size);
  if (document.too_long) throw item_failure(input.name(), too_long_error(max_size));
  if (document.text.empty()) throw Failure(input.name() + " is empty");
  return std::move(document.text);
}

std::string read_signature(InputFile& input, std::size_t max_size) {
  std::string signature(text_of(must(input.read_at_most(max_size + 1)).expose()));
  if (trimmed(signature).empty()) throw Failure(input.name() + " is empty");
  return signature;
}

Error too_long_error(std::size_t max_size) {
  return {Reason::limit_exceeded,
          fmt::format("this is longer than the limit of {} bytes (--max-record-size)", max_size)};
}

bool looks_like_json_object(std::string_view text) {
  const auto is_control = [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\r' && c != '\n';
  };
  return trimmed(text).starts_with('{') && std::ranges::none_of(text, is_control);
}

std::string encoding_hint(std::string_view text) {
  if (!opens_wide(text, "\xff\xfe", 1) && !opens_wide(text, "\xfe\xff", 0)) return {};
  return "the input must be UTF-8; if it is UTF-16, convert it with \"iconv -f UTF-16 -t UTF-8\"";
}

}  // namespace twinseal::cli
