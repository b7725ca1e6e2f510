// Judging records for an audit: the record's own checks, and whose it is once its signatures hold.
#include <algorithm>
#include <numeric>
#include <utility>

#include <twinseal/audit.hpp>

#include "base/fail.hpp"
#include "record/record.hpp"
#include "signed/batch.hpp"
#include "signed/trust.hpp"
#include "suite/public_key.hpp"

namespace twinseal {
namespace {

using signed_item::Signer;

// What the trust knows of signers whose records it turned down.
class Listing {
 public:
  // `trust` must outlive this object.
  explicit Listing(const Trust& trust) {
    const auto keys = trust.impl().listed_keys();
    exists_ = keys.has_value();
    for (const PublicKey& key : keys.value_or(std::span<const PublicKey>())) {
      if (key.kind() == KeyKind::hybrid) hybrid_.emplace(text_of(key.ed25519()), &key);
    }
  }

  [[nodiscard]] bool exists() const { return exists_; }

  // The key that is listed with this signer's Ed25519 half, given that one is.
  [[nodiscard]] PublicKey key_for(const Signer& signer) const {
    const auto found = hybrid_.find(text_of(signer.ed25519));
    if (found != hybrid_.end()) return *found->second;
    return PublicKey::Impl::from_checked_halves(signer.ed25519, {});
  }

 private:
  bool exists_ = false;
  std::map<std::string_view, const PublicKey*> hybrid_;
};

// Whatever passes the signature checks becomes a finding, so only the rest is left a rejection.
class AuditRules {
 public:
  struct Body {
    record::Rules::Body record;
    std::string_view stored;
  };
  using Value = Finding;

  AuditRules(record::Rules rules, const Listing& listing, const AuditOptions& options)
      : rules_(std::move(rules)), listing_(listing), options_(options) {}

  [[nodiscard]] Result<Body> read(std::string_view stored, signed_item::Envelope& out) const {
    auto body = rules_.read(stored, out);
    if (!body) return pass_on(body);
    return Body{.record = std::move(*body), .stored = stored};
  }

  [[nodiscard]] Checked<Finding> conclude(Body body, const Signer& signer) const {
    Finding finding = attribute(rules_.conclude(std::move(body.record), signer), signer);
    if (!signer.ml_dsa.empty()) return finding;
    finding.vouched = is_vouched(body.stored);
    if (finding.verdict && options_.policy.require_hybrid && !*finding.vouched) {
      finding.verdict = signed_item::refused(
          {Reason::hybrid_required,
           "it is signed with Ed25519 alone, and no hybrid receipt vouches for it"});
    }
    return finding;
  }

 private:
  [[nodiscard]] Finding attribute(Checked<VerifiedRecord> checked, const Signer& signer) const {
    if (checked) {
      return {.verdict = checked->signer.kind(),
              .signer = std::move(checked->signer),
              .listed = listing_.exists()};
    }
    // A file signature's form is checked before the trust is asked.
    const Reason reason = checked.error().reason;
    const bool listed =
        listing_.exists() && reason != Reason::unknown_key && reason != record::kFamily.malformed;
    const bool other_form = reason == Reason::hybrid_downgrade || reason == Reason::pq_key_mismatch;
    return {.verdict = pass_on(checked),
            .signer = listed && other_form
                          ? listing_.key_for(signer)
                          : PublicKey::Impl::from_checked_halves(signer.ed25519, signer.ml_dsa),
            .listed = listed};
  }

  // As a file, or as a line.
  [[nodiscard]] bool is_vouched(std::string_view stored) const {
    const auto vouches_for = [this](std::string_view object) {
      const PublicKey* voucher = options_.vouched->voucher_of(content_hash(bytes_of(object)));
      return voucher != nullptr && voucher->kind() == KeyKind::hybrid;
    };
    if (!options_.vouched) return false;
    const std::string_view line = object_of_line(stored);
    return vouches_for(line) || (line.size() != stored.size() && vouches_for(stored));
  }

  record::Rules rules_;
  const Listing& listing_;
  const AuditOptions& options_;
};

}  // namespace

class Auditor::Impl {
 public:
  Impl(Trust trust, AuditOptions options)
      : trust_(std::move(trust)), listing_(trust_), options_(std::move(options)) {
    if (options_.domains.empty()) options_.domains.emplace_back();
    // One instant serves the whole audit.
    options_.policy.at = signed_item::time_of(options_.policy);
    signature_policy_ = options_.policy;
    signature_policy_.require_hybrid = false;
  }

  [[nodiscard]] std::vector<Finding> examine(std::span<const std::string_view> records) const {
    std::vector<Finding> findings(records.size());
    std::vector<std::size_t> open(records.size());
    std::iota(open.begin(), open.end(), std::size_t{0});
    for (const Domain& domain : options_.domains) {
      std::vector<std::string_view> batch;
      batch.reserve(open.size());
      for (const std::size_t place : open) batch.push_back(records[place]);
      const AuditRules rules({trust_, options_.policy, domain}, listing_, options_);
      auto outcomes = signed_item::BatchCheck(record::kFamily, signature_policy_, rules).run(batch);
      for (std::size_t i = 0; i < open.size(); ++i) {
        findings[open[i]] =
            outcomes[i] ? std::move(*outcomes[i]) : Finding{.verdict = pass_on(outcomes[i])};
      }
      // Only this reason can come of the wrong domain.
      std::erase_if(open, [&](std::size_t place) {
        const auto& verdict = findings[place].verdict;
        return verdict || verdict.error().reason != record::kFamily.bad_signature;
      });
    }
    return findings;
  }

 private:
  Trust trust_;
  Listing listing_;
  AuditOptions options_;
  Policy signature_policy_;
};

Auditor::Auditor(Trust trust, AuditOptions options)
    : impl_(std::make_shared<Impl>(std::move(trust), std::move(options))) {}

std::vector<Finding> Auditor::examine(std::span<const std::string_view> records) const {
  return impl_->examine(records);
}

}  // namespace twinseal
