// Auditing an archive of records: who signed them, and how many still rest on Ed25519 alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/receipt_log.hpp>
#include <twinseal/record.hpp>

namespace TWINSEAL_EXPORT twinseal {

struct AuditOptions {
  /// Here `require_hybrid` is the last check, so that the record still counts under its signer, and
  /// it spares a record that is vouched for.
  Policy policy;
  /// A record does not name its domain, so each is tried in turn. None means `record`.
  std::vector<Domain> domains;
  /// What receipts vouch for, of which only hybrid ones count. Nobody may add to it meanwhile.
  std::shared_ptr<const VouchedObjects> vouched;
};

/// What an audit makes of one record.
struct Finding {
  /// The verdict of `verify_record`, and the kind of signature that an accepted record has.
  Checked<KeyKind> verdict = std::unexpected(Rejection{{Reason::record_malformed, {}}});
  /// Nothing unless the record's signatures hold, since anyone can write any key into a record. If
  /// it was signed with the Ed25519 half of a trusted key, this is that key.
  std::optional<PublicKey> signer;
  /// Whether the trust lists `signer`. Under `Trust::any_signer` it lists nobody.
  bool listed = false;
  /// For a record that Ed25519 alone validly signed, whatever its verdict: whether a hybrid receipt
  /// vouches for its bytes.
  std::optional<bool> vouched;
};

/// Immutable: copies are cheap, and threads may share one.
class Auditor {
 public:
  explicit Auditor(Trust trust, AuditOptions options = {});

  /// A finding for each record, in order. Receipts cover bytes, so give each as it is stored: its
  /// line, or the whole of a file that holds nothing else.
  [[nodiscard]] std::vector<Finding> examine(std::span<const std::string_view> records) const;

 private:
  class Impl;
  std::shared_ptr<const Impl> impl_;
};

struct AuditCounts {
  /// Each record is in one of these five. The first two were accepted.
  std::uint64_t hybrid = 0;
  std::uint64_t classical = 0;
  /// Refused with `hybrid_downgrade`.
  std::uint64_t downgraded = 0;
  std::uint64_t unconfirmed = 0;
  /// Refused for any other reason.
  std::uint64_t refused = 0;

  /// Each record that Ed25519 alone validly signed is in one of these two as well.
  std::uint64_t vouched = 0;
  std::uint64_t unvouched = 0;

  [[nodiscard]] std::uint64_t records() const noexcept {
    return hybrid + classical + downgraded + unconfirmed + refused;
  }

  friend bool operator==(const AuditCounts&, const AuditCounts&) = default;
};

struct SignerCounts {
  PublicKey signer;
  bool listed = false;
  AuditCounts counts;
};

/// The sum of findings. For one thread at a time.
class AuditReport {
 public:
  /// Every listed signer gets a row, of about 4 KB. So do the first `max_unlisted` others: a flood
  /// of strangers can neither fill the memory nor push a trusted key out.
  explicit AuditReport(std::size_t max_unlisted);
  AuditReport() : AuditReport(10'000) {}
  AuditReport(AuditReport&& other) noexcept;
  AuditReport& operator=(AuditReport&& other) noexcept;
  AuditReport(const AuditReport&) = delete;
  AuditReport& operator=(const AuditReport&) = delete;
  ~AuditReport();

  void add(const Finding& finding);

  /// In the order in which they first appeared. Valid until the next `add`.
  [[nodiscard]] std::span<const SignerCounts> signers() const noexcept;
  /// The records of signers who got no row.
  [[nodiscard]] const AuditCounts& other_signers() const noexcept;
  /// The records that count under nobody, since they have no valid signature.
  [[nodiscard]] const AuditCounts& unattributed() const noexcept;
  [[nodiscard]] const AuditCounts& total() const noexcept;

  /// How many records were not accepted, for each reason.
  [[nodiscard]] const std::map<Reason, std::uint64_t>& reasons() const noexcept;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
