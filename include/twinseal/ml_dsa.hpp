// ML-DSA (FIPS 204) on its own. Most programs want the hybrid keys of keys.hpp instead.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/runtime.hpp>

namespace TWINSEAL_EXPORT twinseal {

enum class MlDsaSet : std::uint8_t { ml_dsa_44 = 44, ml_dsa_65 = 65, ml_dsa_87 = 87 };

/// The longest context string, for ML-DSA, Ed25519 and the composite alike.
inline constexpr std::size_t kMaxContextSize = 255;

/// The message representative μ of FIPS 204, Algorithm 7, line 6.
using MlDsaMu = std::array<std::uint8_t, 64>;

/// A public key, expanded once for any number of verifications. Immutable: copies are cheap, and
/// threads may share one.
class MlDsaPublicKey {
 public:
  /// Fails with `key_malformed` unless `encoded` has the set's length.
  [[nodiscard]] static Result<MlDsaPublicKey> parse(MlDsaSet set, ByteView encoded,
                                                    Backend backend = Backend::standard);

  /// The encoded key, valid while this object lives.
  [[nodiscard]] ByteView bytes() const noexcept;

  /// μ for a message under this key, for a signer that never sees the message. Fails with
  /// `invalid_argument` if the context is too long.
  [[nodiscard]] Result<MlDsaMu> mu(ByteView message, ByteView context = {}) const;

  /// False for anything but a valid signature, whatever the lengths.
  [[nodiscard]] bool verify(ByteView message, ByteView signature, ByteView context = {}) const;
  [[nodiscard]] bool verify_mu(const MlDsaMu& mu, ByteView signature) const;

  class Impl;

 private:
  explicit MlDsaPublicKey(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

/// A signing key, wiped when it is destroyed. Threads may share one.
class MlDsaSecretKey {
 public:
  static constexpr std::size_t kSeedSize = 32;

  /// Fails with `key_malformed` unless `seed` has `kSeedSize` bytes.
  [[nodiscard]] static Result<MlDsaSecretKey> from_seed(MlDsaSet set, ByteView seed,
                                                        Backend backend = Backend::standard);

  MlDsaSecretKey(MlDsaSecretKey&& other) noexcept;
  MlDsaSecretKey& operator=(MlDsaSecretKey&& other) noexcept;
  MlDsaSecretKey(const MlDsaSecretKey&) = delete;
  MlDsaSecretKey& operator=(const MlDsaSecretKey&) = delete;
  ~MlDsaSecretKey();

  /// The encoded public key, valid while this object lives.
  [[nodiscard]] ByteView public_key() const noexcept;

  /// Fails with `invalid_argument` if the context is too long.
  [[nodiscard]] Result<Bytes> sign(ByteView message, ByteView context = {},
                                   Signing signing = Signing::hedged) const;
  [[nodiscard]] Result<Bytes> sign_mu(const MlDsaMu& mu, Signing signing = Signing::hedged) const;

  class Impl;

 private:
  explicit MlDsaSecretKey(std::unique_ptr<const Impl> impl);
  std::unique_ptr<const Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
