// A deployment's cryptographic mode, which is fixed for its life and never negotiated.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/suite.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

/// Whether the deployment is post-quantum. There is no default.
enum class Mode : std::uint8_t { off = 0, on = 1 };

/// Exactly "off" or "on". Anything else is `invalid_encoding`.
[[nodiscard]] Result<Mode> find_mode(std::string_view name);
[[nodiscard]] std::string_view name_of(Mode mode) noexcept;

/// zkFMI's deployment policy. An immutable value.
class Deployment {
 public:
  /// Fails with `invalid_encoding` unless `id` is 1 to 255 bytes of UTF-8.
  [[nodiscard]] static Result<Deployment> create(std::string id, Mode mode);

  /// zkFMI's JSON form.
  [[nodiscard]] static Result<Deployment> parse(std::string_view json);
  [[nodiscard]] std::string json() const;

  [[nodiscard]] const std::string& id() const noexcept { return id_; }
  [[nodiscard]] Mode mode() const noexcept { return mode_; }

  /// The bytes by which signatures and commitments bind the policy.
  [[nodiscard]] Bytes encode() const;

  /// Whether a peer or a stored state with that policy belongs here. Any difference is
  /// `invalid_purpose`.
  [[nodiscard]] Result<void> admit(const Deployment& other) const;

  /// `on` admits only post-quantum keys, and `off` any. Fails with `unsupported_suite`.
  [[nodiscard]] Result<void> admit_key(Suite suite) const;

  /// `on` admits only post-quantum proof systems, and `off` only classical ones.
  [[nodiscard]] Result<void> admit_proof_system(Suite suite) const;

  /// The one suite that signs under this policy: `ed25519` when off, `zkfmi_hybrid` when on. A key
  /// of any other is `unsupported_suite`.
  [[nodiscard]] Suite signing_suite() const noexcept;
  [[nodiscard]] Result<Bytes> sign(const SigningKey& key, Purpose purpose, ByteView message,
                                   Signing signing = Signing::hedged) const;
  [[nodiscard]] Result<void> verify(const SuiteKey& key, Purpose purpose, ByteView message,
                                    ByteView signature) const;

  friend bool operator==(const Deployment&, const Deployment&) = default;

 private:
  Deployment(std::string id, Mode mode) : id_(std::move(id)), mode_(mode) {}
  std::string id_;
  Mode mode_;
};

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
