// Claims: signed statements about an object, a group or another claim, chained by their signer.
// Unless a declaration says otherwise, it may be used from any number of threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/record.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// A content hash or a link hash, as a claim names it.
using ClaimHash = std::array<std::uint8_t, 32>;

enum class SubjectType : std::uint8_t {
  object,  ///< Named by its content hash.
  group,   ///< Named by its link hash.
  claim,   ///< Named by its link hash.
};

/// "object", "group" or "claim".
std::string_view name_of(SubjectType type) noexcept;

/// The reverse. Fails with `subject_type_unknown`.
[[nodiscard]] Result<SubjectType> parse_subject_type(std::string_view name);

/// What a signer states.
struct Claim {
  SubjectType subject_type = SubjectType::object;
  ClaimHash subject{};
  /// Any JSON object. In a claim that was read, its canonical form.
  std::string statement;
  Time issued_at = now();
  /// What the signer calls itself. Nothing confirms it.
  std::string signer_id;
  /// The link hash of the signer's previous claim, or nothing for its first.
  std::optional<ClaimHash> parent;

  friend bool operator==(const Claim&, const Claim&) = default;
};

struct ClaimOptions {
  Signing signing = Signing::hedged;
  /// The limit on the signed claim, so that nothing is written that a reader would refuse.
  std::size_t max_size = kDefaultMaxRecordSize;
};

struct IssuedClaim {
  /// Canonical, and so on one line.
  std::string json;
  /// The `parent` of the signer's next claim.
  ClaimHash link_hash;
};

/// Fails with `malformed` or `limit_exceeded` for the statement, and with `invalid_argument` for
/// any other member.
[[nodiscard]] Result<IssuedClaim> issue_claim(const SecretKey& key, const Claim& claim,
                                              const ClaimOptions& options = {});

/// A claim that awaits its signature. Its link hash covers that signature, so the next claim of a
/// chain can be prepared only after `attach`. Immutable: copies are cheap.
class PreparedClaim {
 public:
  /// Fails as `issue_claim` does.
  [[nodiscard]] static Result<PreparedClaim> prepare(const PublicKey& signer, const Claim& claim,
                                                     std::size_t max_size = kDefaultMaxRecordSize);

  /// Rebuilds a prepared claim from its `message`, which must be exactly what `prepare` would make.
  [[nodiscard]] static Result<PreparedClaim> parse(std::string_view message,
                                                   std::size_t max_size = kDefaultMaxRecordSize);

  /// What `SecretKey::sign` must sign: `moq-jwp:claim`, the byte 0x01 and canonical JSON.
  [[nodiscard]] std::string_view message() const noexcept;

  [[nodiscard]] const PublicKey& signer() const noexcept;
  [[nodiscard]] const Claim& claim() const noexcept;

  /// Verifies `signature`, and only then returns the signed claim.
  [[nodiscard]] Result<IssuedClaim> attach(ByteView signature) const;

 private:
  struct Impl;
  explicit PreparedClaim(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

struct VerifiedClaim {
  Claim claim;
  /// The same as canonical JSON, without the signature members.
  std::string content;
  PublicKey signer;
  ClaimHash link_hash;
};

/// Every check but the last, which is the claim's place in its chain: `ClaimChains` makes that.
/// The subject is not looked at. If this machine cannot make a verifier, claims are unconfirmed
/// (`unavailable`).
[[nodiscard]] Checked<VerifiedClaim> verify_claim(std::string_view json, const Trust& trust,
                                                  const Policy& policy = {});

/// The same for each claim, in order, and several times faster.
[[nodiscard]] std::vector<Checked<VerifiedClaim>> verify_claims(
    std::span<const std::string_view> jsons, const Trust& trust, const Policy& policy = {});

/// Where each signer's chain has got to. For one thread at a time: verify batches on many, and
/// bring them here in the order of the input.
class ClaimChains {
 public:
  ClaimChains();
  ClaimChains(ClaimChains&& other) noexcept;
  ClaimChains& operator=(ClaimChains&& other) noexcept;
  ClaimChains(const ClaimChains&) = delete;
  ClaimChains& operator=(const ClaimChains&) = delete;
  ~ClaimChains();

  /// Rejects each accepted claim that does not continue its signer's chain. A signer's first is
  /// unconfirmed if it has a parent (`parent_unknown`), and the chain goes on from it. A later one
  /// is refused unless its parent is the chain's end (`chain_broken`). Past 2^20 signers, the
  /// claims of further ones are unconfirmed (`limit_exceeded`).
  void follow(std::span<Checked<VerifiedClaim>> claims);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// What a claim says of itself. Anyone can write any of it.
struct UnverifiedClaim {
  Claim claim;
  PublicKey claimed_signer;
  ClaimHash link_hash;
};

/// Describes a claim, checking its form and no signature.
[[nodiscard]] Result<UnverifiedClaim> read_unverified_claim(
    std::string_view json, std::size_t max_size = kDefaultMaxRecordSize);

/// One signer's chain in a file of claims, one on each line, which other signers may share. It
/// holds the file's `FileLock` while it lives, so the head stays the head. For one thread at a
/// time.
class ClaimFile {
 public:
  /// Waits for the lock, and reads backwards to the signer's last claim. The file need not exist.
  /// Fails with `io_error`, or with a claim's reason if a line on the way is no claim, is cut
  /// short, or is the signer's and does not verify.
  [[nodiscard]] static Result<ClaimFile> open(const std::filesystem::path& path,
                                              const PublicKey& signer,
                                              std::size_t max_size = kDefaultMaxRecordSize);

  ClaimFile(ClaimFile&& other) noexcept;
  ClaimFile& operator=(ClaimFile&& other) noexcept;
  ClaimFile(const ClaimFile&) = delete;
  ClaimFile& operator=(const ClaimFile&) = delete;
  ~ClaimFile();

  /// The `parent` of the signer's next claim.
  [[nodiscard]] const std::optional<ClaimHash>& head() const noexcept;

  /// Adds all of the claims, durably, or none. Each must verify as the signer's and continue the
  /// chain (`chain_broken`). Signals to this thread wait until the lines are whole.
  [[nodiscard]] Result<void> append(std::span<const std::string_view> jsons);

 private:
  struct Impl;
  explicit ClaimFile(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
