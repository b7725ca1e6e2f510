// Reading streams, and writing files whole or not at all. Errors name the file and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// A file, pipe or terminal, read without buffering. For one thread at a time.
class InputFile {
 public:
  [[nodiscard]] static Result<InputFile> open(const std::filesystem::path& path);
  [[nodiscard]] static InputFile standard_input();

  InputFile(InputFile&& other) noexcept;
  InputFile& operator=(InputFile&& other) noexcept;
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Waits for at least one byte, and returns as many as are there. Zero means the end.
  [[nodiscard]] Result<std::size_t> read(std::span<std::uint8_t> buffer);

  /// Everything up to the end, or the first `limit` bytes. It leaves no copy behind, since the file
  /// may be a secret.
  [[nodiscard]] Result<SecretBytes> read_at_most(std::size_t limit);

  /// The same, but a longer input is `limit_exceeded`.
  [[nodiscard]] Result<SecretBytes> read_all(std::size_t limit);

  /// The length, if this is a regular file.
  [[nodiscard]] std::optional<std::uint64_t> size() const;

  /// The path made printable, or "standard input".
  [[nodiscard]] const std::string& name() const noexcept;

  /// For `poll` and `fstat`. This object still owns it.
  [[nodiscard]] int descriptor() const noexcept;

 private:
  struct Impl;
  explicit InputFile(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

struct AtomicFileOptions {
  /// Mode 0600 from the first byte.
  bool secret = false;
  /// If false, an existing file is left alone and the write fails with `file_exists`.
  bool replace = true;
};

/// A file that appears, durably, only when it is committed. Until then nothing is left behind, even
/// if the process is killed, except on a file system without unnamed files (NFS), where a kill
/// leaves a hidden `.twinseal-*.tmp`. For one thread at a time.
class AtomicFile {
 public:
  /// A device or pipe (`/dev/null`, `/dev/stdout`) is written in place, as it cannot be replaced.
  /// Symbolic links are followed. A replaced file keeps its mode, and a read-only one is refused.
  [[nodiscard]] static Result<AtomicFile> create(const std::filesystem::path& path,
                                                 const AtomicFileOptions& options = {});

  AtomicFile(AtomicFile&& other) noexcept;
  AtomicFile& operator=(AtomicFile&& other) noexcept;
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// Unbuffered. After a failure, `commit` fails too.
  [[nodiscard]] Result<void> write(ByteView bytes);
  [[nodiscard]] Result<void> commit();

 private:
  struct Impl;
  explicit AtomicFile(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// The sole right, among processes and threads that ask for it, to read a file and then replace it.
/// It ends with this object or with the process, however that dies. Plain readers need none.
///
/// The file need not exist, and symbolic links are followed. The lock is on a hidden sibling,
/// `.NAME.twinseal-lock`, which a kill may leave behind and which then hinders nobody. The next
/// holder removes it, and any `AtomicFile` for this file that the kill caught half way.
class FileLock {
 public:
  /// Waits for its turn.
  [[nodiscard]] static Result<FileLock> acquire(const std::filesystem::path& path);

  /// Fails with `unavailable` instead of waiting.
  [[nodiscard]] static Result<FileLock> try_acquire(const std::filesystem::path& path);

  FileLock(FileLock&& other) noexcept;
  FileLock& operator=(FileLock&& other) noexcept;
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  class Impl;
  explicit FileLock(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
