// Signed JSON records. Every function here may be called from any number of threads.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/json.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>
#include <twinseal/time.hpp>
#include <twinseal/trust.hpp>
#include <twinseal/verifier.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// What a record is for. A signature made in one domain fails in every other.
class Domain {
 public:
  /// The domain `record`.
  Domain() = default;

  /// Fails with `invalid_argument` unless `name` matches `[a-z0-9][a-z0-9._-]{0,63}`.
  [[nodiscard]] static Result<Domain> parse(std::string_view name);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

  /// Whether the name is `file`, or begins with `key-set` or `twinseal.`. Those have a meaning of
  /// their own, so signing arbitrary JSON in them fails with `reserved_domain`.
  [[nodiscard]] bool reserved() const noexcept;

 private:
  std::string name_ = "record";
};

struct RecordOptions {
  Domain domain;
  Signing signing = Signing::hedged;
  /// The limit on the signed record, so that nothing is written that a reader would refuse.
  std::size_t max_size = kDefaultMaxRecordSize;
};

/// Signs one JSON object, and returns it in canonical form with its signature members. Fails
/// with `record_malformed`, `limit_exceeded`, `already_signed` or `reserved_domain`.
[[nodiscard]] Result<std::string> sign_record(const SecretKey& key, std::string_view json,
                                              const RecordOptions& options = {});

/// The same for each object, in order, and faster.
[[nodiscard]] std::vector<Result<std::string>> sign_records(const SecretKey& key,
                                                            std::span<const std::string_view> jsons,
                                                            const RecordOptions& options = {});

/// A record that awaits its signature, for a key that is offline, in a device or shared by a
/// committee. Immutable: copies are cheap.
class PreparedRecord {
 public:
  [[nodiscard]] static Result<PreparedRecord> prepare(const PublicKey& signer,
                                                      std::string_view json,
                                                      const RecordOptions& options = {});

  /// Rebuilds a prepared record from its `message`, which must be exactly what `prepare` or
  /// `prepare_file_signature` would make.
  [[nodiscard]] static Result<PreparedRecord> parse(std::string_view message,
                                                    std::size_t max_size = kDefaultMaxRecordSize);

  /// What `SecretKey::sign` must sign: `wai:`, the domain, the byte 0x01 and canonical JSON.
  [[nodiscard]] std::string_view message() const noexcept;

  [[nodiscard]] const Domain& domain() const noexcept;
  [[nodiscard]] const PublicKey& signer() const noexcept;

  /// The canonical record without its signature members: what the signer is approving.
  [[nodiscard]] std::string content() const;

  /// Verifies `signature`, and only then returns the signed record.
  [[nodiscard]] Result<std::string> attach(ByteView signature) const;

  struct Impl;

 private:
  explicit PreparedRecord(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

/// What a verifier demands of any kind of item.
struct Policy {
  /// Refuse items that are signed with Ed25519 alone (`hybrid_required`).
  bool require_hybrid = false;
  /// A longer item is refused (`limit_exceeded`).
  std::size_t max_size = kDefaultMaxRecordSize;
  /// By default, `Verifier::shared()`.
  std::optional<Verifier> verifier;
  /// When an item that states no time of its own is taken to have been signed, which matters under
  /// a key log. By default the clock is read, once a call.
  std::optional<Time> at;
};

/// An accepted record.
struct VerifiedRecord {
  /// The canonical form without the signature members. Use this, not the input: it is what was
  /// signed.
  std::string content;
  PublicKey signer;
};

/// If this machine cannot make a verifier (see `runtime`), records are unconfirmed (`unavailable`).
/// In the domain `file` this judges a file signature without its file, which `verify_file` adds.
[[nodiscard]] Checked<VerifiedRecord> verify_record(std::string_view json, const Trust& trust,
                                                    const Policy& policy = {},
                                                    const Domain& domain = {});

/// The same for each record, in order, and several times faster.
[[nodiscard]] std::vector<Checked<VerifiedRecord>> verify_records(
    std::span<const std::string_view> jsons, const Trust& trust, const Policy& policy = {},
    const Domain& domain = {});

/// What a record claims. Anyone can write any of it.
struct UnverifiedRecord {
  std::string content;
  PublicKey claimed_signer;
};

/// Describes a record, checking its form and no signature. For a file signature, go on to
/// `FileStatement::parse`.
[[nodiscard]] Result<UnverifiedRecord> read_unverified_record(
    std::string_view json, std::size_t max_size = kDefaultMaxRecordSize);

}  // namespace TWINSEAL_EXPORT twinseal
