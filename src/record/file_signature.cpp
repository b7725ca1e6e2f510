// File signatures in the record form.
#include <utility>

#include "base/fail.hpp"
#include "record/record.hpp"
#include "record/stream.hpp"

namespace twinseal {
namespace {

using signed_item::Draft;

Result<Draft> prepare_statement(const PublicKey& signer, const FileStatement& statement,
                                std::size_t max_size) {
  const auto json = record::to_json(statement);
  if (!json) return pass_on(json);
  return record::prepare(signer, *json, record::file_domain(), max_size);
}

Result<void> check_file(InputFile& file, const FileStatement& statement, const Progress& progress) {
  const auto not_too_long = [&](ByteView piece, std::uint64_t offset) -> Result<void> {
    if (offset + piece.size() <= statement.size) return {};
    return fail(Reason::content_mismatch, "the file is longer than the {} bytes that were signed",
                statement.size);
  };
  const auto digest = record::digest_stream(file, progress, not_too_long);
  if (!digest) return pass_on(digest);
  if (digest->size != statement.size) {
    return fail(Reason::content_mismatch, "the file has {} bytes, and {} were signed", digest->size,
                statement.size);
  }
  if (digest->sha512 != statement.sha512) {
    return fail(Reason::content_mismatch, "the file has the signed length, but other bytes");
  }
  return {};
}

Result<Draft> prepare_file(const PublicKey& signer, InputFile& file,
                           const std::filesystem::path& name, const FileOptions& options) {
  if (!name.has_filename()) {
    return fail(Reason::invalid_argument, "the file's name is empty, or ends in a slash");
  }
  FileStatement statement = {.name = name.filename().string(),
                             .issued_at = options.issued_at.value_or(now()),
                             .comment = options.comment};
  // A bad name or comment should not wait for a long file, nor use up a pipe.
  if (auto trial = prepare_statement(signer, statement, options.max_size); !trial) return trial;

  const auto digest = record::digest_stream(file, options.progress);
  if (!digest) return pass_on(digest);
  statement.size = digest->size;
  statement.sha512 = digest->sha512;
  return prepare_statement(signer, statement, options.max_size);
}

}  // namespace

Result<PreparedRecord> prepare_file_signature(const PublicKey& signer, InputFile& file,
                                              const std::filesystem::path& name,
                                              const FileOptions& options) {
  return record::share(prepare_file(signer, file, name, options), record::file_domain());
}

Result<std::string> sign_file(const SecretKey& key, InputFile& file,
                              const std::filesystem::path& name, const FileOptions& options) {
  const auto draft = prepare_file(key.public_key(), file, name, options);
  return std::move(Draft::sign(key, {&draft, 1}, options.signing).front());
}

bool VerifiedFile::renamed(const std::filesystem::path& path) const {
  return path.filename().string() != statement.name;
}

Checked<VerifiedFile> verify_file(InputFile& file, std::string_view signature, const Trust& trust,
                                  const Policy& policy, const Progress& progress) {
  auto verified = verify_record(signature, trust, policy, record::file_domain());
  if (!verified) return pass_on(verified);
  auto statement = FileStatement::parse(verified->content);
  if (!statement) return signed_item::refused(statement.error());
  if (const auto same = check_file(file, *statement, progress); !same) {
    return record::reject_stream(same.error());
  }
  return VerifiedFile{.statement = std::move(*statement), .signer = std::move(verified->signer)};
}

}  // namespace twinseal
