// X.509 certificates for hybrid TLS, and a small authority that issues them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/digest.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/time.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

inline constexpr std::size_t kMaxTlsCertificateFileSize = std::size_t{1} << 20;

/// The SHA-256 of a certificate's DER.
using TlsFingerprint = Sha256Digest;

/// As a person pastes it: 64 hex digits in either case, with or without colons, or the whole line
/// that `openssl x509 -fingerprint -sha256` prints. Fails with `invalid_argument`.
[[nodiscard]] Result<TlsFingerprint> parse_tls_fingerprint(std::string_view text);

/// What a certificate says of its holder. Pass its text through `printable` before showing it.
struct TlsTerms {
  /// The subject's common name. Absent if the certificate has none, or several.
  std::optional<std::string> name;
  /// What a client may know this server as.
  std::vector<std::string> dns_names;
  std::vector<std::string> ip_addresses;
  /// The ends of a connection that the holder may be.
  bool server = false;
  bool client = false;
  Time not_before;
  Time not_after;
};

/// A well-formed certificate of any algorithm, which nobody need have vouched for. Copies are
/// cheap, and threads may share one.
class TlsCertificate {
 public:
  /// The one certificate of a DER file, or all those of a PEM file in their order. Never empty.
  /// Fails with `invalid_encoding` or `limit_exceeded`.
  [[nodiscard]] static Result<std::vector<TlsCertificate>> parse(ByteView contents);
  [[nodiscard]] static Result<std::vector<TlsCertificate>> load(const std::filesystem::path& path);

  /// Whether a file that begins so is meant to hold a certificate, even if it is damaged.
  [[nodiscard]] static bool recognises(ByteView beginning_of_file);

  /// A self-signed authority that may certify servers and clients, but no further authority.
  [[nodiscard]] static Result<TlsCertificate> make_authority(const SuiteSecret& key,
                                                             std::string_view name, Time not_before,
                                                             Time not_after);

  /// Certifies `holder` as this authority, whose secret is `key`. The two keys differ, and are
  /// ML-DSA-65. The name has 1 to 64 characters, of which none is a control or invisible, and no
  /// space at either end. The period is cut to fit within the authority's own.
  [[nodiscard]] Result<TlsCertificate> issue(const SuiteSecret& key, const SuiteKey& holder,
                                             const TlsTerms& terms) const;

  [[nodiscard]] const TlsFingerprint& fingerprint() const noexcept;
  [[nodiscard]] const TlsTerms& terms() const noexcept;
  [[nodiscard]] bool is_authority() const noexcept;
  /// Whether it names itself as its issuer, as a root does. The signature is not checked.
  [[nodiscard]] bool is_self_signed() const noexcept;

  /// Whole distinguished names (RFC 4514).
  [[nodiscard]] std::string subject() const;
  [[nodiscard]] std::string issuer() const;

  /// Fails with `unsupported_suite` unless both its key and its signature are ML-DSA-65.
  [[nodiscard]] Result<void> check_algorithms() const;

  [[nodiscard]] std::string pem() const;

 private:
  friend struct TlsCertificateAccess;
  struct Impl;
  explicit TlsCertificate(std::shared_ptr<const Impl> impl);
  std::shared_ptr<const Impl> impl_;
};

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
