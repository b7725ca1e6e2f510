// Issuing claims: prepare, sign, and attach, which verifies first.
#include <utility>

#include "base/fail.hpp"
#include "claim/format.hpp"
#include "signed/draft.hpp"

namespace twinseal {
namespace {

using signed_item::Draft;

Result<Draft> draft_of(const PublicKey& signer, const Claim& claim, std::size_t max_size) {
  const auto content = claim::write_content(claim, max_size);
  if (!content) return pass_on(content);
  return Draft::prepare(claim::kFamily, claim::kMessagePrefix, signer, *content, max_size);
}

Result<IssuedClaim> with_link_hash(Result<std::string> json) {
  if (!json) return pass_on(json);
  const ClaimHash link_hash = claim::link_hash(*json);
  return IssuedClaim{.json = std::move(*json), .link_hash = link_hash};
}

}  // namespace

struct PreparedClaim::Impl {
  Draft draft;
  Claim claim;

  // The claim is read back from the draft, so that it is exactly what a signature would approve.
  static Result<PreparedClaim> share(Result<Draft> draft, std::size_t max_size) {
    if (!draft) return pass_on(draft);
    auto claim = claim::read_content(draft->content(), max_size);
    if (!claim) return pass_on(claim);
    return PreparedClaim(
        std::make_shared<Impl>(Impl{.draft = std::move(*draft), .claim = std::move(*claim)}));
  }
};

Result<PreparedClaim> PreparedClaim::prepare(const PublicKey& signer, const Claim& claim,
                                             std::size_t max_size) {
  return Impl::share(draft_of(signer, claim, max_size), max_size);
}

Result<PreparedClaim> PreparedClaim::parse(std::string_view message, std::size_t max_size) {
  return Impl::share(Draft::parse(claim::kFamily, claim::kMessagePrefix, message, max_size),
                     max_size);
}

std::string_view PreparedClaim::message() const noexcept { return impl_->draft.message(); }
const PublicKey& PreparedClaim::signer() const noexcept { return impl_->draft.signer(); }
const Claim& PreparedClaim::claim() const noexcept { return impl_->claim; }

Result<IssuedClaim> PreparedClaim::attach(ByteView signature) const {
  return with_link_hash(impl_->draft.attach(signature));
}

Result<IssuedClaim> issue_claim(const SecretKey& key, const Claim& claim,
                                const ClaimOptions& options) {
  const Result<Draft> draft = draft_of(key.public_key(), claim, options.max_size);
  return with_link_hash(std::move(Draft::sign(key, {&draft, 1}, options.signing).front()));
}

}  // namespace twinseal
