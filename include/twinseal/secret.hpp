// A buffer for passphrases and the text of secret key files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// Bytes that are wiped when they are released. They cannot be copied, compared or printed.
class SecretBytes {
 public:
  SecretBytes() = default;
  /// `size` zero bytes.
  explicit SecretBytes(std::size_t size) : bytes_(size) {}
  /// A copy of `bytes`. Wiping the original is up to the caller.
  explicit SecretBytes(ByteView bytes) : bytes_(bytes.begin(), bytes.end()) {}

  SecretBytes(SecretBytes&& other) noexcept = default;
  SecretBytes& operator=(SecretBytes&& other) noexcept;
  SecretBytes(const SecretBytes&) = delete;
  SecretBytes& operator=(const SecretBytes&) = delete;
  ~SecretBytes();

  [[nodiscard]] ByteView expose() const noexcept { return bytes_; }
  [[nodiscard]] std::span<std::uint8_t> expose() noexcept { return bytes_; }
  [[nodiscard]] std::size_t size() const noexcept { return bytes_.size(); }

  /// Wipes and drops everything past the first `size` bytes.
  void truncate(std::size_t size) noexcept;

 private:
  Bytes bytes_;
};

}  // namespace TWINSEAL_EXPORT twinseal
