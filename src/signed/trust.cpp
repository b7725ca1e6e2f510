#include "signed/trust.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "base/fail.hpp"
#include "suite/public_key.hpp"

namespace twinseal {
namespace signed_item {
namespace {

std::string_view ed25519_of(const PublicKey& key) { return text_of(key.ed25519()); }
std::string_view ml_dsa_of(const PublicKey& key) { return text_of(key.ml_dsa()); }

PublicKey key_of(const Signer& signer) {
  return PublicKey::Impl::from_checked_halves(signer.ed25519, signer.ml_dsa);
}

class AnySigner final : public Trust::Impl {
 public:
  [[nodiscard]] Checked<PublicKey> confirm(const Signer& signer, Time /*time*/) const override {
    return key_of(signer);
  }

  [[nodiscard]] Result<std::span<const PublicKey>> listed_keys() const override {
    return fail(Reason::invalid_argument,
                "this kind of signature does not name its signer, so a public key must be given");
  }
};

std::string describe(std::span<const PublicKey> keys) {
  constexpr std::size_t kShown = 3;
  if (keys.empty()) return "no key is trusted";
  std::string text = keys.size() == 1 ? "the trusted key is " : "the trusted keys are ";
  for (std::size_t i = 0; i < std::min(keys.size(), kShown); ++i) {
    text += (i > 0 ? ", " : "") + keys[i].fingerprint();
  }
  if (keys.size() > kShown) text += fmt::format(" and {} more", keys.size() - kShown);
  return text;
}

class ListedKeys final : public Trust::Impl {
 public:
  explicit ListedKeys(std::vector<PublicKey> keys) : keys_(std::move(keys)) {
    std::ranges::sort(
        keys_, {}, [](const PublicKey& key) { return std::pair(ed25519_of(key), ml_dsa_of(key)); });
    keys_.erase(std::ranges::unique(keys_).begin(), keys_.end());
    description_ = describe(keys_);
  }

  [[nodiscard]] Checked<PublicKey> confirm(const Signer& signer, Time /*time*/) const override {
    const auto listed = std::ranges::equal_range(keys_, text_of(signer.ed25519), {}, ed25519_of);
    if (listed.empty()) {
      return unconfirmed(
          {Reason::unknown_key,
           fmt::format("the signer is {}, but {}", key_of(signer).fingerprint(), description_)});
    }
    // Hybrid keys sort last: one that is listed in both forms still may not sign classically.
    const auto same = std::ranges::find(listed, text_of(signer.ml_dsa), ml_dsa_of);
    const PublicKey& key = same != listed.end() && !signer.ml_dsa.empty() ? *same : listed.back();
    if (auto matched = match_form(key, signer); !matched) return refused(matched.error());
    return key;
  }

  [[nodiscard]] Result<std::span<const PublicKey>> listed_keys() const override { return keys_; }

 private:
  std::vector<PublicKey> keys_;
  std::string description_;
};

}  // namespace

Result<void> match_form(const PublicKey& listed, const Signer& signer) {
  if (ml_dsa_of(listed) == text_of(signer.ml_dsa)) return {};
  if (signer.ml_dsa.empty()) {
    return fail(Reason::hybrid_downgrade,
                "it is signed with only the Ed25519 half of the trusted hybrid key {}",
                listed.fingerprint());
  }
  return fail(Reason::pq_key_mismatch,
              "the signer {} has the Ed25519 half of the trusted key {}, but {}",
              key_of(signer).fingerprint(), listed.fingerprint(),
              listed.kind() == KeyKind::hybrid ? "another ML-DSA half" : "that key is classical");
}

}  // namespace signed_item

Trust Trust::keys(std::vector<PublicKey> keys) {
  return Trust(std::make_shared<signed_item::ListedKeys>(std::move(keys)));
}

Trust Trust::any_signer() { return Trust(std::make_shared<signed_item::AnySigner>()); }

}  // namespace twinseal
