// Adding to a file that is too long to replace, such as a chain of receipts or claims.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// It takes no lock. For one thread at a time. Each call can fail with `io_error`.
class GrowingFile {
 public:
  /// The file must exist. Writing begins at `offset`, which is where the caller knows it to end.
  [[nodiscard]] static Result<GrowingFile> open(const std::filesystem::path& path,
                                                std::uint64_t offset);

  GrowingFile(GrowingFile&& other) noexcept;
  GrowingFile& operator=(GrowingFile&& other) noexcept;
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  ~GrowingFile();

  /// Adds as much of `bytes` as is not there yet, so a write that was cut short can be repeated.
  /// Fails with `content_mismatch`, and overwrites nothing, if the file has other bytes in their
  /// place or ends before it.
  [[nodiscard]] Result<void> write(ByteView bytes);

  /// Makes what was written durable.
  [[nodiscard]] Result<void> flush();

  /// Removes what this object has added since it last flushed.
  [[nodiscard]] Result<void> take_back();

 private:
  struct Impl;
  explicit GrowingFile(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
