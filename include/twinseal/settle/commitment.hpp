// zkFMI's salted SHA-512 commitments: publish one now, and reveal its value later. They cannot be
// added, and opening one reveals the whole value. The formats are in docs/sealing.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/digest.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>
#include <twinseal/settle/deployment.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

inline constexpr std::size_t kMaxCommittedSize = std::size_t{1} << 20;
inline constexpr std::size_t kCommitmentSaltSize = 64;

/// The most that `ValueOpening::parse` reads. More is `limit_exceeded`.
inline constexpr std::size_t kMaxOpeningFileSize = 2 * kMaxCommittedSize;

/// Where a commitment counts.
struct CommitmentScope {
  Deployment deployment;
  /// What the value belongs to, such as the hash of an order. It may not be all zeros.
  std::array<std::uint8_t, 32> context{};

  friend bool operator==(const CommitmentScope&, const CommitmentScope&) = default;
};

struct ValueCommitment {
  Sha512Digest digest{};

  /// Our JSON form. Fails with `unknown_version`, `invalid_encoding` or `limit_exceeded`.
  [[nodiscard]] static Result<ValueCommitment> parse(std::string_view json);
  [[nodiscard]] std::string json() const;

  friend bool operator==(const ValueCommitment&, const ValueCommitment&) = default;
};

/// A value and its salt, which are secret until the commitment is to be opened. Wiped when it is
/// destroyed. Threads may share one.
class ValueOpening {
 public:
  /// With a fresh salt. An empty or longer value, or a zero context, is `invalid_encoding`.
  [[nodiscard]] static Result<ValueOpening> create(const CommitmentScope& scope, ByteView value);

  /// For checking an opening that was made elsewhere. A salt that can be guessed hides nothing.
  [[nodiscard]] static Result<ValueOpening> from_parts(const CommitmentScope& scope, ByteView value,
                                                       ByteView salt);

  /// Reads PEM, or the bytes inside it. Fails with `unknown_version` or `invalid_encoding`.
  [[nodiscard]] static Result<ValueOpening> parse(ByteView file_contents);
  [[nodiscard]] SecretBytes encode() const;

  /// Whether a file that begins so is meant as an opening, even if it is damaged.
  [[nodiscard]] static bool recognises(ByteView beginning_of_file);

  [[nodiscard]] const CommitmentScope& scope() const noexcept { return scope_; }
  [[nodiscard]] ValueCommitment commitment() const;

  /// The value, if this opens `published` in the `expected` scope. A zero context is
  /// `invalid_encoding`, and any difference `invalid_proof`.
  [[nodiscard]] Result<SecretBytes> verify(const ValueCommitment& published,
                                           const CommitmentScope& expected) const;

 private:
  ValueOpening(CommitmentScope scope, SecretBytes preimage, std::size_t value_size)
      : scope_(std::move(scope)), preimage_(std::move(preimage)), value_size_(value_size) {}

  CommitmentScope scope_;
  SecretBytes preimage_;
  std::size_t value_size_;
};

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
