// Adding up an audit's findings by signer.
#include <deque>
#include <utility>

#include <twinseal/audit.hpp>

namespace twinseal {
namespace {

std::uint64_t& column_of(const Checked<KeyKind>& verdict, AuditCounts& counts) {
  if (verdict) return *verdict == KeyKind::hybrid ? counts.hybrid : counts.classical;
  if (verdict.error().verdict == Verdict::unconfirmed) return counts.unconfirmed;
  return verdict.error().reason == Reason::hybrid_downgrade ? counts.downgraded : counts.refused;
}

void count(const Finding& finding, AuditCounts& counts) {
  ++column_of(finding.verdict, counts);
  if (finding.vouched) ++(*finding.vouched ? counts.vouched : counts.unvouched);
}

// Both halves name a row: whoever can forge one must not add to the count of the key's owner.
using Halves = std::pair<std::string_view, std::string_view>;

Halves halves_of(const PublicKey& key) { return {text_of(key.ed25519()), text_of(key.ml_dsa())}; }

}  // namespace

struct AuditReport::Impl {
  std::size_t unlisted_left = 0;
  std::vector<SignerCounts> signers;
  // Its keys point into `kept`, whose elements never move.
  std::map<Halves, std::size_t> rows;
  std::deque<PublicKey> kept;
  AuditCounts other_signers;
  AuditCounts unattributed;
  AuditCounts total;
  std::map<Reason, std::uint64_t> reasons;

  AuditCounts& counts_for(const Finding& finding) {
    if (!finding.signer) return unattributed;
    auto row = rows.find(halves_of(*finding.signer));
    if (row == rows.end()) {
      if (!finding.listed && unlisted_left == 0) return other_signers;
      if (!finding.listed) --unlisted_left;
      signers.push_back({.signer = *finding.signer});
      row = rows.emplace(halves_of(kept.emplace_back(*finding.signer)), signers.size() - 1).first;
    }
    if (finding.listed) signers[row->second].listed = true;
    return signers[row->second].counts;
  }
};

AuditReport::AuditReport(std::size_t max_unlisted) : impl_(std::make_unique<Impl>()) {
  impl_->unlisted_left = max_unlisted;
}

AuditReport::AuditReport(AuditReport&& other) noexcept = default;
AuditReport& AuditReport::operator=(AuditReport&& other) noexcept = default;
AuditReport::~AuditReport() = default;

void AuditReport::add(const Finding& finding) {
  count(finding, impl_->counts_for(finding));
  count(finding, impl_->total);
  if (!finding.verdict) ++impl_->reasons[finding.verdict.error().reason];
}

std::span<const SignerCounts> AuditReport::signers() const noexcept { return impl_->signers; }
const AuditCounts& AuditReport::other_signers() const noexcept { return impl_->other_signers; }
const AuditCounts& AuditReport::unattributed() const noexcept { return impl_->unattributed; }
const AuditCounts& AuditReport::total() const noexcept { return impl_->total; }

const std::map<Reason, std::uint64_t>& AuditReport::reasons() const noexcept {
  return impl_->reasons;
}

}  // namespace twinseal
