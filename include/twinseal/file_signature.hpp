// Detached signatures of files and streams, of any length, in bounded memory. Every function here
// may be called from any number of threads, and reads its input from where it stands to its end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/digest.hpp>
#include <twinseal/files.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/record.hpp>
#include <twinseal/result.hpp>
#include <twinseal/time.hpp>
#include <twinseal/trust.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// Called on the caller's thread after each read, with the number of bytes read so far.
using Progress = std::function<void(std::uint64_t bytes_read)>;

// The record form: a signed record in the domain `file`, which names its signer.

/// What a file signature says about its file.
struct FileStatement {
  /// The file's name when it was signed. It is the signer's text: never open it as a path.
  std::string name;
  std::uint64_t size = 0;
  Sha512Digest sha512{};
  Time issued_at;
  std::optional<std::string> comment;

  /// Reads the `content` of a record, or fails with `record_malformed`. This verifies nothing.
  [[nodiscard]] static Result<FileStatement> parse(std::string_view content);
};

struct FileOptions {
  std::optional<std::string> comment;
  /// By default, now.
  std::optional<Time> issued_at;
  Signing signing = Signing::hedged;
  /// The limit on the signature, as in `RecordOptions`. The file has none.
  std::size_t max_size = kDefaultMaxRecordSize;
  Progress progress;
};

/// The signature of `file`, as one line of canonical JSON. It records the last component of `name`,
/// which like the comment must be UTF-8 (`invalid_argument`).
[[nodiscard]] Result<std::string> sign_file(const SecretKey& key, InputFile& file,
                                            const std::filesystem::path& name,
                                            const FileOptions& options = {});

/// The same record, awaiting its signature.
[[nodiscard]] Result<PreparedRecord> prepare_file_signature(const PublicKey& signer,
                                                            InputFile& file,
                                                            const std::filesystem::path& name,
                                                            const FileOptions& options = {});

struct VerifiedFile {
  FileStatement statement;
  PublicKey signer;

  /// Whether `path` ends in another name than the signed one. That deserves a warning: the bytes
  /// are the signer's, but may be those of another of the signer's files.
  [[nodiscard]] bool renamed(const std::filesystem::path& path) const;
};

/// Checks the signature and its signer, and only then reads `file`. A file that differs is refused
/// (`content_mismatch`); one that cannot be read is unconfirmed (`io_error`).
[[nodiscard]] Checked<VerifiedFile> verify_file(InputFile& file, std::string_view signature,
                                                const Trust& trust, const Policy& policy = {},
                                                const Progress& progress = {});

// The raw form: the composite signature of the file's bytes, `kHybridSignatureSize` long. It needs
// a hybrid key (`key_unsupported`). Without a context, input that begins with `wai:` or `moq-jwp:`
// is `reserved_prefix` to signer and verifier alike, since its signature would also be a record's.
// So is a context that begins with `ZKFMI:SIGNATURE:`, as an instruction's does.

struct RawOptions {
  /// Up to 255 bytes that signer and verifier must both give.
  Bytes context;
  /// Verifying ignores this.
  Signing signing = Signing::hedged;
  Progress progress;
};

[[nodiscard]] Result<Bytes> sign_raw(const SecretKey& key, InputFile& file,
                                     const RawOptions& options = {});

/// A file that has been read, and awaits its raw signature. Immutable.
class PreparedRaw {
 public:
  [[nodiscard]] static Result<PreparedRaw> prepare(const PublicKey& signer, InputFile& file,
                                                   const RawOptions& options = {});

  /// What to give `SecretKey::sign_digest`, or `composite_message`.
  [[nodiscard]] const Sha512Digest& digest() const noexcept { return digest_; }
  [[nodiscard]] ByteView context() const noexcept { return context_; }
  [[nodiscard]] const PublicKey& signer() const noexcept { return signer_; }

  /// Verifies `signature`, and only then returns it.
  [[nodiscard]] Result<Bytes> attach(ByteView signature) const;

 private:
  PreparedRaw(PublicKey signer, const Sha512Digest& digest, Bytes context)
      : signer_(std::move(signer)), digest_(digest), context_(std::move(context)) {}
  PublicKey signer_;
  Sha512Digest digest_;
  Bytes context_;
};

/// Returns the trusted key that signed `file`. A raw signature does not name its signer, so each
/// hybrid key of `trust` is tried. Where no check can be made, the file is unconfirmed: `trust` has
/// no hybrid key (`key_unsupported`), it is `any_signer` or the context is too long
/// (`invalid_argument`), or the file cannot be read (`io_error`). It states no time either, so a
/// key log confirms it at the policy's.
[[nodiscard]] Checked<PublicKey> verify_raw(InputFile& file, ByteView signature, const Trust& trust,
                                            const Policy& policy = {},
                                            const RawOptions& options = {});

}  // namespace TWINSEAL_EXPORT twinseal
