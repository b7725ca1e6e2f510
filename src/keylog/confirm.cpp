#include "keylog/confirm.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "json/string.hpp"
#include "keylog/revision.hpp"
#include "signed/trust.hpp"
#include "suite/public_key.hpp"

namespace twinseal::key_log {
namespace {

using signed_item::refused;
using signed_item::Signer;
using signed_item::unconfirmed;

std::string_view ed25519_of(const KeyEntry* entry) { return text_of(entry->key.ed25519); }

class Head final : public Trust::Impl {
 public:
  Head(SharedRevision head, bool requires_hybrid)
      : head_(std::move(head)),
        requires_hybrid_(requires_hybrid),
        name_(fmt::format("{} of {}", label(*head_), json::excerpt(head_->origin))) {
    for (const KeyEntry& entry : head_->keys) {
      entries_.push_back(&entry);
      if (entry.key.ml_dsa.empty()) continue;
      auto key = PublicKey::from_halves(entry.key.ed25519, entry.key.ml_dsa);
      if (key) hybrid_keys_.push_back(std::move(*key));
    }
    std::ranges::sort(entries_, {}, ed25519_of);
  }

  [[nodiscard]] const KeyEntry* find(const Signer& signer) const {
    const auto found = std::ranges::lower_bound(entries_, text_of(signer.ed25519), {}, ed25519_of);
    return found != entries_.end() && ed25519_of(*found) == text_of(signer.ed25519) ? *found
                                                                                    : nullptr;
  }

  [[nodiscard]] Checked<PublicKey> confirm(const Signer& signer, Time time) const override {
    // Step 4.
    const KeyEntry* entry = find(signer);
    if (entry == nullptr) {
      const auto key = PublicKey::Impl::from_checked_halves(signer.ed25519, signer.ml_dsa);
      return unconfirmed(
          {Reason::unknown_key,
           fmt::format("the signer is {}, which {} does not list", key.fingerprint(), name_)});
    }
    // Step 4a. The entry's Ed25519 half is the signer's, so the verifier has checked it.
    PublicKey key = PublicKey::Impl::from_checked_halves(signer.ed25519, entry->key.ml_dsa);
    if (auto matched = signed_item::match_form(key, signer); !matched) {
      return refused(std::move(matched.error()));
    }
    if (requires_hybrid_ && signer.ml_dsa.empty()) {
      return unconfirmed({Reason::hybrid_required,
                          "it is signed with Ed25519 alone, and the anchor requires hybrid"});
    }
    // Step 5.
    if (auto valid = check_validity(*entry, key, time); !valid) {
      return refused(std::move(valid.error()));
    }
    return key;
  }

  [[nodiscard]] Result<std::span<const PublicKey>> listed_keys() const override {
    return hybrid_keys_;
  }

 private:
  [[nodiscard]] Result<void> check_validity(const KeyEntry& entry, const PublicKey& key,
                                            Time time) const {
    // Whatever the time: a thief can write any.
    if (entry.revoked) {
      return fail(Reason::key_revoked, "the key {} is revoked in {}", key.fingerprint(), name_);
    }
    if (time < entry.not_before) {
      return fail(Reason::key_not_yet_valid, "its time is {}, and the key {} is valid only from {}",
                  label(time), key.fingerprint(), label(entry.not_before));
    }
    if (entry.not_after && time >= *entry.not_after) {
      return fail(Reason::key_expired, "its time is {}, and the key {} was valid only before {}",
                  label(time), key.fingerprint(), label(*entry.not_after));
    }
    return {};
  }

  SharedRevision head_;
  bool requires_hybrid_;
  std::string name_;
  // Sorted by Ed25519 key. A log's author could make the keys collide in a hash table.
  std::vector<const KeyEntry*> entries_;
  std::vector<PublicKey> hybrid_keys_;
};

class NoHead final : public Trust::Impl {
 public:
  NoHead(Error why, const SharedRevision& last_head) : why_(std::move(why)) {
    if (last_head) last_head_.emplace(last_head, false);
  }

  [[nodiscard]] Checked<PublicKey> confirm(const Signer& signer, Time time) const override {
    const KeyEntry* entry = last_head_ ? last_head_->find(signer) : nullptr;
    if (entry != nullptr && entry->revoked) return last_head_->confirm(signer, time);
    return unconfirmed(why_);
  }

  [[nodiscard]] Result<std::span<const PublicKey>> listed_keys() const override {
    return std::unexpected(why_);
  }

 private:
  Error why_;
  std::optional<Head> last_head_;
};

}  // namespace

Trust trust_head(SharedRevision head, bool requires_hybrid) {
  return Trust::Impl::share(std::make_shared<Head>(std::move(head), requires_hybrid));
}

Trust trust_nobody(Error why, const SharedRevision& last_head) {
  return Trust::Impl::share(std::make_shared<NoHead>(std::move(why), last_head));
}

}  // namespace twinseal::key_log
