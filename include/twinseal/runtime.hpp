// Which code does the cryptography in this process.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/result.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// Who implements ML-DSA and Ed25519 verification. Both give the same verdicts, and the same
/// deterministic signatures.
enum class Backend : std::uint8_t {
  standard,  ///< Whichever TWINSEAL_BACKEND names; `native` if it is unset.
  native,    ///< This library's vector code.
  openssl,   ///< OpenSSL 3.5 or later. Asking for it is `unavailable` in a build with an older one.
};

/// How ML-DSA draws its per-signature randomness (FIPS 204, section 3.4).
enum class Signing : std::uint8_t {
  hedged,         ///< Fresh randomness, which resists fault attacks.
  deterministic,  ///< The same key and message always give the same signature.
};

/// This release, as "major.minor.patch".
std::string_view version() noexcept;

struct Runtime {
  std::string_view kernels;          ///< "avx512", "avx2", "neon" or "portable".
  std::string_view ed25519_kernels;  ///< The field arithmetic that batches of Ed25519 use.
  std::string_view backend;          ///< "native" or "openssl".
  std::string openssl_version;
  std::string libsodium_version;
  bool has_openssl_backend = false;
};

/// What is in use. TWINSEAL_ISA and TWINSEAL_BACKEND are read once; if either names something that
/// this machine or build lacks, this and every function that makes a key or a verifier fail with
/// `unavailable`, rather than fall back.
[[nodiscard]] Result<Runtime> runtime();

}  // namespace TWINSEAL_EXPORT twinseal
