// Verifying claims (WAI hybrid signatures, section 6.3), and following their chains.
#include <utility>

#include "base/fail.hpp"
#include "claim/format.hpp"
#include "signed/batch.hpp"
#include "signed/chain.hpp"
#include "signed/members.hpp"
#include "signed/trust.hpp"

namespace twinseal {
namespace {

class ClaimRules {
 public:
  using Body = claim::Parsed;
  using Value = VerifiedClaim;

  ClaimRules(const Trust& trust, std::size_t max_size) : trust_(trust), max_size_(max_size) {}

  [[nodiscard]] Result<Body> read(std::string_view json, signed_item::Envelope& out) const {
    auto parsed = claim::read(json, max_size_, out.signatures);
    if (parsed) {
      out.message = claim::kMessagePrefix;
      signed_item::append_signed_part(out.message, parsed->object);
    }
    return parsed;
  }

  [[nodiscard]] Checked<Value> conclude(Body parsed, const signed_item::Signer& signer) const {
    auto key = trust_.impl().confirm(signer, parsed.claim.issued_at);
    if (!key) return pass_on(key);
    return VerifiedClaim{.claim = std::move(parsed.claim),
                         .content = signed_item::content_of(parsed.object, claim::kFamily),
                         .signer = std::move(*key),
                         .link_hash = claim::link_hash(parsed.object.text())};
  }

 private:
  const Trust& trust_;
  std::size_t max_size_;
};

}  // namespace

Checked<VerifiedClaim> verify_claim(std::string_view json, const Trust& trust,
                                    const Policy& policy) {
  return std::move(verify_claims({&json, 1}, trust, policy).front());
}

std::vector<Checked<VerifiedClaim>> verify_claims(std::span<const std::string_view> jsons,
                                                  const Trust& trust, const Policy& policy) {
  const ClaimRules rules(trust, policy.max_size);
  return signed_item::BatchCheck(claim::kFamily, policy, rules).run(jsons);
}

struct ClaimChains::Impl {
  signed_item::Chains chains;
};

ClaimChains::ClaimChains() : impl_(std::make_unique<Impl>()) {}
ClaimChains::ClaimChains(ClaimChains&& other) noexcept = default;
ClaimChains& ClaimChains::operator=(ClaimChains&& other) noexcept = default;
ClaimChains::~ClaimChains() = default;

void ClaimChains::follow(std::span<Checked<VerifiedClaim>> claims) {
  for (Checked<VerifiedClaim>& each : claims) {
    if (!each) continue;
    const auto linked = impl_->chains.extend(
        each->signer.ed25519(), {.hash = each->link_hash, .parent = each->claim.parent});
    if (!linked) each = pass_on(linked);
  }
}

Result<UnverifiedClaim> read_unverified_claim(std::string_view json, std::size_t max_size) {
  signed_item::Signatures signatures;
  auto parsed = claim::read(json, max_size, signatures);
  if (!parsed) return pass_on(parsed);
  auto signer = signed_item::read_signer(parsed->object, claim::kFamily);
  if (!signer) return pass_on(signer);
  return UnverifiedClaim{.claim = std::move(parsed->claim),
                         .claimed_signer = std::move(*signer),
                         .link_hash = claim::link_hash(parsed->object.text())};
}

}  // namespace twinseal
