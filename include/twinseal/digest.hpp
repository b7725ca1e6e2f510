// SHA-2. A hybrid signature covers a SHA-512 digest, so input of any length can be signed and
// verified in bounded memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>

namespace TWINSEAL_EXPORT twinseal {

using Sha256Digest = std::array<std::uint8_t, 32>;
using Sha512Digest = std::array<std::uint8_t, 64>;

[[nodiscard]] Sha256Digest sha256(ByteView bytes);

/// For one thread at a time.
class Sha512 {
 public:
  Sha512();
  Sha512(Sha512&& other) noexcept;
  Sha512& operator=(Sha512&& other) noexcept;
  Sha512(const Sha512&) = delete;
  Sha512& operator=(const Sha512&) = delete;
  ~Sha512();

  void update(ByteView bytes);

  /// The digest of everything given so far. The object then starts afresh.
  [[nodiscard]] Sha512Digest finish();

  [[nodiscard]] static Sha512Digest of(ByteView bytes);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
